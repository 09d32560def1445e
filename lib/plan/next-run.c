/* plan_next(): pick the next run, and the slot to make it in. */

#include "base/compat.h"
#include "plan/plan-internal.h"

#define NO_SLOT SIZE_MAX

static bool is_needed(const struct plan *plan, size_t commit)
{
	for (size_t i = 0; i < plan->need_nr; i++) {
		if (plan->need[i].commit == commit)
			return true;
	}
	return false;
}

bool plan_wants(const struct plan *plan, size_t commit)
{
	if (plan->done)
		return false;
	return plan->flaky || is_needed(plan, commit) ||
	       range_has(&plan->range, commit, RANGE_CANDIDATE);
}

bool plan_slots_run(const struct plan_slot *slots, size_t nr, size_t commit)
{
	for (size_t i = 0; i < nr; i++) {
		if (slots[i].busy && slots[i].commit == commit)
			return true;
	}
	return false;
}

static bool needs_fresh(const struct plan *plan, const struct need *need)
{
	return (need->fresh || plan->evidence.builds_fresh) &&
	       !plan->options.no_rebuild;
}

static bool may_use(const struct slot_usage *slots, size_t slot,
		    const struct need *need)
{
	if (slots->slot[slot].busy)
		return false;
	return need->slot == SLOT_ANY || slots->nr < 2 ||
	       slot == (need->slot == SLOT_FIRST ? 0 : 1);
}

static bool holds(const struct plan *plan, const struct plan_slot *slot,
		  const struct need *need)
{
	struct variant wanted = plan_variant_for(plan, need);

	if (need->purpose != PURPOSE_MIX && need->purpose < PURPOSE_REVERT)
		return plan_slot_holds(plan, slot, need->commit);
	return slot->commit == need->commit &&
	       variants_have_same_files(&slot->variant, &wanted);
}

/* The idle slot whose build serves the need, or NO_SLOT. */
static size_t slot_holding(const struct plan *plan,
			   const struct slot_usage *slots,
			   const struct need *need)
{
	for (size_t i = 0; i < slots->nr; i++) {
		const struct plan_slot *slot = &slots->slot[i];

		if (may_use(slots, i, need) && holds(plan, slot, need) &&
		    (slot->fresh || !needs_fresh(plan, need)))
			return i;
	}
	return NO_SLOT;
}

/* Rank what we lose if `commit` replaces the build in the slot; 0 is least. */
static int slot_worth(const struct plan *plan, const struct plan_slot *slot,
		      size_t commit)
{
	if (slot->commit == commit)
		return 0;
	if (slot->commit == NO_COMMIT)
		return 1;
	if (is_needed(plan, slot->commit))
		return 4;
	return slot->commit == plan->range.bad ||
			       slot->commit == plan->range.good ?
		       3 :
		       2;
}

static size_t slot_to_reuse(const struct plan *plan,
			    const struct slot_usage *slots,
			    const struct need *need)
{
	size_t best = NO_SLOT;
	int least = INT_MAX;

	for (size_t i = 0; i < slots->nr; i++) {
		int worth = slot_worth(plan, &slots->slot[i], need->commit);

		if (may_use(slots, i, need) && worth < least) {
			best = i;
			least = worth;
		}
	}
	return best;
}

/* A slot whose fresh build can be moved to the need's commit, or NO_SLOT. */
static size_t slot_to_move(const struct plan *plan,
			   const struct slot_usage *slots,
			   const struct need *need)
{
	if (!need->may_move || !needs_fresh(plan, need) || !plan_may_move(plan))
		return NO_SLOT;
	for (size_t i = 0; i < slots->nr; i++) {
		if (slots->slot[i].commit != NO_COMMIT && slots->slot[i].fresh)
			return i;
	}
	return NO_SLOT;
}

static void make_move(const struct plan *plan, const struct slot_usage *slots,
		      const struct need *need, struct plan_move *move)
{
	move->kind = MOVE_PROBE;
	move->commit = need->commit;
	move->purpose = need->purpose;
	move->variant = plan_variant_for(plan, need);
	if (!move->variant.reverted) {
		move->layer_nr = plan_list_layers(
			plan, need->commit,
			need->purpose == PURPOSE_MIX ? &need->mix : NULL,
			move->layer);
		move->repairs = plan->evidence.repairs[need->commit];
	}
	move->slot = slot_holding(plan, slots, need);
	move->repeat = move->slot != NO_SLOT;
	move->fresh = needs_fresh(plan, need);
	move->is_trial = need->purpose == PURPOSE_REVERT ||
			 (move->fresh && clean_checkout_is_unproven(plan));
	if (move->repeat)
		return;
	move->slot = slot_to_move(plan, slots, need);
	move->moved = move->slot != NO_SLOT;
	move->is_trial |= move->moved;
	if (!move->moved)
		move->slot = slot_to_reuse(plan, slots, need);
}

/* Return a need that takes no build if there is one, else the most urgent. */
static const struct need *next_need(const struct plan *plan,
				    const struct slot_usage *slots)
{
	const struct need *first = NULL;

	for (size_t i = 0; i < plan->need_nr; i++) {
		const struct need *need = &plan->need[i];

		if (plan_slots_run(slots->slot, slots->nr, need->commit))
			continue;
		if (slot_holding(plan, slots, need) != NO_SLOT)
			return need;
		if (!first)
			first = need;
	}
	return first;
}

static bool is_cheap(const struct plan *plan, const struct need *need)
{
	return plan_flagged(plan, need->commit, COMMIT_PREBUILT);
}

/* Probes that run at once can disturb each other, as over a port. */
static bool runs_alone(const struct need *need)
{
	return need->slot != SLOT_ANY || need->purpose == PURPOSE_CONFIRM ||
	       need->purpose >= PURPOSE_SELECT;
}

static bool find_move(struct plan *plan, const struct slot_usage *slots,
		      struct plan_move *move)
{
	const struct need *need = next_need(plan, slots);
	struct need chosen;

	if (plan->searching &&
	    (!need || (need->can_wait && !is_cheap(plan, need))) &&
	    plan->method->choose(plan, slots, &chosen) &&
	    (!need || is_cheap(plan, &chosen)))
		need = &chosen;
	if (!need || (slots->busy && (plan->confirming || runs_alone(need))))
		return false;
	if (plan->confirming) {
		confirm_choose(plan, slots, &chosen);
		need = &chosen;
	}
	if (needs_fresh(plan, need) && clean_checkout_is_unproven(plan)) {
		chosen = (struct need){ .commit = BAD_END,
					.purpose = PURPOSE_BAD_END,
					.fresh = true };
		need = &chosen;
	}
	make_move(plan, slots, need, move);
	return true;
}

void plan_next(struct plan *plan, const struct plan_slot *slots, size_t nr,
	       struct plan_move *move)
{
	struct slot_usage usage = { .slot = slots, .nr = nr };
	size_t jobs = nr < plan->options.jobs ? nr : plan->options.jobs;

	if (plan->evidence.without_parallel)
		jobs = 1;
	*move = (struct plan_move){ .kind = MOVE_DONE, .commit = NO_COMMIT };
	if (plan->requesting)
		*move = plan->request;
	if (plan->done || plan->requesting)
		return;
	for (size_t i = 0; i < nr; i++)
		usage.busy += slots[i].busy;
	usage.spare = usage.busy < jobs ? jobs - usage.busy : 0;
	if (usage.spare && find_move(plan, &usage, move))
		return;
	if (!usage.busy)
		BUG("the search has neither a move nor a result");
	move->kind = MOVE_WAIT;
}
