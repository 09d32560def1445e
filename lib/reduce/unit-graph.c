#include "base/compat.h"
#include "reduce/unit-graph.h"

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

void unit_graph_complete(const struct unit_graph *graph, bool *chosen)
{
	size_t *stack = xcalloc(graph->units, sizeof(*stack)), nr = 0;

	for (size_t unit = 0; unit < graph->units; unit++) {
		if (chosen[unit])
			stack[nr++] = unit;
	}
	while (nr) {
		const struct unit_needs *needs = &graph->needs[stack[--nr]];

		for (size_t i = 0; i < needs->nr; i++) {
			if (!chosen[needs->v[i]])
				stack[nr++] = needs->v[i];
			chosen[needs->v[i]] = true;
		}
	}
	free(stack);
}

size_t unit_graph_number_files(const struct unit_graph *graph, size_t *part)
{
	for (size_t i = 0; i < graph->file_nr; i++) {
		for (size_t u = graph->file[i].from; u < graph->file[i].to; u++)
			part[u] = i;
	}
	return graph->file_nr;
}

/* Tarjan's search for strongly connected components, without recursion. */
struct group_search {
	const struct unit_graph *graph;
	size_t *part, parts;

	struct visit {
		size_t order; /* from 1; 0 until the unit is reached */

		/* The least order of an open unit that it needs. */
		size_t lowest;

		size_t next; /* among its needs */
		size_t from; /* the unit that it was reached from */
	} * visit;
	size_t reached;

	size_t *open, open_nr; /* reached, and in no group yet */
};

static size_t enter(struct group_search *search, size_t unit, size_t from)
{
	search->reached++;
	search->visit[unit] = (struct visit){ search->reached, search->reached,
					      0, from };
	search->open[search->open_nr++] = unit;
	return unit;
}

static void lower(struct visit *visit, size_t order)
{
	if (order < visit->lowest)
		visit->lowest = order;
}

/* Returns the unit to go back to. */
static size_t leave(struct group_search *search, size_t unit)
{
	const struct visit *visit = &search->visit[unit];

	if (visit->lowest == visit->order) {
		while (search->part[unit] == NO_PART)
			search->part[search->open[--search->open_nr]] =
				search->parts;
		search->parts++;
	}
	lower(&search->visit[visit->from], visit->lowest);
	return visit->from;
}

static void search_from(struct group_search *search, size_t root)
{
	size_t unit = enter(search, root, root);

	while (search->part[root] == NO_PART) {
		const struct unit_needs *needs = &search->graph->needs[unit];
		struct visit *visit = &search->visit[unit];
		size_t needed;

		if (visit->next == needs->nr) {
			unit = leave(search, unit);
			continue;
		}
		needed = needs->v[visit->next++];
		if (!search->visit[needed].order)
			unit = enter(search, needed, unit);
		else if (search->part[needed] == NO_PART)
			lower(visit, search->visit[needed].order);
	}
}

size_t unit_graph_number_groups(const struct unit_graph *graph,
				const bool *chosen, size_t *part)
{
	struct group_search search = { .graph = graph, .part = part };

	search.visit = xcalloc(graph->units, sizeof(*search.visit));
	search.open = xcalloc(graph->units, sizeof(*search.open));
	for (size_t unit = 0; unit < graph->units; unit++)
		part[unit] = NO_PART;
	for (size_t i = 0; i < graph->file_nr; i++) {
		for (size_t u = graph->file[i].from; u < graph->file[i].to;
		     u++) {
			if (chosen[u] && part[u] == NO_PART)
				search_from(&search, u);
		}
	}
	free(search.visit);
	free(search.open);
	return search.parts;
}
