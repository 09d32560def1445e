#ifndef WORKTREE_AUTOSTASH_H
#define WORKTREE_AUTOSTASH_H

#include "worktree/subrepo.h"

/*
 * --autostash. The modified files are moved aside, so that they come back byte
 * for byte. A stash commit holds the index, and a copy of the changes that the
 * user can find. Private to lib/worktree/.
 */

int autostash_push(struct subrepo *subrepo, const struct work_status *status);

/*
 * Restore all stashed changes. If HEAD has moved or other changes are in the
 * way, put them on the user's stash list instead, with a warning.
 */
int autostash_pop_all(struct tree *tree);

/* Restore only the stashes whose push or pop a crash interrupted. */
int autostash_recover(struct tree *tree);

#endif /* WORKTREE_AUTOSTASH_H */
