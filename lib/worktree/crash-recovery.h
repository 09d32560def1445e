#ifndef WORKTREE_CRASH_RECOVERY_H
#define WORKTREE_CRASH_RECOVERY_H

#include "worktree/worktree.h"

/*
 * Restore all that was moved aside or stashed, once the tree is not claimed.
 * A search's end and tree_recover() share this. Private to lib/worktree/.
 */
int restore_moved_files(struct tree *tree);

#endif /* WORKTREE_CRASH_RECOVERY_H */
