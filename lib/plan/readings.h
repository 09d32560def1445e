#ifndef PLAN_READINGS_H
#define PLAN_READINGS_H

#include "plan/plan.h"
#include "plan/stats.h"
#include "plan/range.h"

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

/*
 * Classifies a commit as good or bad by its measurements. Each run counts for
 * the end that it is nearer to, until one end is ahead by more than noise can
 * explain.
 */
struct classifier {
	struct scale scale;
	double good; /* the good end's level */
	double change; /* from that to the bad end's */
	double deviation; /* of the difference within a pair of runs */
	int margin; /* how many runs one end must be ahead by */

	/* Compare each run with a run of the good end just before it. */
	bool paired;
	bool has_reference;
	double reference;

	struct classification {
		size_t commit;

		/* Runs near the bad end, less those near the good. */
		int balance;

		size_t runs;
		struct reading last;
		enum commit_status status;
	} * classified;
	size_t classified_nr, classified_alloc;
};

/* Forget all runs, and calibrate from a comparison of ends that differ. */
void classifier_begin(struct classifier *classifier,
		      const struct comparison *ends, bool paired);
void classifier_release(struct classifier *classifier);

/* Whether the next run must be of the good end, to serve as the reference. */
bool classifier_wants_reference(const struct classifier *classifier);
void classifier_set_reference(struct classifier *classifier,
			      struct reading reading);

void classifier_add(struct classifier *classifier, size_t commit,
		    struct reading reading);

/* Returns NULL if `commit` has no run yet. */
const struct classification *classifier_find(
	const struct classifier *classifier, size_t commit);

#endif /* PLAN_READINGS_H */
