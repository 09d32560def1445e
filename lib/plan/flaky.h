#ifndef PLAN_FLAKY_H
#define PLAN_FLAKY_H

/* Shared by the files of the flaky search; most of it is in flaky-model.c. */

#include "plan/posterior.h"
#include "plan/plan-internal.h"

struct flaky {
	struct posterior posterior;
	size_t taken; /* how many observations the posterior has seen */
	size_t signatures; /* the bad end's, when the posterior was set up */
	size_t confirming; /* the suspect being confirmed, or NO_COMMIT */
	bool finding_edges; /* of a skipped stretch that holds the culprit */
};

/* Whether an observation is evidence about the failure that we search for. */
bool flaky_counts(const struct plan *plan, const struct observation *seen);

bool flaky_is_skipped(const struct plan *plan, size_t commit);

/* Whether runs on `commit` update the posterior. */
bool flaky_is_modelled(const struct plan *plan, size_t commit);

/* Set up the posterior, with no runs in it yet. */
void flaky_init_posterior(struct plan *plan);

/* Rebuild the posterior from the runs that count now. Returns RULE_AGAIN. */
enum rule_action flaky_start_over(struct plan *plan);

/* Set `plan->range` as if the culprit were in that row of the posterior. */
void flaky_assume(struct plan *plan, size_t row);

void flaky_status(struct plan *plan, struct plan_status *status);
void flaky_result(struct plan *plan, struct plan_result *result);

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
