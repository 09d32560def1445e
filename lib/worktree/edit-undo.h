#ifndef WORKTREE_EDIT_UNDO_H
#define WORKTREE_EDIT_UNDO_H

#include "worktree/edit.h"
#include "worktree/undo-journal.h"

/*
 * Save files before an edit, so that it can be undone when the probe ends or
 * after a crash. Private to lib/worktree/.
 */

/*
 * A fingerprint describes a path in the undo journal: "none", "dir <mode>", or
 * "<mode> <hash>" for a file or a link.
 */
#define FINGERPRINT_NONE "none"
#define FINGERPRINT_DIR "dir "

/*
 * Save the files at `paths`, which may then be changed, made or removed.
 * Returns the edit's entry, or NULL after an error message.
 */
struct undo *edit_journal_begin(struct tree *tree, const struct strvec *paths);

/*
 * Record the files' new fingerprints. The edit is undone unless `outcome` is
 * EDIT_MADE and a file has changed. Returns the edit's final outcome.
 */
enum edit_outcome edit_journal_end(struct tree *tree, struct undo *edit,
				   enum edit_outcome outcome);

#endif /* WORKTREE_EDIT_UNDO_H */
