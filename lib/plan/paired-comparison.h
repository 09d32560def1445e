#ifndef PLAN_PAIRED_COMPARISON_H
#define PLAN_PAIRED_COMPARISON_H

#include "plan/plan.h"
#include "plan/stats.h"

/* The outcome of one run of a benchmark. */
struct reading {
	enum reading_kind {
		READING_VALUE,
		READING_BAD, /* timed out, say: far worse than any value */
		READING_GOOD, /* passed without a value: as good as the best */
	} kind;
	double value;
};

struct reading reading_of(const struct observation *seen);

/* Turns readings into levels, on which 0.01 is about one per cent. */
struct scale {
	double unit; /* 0 for logarithms, which need positive values */
	double direction; /* 1 if more is worse, else -1 */
	double best, worst; /* levels */
};

double scale_level(const struct scale *scale, const struct reading *reading);

enum comparison_side {
	COMPARISON_OLD,
	COMPARISON_NEW
};

enum comparison_state {
	COMPARISON_OPEN,
	COMPARISON_SAME,
	COMPARISON_DIFFERENT
};

/*
 * Measures two commits in turns (old, new, new, old, and so on), so that drift
 * over time affects both alike. Zero it before the first comparison_begin().
 */
struct comparison {
	size_t commit[2]; /* by side */
	double direction;
	double known_deviation; /* of a pair, if known from before; or 0 */
	size_t exact_pairs; /* this many pairs decide if there is no noise */
	struct comparison_readings {
		struct reading *v;
		size_t nr, alloc;
	} side[2];

	/* The rest is set once `state` is no longer COMPARISON_OPEN. */
	enum comparison_state state;
	struct scale scale;
	struct estimate old; /* levels */
	struct estimate change; /* from old to new */
	bool exact; /* there was no noise */
	bool has_ratio; /* `change` is the logarithm of one */
};

void comparison_begin(struct comparison *comparison, size_t old, size_t new,
		      double direction);
void comparison_release(struct comparison *comparison);

enum comparison_side comparison_turn(const struct comparison *comparison);

/* Add the reading of the side whose turn it is. */
void comparison_add(struct comparison *comparison, struct reading reading);

/* Whether most runs of the old side were bad. */
bool comparison_old_fails(const struct comparison *comparison);

#endif /* PLAN_PAIRED_COMPARISON_H */
