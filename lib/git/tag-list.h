#ifndef GIT_TAG_LIST_H
#define GIT_TAG_LIST_H

#include "git/commit.h"

/* Tags that name commits. A zeroed struct is an empty list. */
struct tag_list {
	struct tag {
		char *name;
		struct oid commit;
		int64_t time; /* the committer's */
		size_t rank; /* by version, the highest first */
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

/*
 * Find the oldest release that contains `commit`: a tag with a digit in its
 * name. Set `*name`, to be freed, or leave it NULL. Returns whether the
 * repository has any release, or -1 after a message.
 *
 * Tags on commits that are over a day older than `commit` are not looked at, as
 * in "git describe --contains".
 */
int release_find_first(const struct repo *repo,
		       const struct commit_info *commit, char **name);

#endif /* GIT_TAG_LIST_H */
