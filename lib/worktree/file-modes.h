#ifndef WORKTREE_FILE_MODES_H
#define WORKTREE_FILE_MODES_H

#include "worktree/list-files.h"

/*
 * Save and restore the permissions of tracked files and their directories,
 * which a checkout resets. Private to lib/worktree/.
 */
int modes_remember(struct tree *tree, const struct file_list *files);
int modes_restore(struct tree *tree);

#endif /* WORKTREE_FILE_MODES_H */
