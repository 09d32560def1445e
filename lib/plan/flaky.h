#ifndef PLAN_FLAKY_H
#define PLAN_FLAKY_H

/* The state of the flaky search. */

#include "plan/posterior.h"
#include "plan/plan-internal.h"

struct flaky {
	struct posterior posterior;
	size_t taken; /* how many observations the posterior has seen */
	size_t signatures; /* the bad end's, when the posterior was set up */
	size_t confirming; /* the suspect being confirmed, or NO_COMMIT */
	bool finding_edges; /* of a skipped stretch that holds the culprit */
};

bool flaky_is_skipped(const struct plan *plan, size_t commit);

/* Whether runs on `commit` update the posterior. */
bool flaky_is_modelled(const struct plan *plan, size_t commit);

/* Set up the posterior, with no runs in it yet. */
void flaky_init_posterior(struct plan *plan);

/* Set `plan->range` as if the culprit were in that row of the posterior. */
void flaky_assume(struct plan *plan, size_t row);

/* flaky-next-commit.c */
bool flaky_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need);

/*
 * The model is overconfident, because real rates lie between those that it
 * tries, and runs are not quite independent. We multiply its chance of being
 * wrong by this.
 */
#define FLAKY_CAUTION 8

#endif /* PLAN_FLAKY_H */
