#ifndef GIT_STASH_H
#define GIT_STASH_H

#include "git/work-tree.h"

/* Commits that only hold files, such as those of "git stash". */

/* Commit `tree` under our own name. Either parent may be NULL. */
int stash_commit_tree(const struct work_tree *dir, const struct oid *tree,
		      const struct oid *parent, const struct oid *second_parent,
		      struct oid *commit);

/*
 * A stash's ref is this prefix and its id. It must not start with
 * "refs/bisect", because "git bisect" deletes all such refs, even without a
 * slash after that.
 */
#define STASH_REF_PREFIX "refs/autostash/bisectx-"

/* Create or delete the ref that protects a stash from "git gc". */
int stash_create_ref(const struct work_tree *dir, const struct oid *stash);
int stash_delete_ref(const struct work_tree *dir, const struct oid *stash);

/* Put it on top of "git stash list", unless it is there already. */
int stash_store(const struct work_tree *dir, const struct oid *stash);

#endif /* GIT_STASH_H */
