#ifndef PLAN_RANGE_H
#define PLAN_RANGE_H

#include "plan/graph.h"

/* A commit's current status in the search. */
enum commit_status {
	COMMIT_IS_UNKNOWN,
	COMMIT_IS_GOOD,
	COMMIT_IS_BAD,
	COMMIT_IS_SKIP
};

enum range_bit {
	/* In the searched history; an older bug takes branches out of it. */
	RANGE_ON_PATH = 1 << 0,
	RANGE_CLEARED = 1 << 1, /* good, or an ancestor of a good commit */
	RANGE_CANDIDATE = 1 << 2,
	RANGE_OLDER_BUG = 1 << 3, /* bad, yet an ancestor of a good commit */

	/* An ancestor, or a descendant, of a skipped candidate. */
	RANGE_UNDER_SKIP = 1 << 4,
	RANGE_OVER_SKIP = 1 << 5,

	RANGE_MAIN_LINE = 1 << 6, /* only with `only_main_line` */
	RANGE_SCRATCH = 1 << 7,
};

/* The candidates, as they follow from the status of each commit. */
struct range {
	const struct graph *graph;
	bool ancestry_path;
	unsigned later; /* the flag of the commits that are searched last */
	unsigned char *status;
	bool changed;

	/* How many successive probes between two skips were skipped too. */
	size_t misses;
	size_t streak; /* of skips, wherever they lie */
	bool has_root; /* among the commits inside */

	/* The rest is set by range_update(). */
	unsigned char *bits;
	bool only_main_line; /* only first parents are worth a probe */
	size_t bad; /* the newest candidate, and the only one that is bad */
	size_t end; /* one past the oldest */
	size_t good; /* the newest parent that is no candidate, or NO_COMMIT */
	size_t *parent, parent_nr, parent_alloc; /* of `bad`, and on the path */
	size_t left; /* candidates */
	size_t skipped; /* skipped candidates, other than `bad` */

	/* Candidates worth a probe: those that touch the paths, and all. */
	size_t open_on_paths, open;
};

void range_init(struct range *range, const struct graph *graph,
		bool ancestry_path);
void range_release(struct range *range);

/* Set a commit's status, unless the user has skipped the commit. */
void range_set(struct range *range, size_t commit, enum commit_status status);

/*
 * Work out the candidates; there is always at least one. A status that
 * contradicts an end of the range is ignored.
 */
void range_update(struct range *range);

/* For a caller that has set `misses` itself, after range_update(). */
void range_count_open(struct range *range);

/* Whether `commit` is worth probing, whatever paths it touches. */
bool range_is_open(const struct range *range, size_t commit);

/* Whether it is a candidate, and not one that is left for `later`. */
bool range_is_searched(const struct range *range, size_t commit);

/* Whether `commit` lies inside what looks like one skipped stretch. */
bool range_is_between_skips(const struct range *range, size_t commit);

static inline bool range_has(const struct range *range, size_t commit,
			     unsigned bits)
{
	return range->bits[commit] & bits;
}

#endif /* PLAN_RANGE_H */
