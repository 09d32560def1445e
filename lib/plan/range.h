#ifndef PLAN_RANGE_H
#define PLAN_RANGE_H

#include "plan/graph.h"

/* What a commit is taken to be. */
enum commit_status {
	COMMIT_IS_UNKNOWN,
	COMMIT_IS_GOOD,
	COMMIT_IS_BAD,
	COMMIT_IS_SKIP
};

enum range_bit {
	/* Counts as a parent. After an older bug, not every commit does. */
	RANGE_ON_PATH = 1 << 0,
	RANGE_CLEARED = 1 << 1, /* good, or an ancestor of a good commit */
	RANGE_CANDIDATE = 1 << 2,
	RANGE_OLDER_BUG = 1 << 3, /* bad, yet an ancestor of a good commit */

	/* A skipped candidate is its descendant; or is its ancestor. */
	RANGE_UNDER_SKIP = 1 << 4,
	RANGE_OVER_SKIP = 1 << 5,

	RANGE_SCRATCH = 1 << 6,
};

/* The commits that may be the culprit, given a standing for each commit. */
struct range {
	const struct graph *graph;
	bool ancestry_path;
	unsigned char *status;
	bool changed;

	/* How many probes between skips have been skips too, in a row. */
	size_t misses;

	/* The rest is set by range_update(). */
	unsigned char *bits;
	size_t bad; /* the newest candidate, and the only one that is bad */
	size_t end; /* one past the oldest */
	size_t good; /* the newest parent that is no candidate, or NO_COMMIT */
	size_t left; /* candidates */
	size_t skipped; /* those of them, other than `bad` */

	/* Candidates worth a probe: those that touch the paths, and all. */
	size_t open_on_paths, open;
};

void range_init(struct range *range, const struct graph *graph,
		bool ancestry_path);
void range_release(struct range *range);

/* A commit that the user skipped stays so. */
void range_set(struct range *range, size_t commit, enum commit_status status);

/*
 * Work out the candidates, of which there is always one. A standing that
 * contradicts an end of the range is ignored.
 */
void range_update(struct range *range);

/* For a caller that counts `misses` itself; after range_update(). */
void range_set_misses(struct range *range, size_t misses);

/* Whether a probe of `commit` is worth its cost, paths aside. */
bool range_is_open(const struct range *range, size_t commit);

/* Whether `commit` lies inside what looks like one skipped stretch. */
bool range_is_between_skips(const struct range *range, size_t commit);

static inline bool range_has(const struct range *range, size_t commit,
			     unsigned bits)
{
	return range->bits[commit] & bits;
}

#endif /* PLAN_RANGE_H */
