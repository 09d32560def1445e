/* Turn the plan's result into the search's, with its words and hints. */

#include "base/compat.h"
#include "search/result-internal.h"
#include "report/phrases.h"

void result_describe(const struct search *search, struct search_result *result)
{
	static void (*const describe[])(const struct description *) = {
		[PLAN_FOUND] = describe_found,
		[PLAN_SKIPS] = describe_skips,
		[PLAN_OTHER_FAILURE] = describe_other_failure,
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
	struct plan_result answer;
	struct description desc = {
		search,
		&answer,
		result,
		verdict_term(journal, VERDICT_BAD),
		verdict_term(journal, VERDICT_GOOD),
		search_noun(journal),
		NULL,
	};

	plan_result(search->plan, &answer);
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
	if (!repair_may_be_guilty(&desc))
		describe[answer.outcome](&desc);
	if (!search->repo)
		versions_describe(search, &answer, result);
	free(desc.stopped_at);
}
