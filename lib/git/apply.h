#ifndef GIT_APPLY_H
#define GIT_APPLY_H

#include "base/strset.h"
#include "git/repo.h"

/* Patches and merges. Neither changes the work tree's own index. */

/* Add the paths that a patch names, and say whether it changes any contents. */
int apply_list_paths(const struct work_tree *dir, const char *patch,
		     struct strset *paths, bool *has_hunks);

/*
 * Whether it would apply: 1 or 0, or -1 after a message. `why`, unless NULL,
 * gets git's reasons.
 */
int apply_check(const struct work_tree *dir, const char *patch, bool reverse,
		struct strbuf *why);

int apply_patch(const struct work_tree *dir, const char *patch);

struct three_way {
	struct oid base, ours, theirs; /* commits */
	struct oid result; /* a tree */
	struct strvec
		*conflicts; /* or NULL; gets them, and `result` the rest */
};

/*
 * Merge, following renames. `dir` has a temporary index that matches `ours`,
 * and `scratch` is an empty directory; both may be overwritten. Returns 1 with
 * the result, 0 with the conflicts in `why`, or -1 after a message.
 */
int apply_three_way(const struct work_tree *dir, const char *scratch,
		    struct three_way *merge, struct strbuf *why);

/*
 * Merge three texts: ours, the base and theirs. They are written to `scratch`,
 * a directory. A conflict shows all three between markers of that size. Returns
 * 1 if there is none, else 0; or -1 after a message.
 */
int merge_texts(const char *scratch, const struct strbuf *sides,
		int marker_size, struct strbuf *merged);

#endif /* GIT_APPLY_H */
