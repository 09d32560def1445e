#ifndef PLAN_PAIRED_COMPARISON_H
#define PLAN_PAIRED_COMPARISON_H

#include "plan/plan.h"
#include "plan/stats.h"

/* What a run of a benchmark gave. */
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

enum duel_side {
	DUEL_OLD,
	DUEL_NEW
};

enum duel_state {
	DUEL_OPEN,
	DUEL_SAME,
	DUEL_DIFFERENT
};

/*
 * Two commits that are measured in turns: old, new, new, old, and so on. What
 * drifts with time then hits both alike. Zeroes are fit for duel_begin().
 */
struct duel {
	size_t commit[2]; /* by side */
	double direction;
	double known_deviation; /* of a pair, from an earlier duel; or 0 */
	size_t exact_pairs; /* so many without any noise are enough */
	struct duel_readings {
		struct reading *v;
		size_t nr, alloc;
	} side[2];

	/* The rest is set once `state` is no longer DUEL_OPEN. */
	enum duel_state state;
	struct scale scale;
	struct estimate old; /* levels */
	struct estimate change; /* from old to new */
	bool exact; /* there was no noise */
	bool has_ratio; /* `change` is the logarithm of one */
};

void duel_begin(struct duel *duel, size_t old, size_t new, double direction);
void duel_release(struct duel *duel);

enum duel_side duel_turn(const struct duel *duel);

/* Add the reading of the side whose turn it is. */
void duel_add(struct duel *duel, struct reading reading);

/* Whether most runs of the old side were bad. */
bool duel_old_fails(const struct duel *duel);

#endif /* PLAN_PAIRED_COMPARISON_H */
