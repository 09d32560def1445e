#ifndef PLAN_READINGS_H
#define PLAN_READINGS_H

#include "plan/stats.h"

/* A reading is the value that one run of a benchmark gave, or one of these. */
#define READING_BAD HUGE_VAL /* timed out, say: far worse than any value */
#define READING_GOOD (-HUGE_VAL) /* passed without one: as good as the best */

/* Turns readings into levels, on which 0.01 is about one per cent. */
struct scale {
	double unit; /* 0 for logarithms, which need positive values */
	double direction; /* 1 if more is worse, else -1 */
	double best, worst; /* levels */
};

double scale_level(const struct scale *scale, double reading);

enum comparison_side {
	COMPARISON_OLD,
	COMPARISON_NEW
};

enum comparison_state {
	COMPARISON_OPEN,
	COMPARISON_SAME,
	COMPARISON_DIFFERENT
};

#define MAX_PAIRS 400

/*
 * Measures two commits in turns (old, new, new, old, and so on), so that drift
 * over time affects both alike.
 */
struct comparison {
	/* The caller sets these, and zeroes the rest. */
	size_t commit[2]; /* by side */
	double direction;
	size_t exact_pairs; /* this many pairs decide if there is no noise */
	double known_deviation; /* of a pair, if known from before; or 0 */

	double reading[2][MAX_PAIRS];
	size_t runs;

	/* The rest is set once `state` is no longer COMPARISON_OPEN. */
	enum comparison_state state;
	struct scale scale;
	struct estimate old; /* levels */
	struct estimate change; /* from old to new */
	bool exact; /* there was no noise */
	bool has_ratio; /* `change` is the logarithm of one */
	bool old_fails; /* most runs of the old side were bad */
};

static inline enum comparison_side comparison_turn(
	const struct comparison *comparison)
{
	return (comparison->runs + 1) / 2 % 2 ? COMPARISON_NEW : COMPARISON_OLD;
}

/* While it is open, add the reading of the side whose turn it is. */
void comparison_add(struct comparison *comparison, double reading);

#endif /* PLAN_READINGS_H */
