/* The search that takes each verdict at its word, and checks the answer. */

#include "base/compat.h"
#include "plan/plan-internal.h"

static enum standing standing_of_score(const struct score *score)
{
	if (!score->good == !score->bad)
		return STANDING_UNKNOWN;
	return score->good ? STANDING_GOOD : STANDING_BAD;
}

static enum standing standing_of(const struct plan *plan,
				 const struct tally *tally)
{
	enum standing standing = standing_of_score(
		score_runs(&tally->today) ? &tally->today : &tally->old);

	if (tally_is_skipped(tally) ||
	    (standing == STANDING_BAD && failure_is_other(plan, tally->commit)))
		return STANDING_SKIP;
	return standing;
}

static enum ruling rule_take_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		range_set(&plan->range, tally->commit,
			  standing_of(plan, tally));
	}
	range_update(&plan->range);
	return RULING_NEXT;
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

enum ruling rule_search(struct plan *plan)
{
	if (!plan->range.open_on_paths)
		notice_widening(plan);
	if (!plan->range.open)
		return RULING_NEXT;
	plan->searching = plan->range.open_on_paths ||
			  !probe_real_parents(plan);
	return RULING_STOP;
}

bool exact_choose(struct plan *plan, const struct crew *crew, struct need *need)
{
	struct costs costs;

	evidence_costs(&plan->evidence, &costs);
	*need = (struct need){ .purpose = PURPOSE_SEARCH };
	need->commit = pick_commit(&plan->range, &plan->reach, crew, &costs);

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
