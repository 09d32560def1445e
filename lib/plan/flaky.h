#ifndef PLAN_FLAKY_H
#define PLAN_FLAKY_H

/* What the files of the flaky search share. */

#include "plan/posterior.h"
#include "plan/plan-internal.h"

struct flaky {
	struct posterior posterior;
	size_t taken; /* observations, from the start of the log */
	size_t signatures; /* of the bad end, when the belief was begun */
	size_t on_trial; /* the last suspect to be sure enough, or NO_COMMIT */
	bool finding_edges; /* of a skipped stretch that holds the culprit */
};

/* Whether an observation says anything about the failure that is hunted. */
bool flaky_counts(const struct plan *plan, const struct observation *seen);

bool flaky_is_skipped(const struct plan *plan, size_t commit);

/* Whether the belief learns from runs on `commit`. */
bool flaky_is_modelled(const struct plan *plan, size_t commit);

/* Weigh all the evidence anew, because what counts has changed. */
enum rule_action flaky_start_over(struct plan *plan);

/* Set `plan->range` to what it would be, if the culprit were in that row. */
void flaky_assume(struct plan *plan, size_t row);

/* flaky-pick.c */
bool flaky_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need);

/*
 * flaky-proof.c: check the leading suspect, which is alone in its row. Returns
 * RULE_NEXT if nothing speaks against it.
 */
enum rule_action flaky_confirm(struct plan *plan, size_t suspect);

/* flaky-view.c */
void flaky_status(struct plan *plan, struct plan_status *view);
void flaky_result(struct plan *plan, struct plan_result *result);

/*
 * The model is wrong more often than it thinks, as rates lie between its steps
 * and runs are not quite independent. Its doubt is multiplied by this.
 */
#define FLAKY_CAUTION 8

#endif /* PLAN_FLAKY_H */
