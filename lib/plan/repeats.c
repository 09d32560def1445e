/*
 * A test that leaves something behind passes once, and then fails in a way of
 * its own. It is not flaky, and no repeat can confirm anything.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* The second run of `commit`, if the first has passed; else NULL. */
static const struct observation *run_after_pass(const struct evidence *evidence,
						size_t commit)
{
	bool passed = false;

	for (size_t i = 0; i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (seen->commit != commit || seen->old_recipe ||
		    !evidence_counts(evidence, seen))
			continue;
		if (passed)
			return seen;
		if (seen->verdict != VERDICT_GOOD)
			break;
		passed = true;
	}
	return NULL;
}

static bool has_passed_twice(const struct evidence *evidence)
{
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		if (evidence->tally[i].today.good > 1)
			return true;
	}
	return false;
}

/*
 * A rebuild came between the pass and the failures, and may be their cause.
 * Two runs on one build tell: ask for them on a commit that should pass.
 */
static enum rule_action try_elsewhere(struct plan *plan, size_t failing)
{
	size_t last = plan->evidence.last_built;

	if (last != failing && last != NO_COMMIT &&
	    plan_tally(plan, last)->today.good &&
	    score_runs(&plan_tally(plan, last)->today) == 1) {
		plan_need(plan, last, PURPOSE_CONFIRM, false);
		return RULE_STOP;
	}
	for (size_t c = failing + 1; last == failing && c < plan->graph->nr;
	     c++) {
		if (plan_has_probed(plan, c) ||
		    plan_flagged(plan, c, COMMIT_USER_SKIP))
			continue;
		plan_need(plan, c, PURPOSE_CONFIRM, false);
		return RULE_STOP;
	}
	return last == failing ? plan_end(plan, PLAN_REPEATS_FAIL, failing) :
				 RULE_NEXT;
}

enum rule_action rule_repeats_fail(struct plan *plan)
{
	const struct evidence *evidence = &plan->evidence;
	const struct tally *end = plan_tally(plan, BAD_END);
	size_t rebuilt = NO_COMMIT;

	if (!end->signature_nr || has_passed_twice(evidence))
		return RULE_NEXT;
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		const struct tally *tally = &evidence->tally[i];
		const struct observation *second =
			tally->today.bad ?
				run_after_pass(evidence, tally->commit) :
				NULL;

		if (!second || tally_has_signature(tally, end->signature[0]))
			continue;
		if (!second->repeat && !plan->options.no_rebuild) {
			rebuilt = tally->commit;
			continue;
		}
		if (tally->today.bad + tally->skips >= plan->options.confirm)
			return plan_end(plan, PLAN_REPEATS_FAIL, tally->commit);
		plan_need(plan, tally->commit, PURPOSE_CONFIRM, second->fresh);
		return RULE_STOP;
	}
	return rebuilt == NO_COMMIT ? RULE_NEXT : try_elsewhere(plan, rebuilt);
}
