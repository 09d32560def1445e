#ifndef WORKTREE_LINKED_WORKTREE_H
#define WORKTREE_LINKED_WORKTREE_H

#include "worktree/worktree.h"

/*
 * Linked worktrees, for searching beside the user's tree. They are in the undo
 * journal of `tree`, claimed or not, and tree_finish() removes them.
 *
 * A worker calls repo_open() on the path, tree_open() with state_dir_path(),
 * and tree_claim(). Its tree_checkout() then fills the submodules that the user
 * has initialised, from the user's own clones.
 */

/*
 * Add a worktree at the absolute `path`, detached at `commit`. If we added one
 * there before, it is reused as it is, or added again if it is broken. Anything
 * else at `path` is refused. If `path` is in the work tree, it must be under
 * tree.keep. Returns 0, or -1 after an error message.
 */
int linked_worktree_add(struct tree *tree, const char *path,
			const struct oid *commit);

/* End the processes in each of them, then remove and unregister it. */
int linked_worktree_remove_all(struct tree *tree);

#endif /* WORKTREE_LINKED_WORKTREE_H */
