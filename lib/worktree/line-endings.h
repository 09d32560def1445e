#ifndef WORKTREE_LINE_ENDINGS_H
#define WORKTREE_LINE_ENDINGS_H

#include "worktree/submodule-walk.h"
#include "worktree/list-files.h"

/*
 * Files that git calls unchanged, but would write with other line endings, or
 * through a filter. We keep a copy of each. Private to lib/tree/.
 */
int line_endings_remember(struct tree *tree, const struct file_list *files);
int line_endings_restore(struct tree *tree);

/*
 * After a checkout, write anew the files that `to` converts otherwise than
 * `from` does. Git leaves them alone unless their contents differ too.
 */
int line_endings_convert_anew(const struct subrepo *subrepo,
			      const struct oid *from, const struct oid *to);

#endif /* WORKTREE_LINE_ENDINGS_H */
