#ifndef WORKTREE_SAVE_CHANGES_H
#define WORKTREE_SAVE_CHANGES_H

#include "worktree/subrepo.h"

/* Changes to tracked files that are not our edits. Private to lib/worktree/. */

/*
 * Give these paths HEAD's version, in the index and on disk. The caller has
 * saved the files; untracked ones in their way are moved aside.
 */
int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes);

/*
 * Save the changes as a patch, say where, and discard them. HEAD must be
 * detached: we never work on a branch, so changes there are the user's.
 */
int save_changes_and_restore(struct subrepo *subrepo,
			     const struct work_status *status);

/* Report that modified files block the search, and return -1. */
int refuse_changes(const struct subrepo *subrepo,
		   const struct work_status *status);

/* If HEAD moved during the last probe, refuse the changes that came with it. */
int refuse_changes_if_head_moved(struct tree *tree);

/* Warn if HEAD is detached at a commit of the user's that is on no branch. */
int warn_of_new_commits(const struct subrepo *subrepo,
			const struct work_status *status);

#endif /* WORKTREE_SAVE_CHANGES_H */
