#ifndef PLAN_REPLAY_H
#define PLAN_REPLAY_H

#include "plan/plan.h"

/*
 * The plan of a search, made from its journal. This is the only way by which a
 * plan learns anything, so a resumed search is the same as one that never
 * stopped. No I/O is done.
 */
struct replay {
	/* The caller sets these, and zeroes the rest. */
	const struct search_journal *journal;
	const struct graph *graph;
	struct plan_options options;

	/* The commit's number in the graph, or NO_COMMIT. */
	size_t (*find)(const struct oid *commit, const void *data);
	const void *data;

	/* A search beside git's bisection has its own ends, and perhaps tag. */
	bool is_side;
	const char *tag;
	bool inverted; /* a good verdict counts as bad, and the reverse */

	/* What comes of it. */
	struct plan *plan;
	struct known_failure failure; /* the bad end's */
	double build_seconds, run_seconds; /* in all */
	double fastest_run;
	size_t builds, runs;

	/* Private. */
	uint64_t revisions; /* the journal's, when the plan was made */
	uint64_t newest; /* the serial of the probe that ended last, or 0 */
	bool names_tests; /* some run has */
};

/*
 * Bring the plan up to date with the journal, in which the probe `ended` has
 * just ended; or after any other change, with NULL. Only what that has changed
 * gives notices.
 */
void replay_update(struct replay *replay, const struct probe_entry *ended);

/* The commit of the range that a probe is of, or NO_COMMIT; and its variant. */
size_t replay_commit_of(const struct replay *replay,
			const struct probe_entry *entry);
struct variant replay_variant_of(const struct replay *replay,
				 const struct probe_entry *entry);

/* What the plan will take a run for that has just ended. */
enum verdict replay_taken_as(const struct replay *replay,
			     const struct probe_entry *entry);

/* The plan as it would be after a further run. The caller frees it. */
struct plan *replay_suppose(const struct replay *replay, size_t commit,
			    enum verdict verdict);

/* The time that so many more builds and runs will take, or 0 if not known. */
double replay_seconds_left(const struct replay *replay, double builds,
			   double runs);

void replay_release(struct replay *replay);

/*
 * ahead.c: while a person looks at one commit, build the two that can follow
 * it. That takes this many slots. A zeroed struct is the start.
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

#endif /* PLAN_REPLAY_H */
