/* The search that takes each verdict at its word, and checks the answer. */

#include "base/compat.h"
#include "plan/plan-internal.h"

static enum commit_status status_of_score(const struct score *score)
{
	if (!score->good == !score->bad)
		return COMMIT_IS_UNKNOWN;
	return score->good ? COMMIT_IS_GOOD : COMMIT_IS_BAD;
}

static enum commit_status status_of(const struct plan *plan,
				    const struct tally *tally)
{
	enum commit_status status = status_of_score(
		score_runs(&tally->today) ? &tally->today : &tally->old);

	if (tally_is_skipped(tally) ||
	    (status == COMMIT_IS_BAD && failure_is_other(plan, tally->commit)))
		return COMMIT_IS_SKIP;
	return status;
}

static enum rule_action rule_take_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		range_set(&plan->range, tally->commit, status_of(plan, tally));
	}
	range_update(&plan->range);
	return RULE_NEXT;
}

/*
 * No commit on the user's paths is left to probe, so the bad one is the likely
 * culprit. Its real parents will tell, without a search of all the others.
 */
static bool probe_real_parents(struct plan *plan)
{
	const struct range *range = &plan->range;
	const uint32_t *p;
	bool asked = false;

	if (plan_flagged(plan, range->bad, COMMIT_OFF_PATHS))
		return false;
	for_each_parent (p, plan->graph, range->bad) {
		if (!range_is_open(range, *p))
			continue;
		plan_need(plan, *p, PURPOSE_PARENT, plan->options.confirm);
		asked = true;
	}
	return asked;
}

static void notice_widening(struct plan *plan)
{
	size_t bad = plan->range.bad;

	for (size_t i = 0; i < plan->notice_nr; i++) {
		if (plan->notice[i].kind == NOTICE_WIDENED)
			return;
	}
	if (plan_flagged(plan, bad, COMMIT_OFF_PATHS))
		plan_notify(plan, NOTICE_WIDENED, bad);
}

enum rule_action rule_search(struct plan *plan)
{
	if (!plan->range.open_on_paths)
		notice_widening(plan);
	if (!plan->range.open)
		return RULE_NEXT;
	plan->searching = plan->range.open_on_paths ||
			  !probe_real_parents(plan);
	return RULE_STOP;
}

bool exact_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need)
{
	struct costs costs;

	evidence_costs(&plan->evidence, &costs);
	*need = (struct need){ .purpose = PURPOSE_SEARCH };
	need->commit = choose_next_commit(&plan->range, &plan->ancestors, slots,
					  &costs);

	/* The last probe is of the culprit or its parent: build it once. */
	need->fresh = plan->options.confirm && plan->range.left == 2;
	return need->commit != NO_COMMIT;
}

static rule_fn *const rules[] = {
	rule_take_verdicts, rule_old_verdicts, rule_wavering,
	rule_ends_agree,    rule_probe_ends,   rule_older_bug,
	rule_search,	    rule_same_failure, rule_confirm,
};

const struct method exact_method = { .rules = rules, .choose = exact_choose };
