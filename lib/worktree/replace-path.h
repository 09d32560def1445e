#ifndef WORKTREE_REPLACE_PATH_H
#define WORKTREE_REPLACE_PATH_H

#include "worktree/worktree.h"

/*
 * Replacing files and directories as a whole, as artifacts are. A directory may
 * also hold files of the commit, of the recipe and of the user. Paths are
 * absolute. Functions return 0, or -1 after an error message.
 */

/* Move what is at `paths` out of the way, so that new ones can be made. */
int replace_paths_begin(const struct tree *tree, const struct strvec *paths);

/*
 * Keep the new paths. Old files that they lack are moved back in, unless a
 * probe left them; those of unknown origin are rescued, with a warning. In a
 * search, the user's files that they replace come back at its end.
 */
int replace_paths_finish(struct tree *tree, const struct strvec *paths);

/* Put the old ones back, in place of whatever has been made. */
int replace_paths_cancel(const struct tree *tree, const struct strvec *paths);

/* Rescue what a command had moved out of the way when it died. */
int replace_paths_recover(const struct tree *tree);

#endif /* WORKTREE_REPLACE_PATH_H */
