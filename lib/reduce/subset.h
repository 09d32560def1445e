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

#endif /* REDUCE_SUBSET_H */
