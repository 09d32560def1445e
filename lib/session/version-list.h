#ifndef SESSION_VERSION_LIST_H
#define SESSION_VERSION_LIST_H

#include "base/oid.h"
#include "base/strset.h"

/* The list that "versions" searches, oldest first. Zeroes are an empty one. */
struct version_list {
	struct strset set; /* its `items` are in the order of the list */
	uint64_t hash; /* of the items, however the file was laid out */
};

/*
 * Read one item a line from `path`, which is "-" for stdin. Returns 0; or -1
 * after a message, also for a duplicate and for fewer than two items.
 */
int version_list_read(struct version_list *list, const char *path);

/* Write what version_list_read() reads. Returns 0, or -1 after a message. */
int version_list_write(const struct version_list *list, const char *path);

static inline size_t version_list_nr(const struct version_list *list)
{
	return list->set.items.nr;
}

/* The version at `place`, counted from 1. */
struct oid version_list_oid(const struct version_list *list, size_t place);

/* Whether the list has `item`; if so, `oid` is set to it. */
bool version_list_find(const struct version_list *list, const char *item,
		       struct oid *oid);

void version_list_release(struct version_list *list);

#endif /* SESSION_VERSION_LIST_H */
