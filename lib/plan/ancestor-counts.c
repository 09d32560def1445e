#include "base/compat.h"
#include "plan/ancestor-counts.h"

#define NONE UINT32_MAX

/*
 * The links to the bases form a forest. We walk it and keep the current
 * commit's ancestors marked, so a merge brings in exactly the unmarked ones.
 */
struct tour {
	const struct graph *graph;
	struct ancestor_counts *ancestors;
	uint32_t *child, *sibling, *first_span;
	bool *marked;
	uint32_t *stack;
	size_t stack_nr, stack_alloc;
};

static void choose_bases(uint32_t *base, const struct graph *graph)
{
	uint32_t *depth = xcalloc(graph->nr, sizeof(*depth));
	const uint32_t *p;

	for (size_t c = graph->nr; c--;) {
		base[c] = NONE;
		for_each_parent (p, graph, c) {
			if (depth[*p] < depth[c])
				continue;
			depth[c] = depth[*p] + 1;
			base[c] = *p;
		}
	}
	free(depth);
}

static void push_new_parents(struct tour *tour, uint32_t commit)
{
	const uint32_t *p;

	for_each_parent (p, tour->graph, commit) {
		if (tour->marked[*p])
			continue;
		tour->marked[*p] = true;
		ARRAY_GROW(tour->stack, tour->stack_nr + 1, tour->stack_alloc);
		tour->stack[tour->stack_nr++] = *p;
	}
}

static void bring_in(struct ancestor_counts *ancestors, uint32_t merge,
		     uint32_t commit)
{
	struct merged_span *span =
		ancestors->span_nr ? &ancestors->span[ancestors->span_nr - 1] :
				     NULL;

	if (!span || span->merge != merge || span->to != commit) {
		span = ARRAY_PUSH(ancestors->span, ancestors->span_nr,
				  ancestors->span_alloc);
		span->merge = merge;
		span->from = commit;
	}
	span->to = commit + 1;
}

static void enter(struct tour *tour, uint32_t commit)
{
	tour->marked[commit] = true;
	tour->first_span[commit] = (uint32_t)tour->ancestors->span_nr;
	push_new_parents(tour, commit);
	while (tour->stack_nr) {
		uint32_t ancestor = tour->stack[--tour->stack_nr];

		bring_in(tour->ancestors, commit, ancestor);
		push_new_parents(tour, ancestor);
	}
}

static void leave(struct tour *tour, uint32_t commit)
{
	const struct ancestor_counts *ancestors = tour->ancestors;

	tour->marked[commit] = false;
	for (size_t i = tour->first_span[commit];
	     i < ancestors->span_nr && ancestors->span[i].merge == commit;
	     i++) {
		for (size_t c = ancestors->span[i].from;
		     c < ancestors->span[i].to; c++)
			tour->marked[c] = false;
	}
}

static void tour_tree(struct tour *tour, uint32_t commit)
{
	enter(tour, commit);
	while (commit != NONE) {
		uint32_t child = tour->child[commit];

		if (child == NONE) {
			leave(tour, commit);
			commit = tour->ancestors->base[commit];
		} else {
			tour->child[commit] = tour->sibling[child];
			commit = child;
			enter(tour, commit);
		}
	}
}

static void find_spans(struct ancestor_counts *ancestors,
		       const struct graph *graph)
{
	struct tour tour = { .graph = graph, .ancestors = ancestors };

	tour.child = xcalloc(graph->nr, 3 * sizeof(*tour.child));
	tour.sibling = tour.child + graph->nr;
	tour.first_span = tour.sibling + graph->nr;
	tour.marked = xcalloc(graph->nr, sizeof(*tour.marked));
	for (uint32_t c = (uint32_t)graph->nr; c--;) {
		tour.child[c] = NONE;
		if (ancestors->base[c] == NONE)
			continue;
		tour.sibling[c] = tour.child[ancestors->base[c]];
		tour.child[ancestors->base[c]] = c;
	}
	for (uint32_t c = 0; c < graph->nr; c++) {
		if (ancestors->base[c] == NONE)
			tour_tree(&tour, c);
	}
	free(tour.child);
	free(tour.marked);
	free(tour.stack);
}

static bool has_merge(const struct graph *graph)
{
	for (size_t c = 0; c < graph->nr; c++) {
		if (graph_parent_nr(graph, c) > 1)
			return true;
	}
	return false;
}

void ancestor_counts_init(struct ancestor_counts *ancestors,
			  const struct graph *graph)
{
	memset(ancestors, 0, sizeof(*ancestors));
	ancestors->base = xcalloc(graph->nr, sizeof(*ancestors->base));
	choose_bases(ancestors->base, graph);
	if (has_merge(graph))
		find_spans(ancestors, graph);
}

void ancestor_counts_release(struct ancestor_counts *ancestors)
{
	free(ancestors->base);
	free(ancestors->span);
}

static void add_spans(const struct ancestor_counts *ancestors, double *weight,
		      size_t from, size_t to)
{
	double *before = xcalloc(to - from + 1, sizeof(*before));

	for (size_t c = from; c < to; c++)
		before[c - from + 1] = before[c - from] + weight[c];
	for (size_t i = 0; i < ancestors->span_nr; i++) {
		const struct merged_span *span = &ancestors->span[i];
		size_t end = span->to < to ? span->to : to;

		if (span->merge >= from && span->from < to)
			weight[span->merge] += before[end - from] -
					       before[span->from - from];
	}
	free(before);
}

void ancestor_counts_sum(const struct ancestor_counts *ancestors,
			 double *weight, size_t from, size_t to)
{
	if (ancestors->span_nr)
		add_spans(ancestors, weight, from, to);
	for (size_t c = to; c-- > from;) {
		if (ancestors->base[c] < to)
			weight[c] += weight[ancestors->base[c]];
	}
}
