#ifndef PLAN_AHEAD_H
#define PLAN_AHEAD_H

#include "plan/replay.h"

/*
 * While a person looks at one commit, build the two that can follow it. That
 * takes this many slots. A zeroed struct is the start.
 */
#define AHEAD_SLOTS 3

struct ahead {
	size_t next[2]; /* the commits that can follow the question */
	size_t tried; /* how many of them */
};

/*
 * Like plan_next(). `asking` says that a question is up. After MOVE_WAIT with a
 * `commit`, the builds of all other commits are to be cancelled.
 */
void ahead_next(struct ahead *ahead, const struct replay *replay,
		const struct plan_slot *slots, bool asking,
		struct plan_move *move);

#endif /* PLAN_AHEAD_H */
