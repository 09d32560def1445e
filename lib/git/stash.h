#ifndef GIT_STASH_H
#define GIT_STASH_H

#include "git/work-tree.h"

/* Commits that only hold files, such as those of "git stash". */

/* Commit `tree` under our own name. Either parent may be NULL. */
int stash_commit_tree(const struct work_tree *dir, const struct oid *tree,
		      const struct oid *parent, const struct oid *second_parent,
		      struct oid *commit);

/*
 * Where a held stash can be found: this prefix, and its id. "git bisect"
 * deletes every ref that starts with "refs/bisect", be there a slash after that
 * or not.
 */
#define STASH_REF_PREFIX "refs/autostash/bisectx-"

/* Keep a stash from "git gc", outside the user's list; and let it go. */
int stash_hold(const struct work_tree *dir, const struct oid *stash);
int stash_let_go(const struct work_tree *dir, const struct oid *stash);

/* Put it on top of the user's list, unless it is there already. */
int stash_enlist(const struct work_tree *dir, const struct oid *stash);

#endif /* GIT_STASH_H */
