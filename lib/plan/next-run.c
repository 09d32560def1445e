/* plan_next(): pick the next run, and the slot to make it in. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* How a slot can serve a need; the best first. */
enum slot_use {
	USE_REPEAT, /* it holds the build */
	USE_MOVE, /* its fresh build can be moved to the need's commit */

	/* A build is replaced: the later here, the more we lose. */
	USE_SAME_COMMIT,
	USE_EMPTY,
	USE_OTHER,
	USE_BOUND,
	USE_NEEDED,
	USE_NONE
};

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
	return (need->fresh || plan->builds_fresh || plan->only_fresh) &&
	       !plan->options.no_rebuild;
}

static bool holds(const struct plan *plan, const struct plan_slot *slot,
		  const struct need *need)
{
	struct variant wanted = plan_variant_for(plan, need);

	if (need->purpose < PURPOSE_MIX)
		return plan_slot_holds(plan, slot, need->commit);
	return slot->commit == need->commit &&
	       variants_have_same_files(&slot->variant, &wanted);
}

static enum slot_use use_of(const struct plan *plan,
			    const struct plan_slot *slot,
			    const struct need *need)
{
	bool fresh = needs_fresh(plan, need);

	if (holds(plan, slot, need) && (slot->fresh || !fresh))
		return USE_REPEAT;
	if (slot->commit == NO_COMMIT)
		return USE_EMPTY;
	if (need->may_move && fresh && slot->fresh && !plan->options.no_moves &&
	    !plan->builds_fresh && !plan->only_fresh &&
	    plan->unexpected == NO_COMMIT)
		return USE_MOVE;
	if (slot->commit == need->commit)
		return USE_SAME_COMMIT;
	if (is_needed(plan, slot->commit))
		return USE_NEEDED;
	if (slot->commit == plan->range.bad || slot->commit == plan->range.good)
		return USE_BOUND;
	return USE_OTHER;
}

/* Set `*best` to the idle slot that serves the need best, and say how. */
static enum slot_use find_slot(const struct plan *plan,
			       const struct slot_usage *slots,
			       const struct need *need, size_t *best)
{
	enum slot_use least = USE_NONE, use;

	for (size_t i = 0; i < slots->nr; i++) {
		if (slots->slot[i].busy || (need->slot && slots->nr > 1 &&
					    i + SLOT_FIRST != need->slot))
			continue;
		if ((use = use_of(plan, &slots->slot[i], need)) < least) {
			least = use;
			*best = i;
		}
	}
	return least;
}

static void make_move(const struct plan *plan, const struct slot_usage *slots,
		      const struct need *need, struct plan_move *move)
{
	enum slot_use use = find_slot(plan, slots, need, &move->slot);

	move->kind = MOVE_PROBE;
	move->commit = need->commit;
	move->purpose = need->purpose;
	move->variant = plan_variant_for(plan, need);
	move->repeat = use == USE_REPEAT;
	move->moved = use == USE_MOVE;
	move->fresh = needs_fresh(plan, need);
	move->is_trial = move->variant.reverted || move->moved ||
			 (move->fresh && clean_checkout_is_unproven(plan));
	if (move->variant.reverted)
		return;
	move->layer_nr = plan_list_layers(
		plan, need->commit,
		need->purpose == PURPOSE_MIX ? &need->mix : NULL, move->layer);
	move->repairs = plan->repairs[need->commit];
}

/* Return a need that takes no build if there is one, else the most urgent. */
static const struct need *next_need(const struct plan *plan,
				    const struct slot_usage *slots)
{
	const struct need *first = NULL;
	size_t slot;

	for (size_t i = 0; i < plan->need_nr; i++) {
		const struct need *need = &plan->need[i];

		if (plan_slots_run(slots->slot, slots->nr, need->commit))
			continue;
		if (find_slot(plan, slots, need, &slot) == USE_REPEAT)
			return need;
		if (!first)
			first = need;
	}
	return first;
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
	const struct need *due = next_need(plan, slots);
	struct need need = due ? *due : (struct need){ NO_COMMIT };

	if (plan->searching &&
	    (!due || (due->can_wait &&
		      !plan_flagged(plan, due->commit, COMMIT_PREBUILT)))) {
		struct need chosen = plan->method->choose(plan, slots);

		if (chosen.commit != NO_COMMIT &&
		    (!due ||
		     plan_flagged(plan, chosen.commit, COMMIT_PREBUILT)))
			need = chosen;
	}
	if (need.commit == NO_COMMIT ||
	    (slots->busy && (plan->confirming || runs_alone(&need))))
		return false;
	if (plan->confirming)
		need = confirm_choose(plan, slots);
	if (needs_fresh(plan, &need) && clean_checkout_is_unproven(plan))
		need = (struct need){ BAD_END, PURPOSE_BAD_END, .fresh = true };
	make_move(plan, slots, &need, move);
	return true;
}

void plan_next(struct plan *plan, const struct plan_slot *slots, size_t nr,
	       struct plan_move *move)
{
	struct slot_usage usage = { .slot = slots, .nr = nr };
	size_t jobs = nr < plan->options.jobs ? nr : plan->options.jobs;

	if (plan->without_parallel)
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
