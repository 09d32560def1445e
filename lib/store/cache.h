#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "base/oid.h"
#include "git/repo.h"
#include "store/archive.h"

/*
 * The cache of build artifacts, shared by all the work trees of a repository.
 * Several processes can use it at once, as entries are added and removed
 * atomically. A failure to store or restore is only a warning.
 */

/* One entry. Zeroes are an empty one; the strings are owned. */
struct cache_entry {
	char *key; /* the hexadecimal digits of a digest */
	struct oid commit;
	char *command; /* the step that made it, for people */
	struct strvec artifacts; /* their names, likewise */
	bool fresh; /* it came from a fresh build */

	/* These are filled in by the cache. */
	uint64_t size;
	char *digest; /* NULL if the entry is damaged */
	double used; /* in seconds since 1970 */
};

/* How many digits of a key people see. */
#define CACHE_ID_DIGITS 12

struct cache_list {
	struct cache_entry *v;
	size_t nr, alloc;
};

void cache_entry_release(struct cache_entry *entry);
void cache_list_release(struct cache_list *list);

/* These return 0, or -1 after an error message. */

/* Read bisectx.cacheSize. */
int cache_limit(const struct repo *repo, uint64_t *limit);

/* Fill a zeroed list, the entry that was used last first. */
int cache_list(const struct repo *repo, struct cache_list *list);

int cache_remove(const struct repo *repo, const char *key);

/* Remove the unfinished entries of processes that died. */
void cache_sweep(const struct repo *repo);

/*
 * Keep the absolute `paths` as `entry`, in place of any with its key, and drop
 * the entries that were used longest ago until all fit into `limit`.
 */
enum archive_outcome cache_store(const struct repo *repo,
				 struct cache_entry *entry,
				 const struct strvec *paths, uint64_t limit,
				 const struct secrets *secrets);

/*
 * Replace the absolute `paths` with the entry of `key`, and say whether that
 * was done. A damaged entry is dropped.
 */
bool cache_restore(const struct repo *repo, const char *key, bool fresh_only,
		   const struct strvec *paths);

#endif /* STORE_CACHE_H */
