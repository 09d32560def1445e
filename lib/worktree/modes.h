#ifndef WORKTREE_MODES_H
#define WORKTREE_MODES_H

#include "worktree/list-files.h"

/*
 * Permissions of tracked files and their directories, which git forgets when it
 * writes them anew. Private to lib/tree/.
 */
int modes_remember(struct tree *tree, const struct file_list *files);
int modes_restore(struct tree *tree);

#endif /* WORKTREE_MODES_H */
