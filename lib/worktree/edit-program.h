#ifndef WORKTREE_EDIT_PROGRAM_H
#define WORKTREE_EDIT_PROGRAM_H

#include "worktree/edit.h"

/*
 * As edit_write_file(), but the file becomes executable, and is a new one: a
 * shell that still reads the old one is not disturbed. `path` is relative to
 * the top, and must not lead out of the tree.
 */
enum edit_outcome edit_write_program(struct tree *tree, const char *path,
				     const void *data, size_t len);

#endif /* WORKTREE_EDIT_PROGRAM_H */
