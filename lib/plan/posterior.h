#ifndef PLAN_POSTERIOR_H
#define PLAN_POSTERIOR_H

#include "plan/range.h"

/*
 * What the runs of a flaky test say: a probability for each culprit, jointly
 * with the rates at which commits fail without it and with it, and one for the
 * case that nothing changed.
 */

#define POSTERIOR_RATES 12

/* Commits that no run has told apart yet share a row. */
struct posterior_row {
	size_t commit; /* one of them */
	size_t nr;
	double prior; /* their total */

	/* By rate: how well it explains the runs without, and with, the bug. */
	double good[POSTERIOR_RATES], bad[POSTERIOR_RATES];

	/* That one of them is the culprit; and the mean rates if so. */
	double probability, good_rate, bad_rate;
};

struct posterior {
	const struct graph *graph;
	uint32_t *row_of; /* by commit; row 0 is for those out of question */
	struct posterior_row *row;
	size_t row_nr, row_alloc;
	size_t leader; /* the likeliest row */

	double no_change; /* a probability */
	size_t runs, failures;

	/* The commit that ran last, with its ancestors. */
	size_t last;
	unsigned char *under_last;
};

/* Suspect every commit of the graph that is on the path of `range`. */
void posterior_init(struct posterior *posterior, const struct range *range);
void posterior_release(struct posterior *posterior);

void posterior_update(struct posterior *posterior, size_t commit, bool failed);

/* The weight that a suspect starts with. The user's paths are only a hint. */
static inline double posterior_prior(const struct posterior *posterior,
				     size_t commit)
{
	return posterior->graph->flags[commit] & COMMIT_OFF_PATHS ? 0.01 : 1;
}

/* How likely it is that `commit` is the culprit. */
double posterior_in(const struct posterior *posterior, size_t commit);

/* How often a run fails, if nothing changed. */
double posterior_overall_rate(const struct posterior *posterior);

#endif /* PLAN_POSTERIOR_H */
