#ifndef WORKTREE_RETURN_H
#define WORKTREE_RETURN_H

#include "worktree/worktree.h"

/*
 * Go back to the branch or commit `name`, where a bisection started that the
 * tree's claim knows nothing of. Unlike "git bisect reset", it overwrites no
 * ignored file, and submodules follow. Returns 0, or -1 after a message.
 */
int tree_return_to(struct tree *tree, const char *name);

/* Whether it holds changes of the user's, from --autostash. */
bool tree_has_stash(const struct tree *tree);

#endif /* WORKTREE_RETURN_H */
