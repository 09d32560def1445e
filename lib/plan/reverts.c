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
	const struct plan_fact *history;

	if (!plan->options.has_history || !plan->options.confirm ||
	    plan_commit_status(plan, plan->range.bad) != COMMIT_IS_BAD)
		return RULE_NEXT;
	history = plan_fact(plan, FACT_HISTORY, plan->range.bad, NO_COMMIT);
	if (!history)
		return RULE_STOP;
	if (history->other == NO_COMMIT)
		return RULE_NEXT;
	if (plan_commit_status(plan, history->other) == COMMIT_IS_SKIP &&
	    history->other < plan->skipped_revert) {
		plan->skipped_revert = history->other;
		return RULE_AGAIN;
	}
	if (plan_commit_status(plan, history->other))
		return RULE_NEXT;
	plan_notify(plan, NOTICE_WAS_REVERTED, plan->range.bad);
	plan_reopen(plan, history->other, PURPOSE_SEARCH);
	return RULE_STOP;
}

/* Only the culprit's own tests count: other culprits may have broken more. */
static enum verdict verdict_of(const struct plan *plan,
			       const struct observation *seen)
{
	const struct observation *failure = plan_last_failure(plan,
							      plan->range.bad);

	if (!plan->options.failure || !failure)
		return seen->verdict;
	return parent_verdict(plan->options.failure, plan_run(plan, seen),
			      plan_run(plan, failure));
}

/* A measurement passes if most of what the culprit added is gone. */
static void count_runs(const struct plan *plan, struct plan_revert *revert)
{
	struct numbers values = { .nr = 0 }, end_values = { .nr = 0 };

	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];
		bool reverted = seen->variant.reverted;
		enum verdict verdict;

		if (seen->old_recipe || seen->proves_nothing ||
		    seen->commit != (reverted ? plan->range.bad : BAD_END))
			continue;
		if (seen->has_value)
			numbers_push(reverted ? &values : &end_values,
				     seen->value);
		if (!reverted)
			continue;
		verdict = verdict_of(plan, seen);
		revert->last = seen->serial;
		revert->passes += verdict == VERDICT_GOOD;
		revert->failures += verdict == VERDICT_BAD;
		revert->verdict = verdict;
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
	const struct plan_fact *fact;

	if (!plan->options.check_revert || plan->outcome != PLAN_FOUND)
		return RULE_NEXT;
	fact = plan_fact(plan, FACT_REVERT, plan->range.bad, NO_COMMIT);
	if (!fact)
		return RULE_STOP;
	if (plan->method->result)
		plan->method->result(plan, &result);
	if (!fact->can_revert || revert_conclude(plan, &result))
		return RULE_NEXT;
	plan_reopen(plan, plan->range.bad, PURPOSE_REVERT);
	return RULE_STOP;
}
