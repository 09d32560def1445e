#ifndef WORKTREE_RESTORE_HEAD_H
#define WORKTREE_RESTORE_HEAD_H

#include "worktree/worktree.h"

/* The two halves of giving a claimed tree back. Private to lib/tree/. */

/* Put HEAD where it is to be. The tree is then no longer claimed. */
int restore_head(struct tree *tree, enum tree_return where);

/* Bring back what was put away for a claim that has ended, or never began. */
int restore_moved_files(struct tree *tree);

#endif /* WORKTREE_RESTORE_HEAD_H */
