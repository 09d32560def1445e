#ifndef REDUCE_SUBSET_H
#define REDUCE_SUBSET_H

/* The units from `from` up to, but without, `to`. */
struct unit_span {
	size_t from, to;
};

/*
 * A set of units, which are numbered from 0, as ascending spans that do not
 * touch. A zeroed struct is the empty set.
 */
struct subset {
	struct unit_span *v;
	size_t nr, alloc;
	size_t count; /* of units */
};

/* Add a span, which may be empty. It must lie after the set's last unit. */
void subset_append(struct subset *set, size_t from, size_t to);

/* For each of `units`, whether the set has it. The caller frees the array. */
bool *subset_flags(const struct subset *set, size_t units);

/* Leave it empty and ready for use. */
void subset_release(struct subset *set);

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

#define NO_GROUP SIZE_MAX

/*
 * `chosen` has a flag for each unit. Also choose all that those need, and
 * return the number of their groups, in which all units need each other.
 * `group`, unless NULL, gets each unit's, or NO_GROUP. A group comes after
 * those that it needs.
 */
size_t unit_graph_complete(const struct unit_graph *graph, bool *chosen,
			   size_t *group);

#endif /* REDUCE_SUBSET_H */
