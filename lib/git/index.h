#ifndef GIT_INDEX_H
#define GIT_INDEX_H

#include "base/strset.h"
#include "git/change.h"
#include "git/repo.h"

/* Reading and writing the index. An empty list of paths costs nothing. */

/*
 * Append the entries, each as the `to` of a change; and to `untracked`, unless
 * it is NULL, the other paths, ignored or not. A directory without tracked
 * files is one path, without "/".
 */
int index_list_read(const struct work_tree *dir, struct changes *list,
		    struct strvec *untracked);

/* Append the ignored paths, in the same form. */
int index_list_ignored(const struct work_tree *dir, struct strvec *ignored);

/* Append each untracked file that is not ignored. */
int index_list_not_ignored(const struct work_tree *dir, struct strvec *paths);

/*
 * Refresh the index, so that files that were only touched count as unchanged.
 */
int index_refresh(const struct work_tree *dir);

/* Give each path that is marked `staged` its `from` version. */
int index_unstage(const struct work_tree *dir, const struct changes *changes);

/* Give each path its `to` version. */
int index_stage(const struct work_tree *dir, const struct changes *changes);

/* Stage all tracked files, or these paths, including deletions. */
int index_add_tracked(const struct work_tree *dir);
int index_add_paths(const struct work_tree *dir, const struct strvec *paths);

/* Note that these files are to be added, as "git add -N" does. */
int index_add_intent(const struct work_tree *dir, const struct strvec *paths);

/* Check these files out from the index, overwriting whatever is in the way. */
int index_write_files(const struct work_tree *dir, const struct strvec *paths);

int index_read_tree(const struct work_tree *dir, const struct oid *tree);
int index_write_tree(const struct work_tree *dir, struct oid *tree);

/*
 * Append the tracked files that go through a filter, and those whose line
 * endings a checkout would change. The latter means reading every file, so it
 * is done only if core.autocrlf is set or `has_attributes` is true.
 */
int eol_list_unusual(const struct work_tree *dir, bool has_attributes,
		     struct strvec *paths);

/*
 * Append, for each of `paths`, the attributes in the index that decide how it
 * is written out: EOL_WORDS_PER_PATH words, of which the first is the path.
 */
#define EOL_WORDS_PER_PATH 18
int eol_list_attributes(const struct work_tree *dir, const struct strvec *paths,
			struct strvec *words);

#endif /* GIT_INDEX_H */
