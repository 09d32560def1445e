#ifndef WORKTREE_CHECKOUT_H
#define WORKTREE_CHECKOUT_H

#include "worktree/subrepo.h"
#include "worktree/undo-journal.h"

/*
 * Checkouts that overwrite none of the user's files, and can be rolled back.
 * Private to lib/worktree/.
 */

/*
 * Check out `branch`, whose tip is `commit`; or detach HEAD there if `branch`
 * is NULL. Submodules are populated afterwards, but their HEADs do not move.
 */
int checkout_subrepo(struct subrepo *subrepo, const char *branch,
		     const struct oid *commit);

/* Roll back each checkout that a crash interrupted. */
int recover_checkouts(struct tree *tree);

/*
 * Roll back a checkout that has just ended, if it is incomplete, and drop its
 * entry. Returns 1 if it was rolled back, 0 if not, or -1 after a message.
 */
int recover_checkout(struct subrepo *subrepo, struct undo *checkout);

#endif /* WORKTREE_CHECKOUT_H */
