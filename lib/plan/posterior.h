#ifndef PLAN_POSTERIOR_H
#define PLAN_POSTERIOR_H

#include "plan/range.h"

/*
 * What the runs of a flaky test say: a probability for each culprit, jointly
 * with the rates at which commits fail without it and with it, and one for the
 * case that nothing changed.
 */

#define BELIEF_RATES 12

/* Commits that no run has told apart yet share a row. */
struct belief_row {
	size_t commit; /* one of them */
	size_t nr;
	double prior; /* their total */

	/* By rate: how well it explains the runs without, and with, the bug. */
	double good[BELIEF_RATES], bad[BELIEF_RATES];

	/* That one of them is the culprit; and the mean rates if so. */
	double probability, good_rate, bad_rate;
};

struct belief {
	const struct graph *graph;
	uint32_t *row_of; /* by commit; row 0 is for those out of question */
	struct belief_row *row;
	size_t row_nr, row_alloc;
	size_t leader; /* the likeliest row */

	double no_change; /* a probability */
	size_t runs, failures;

	/* The commit that ran last, with its ancestors. */
	size_t last;
	unsigned char *under_last;
};

/* Suspect every commit of the graph that is on the path of `range`. */
void belief_init(struct belief *belief, const struct range *range);
void belief_release(struct belief *belief);

void belief_update(struct belief *belief, size_t commit, bool failed);

/* The weight that a suspect starts with. The user's paths are only a hint. */
static inline double belief_prior(const struct belief *belief, size_t commit)
{
	return belief->graph->flags[commit] & COMMIT_OFF_PATHS ? 0.01 : 1;
}

/* How likely it is that `commit` is the culprit. */
double belief_in(const struct belief *belief, size_t commit);

/* How often a run fails, if nothing changed. */
double belief_overall_rate(const struct belief *belief);

#endif /* PLAN_POSTERIOR_H */
