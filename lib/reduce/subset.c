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
