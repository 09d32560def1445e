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
