#ifndef WORKTREE_RETURN_H
#define WORKTREE_RETURN_H

#include "worktree/worktree.h"

/*
 * Check out the branch or commit `name`, where a bisection started before we
 * claimed the tree. Unlike "git bisect reset", this overwrites no ignored file,
 * and updates submodules. Returns 0, or -1 after a message.
 */
int tree_return_to(struct tree *tree, const char *name);

/* Whether --autostash has stashed changes that are not yet restored. */
bool tree_has_stash(const struct tree *tree);

#endif /* WORKTREE_RETURN_H */
