#ifndef WORKTREE_SUBMODULE_H
#define WORKTREE_SUBMODULE_H

#include "worktree/subrepo.h"

/* Submodules that only some commits have. Private to lib/worktree/. */

/* Move aside those that `to` lacks; git would leave them as untracked files. */
int submodules_move_aside(struct subrepo *subrepo, const struct oid *from,
			  const struct oid *to);

/*
 * Populate those that HEAD has: move back the ones that were moved aside, and
 * clone any others that the user has initialised.
 */
int submodules_populate(struct subrepo *subrepo);

/* Remove those clones. */
int submodules_discard_copies(struct tree *tree);

#endif /* WORKTREE_SUBMODULE_H */
