#include "base/compat.h"
#include "plan/flaky-model.h"
#include "plan/weights.h"

/* This share is spread evenly, which bounds the cost of a wrong guess. */
#define EVEN_SHARE 0.1

/* The share that goes to the commits that fit each clue, and to all those. */
static const double clue_share[CLUES] = {
	[CLUE_GIVEN_PATH] = 0.4,
	[CLUE_NAMED_SOURCE] = 0.4,
	[CLUE_NAMED_LINE] = 0.6,
};
#define MOST_TO_CLUES 0.7

/* A commit that fits a clue counts as at least this share of the mean. */
#define SMALLEST_SUSPECT 0.05

void weights_init(struct weights *weights, const struct graph *graph)
{
	*weights =
		(struct weights){ .size = xcalloc(graph->nr, sizeof(double)) };
	for (size_t c = 0; c < graph->nr; c++)
		weights->size[c] = SIZE_UNKNOWN;
}

void weights_release(struct weights *weights)
{
	free(weights->size);
	weights->size = NULL;
	for (enum clue clue = 0; clue < CLUES; clue++)
		weights_forget_clue(weights, clue);
}

void weights_add_clue(struct weights *weights, const struct graph *graph,
		      enum clue clue, size_t commit, double fit)
{
	if (!weights->clue[clue])
		weights->clue[clue] = xcalloc(graph->nr, sizeof(float));
	weights->clue[clue][commit] += (float)fit;
}

void weights_forget_clue(struct weights *weights, enum clue clue)
{
	free(weights->clue[clue]);
	weights->clue[clue] = NULL;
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

static double claim(const float *fit, const double *size, size_t commit)
{
	return fit ? fit[commit] * fmax(size[commit], SMALLEST_SUSPECT) :
		     size[commit];
}

/* Divide `amount` by the commits' sizes, and by their `fit` unless NULL. */
static void divide(double amount, const float *fit, const double *size,
		   struct graph *graph)
{
	double total = 0;

	for (size_t c = 0; c < graph->nr; c++)
		total += claim(fit, size, c);
	for (size_t c = 0; total > 0 && c < graph->nr; c++)
		graph->weight[c] += amount * claim(fit, size, c) / total;
}

void weights_apply(const struct weights *weights, struct graph *graph)
{
	double *size = relative_sizes(weights->size, graph);
	double inside = 0, asked = 0, granted;

	graph->weight = xrealloc_array(graph->weight, graph->nr,
				       sizeof(*graph->weight));
	for (size_t c = 0; c < graph->nr; c++) {
		graph->weight[c] = EVEN_SHARE;
		inside += !(graph->flags[c] & COMMIT_OUTSIDE);
	}
	for (enum clue clue = 0; clue < CLUES; clue++)
		asked += weights->clue[clue] ? clue_share[clue] : 0;
	granted = fmin(asked, MOST_TO_CLUES);
	for (enum clue clue = 0; clue < CLUES; clue++) {
		if (weights->clue[clue])
			divide(inside * granted * clue_share[clue] / asked,
			       weights->clue[clue], size, graph);
	}
	divide(inside * (1 - EVEN_SHARE - granted), NULL, size, graph);
	free(size);
}

bool plan_is_choosing(const struct plan *plan)
{
	return plan->searching && !plan->done;
}

/* A flaky search rules nothing out, but soon makes most commits unlikely. */
static bool is_likely(const struct plan *plan, size_t commit)
{
	if (!plan->flaky)
		return range_has(&plan->range, commit, RANGE_CANDIDATE);
	return posterior_of(plan->flaky, commit) * (double)plan->graph->nr >
	       (1 - plan->flaky->no_change) / 2;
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
