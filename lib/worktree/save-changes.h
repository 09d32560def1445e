#ifndef WORKTREE_SAVE_CHANGES_H
#define WORKTREE_SAVE_CHANGES_H

#include "worktree/submodule-walk.h"

/* Changes to tracked files that are not our edits. Private to lib/tree/. */

/*
 * Give these paths HEAD's version, in the index and on disk. The caller has
 * saved the files; untracked ones in their way are moved aside.
 */
int settle_restore(struct site *site, const struct changes *changes);

/*
 * Save a site's changes as a patch, say where, and restore it. It is not for a
 * site on a branch: we never work on one, so changes there are the user's.
 */
int settle_site(struct site *site, const struct work_status *status);

/* Say that a site's changes keep a search from going on, and return -1. */
int settle_refuse(const struct site *site, const struct work_status *status);

/* If HEAD moved during the last probe, refuse the changes that came with it. */
int settle_after_intrusion(struct tree *tree);

#endif /* WORKTREE_SAVE_CHANGES_H */
