#ifndef PLAN_POSTERIOR_H
#define PLAN_POSTERIOR_H

#include "plan/range.h"

/*
 * The Bayesian model of a flaky search. It holds the probability that each
 * commit is the culprit, jointly with the failure rates before and after that
 * commit, and the probability that nothing changed.
 */

#define POSTERIOR_RATES 12

/* Commits that no run has told apart yet share a row. */
struct posterior_row {
	size_t commit; /* one of them */
	size_t nr;
	double prior; /* their total */

	/* By rate: the likelihood of the runs without and with the bug. */
	double good[POSTERIOR_RATES], bad[POSTERIOR_RATES];

	/* The chance that the culprit is here, and the mean rates if it is. */
	double probability, good_rate, bad_rate;
};

struct posterior {
	const struct graph *graph;
	uint32_t *row_of; /* by commit; row 0 holds those that are ruled out */
	struct posterior_row *row;
	size_t row_nr, row_alloc;
	size_t likeliest_row; /* an index into `row` */

	double no_change; /* a probability */
	size_t runs, failures;

	/* The commit that ran last, with its ancestors. */
	size_t last;
	unsigned char *under_last;
};

/* Start with every RANGE_ON_PATH commit of `range` as a suspect. */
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
double posterior_of(const struct posterior *posterior, size_t commit);

/* How often a run fails, if nothing changed. */
double posterior_overall_rate(const struct posterior *posterior);

#endif /* PLAN_POSTERIOR_H */
