#include "base/compat.h"
#include "plan/replay.h"

/* What the plan would do if the builds that are under way were done. */
static void next_when_built(struct plan *plan, const struct plan_slot *slots,
			    struct plan_move *move)
{
	struct plan_slot built[AHEAD_SLOTS];

	for (size_t i = 0; i < AHEAD_SLOTS; i++) {
		built[i] = slots[i];
		built[i].busy = false;
	}
	plan_next(plan, built, AHEAD_SLOTS, move);
}

/* The commit that follows if `commit` gets that verdict, or NO_COMMIT. */
static size_t predict(const struct replay *replay,
		      const struct plan_slot *slots, size_t commit,
		      enum verdict verdict)
{
	struct plan *plan = replay_suppose(replay, commit, verdict);
	struct plan_move move;

	next_when_built(plan, slots, &move);
	plan_free(plan);
	return move.kind == MOVE_PROBE ? move.commit : NO_COMMIT;
}

/* Each of the next commits is tried once, even if its build fails. */
static void build_ahead(struct ahead *ahead, const struct plan_slot *slots,
			struct plan_move *move)
{
	*move = (struct plan_move){ .kind = MOVE_WAIT, .commit = NO_COMMIT };
	while (move->kind == MOVE_WAIT && ahead->tried < 2) {
		size_t commit = ahead->next[ahead->tried++];
		size_t spare = AHEAD_SLOTS;
		bool is_held = commit == NO_COMMIT;

		for (size_t i = AHEAD_SLOTS; i--;) {
			size_t held = slots[i].commit;

			is_held |= held == commit;
			if (!slots[i].busy &&
			    (held == NO_COMMIT || (held != ahead->next[0] &&
						   held != ahead->next[1])))
				spare = i;
		}
		if (!is_held && spare < AHEAD_SLOTS)
			*move = (struct plan_move){ .kind = MOVE_PROBE,
						    .commit = commit,
						    .slot = spare,
						    .only_build = true,
						    .ahead = true };
	}
}

void ahead_next(struct ahead *ahead, const struct replay *replay,
		const struct plan_slot *slots, bool asking,
		struct plan_move *move)
{
	if (asking) {
		build_ahead(ahead, slots, move);
		return;
	}
	next_when_built(replay->plan, slots, move);
	/* The person waits for this build, so it gets the whole machine. */
	for (size_t i = 0; move->kind == MOVE_PROBE && i < AHEAD_SLOTS; i++) {
		if (slots[i].busy)
			move->kind = MOVE_WAIT;
	}
	if (move->kind != MOVE_PROBE)
		return;
	move->only_build = !move->repeat;
	if (move->repeat) {
		ahead->next[0] = predict(replay, slots, move->commit,
					 VERDICT_GOOD);
		ahead->next[1] = predict(replay, slots, move->commit,
					 VERDICT_BAD);
		ahead->tried = 0;
	}
}
