/* A suspect that was reverted in history, and a culprit that we revert. */

#include "base/compat.h"
#include "plan/stats.h"
#include "base/numbers.h"
#include "plan/plan-internal.h"

/* How often a measurement is taken, and a flaky test run at most. */
#define MEASURE_RUNS 9
#define MOST_RUNS 200

/* A flaky test's runs must be this much likelier one way than the other. */
#define LEAST_ODDS 100

/* If the revert passes, the suspect is an older bug; else the suspect stands.
 */
enum rule_action rule_was_reverted(struct plan *plan)
{
	const struct search_fact *history;
	size_t revert;

	if (!plan->options.has_history || !plan->options.confirm ||
	    plan_commit_status(plan, plan->range.bad) != COMMIT_IS_BAD)
		return RULE_NEXT;
	if (!(history = plan_fact(plan, FACT_HISTORY, plan->range.bad,
				  NO_COMMIT)))
		return RULE_STOP;
	if ((revert = plan_find(plan, &history->reverted_by)) == NO_COMMIT)
		return RULE_NEXT;
	if (plan_commit_status(plan, revert) == COMMIT_IS_SKIP &&
	    revert < plan->skipped_revert) {
		plan->skipped_revert = revert;
		return RULE_AGAIN;
	}
	if (plan_commit_status(plan, revert))
		return RULE_NEXT;
	plan_notify(plan, NOTICE_WAS_REVERTED, plan->range.bad);
	return plan_reopen(plan, revert, PURPOSE_SEARCH);
}

/* A measurement passes if most of what the culprit added is gone. */
static void count_runs(const struct plan *plan, struct plan_revert *revert)
{
	const struct observation *seen = NULL, *failure = plan_last_failure(
						       plan, plan->range.bad);
	struct numbers values = { .nr = 0 }, end_values = { .nr = 0 };

	while (plan_each_run(plan, NO_COMMIT, &seen)) {
		bool reverted = seen->variant.reverted;

		if (seen->proves_nothing ||
		    seen->commit != (reverted ? plan->range.bad : BAD_END))
			continue;
		if (seen->has_value)
			numbers_push(reverted ? &values : &end_values,
				     seen->value);
		if (!reverted)
			continue;
		revert->last = seen->serial;
		revert->verdict = seen->verdict;
		/* Only its own tests count: other culprits may break more. */
		if (plan->options.failure && failure)
			revert->verdict =
				parent_verdict(plan->options.failure,
					       plan_run(plan, seen->serial),
					       plan_run(plan, failure->serial));
		revert->passes += revert->verdict == VERDICT_GOOD;
		revert->failures += revert->verdict == VERDICT_BAD;
	}
	revert->has_values = values.nr && end_values.nr;
	if (revert->has_values) {
		revert->value = numbers_median(&values);
		revert->end_value = numbers_median(&end_values);
	}
	free(values.v);
	free(end_values.v);
}

static double log_odds(const struct plan_result *result)
{
	return stats_log_odds(result->revert.failures, result->revert.passes,
			      fmin(fmax(result->bad_rate, 0.002), 0.999),
			      fmax(result->good_rate, 0.001));
}

bool revert_conclude(const struct plan *plan, struct plan_result *result)
{
	struct plan_revert *revert = &result->revert;
	uint64_t runs;
	bool fails;

	count_runs(plan, revert);
	runs = revert->passes + revert->failures;
	if (!revert->last || revert->verdict == VERDICT_SKIP)
		return revert->last;
	fails = revert->failures > revert->passes;
	if (plan->flaky)
		fails = log_odds(result) > 0;
	revert->has_values &= plan->measure && !fails && result->has_ratio;
	if (revert->has_values)
		fails = fabs(revert->value -
			     revert->end_value / result->ratio) >=
			fabs(revert->value - revert->end_value);
	revert->verdict = fails ? VERDICT_BAD : VERDICT_GOOD;
	if (plan->measure)
		return runs >= MEASURE_RUNS;
	return !plan->flaky || runs >= MOST_RUNS ||
	       fabs(log_odds(result)) >= log(LEAST_ODDS);
}

enum rule_action rule_check_revert(struct plan *plan)
{
	struct plan_result result = { .outcome = PLAN_FOUND };
	const struct search_fact *fact;

	if (!plan->options.check_revert || plan->outcome != PLAN_FOUND)
		return RULE_NEXT;
	fact = plan_fact(plan, FACT_REVERT, plan->range.bad, NO_COMMIT);
	if (!fact)
		return RULE_STOP;
	if (plan->method->result)
		plan->method->result(plan, &result);
	if (!oid_is_set(&fact->reverted) || revert_conclude(plan, &result))
		return RULE_NEXT;
	return plan_reopen(plan, plan->range.bad, PURPOSE_REVERT);
}
