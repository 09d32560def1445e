#include "base/compat.h"
#include "base/alloc.h"
#include "bisect/auto-fixup.h"

/* By commit: whether it is `ancestor` or descends from it. To be freed. */
static unsigned char *find_descendants(const struct revs *range,
				       const struct oid *ancestor)
{
	unsigned char *descends = xcalloc(range->graph.nr, 1);
	size_t first = revs_find(range, ancestor);

	if (first != NO_COMMIT)
		descends[first] = 1;
	graph_spread_up(&range->graph, descends, 1);
	return descends;
}

void repairs_load(struct repairs *repairs, const struct ledger *ledger,
		  const struct revs *range)
{
	repairs_release(repairs);
	repairs->nr = ledger->repair_nr;
	if (repairs->nr > MAX_REPAIRS)
		repairs->nr = MAX_REPAIRS;
	repairs->v = xcalloc(repairs->nr, sizeof(*repairs->v));
	for (size_t i = 0; i < repairs->nr; i++) {
		struct repair *repair = &repairs->v[i];
		unsigned char *has_it =
			find_descendants(range, &ledger->repair[i].repaired);

		repair->record = &ledger->repair[i];
		repair->applies = find_descendants(range,
						   &ledger->repair[i].broke);
		for (size_t c = 0; c < range->graph.nr; c++)
			repair->applies[c] &= !has_it[c];
		free(has_it);
	}
}

void repairs_release(struct repairs *repairs)
{
	for (size_t i = 0; i < repairs->nr; i++)
		free(repairs->v[i].applies);
	free(repairs->v);
	memset(repairs, 0, sizeof(*repairs));
}

size_t repairs_for(const struct repairs *repairs, size_t commit,
		   struct oid *pick)
{
	size_t nr = 0;

	for (size_t i = 0; i < repairs->nr; i++) {
		if (repairs->v[i].applies[commit])
			pick[nr++] = repairs->v[i].record->repaired;
	}
	return nr;
}

bool repairs_came_since(const struct repairs *repairs, size_t commit,
			const struct probe_entry *entry)
{
	for (size_t i = 0; i < repairs->nr; i++) {
		if (repairs->v[i].applies[commit] &&
		    entry->start.serial <= repairs->v[i].record->after)
			return true;
	}
	return false;
}
