#ifndef WORKTREE_EDIT_JOURNAL_H
#define WORKTREE_EDIT_JOURNAL_H

#include "worktree/edit.h"
#include "worktree/undo-journal.h"

/* What all edits do before and after their change. Private to lib/tree/. */

/*
 * Save the files at `paths`, which may then be changed, made or removed.
 * Returns the edit's entry, or NULL after an error message.
 */
struct undo *edit_journal_begin(struct tree *tree, const struct strvec *paths);

/*
 * Note what has become of them. Unless `outcome` is EDIT_MADE and something has
 * changed, the edit is undone. Returns the outcome to pass on.
 */
enum edit_outcome edit_journal_end(struct tree *tree, struct undo *edit,
				   enum edit_outcome outcome);

#endif /* WORKTREE_EDIT_JOURNAL_H */
