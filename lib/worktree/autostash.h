#ifndef WORKTREE_AUTOSTASH_H
#define WORKTREE_AUTOSTASH_H

#include "worktree/submodule-walk.h"

/*
 * Putting the user's changes away for a search. The files themselves move
 * aside, so that they come back exactly; a stash commit holds the index, and
 * lets the user find both. Private to lib/tree/.
 */

int autostash_push(struct subrepo *subrepo, const struct work_status *status);

/*
 * Bring all of them back. Where HEAD has moved or other changes are in the way,
 * they go on the user's stash list instead, with a warning.
 */
int autostash_pop_all(struct tree *tree);

/* Only finish or take back those that a crash caught on their way. */
int autostash_recover(struct tree *tree);

#endif /* WORKTREE_AUTOSTASH_H */
