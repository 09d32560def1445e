#ifndef WORKTREE_MOVE_ASIDE_H
#define WORKTREE_MOVE_ASIDE_H

#include "worktree/undo-journal.h"

/*
 * Moving the user's files out of the work tree for a while, to where neither a
 * checkout nor "git clean" reaches. Private to lib/worktree/.
 */

/* Move `paths`, none of them inside another. `number` goes in their entries. */
int aside_move(struct tree *tree, enum undo_kind kind, uint64_t number,
	       const struct strvec *paths);

/* Move the path of one entry, which is already saved and synced. */
int aside_take_away(const struct tree *tree, const struct undo *undo);

/* Whether the entry's file is still away. */
bool aside_is_away(const struct tree *tree, const struct undo *undo);

/*
 * An undo_fn: move the file back, and drop the entry. If its path is taken, it
 * goes to files_rescue_dir() instead.
 */
int aside_put_back(struct tree *tree, struct undo *undo, void *unused);

#endif /* WORKTREE_MOVE_ASIDE_H */
