#ifndef WORKTREE_LINE_ENDINGS_H
#define WORKTREE_LINE_ENDINGS_H

#include "worktree/subrepo.h"
#include "worktree/list-files.h"

/*
 * Save and restore the files that git sees as unchanged, but would check out
 * with other line endings or through a filter. Private to lib/worktree/.
 */
int line_endings_remember(struct tree *tree, const struct file_list *files);
int line_endings_restore(struct tree *tree);

/*
 * After a checkout, rewrite the files whose conversion attributes differ
 * between `from` and `to`. Git rewrites them only if their contents differ too.
 */
int line_endings_convert_anew(const struct subrepo *subrepo,
			      const struct oid *from, const struct oid *to);

#endif /* WORKTREE_LINE_ENDINGS_H */
