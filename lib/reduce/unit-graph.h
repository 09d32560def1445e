#ifndef REDUCE_UNIT_GRAPH_H
#define REDUCE_UNIT_GRAPH_H

#include "reduce/subset.h"

#define NO_PART SIZE_MAX

/*
 * What is known of the units before any set is tried: their files, and which
 * of them seem to need which in order to build. It only guides the choice of
 * sets, so it may be wrong.
 */
struct unit_graph {
	size_t units;

	struct unit_needs {
		size_t *v;
		size_t nr, alloc;
	} * needs; /* by unit */

	/* Likeliest first, and none empty. Together they hold every unit. */
	struct unit_span *file;
	size_t file_nr;
	size_t suspect_nr; /* the failure names this many leading files */
};

/* It starts with no needs, and with all units in one file. */
void unit_graph_init(struct unit_graph *graph, size_t units);
void unit_graph_release(struct unit_graph *graph);

void unit_graph_add_need(struct unit_graph *graph, size_t unit, size_t needed);

/* `chosen` has a flag for each unit. Also choose all that those need. */
void unit_graph_complete(const struct unit_graph *graph, bool *chosen);

/*
 * Divide the units into parts: set `part`, by unit, and return how many there
 * are. The first form makes a part of each file.
 */
size_t unit_graph_number_files(const struct unit_graph *graph, size_t *part);

/*
 * The second makes one of each group of units that all need each other, and a
 * group comes after those that it needs. `chosen` must be complete; the other
 * units get NO_PART.
 */
size_t unit_graph_number_groups(const struct unit_graph *graph,
				const bool *chosen, size_t *part);

#endif /* REDUCE_UNIT_GRAPH_H */
