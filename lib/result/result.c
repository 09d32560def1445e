/* Turn the plan's result into the search's, with its words and hints. */

#include "base/compat.h"
#include "result/result-internal.h"
#include "report/phrases.h"

/* The failures since the last pass say nothing of their commits. */
static int report_broken_rig(const struct description *desc)
{
	struct search_journal *journal = &desc->search->session->journal;

	error("the recipe passed on %s earlier, and now fails there and on the %s end: %s",
	      oid_short(&journal->probe[desc->answer->last_pass - 1]
				 .start.commit),
	      desc->good, failure_of(desc, desc->answer->stopped_at));
	hint("something outside the %ss has changed, or the test does not pass on a fresh build",
	     desc->noun);
	return -1;
}

static void note_carried(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	struct search_carry *carried = &desc->result->carried;
	struct strbuf line = STRBUF_INIT;

	search_list_files(desc->search, answer->layer, answer->layer_nr,
			  carried);
	if (!carried->paths.nr || answer->outcome == PLAN_NEW_TEST)
		return;
	strbuf_addstr(&line, "older commits were judged with ");
	test_names_add(&line, &carried->paths);
	strbuf_addf(&line, " from %s, where the tests first show the failure",
		    oid_short(carried->from.v));
	strvec_take(&desc->result->details, strbuf_detach(&line));
}

int result_describe(const struct search *search, struct search_result *result)
{
	static void (*const describe[])(const struct description *) = {
		[PLAN_FOUND] = describe_found,
		[PLAN_SKIPS] = describe_skips,
		[PLAN_OTHER_FAILURE] = describe_other_failure,
		[PLAN_NEW_TEST] = describe_new_test,
		[PLAN_ROOT_OR_MERGE] = describe_root_or_merge,
		[PLAN_REPAIR_OR_STRETCH] = describe_repair_or_stretch,
		[PLAN_FAILS_EVERYWHERE] = describe_fails_everywhere,
		[PLAN_FAILS_NOWHERE] = describe_fails_nowhere,
		[PLAN_BAD_MERGE_BASE] = describe_bad_merge_base,
		[PLAN_CONTRADICTION] = describe_contradiction,
		[PLAN_NO_CHANGE] = describe_no_change,
		[PLAN_MAX_RUNS] = describe_max_runs,
		[PLAN_REPEATS_FAIL] = describe_repeats_fail,
		[PLAN_NEEDS_USERS_TREE] = describe_needs_users_tree,
	};
	const struct search_journal *journal = &search->session->journal;
	struct strvec texts = STRVEC_INIT;
	struct plan_result answer;
	int ret = 0;
	struct description desc = {
		search,
		&answer,
		result,
		verdict_term(journal, VERDICT_BAD),
		verdict_term(journal, VERDICT_GOOD),
		search_noun(journal),
		NULL,
		&texts,
	};

	plan_result(search->replay.plan, &answer);
	for (size_t i = 0; i < answer.candidate_nr; i++)
		commit_range_push(&search->range, answer.candidate[i],
				  &result->candidates);
	result->broke = commit_range_oid(&search->range, answer.broke);
	result->repaired = commit_range_oid(&search->range, answer.repaired);
	result->has_ratio = answer.has_ratio;
	result->ratio = answer.ratio;
	result->ratio_low = answer.ratio_low;
	result->ratio_high = answer.ratio_high;
	result->confidence = answer.confidence;
	result->good_rate = answer.good_rate;
	result->bad_rate = answer.bad_rate;
	desc.stopped_at = search_name_commit(search, answer.stopped_at);
	if (answer.outcome == PLAN_BROKEN_RIG)
		ret = report_broken_rig(&desc);
	else
		describe[answer.outcome](&desc);
	note_carried(&desc);
	if (!search->repo)
		versions_describe(search, &answer, result);
	strvec_release(&texts);
	free(desc.stopped_at);
	return ret;
}
