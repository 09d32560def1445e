#ifndef PROBE_TMPDIR_H
#define PROBE_TMPDIR_H

#include "worktree/worktree.h"

/*
 * Make $BISECTX_TMP: empty, private, outside the tree, and with a path short
 * enough to hold a socket. A tree always gets the same one, so what a killed
 * probe left goes with the next. Returns its path, or NULL after a message.
 */
char *tmpdir_create(const struct tree *tree);

#endif /* PROBE_TMPDIR_H */
