/* Turn the plan's result into the search's, with its words and hints. */

#include "base/compat.h"
#include "report/phrases.h"
#include "result/result-internal.h"

static bool has_wrong_end(const struct plan_result *answer)
{
	return answer->outcome == PLAN_FAILS_NOWHERE ||
	       answer->outcome == PLAN_FAILS_EVERYWHERE;
}

static bool was_last_seen(const struct search_journal *journal,
			  const struct oid *version, enum verdict verdict)
{
	const struct probe_entry *entry = search_journal_last_probe(journal,
								    version);

	return entry && entry->result.verdict == verdict;
}

static void describe_reversed(const struct search_ends *ends,
			      struct search_result *result)
{
	free(result->reason);
	result->reason = xstrfmt(
		"no culprit: the list seems to be newest first, since its first version, %s, is bad and its last, %s, is good",
		oid_short(ends->good.v), oid_short(&ends->bad));
	strvec_release(&result->hints);
	strvec_push(
		&result->hints,
		"reverse it, as with 'tac' or 'sort -V';\n"
		"if it is oldest first, the bug was fixed, and 'test --bad-when=pass <command>' finds where");
}

/* Add the last good version, or say that the list is reversed. */
static void versions_describe(const struct search *search,
			      const struct plan_result *answer,
			      struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	const struct search_ends *ends = &journal->ends;

	if (answer->candidate_nr && result->outcome <= OUTCOME_NARROWED &&
	    answer->candidate[0] < search->range.inside) {
		struct oid before = commit_range_oid(&search->range,
						     answer->candidate[0] + 1);

		if (result->outcome == OUTCOME_FOUND ||
		    was_last_seen(journal, &before, VERDICT_GOOD))
			result->last_good = before;
	}
	if (has_wrong_end(answer) &&
	    was_last_seen(journal, ends->good.v, VERDICT_BAD) &&
	    was_last_seen(journal, &ends->bad, VERDICT_GOOD))
		describe_reversed(ends, result);
}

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
	struct search_carry *carried = &desc->result->carried, all = { 0 };

	search_list_files(desc->search, answer->layer, answer->layer_nr, &all);
	for (size_t i = 0; i < all.paths.nr; i++) {
		if (strvec_contains(&carried->paths, all.paths.v[i]))
			continue;
		strvec_push(&carried->paths, all.paths.v[i]);
		oid_list_push(&carried->from, &all.from.v[i]);
	}
	search_carry_release(&all);
	if (carried->paths.nr && answer->outcome != PLAN_NEW_TEST)
		add_detail(
			desc,
			desc->result->is_fix ?
				"newer commits were judged with %s from %s, where the tests last show the failure" :
				"older commits were judged with %s from %s, where the tests first show the failure",
			names_text(&carried->paths),
			oid_short(carried->from.v));
}

static void note_changes(const struct description *desc)
{
	const struct session *session = desc->search->session;

	if (!oid_is_set(&session->recipe.changes) || desc->search->side)
		return;
	add_detail(desc, "each commit was judged with your changes");
	if (desc->answer->outcome == PLAN_FAILS_EVERYWHERE)
		add_hint(
			desc,
			"your uncommitted changes may be the cause, or test what never worked; --autostash leaves them out");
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
		[PLAN_NO_REFERENCE] = describe_no_reference,
		[PLAN_MAX_RUNS] = describe_max_runs,
		[PLAN_REPEATS_FAIL] = describe_repeats_fail,
		[PLAN_NEEDS_USERS_TREE] = describe_needs_users_tree,
	};
	const struct search_journal *journal = &search->session->journal;
	struct plan_result answer;
	int ret = 0;
	struct description desc = {
		search,
		&answer,
		result,
		verdict_term(journal, VERDICT_BAD),
		verdict_term(journal, VERDICT_GOOD),
		search_noun(journal),
	};

	plan_result(search->replay.plan, &answer);
	for (size_t i = 0; i < answer.candidate_nr; i++)
		commit_range_push(&search->range, answer.candidate[i],
				  &result->candidates);
	result->broke = commit_range_oid(&search->range, answer.broke);
	result->repaired = commit_range_oid(&search->range, answer.repaired);
	result->selected = answer.selected;
	result->is_fix = !search->side &&
			 journal->start.finds_fix !=
				 search->session->recipe.bad_when_pass;
	result->has_ratio = answer.has_ratio;
	result->ratio = answer.ratio;
	result->ratio_low = answer.ratio_low;
	result->ratio_high = answer.ratio_high;
	result->confidence = answer.confidence;
	result->good_rate = answer.good_rate;
	result->bad_rate = answer.bad_rate;
	if (answer.outcome == PLAN_BROKEN_RIG)
		ret = report_broken_rig(&desc);
	else if (!describe_no_fix(&desc))
		describe[answer.outcome](&desc);
	note_carried(&desc);
	note_changes(&desc);
	if (!search->repo)
		versions_describe(search, &answer, result);
	return ret;
}
