#ifndef BASE_STRSET_H
#define BASE_STRSET_H

#include "base/strvec.h"

/*
 * A hash set of strings, numbered from 0 in the order they were added. To make
 * a map, index an array by those numbers. A zeroed struct is empty.
 */
struct strset {
	struct strvec items;
	uint32_t *bucket; /* an item's number plus one, or 0 */
	size_t buckets;
};

#define STRSET_INIT                  \
	{                            \
		STRVEC_INIT, NULL, 0 \
	}
#define STRSET_ABSENT SIZE_MAX

/* Return the number of `str`, adding a copy of it if it is new. */
size_t strset_add(struct strset *set, const char *str);

/* Return the number of `str`, or STRSET_ABSENT. */
size_t strset_find(const struct strset *set, const char *str);
bool strset_contains(const struct strset *set, const char *str);

void strset_release(struct strset *set);

#endif /* BASE_STRSET_H */
