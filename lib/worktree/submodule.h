#ifndef WORKTREE_SUBMODULE_H
#define WORKTREE_SUBMODULE_H

#include "worktree/submodule-walk.h"

/* Submodules that come and go with commits. Private to lib/tree/. */

/* Move aside those that `to` lacks, which git would leave lying there. */
int submodules_park(struct subrepo *subrepo, const struct oid *from,
		    const struct oid *to);

/*
 * Put in place those that HEAD has: the ones that were moved aside, and copies
 * of any others that the user has initialised.
 */
int submodules_supply(struct subrepo *subrepo);

/* Take those copies out again. */
int submodules_discard_copies(struct tree *tree);

#endif /* WORKTREE_SUBMODULE_H */
