#ifndef WORKTREE_CHECKOUT_H
#define WORKTREE_CHECKOUT_H

#include "worktree/submodule-walk.h"
#include "worktree/undo-journal.h"

/* Checkouts that destroy nothing and can be mended. Private to lib/tree/. */

/*
 * Put a site on `branch`, whose tip is `commit`, or detach it there if `branch`
 * is NULL. Its submodules are in place afterwards, but have not moved.
 */
int checkout_subrepo(struct subrepo *subrepo, const char *branch,
		     const struct oid *commit);

/* Take back each checkout that stopped half way. */
int recover_checkouts(struct tree *tree);

/*
 * The same for one that has just ended, whose entry is then dropped. Returns 1
 * if it is taken back, 0 if it had no need, or -1 after a message.
 */
int recover_checkout(struct subrepo *subrepo, struct undo *checkout);

#endif /* WORKTREE_CHECKOUT_H */
