#ifndef WORKTREE_LINKED_WORKTREE_H
#define WORKTREE_LINKED_WORKTREE_H

#include "worktree/worktree.h"

/*
 * Linked worktrees, for searching beside the user's tree. They are in the undo
 * journal of `tree`, claimed or not, and tree_finish() removes them.
 * Each has the base name of the user's tree, in a private directory of its own.
 *
 * A worker calls repo_open() on the path, tree_open() with state_dir_path(),
 * and tree_claim(). Its tree_checkout() then fills the submodules that the user
 * has initialised, from the user's own clones.
 */

enum worktree_flag {
	WORKTREE_SHARED = 1, /* other machines must see it, as they see ours */
	WORKTREE_REQUIRED = 2, /* at worst, it goes in the git directory */
	WORKTREE_CLEAN = 4, /* it must lack the user's configuration */
};

/*
 * The path of worktree number `nr`, to be freed. It is added, detached at
 * `commit`, unless we have it already and it is whole. Returns NULL after an
 * error message, and then leaves nothing behind. Where none is WORKTREE_SHARED,
 * it goes in the user's cache directory; bisectx.worktreeDir overrides both.
 */
char *linked_worktree_get(struct tree *tree, uint64_t nr,
			  const struct oid *commit, unsigned flags);

/*
 * End the processes in each of them, save what the user has done there since an
 * earlier command stopped, then remove and unregister it.
 */
int linked_worktree_remove_all(struct tree *tree);

#endif /* WORKTREE_LINKED_WORKTREE_H */
