#ifndef PLAN_FLAKY_MODEL_H
#define PLAN_FLAKY_MODEL_H

#include "plan/plan-internal.h"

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
	const struct posterior_row *likeliest;

	double no_change; /* a probability */
	size_t runs, failures;
	size_t taken; /* how many observations it has seen */
	size_t signatures; /* the bad end's, when it was set up */

	/* The commit that ran last, with its ancestors. */
	size_t last;
	unsigned char *under_last;
};

/* Start with every RANGE_ON_PATH commit of `range` as a suspect. */
struct posterior *posterior_new(const struct range *range);
void posterior_free(struct posterior *posterior);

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

bool flaky_is_skipped(const struct plan *plan, size_t commit);

/* Whether runs on `commit` update the posterior. */
bool flaky_is_modelled(const struct plan *plan, size_t commit);

/* Set up the posterior anew, with no runs in it yet. Returns RULE_AGAIN. */
rule_fn flaky_start_over;

/* Set `plan->range` as if the culprit were in that row of the posterior. */
void flaky_assume(struct plan *plan, const struct posterior_row *row);

/* flaky-next-commit.c */
struct need flaky_choose(struct plan *plan, const struct slot_usage *slots);

#endif /* PLAN_FLAKY_MODEL_H */
