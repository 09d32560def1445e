#ifndef PLAN_WEIGHTS_H
#define PLAN_WEIGHTS_H

#include "plan/plan.h"

/*
 * How likely each commit is to be the culprit before any probe. Weights choose
 * the next probe, and nothing else: no verdict or result depends on them.
 */

#define SIZE_UNKNOWN (-1.0)

/* The share of the weight that goes to the commits that touch the suspects. */
#define SUSPECT_SHARE 0.4

/* Each array has an entry for every commit of the graph. */
struct weights {
	double *size; /* of its change, or SIZE_UNKNOWN */

	/* Suspects from the user, and from the failure. */
	struct suspect_commits {
		bool *touches;
		double share;
	} given, named;
};

/* Start with no sizes and no suspects. */
void weights_init(struct weights *weights, const struct graph *graph);
void weights_release(struct weights *weights);

/* Set `graph->weight`. A plan on the graph may be in use. */
void weights_apply(const struct weights *weights, struct graph *graph);

/* Whether the plan has commits left to choose between. */
bool plan_is_choosing(const struct plan *plan);

/*
 * List the commits that may well be the culprit, and return their number; or
 * return 0 if there are more than `most`.
 */
size_t plan_list_likely(const struct plan *plan, size_t *commits, size_t most);

#endif /* PLAN_WEIGHTS_H */
