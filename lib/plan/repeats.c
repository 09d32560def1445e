/* Two causes, other than a flaky test, for a repeat to get another verdict. */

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
 * A test that leaves something behind passes once, then fails in its own way.
 */
enum rule_action rule_repeats_fail(struct plan *plan)
{
	const struct evidence *evidence = &plan->evidence;
	const struct tally *end = plan_tally(plan, BAD_END);

	if (!end->signature_nr || has_passed_twice(evidence))
		return RULE_NEXT;
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		const struct tally *tally = &evidence->tally[i];
		const struct observation *second =
			tally->today.bad ?
				run_after_pass(evidence, tally->commit) :
				NULL;

		if (!second || second->crossed ||
		    !(second->repeat || plan->options.no_rebuild) ||
		    tally_has_signature(tally, end->signature[0]))
			continue;
		if (tally->today.bad + tally->skips >= plan->options.confirm)
			return plan_end(plan, PLAN_REPEATS_FAIL, tally->commit);
		plan_need(plan, tally->commit, PURPOSE_CONFIRM, second->fresh);
		return RULE_STOP;
	}
	return RULE_NEXT;
}

/* Whether the crossed runs all say one thing, and the others the opposite. */
static bool only_crossed_disagree(const struct tally *tally)
{
	const struct score *all = &tally->today, *crossed = &tally->crossed;

	return runs_are_flaky(all->good, all->bad) &&
	       ((crossed->good == all->good && !crossed->bad) ||
		(crossed->bad == all->bad && !crossed->good));
}

/* A build that installs or flashes replaces what another tree has built. */
enum rule_action rule_shared_builds(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!only_crossed_disagree(tally) ||
		    tally->commit == plan->evidence.last_built)
			continue;
		if (score_runs(&tally->crossed) + tally->skips <
		    plan->options.confirm) {
			plan_need(plan, tally->commit, PURPOSE_CONFIRM, false);
			return RULE_STOP;
		}
		plan_notify(plan, NOTICE_SHARED_BUILDS, tally->commit);
		evidence_drop_crossed(&plan->evidence);
		return RULE_AGAIN;
	}
	return RULE_NEXT;
}
