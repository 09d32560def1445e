#ifndef GIT_TAG_LIST_H
#define GIT_TAG_LIST_H

#include "base/oid.h"
#include "git/repo.h"

/* Tags that name commits. A zeroed struct is an empty list. */
struct tag_list {
	struct tag {
		char *name;
		struct oid commit;
		int64_t time; /* the committer's */
	} * v;
	size_t nr, alloc;
};

/*
 * List those that match `glob`, as "git tag --list" does, and that `tip`
 * reaches; either may be NULL. The newest commit comes first. Returns 0, or -1
 * after an error message.
 */
int tag_list_read(struct tag_list *list, const struct repo *repo,
		  const char *glob, const struct oid *tip);

void tag_list_release(struct tag_list *list);

#endif /* GIT_TAG_LIST_H */
