#include "base/compat.h"
#include "plan/graph.h"

static uint32_t narrow(size_t number)
{
	if (number >= UINT32_MAX)
		die("the range has too many commits");
	return (uint32_t)number;
}

size_t graph_add_commit(struct graph *graph, unsigned flags)
{
	size_t commit = narrow(graph->nr);

	ARRAY_GROW(graph->flags, commit + 1, graph->flags_alloc);
	ARRAY_GROW(graph->start, commit + 2, graph->start_alloc);
	ARRAY_GROW(graph->parent, 1, graph->parent_alloc);
	if (!commit)
		graph->start[0] = 0;
	graph->flags[commit] = (unsigned char)flags;
	graph->start[commit + 1] = graph->start[commit];
	return graph->nr++;
}

void graph_add_parent(struct graph *graph, size_t parent)
{
	size_t edge = graph->start[graph->nr];

	ARRAY_GROW(graph->parent, edge + 1, graph->parent_alloc);
	graph->parent[edge] = narrow(parent);
	graph->start[graph->nr] = narrow(edge + 1);
}

void graph_release(struct graph *graph)
{
	free(graph->flags);
	free(graph->start);
	free(graph->parent);
	free(graph->weight);
	memset(graph, 0, sizeof(*graph));
}

bool graph_is_parent(const struct graph *graph, size_t commit, size_t child)
{
	const uint32_t *p;

	for_each_parent (p, graph, child) {
		if (*p == commit)
			return true;
	}
	return false;
}

void graph_spread_down(const struct graph *graph, unsigned char *bits,
		       unsigned bit)
{
	const struct graph g = *graph; /* which `bits` cannot alias */
	const uint32_t *p;

	for (size_t c = 0; c < g.nr; c++) {
		if (!(bits[c] & bit))
			continue;
		for_each_parent (p, &g, c)
			bits[*p] |= (unsigned char)bit;
	}
}

void graph_spread_up(const struct graph *graph, unsigned char *bits,
		     unsigned bit)
{
	const struct graph g = *graph;
	const uint32_t *p;

	for (size_t c = g.nr; c--;) {
		for_each_parent (p, &g, c)
			bits[c] |= (unsigned char)(bits[*p] & bit);
	}
}

void graph_clear_bits(const struct graph *graph, unsigned char *bits,
		      unsigned mask)
{
	size_t nr = graph->nr;

	for (size_t c = 0; c < nr; c++)
		bits[c] &= (unsigned char)~mask;
}

/*
 * The links to the bases form a tree, with a top above the roots. We walk it
 * and keep the current commit's ancestors marked, so a merge brings in exactly
 * the unmarked ones.
 */
struct node {
	uint32_t depth, first_span;
	uint32_t child, sibling; /* a commit's number plus one, or 0 */
	bool marked;
};
static void bring_in(struct ancestor_counts *ancestors, uint32_t merge,
		     uint32_t commit)
{
	size_t nr = ancestors->span_nr;

	if (!nr || ancestors->span[nr - 1].merge != merge ||
	    ancestors->span[nr - 1].to != commit)
		*ARRAY_PUSH(ancestors->span, ancestors->span_nr,
			    ancestors->span_alloc) =
			(struct merged_span){ merge, commit, commit };
	ancestors->span[ancestors->span_nr - 1].to++;
}

static void enter(struct ancestor_counts *ancestors, const struct graph *graph,
		  struct node *node, uint32_t *stack, uint32_t commit)
{
	const uint32_t *p;
	size_t nr = 0;

	node[commit].marked = true;
	node[commit].first_span = (uint32_t)ancestors->span_nr;
	for (uint32_t c = commit;; bring_in(ancestors, commit, c)) {
		for_each_parent (p, graph, c) {
			if (!node[*p].marked)
				stack[nr++] = *p;
			node[*p].marked = true;
		}
		if (!nr)
			return;
		c = stack[--nr];
	}
}

static void leave(const struct ancestor_counts *ancestors, struct node *node,
		  uint32_t commit)
{
	const struct merged_span *span = ancestors->span;

	node[commit].marked = false;
	for (size_t i = node[commit].first_span;
	     i < ancestors->span_nr && span[i].merge == commit; i++) {
		for (size_t c = span[i].from; c < span[i].to; c++)
			node[c].marked = false;
	}
}

void ancestor_counts_init(struct ancestor_counts *ancestors,
			  const struct graph *graph)
{
	const uint32_t top = (uint32_t)graph->nr, *p;
	struct node *node = xcalloc(graph->nr + 1, sizeof(*node));
	uint32_t *stack = xcalloc(top, sizeof(*stack));
	uint32_t *base = xcalloc(top, sizeof(*base));

	*ancestors = (struct ancestor_counts){ .base = base };
	for (uint32_t c = top; c--;) {
		base[c] = top;
		for_each_parent (p, graph, c) {
			if (node[*p].depth > node[base[c]].depth)
				base[c] = *p;
		}
		node[c].depth = node[base[c]].depth + 1;
		node[c].sibling = node[base[c]].child;
		node[base[c]].child = c + 1;
	}
	for (uint32_t c = top; c != top || node[top].child;) {
		if (node[c].child) {
			c = node[c].child - 1;
			node[base[c]].child = node[c].sibling;
			enter(ancestors, graph, node, stack, c);
		} else {
			leave(ancestors, node, c);
			c = base[c];
		}
	}
	free(node);
	free(stack);
}

void ancestor_counts_release(struct ancestor_counts *ancestors)
{
	free(ancestors->base);
	free(ancestors->span);
}

void ancestor_counts_sum(const struct ancestor_counts *ancestors,
			 double *weight, size_t from, size_t to)
{
	double *before = xcalloc(to + 1, sizeof(*before));

	for (size_t c = from; ancestors->span_nr && c < to; c++)
		before[c + 1] = before[c] + weight[c];
	for (size_t i = 0; i < ancestors->span_nr; i++) {
		const struct merged_span *span = &ancestors->span[i];
		size_t end = span->to < to ? span->to : to;

		if (span->merge >= from && span->from < to)
			weight[span->merge] += before[end] - before[span->from];
	}
	for (size_t c = to; c-- > from;) {
		if (ancestors->base[c] < to)
			weight[c] += weight[ancestors->base[c]];
	}
	free(before);
}
