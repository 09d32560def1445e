#ifndef WORKTREE_MENDED_FILES_H
#define WORKTREE_MENDED_FILES_H

#include "worktree/worktree.h"

/*
 * A kept file that the user changes while a search is stopped is theirs from
 * then on. It waits in the state directory until the search ends. `kept` is
 * relative to the top. Functions return 0, or -1 after an error message.
 */

/* tree_recover(), but a kept file that was changed since we laid it stays. */
int mended_recover(struct tree *tree, const struct strvec *kept);

/* Before a stopped search goes on or ends: take such files out of the tree. */
int mended_take(struct tree *tree, const struct strvec *kept);

/* After tree_finish(): put them in place. What they replace is not lost. */
int mended_put_back(struct tree *tree);

#endif /* WORKTREE_MENDED_FILES_H */
