#include "base/compat.h"
#include "search/auto-fixup.h"

/* By commit: whether it is `ancestor` or descends from it. To be freed. */
static unsigned char *find_descendants(const struct commit_range *range,
				       const struct oid *ancestor)
{
	unsigned char *descends = xcalloc(range->graph.nr, 1);
	size_t first = commit_range_find(range, ancestor);

	if (first != NO_COMMIT)
		descends[first] = 1;
	graph_spread_up(&range->graph, descends, 1);
	return descends;
}

void repairs_load(struct repairs *repairs, const struct search_journal *journal,
		  const struct commit_range *range)
{
	repairs_release(repairs);
	repairs->nr = journal->repair_nr;
	if (repairs->nr > MAX_REPAIRS)
		repairs->nr = MAX_REPAIRS;
	repairs->v = xcalloc(repairs->nr, sizeof(*repairs->v));
	for (size_t i = 0; i < repairs->nr; i++) {
		struct repair *repair = &repairs->v[i];
		unsigned char *has_it =
			find_descendants(range, &journal->repair[i].repaired);

		repair->record = &journal->repair[i];
		repair->applies = find_descendants(range,
						   &journal->repair[i].broke);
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
