#ifndef SEARCH_AUTO_FIXUP_H
#define SEARCH_AUTO_FIXUP_H

#include "probe/probe.h"
#include "session/commit-range.h"

#define MAX_REPAIRS 8

/*
 * --auto-fixup: make a stretch of commits build, by cherry-picking onto each
 * the commit that repaired the build. A zeroed struct has no repairs.
 */
struct repairs {
	struct repair {
		const struct search_repair *record;
		unsigned char *applies; /* by commit */
	} * v;
	size_t nr;
};

/* Work out where the journal's repairs apply. */
void repairs_load(struct repairs *repairs, const struct search_journal *journal,
		  const struct commit_range *range);
void repairs_release(struct repairs *repairs);

/* Fill `pick`, which has room for MAX_REPAIRS, and return how many apply. */
size_t repairs_for(const struct repairs *repairs, size_t commit,
		   struct oid *pick);

/* Whether a repair has come since that probe of `commit`, which it lacked. */
bool repairs_came_since(const struct repairs *repairs, size_t commit,
			const struct probe_entry *entry);

#endif /* SEARCH_AUTO_FIXUP_H */
