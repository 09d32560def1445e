#include "base/compat.h"
#include "plan/flaky.h"
#include "plan/weights.h"

/* This share is spread evenly, which bounds the cost of a wrong guess. */
#define EVEN_SHARE 0.1

/* With suspects of both kinds, each keeps this much of its share. */
#define BOTH_SHARE 0.75

/* A commit that touches a suspect counts as at least this share of the mean. */
#define SMALLEST_SUSPECT 0.05

void weights_init(struct weights *weights, const struct graph *graph)
{
	*weights = (struct weights){
		.size = xcalloc(graph->nr, sizeof(double)),
		.given = { xcalloc(graph->nr, sizeof(bool)), SUSPECT_SHARE },
		.named = { xcalloc(graph->nr, sizeof(bool)), SUSPECT_SHARE },
	};
	for (size_t c = 0; c < graph->nr; c++)
		weights->size[c] = SIZE_UNKNOWN;
}

void weights_release(struct weights *weights)
{
	free(weights->size);
	free(weights->given.touches);
	free(weights->named.touches);
	memset(weights, 0, sizeof(*weights));
}

/* What a merge brings in is counted in the commits that it merges. */
static bool has_own_change(const struct graph *graph, size_t commit)
{
	return !(graph->flags[commit] & COMMIT_OUTSIDE) &&
	       graph_parent_nr(graph, commit) < 2;
}

/* Each size over the mean of those that are known; 1 if it is not known. */
static double *relative_sizes(const double *size, const struct graph *graph)
{
	double *relative = xcalloc(graph->nr, sizeof(*relative));
	double total = 0, known = 0;

	for (size_t c = 0; c < graph->nr; c++) {
		if (size[c] < 0 || !has_own_change(graph, c))
			continue;
		total += size[c];
		known++;
	}
	for (size_t c = 0; c < graph->nr; c++) {
		if (has_own_change(graph, c))
			relative[c] = size[c] < 0 || total <= 0 ?
					      1 :
					      size[c] * known / total;
	}
	return relative;
}

/* The size of a commit as one of `suspects`, or as one of all if NULL. */
static double size_among(const struct suspect_commits *suspects,
			 const double *size, size_t commit)
{
	if (!suspects)
		return size[commit];
	return suspects->touches[commit] ?
		       fmax(size[commit], SMALLEST_SUSPECT) :
		       0;
}

static double total_size(const struct suspect_commits *suspects,
			 const double *size, const struct graph *graph)
{
	double total = 0;

	for (size_t c = 0; c < graph->nr; c++)
		total += size_among(suspects, size, c);
	return total;
}

/* Divide `amount` among those commits, in proportion to their sizes. */
static void divide(double amount, const struct suspect_commits *suspects,
		   const double *size, struct graph *graph)
{
	double total = total_size(suspects, size, graph);

	for (size_t c = 0; total > 0 && c < graph->nr; c++)
		graph->weight[c] += amount * size_among(suspects, size, c) /
				    total;
}

void weights_apply(const struct weights *weights, struct graph *graph)
{
	const struct suspect_commits *given = &weights->given;
	const struct suspect_commits *named = &weights->named;
	double *size = relative_sizes(weights->size, graph);
	double to_given = total_size(given, size, graph) > 0 ? given->share : 0;
	double to_named = total_size(named, size, graph) > 0 ? named->share : 0;
	double inside = 0;

	if (to_given > 0 && to_named > 0) {
		to_given *= BOTH_SHARE;
		to_named *= BOTH_SHARE;
	}
	graph->weight = xrealloc_array(graph->weight, graph->nr,
				       sizeof(*graph->weight));
	for (size_t c = 0; c < graph->nr; c++) {
		graph->weight[c] = EVEN_SHARE;
		inside += !(graph->flags[c] & COMMIT_OUTSIDE);
	}
	divide(inside * to_given, given, size, graph);
	divide(inside * to_named, named, size, graph);
	divide(inside * (1 - EVEN_SHARE - to_given - to_named), NULL, size,
	       graph);
	free(size);
}

bool plan_is_choosing(const struct plan *plan)
{
	return plan->searching && !plan->done;
}

/* A flaky search rules nothing out, but soon makes most commits unlikely. */
static bool is_likely(const struct plan *plan, size_t commit)
{
	const struct posterior *posterior;

	if (!plan->flaky)
		return range_has(&plan->range, commit, RANGE_CANDIDATE);
	posterior = &plan->flaky->posterior;
	return posterior_of(posterior, commit) * (double)plan->graph->nr >
	       (1 - posterior->no_change) / 2;
}

size_t plan_list_likely(const struct plan *plan, size_t *commits, size_t most)
{
	size_t nr = 0;

	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (!is_likely(plan, c))
			continue;
		if (nr == most)
			return 0;
		commits[nr++] = c;
	}
	return nr;
}
