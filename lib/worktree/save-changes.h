#ifndef WORKTREE_SAVE_CHANGES_H
#define WORKTREE_SAVE_CHANGES_H

#include "worktree/submodule-walk.h"

/* Changes to tracked files that are not our edits. Private to lib/tree/. */

/*
 * Give these paths HEAD's version, in the index and on disk. The caller has
 * saved the files; untracked ones in their way are moved aside.
 */
int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes);

/*
 * Save a site's changes as a patch, say where, and restore it. It is not for a
 * site on a branch: we never work on one, so changes there are the user's.
 */
int save_changes_and_restore(struct subrepo *subrepo,
			     const struct work_status *status);

/* Say that a site's changes keep a search from going on, and return -1. */
int refuse_changes(const struct subrepo *subrepo,
		   const struct work_status *status);

/* If HEAD moved during the last probe, refuse the changes that came with it. */
int refuse_changes_if_head_moved(struct tree *tree);

#endif /* WORKTREE_SAVE_CHANGES_H */
