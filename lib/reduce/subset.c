#include "base/compat.h"
#include "reduce/subset.h"

void subset_append(struct subset *set, size_t from, size_t to)
{
	if (from == to)
		return;
	if (!set->nr || set->v[set->nr - 1].to != from)
		ARRAY_PUSH(set->v, set->nr, set->alloc)->from = from;
	set->v[set->nr - 1].to = to;
	set->count += to - from;
}

bool *subset_flags(const struct subset *set, size_t units)
{
	bool *flags = xcalloc(units, sizeof(*flags));

	for (size_t i = 0; i < set->nr; i++) {
		for (size_t unit = set->v[i].from; unit < set->v[i].to; unit++)
			flags[unit] = true;
	}
	return flags;
}

void subset_release(struct subset *set)
{
	free(set->v);
	memset(set, 0, sizeof(*set));
}

void unit_graph_init(struct unit_graph *graph, size_t units)
{
	memset(graph, 0, sizeof(*graph));
	graph->units = units;
	graph->needs = xcalloc(units, sizeof(*graph->needs));
	graph->file = xcalloc(units, sizeof(*graph->file));
	if (units)
		graph->file[graph->file_nr++].to = units;
}

void unit_graph_release(struct unit_graph *graph)
{
	for (size_t unit = 0; unit < graph->units; unit++)
		free(graph->needs[unit].v);
	free(graph->needs);
	free(graph->file);
	memset(graph, 0, sizeof(*graph));
}

void unit_graph_add_need(struct unit_graph *graph, size_t unit, size_t needed)
{
	struct unit_needs *needs = &graph->needs[unit];

	if (unit != needed && (!needs->nr || needs->v[needs->nr - 1] != needed))
		*ARRAY_PUSH(needs->v, needs->nr, needs->alloc) = needed;
}

/* Tarjan's search for strongly connected components. */
struct group_search {
	const struct unit_graph *graph;
	size_t *group, groups;
	size_t *open, open_nr; /* reached, and in no group yet */
	size_t *depth; /* by unit: its place in `open`, from 1; 0 until reached
			*/
};

/* Returns the least depth of an open unit that this one needs, or its own. */
static size_t visit(struct group_search *search, size_t unit)
{
	const struct unit_needs *needs = &search->graph->needs[unit];
	size_t least = search->depth[unit];

	if (least)
		return search->group[unit] == NO_GROUP ? least : SIZE_MAX;
	search->open[search->open_nr++] = unit;
	least = search->depth[unit] = search->open_nr;
	for (size_t i = 0; i < needs->nr; i++) {
		size_t depth = visit(search, needs->v[i]);

		least = depth < least ? depth : least;
	}
	if (least < search->depth[unit])
		return least;
	while (search->open_nr >= least)
		search->group[search->open[--search->open_nr]] = search->groups;
	search->groups++;
	return least;
}

size_t unit_graph_complete(const struct unit_graph *graph, bool *chosen,
			   size_t *group)
{
	size_t *room = xcalloc(graph->units, 3 * sizeof(*room));
	struct group_search search = { .graph = graph,
				       .group = group ? group : room,
				       .open = room + graph->units,
				       .depth = room + 2 * graph->units };

	for (size_t unit = 0; unit < graph->units; unit++)
		search.group[unit] = NO_GROUP;
	for (size_t i = 0; i < graph->file_nr; i++) {
		for (size_t u = graph->file[i].from; u < graph->file[i].to;
		     u++) {
			if (chosen[u])
				visit(&search, u);
		}
	}
	for (size_t unit = 0; unit < graph->units; unit++)
		chosen[unit] = search.depth[unit];
	free(room);
	return search.groups;
}
