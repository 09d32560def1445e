#ifndef PLAN_ANCESTOR_COUNTS_H
#define PLAN_ANCESTOR_COUNTS_H

#include "plan/graph.h"

/*
 * Exact sums over each commit's ancestors, in about linear time.
 *
 * A commit's ancestors are those of one parent, called its base, plus what the
 * other parents of a merge bring in. The base is the deepest parent, so that
 * the remainder is small (usually a topic branch). It is computed once.
 */
struct ancestor_counts {
	uint32_t *base; /* of each commit; UINT32_MAX for a root */

	/* `merge` brings in the commits from `from` up to, but not, `to`. */
	struct merged_span {
		uint32_t merge, from, to;
	} * span;
	size_t span_nr, span_alloc;
};

void ancestor_counts_init(struct ancestor_counts *ancestors,
			  const struct graph *graph);
void ancestor_counts_release(struct ancestor_counts *ancestors);

/*
 * Replace the weight of each commit from `from` up to, but not, `to` with the
 * total for it and its ancestors. Other commits weigh nothing, and their
 * entries are not touched.
 */
void ancestor_counts_sum(const struct ancestor_counts *ancestors,
			 double *weight, size_t from, size_t to);

#endif /* PLAN_ANCESTOR_COUNTS_H */
