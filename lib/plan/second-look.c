/*
 * A person is not asked for repeats. Each verdict that the result rests on gets
 * one second look instead, which finds a slip.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* Skipping a commit that has a verdict declines the second looks. */
static bool is_declined(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	return tally->skips && score_runs(&tally->today);
}

/* To name an end at the start was the first look at it. */
static bool lacks_look(const struct plan *plan, size_t commit)
{
	bool is_end = commit == BAD_END ||
		      plan_flagged(plan, commit, COMMIT_GOOD_END);

	return score_runs(&plan_tally(plan, commit)->today) + is_end < 2;
}

static bool doubts_an_end(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];
		size_t end = tally->commit;

		if (!ends_disagree(plan, end, plan_commit_status(plan, end)) ||
		    score_runs(&tally->today) > 1 || is_declined(plan, end))
			continue;
		plan_notify(plan, NOTICE_END_DISAGREES, end);
		plan_need(plan, end, PURPOSE_CONFIRM, false);
		return true;
	}
	return false;
}

enum rule_action rule_second_look_at_ends(struct plan *plan)
{
	return plan->options.second_look && doubts_an_end(plan) ? RULE_STOP :
								  RULE_NEXT;
}

/* Returns false if `commit` has had no look at all, or has declined them. */
static bool take_look(struct plan *plan, size_t commit)
{
	if (lacks_look(plan, commit))
		plan_need(plan, commit, PURPOSE_CONFIRM, false);
	return score_runs(&plan_tally(plan, commit)->today) &&
	       !is_declined(plan, commit);
}

enum rule_action rule_second_look(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t needs = plan->need_nr;
	const uint32_t *p;
	bool due;

	if (!plan->options.second_look || !plan_has_one_suspect(plan))
		return RULE_NEXT;
	due = take_look(plan, range->bad);
	for_each_parent (p, plan->graph, range->bad) {
		if (range_has(range, *p, RANGE_ON_PATH))
			due &= take_look(plan, *p);
	}
	/* A first look comes before them, and is for rule_confirm() to ask. */
	if (!due)
		plan->need_nr = needs;
	return plan->need_nr > needs ? RULE_STOP : RULE_NEXT;
}

bool second_looks_were_taken(const struct plan *plan)
{
	const struct range *range = &plan->range;
	bool lacking = lacks_look(plan, range->bad);
	const uint32_t *p;

	for_each_parent (p, plan->graph, range->bad)
		lacking |= range_has(range, *p, RANGE_ON_PATH) &&
			   lacks_look(plan, *p);
	return plan->options.second_look && !lacking;
}
