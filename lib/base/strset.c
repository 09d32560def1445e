#include "base/compat.h"
#include "base/hash.h"
#include "base/strset.h"

/* The bucket that holds `str`, or the empty one where it belongs. */
static uint32_t *find_bucket(const struct strset *set, const char *str)
{
	size_t mask = set->buckets - 1;
	size_t at = (size_t)hash_quick(str, strlen(str)) & mask;

	while (set->bucket[at] &&
	       strcmp(set->items.v[set->bucket[at] - 1], str))
		at = (at + 1) & mask;
	return &set->bucket[at];
}

static void grow(struct strset *set)
{
	free(set->bucket);
	set->buckets = set->buckets ? set->buckets * 4 : 64;
	set->bucket = xcalloc(set->buckets, sizeof(*set->bucket));
	for (size_t i = 0; i < set->items.nr; i++)
		*find_bucket(set, set->items.v[i]) = (uint32_t)i + 1;
}

size_t strset_add(struct strset *set, const char *str)
{
	uint32_t *bucket;

	if (set->items.nr >= set->buckets / 2)
		grow(set);
	bucket = find_bucket(set, str);
	if (!*bucket) {
		strvec_push(&set->items, str);
		*bucket = (uint32_t)set->items.nr;
	}
	return *bucket - 1;
}

size_t strset_find(const struct strset *set, const char *str)
{
	uint32_t number = set->buckets ? *find_bucket(set, str) : 0;

	return number ? number - 1 : STRSET_ABSENT;
}

bool strset_contains(const struct strset *set, const char *str)
{
	return strset_find(set, str) != STRSET_ABSENT;
}

void strset_release(struct strset *set)
{
	strvec_release(&set->items);
	free(set->bucket);
	memset(set, 0, sizeof(*set));
}
