#ifndef WORKTREE_LINE_ENDINGS_H
#define WORKTREE_LINE_ENDINGS_H

#include "worktree/submodule-walk.h"
#include "worktree/list-files.h"

/*
 * Files that git calls unchanged, but would write with other line endings, or
 * through a filter. We keep a copy of each. Private to lib/tree/.
 */
int endings_remember(struct tree *tree, const struct survey *survey);
int endings_restore(struct tree *tree);

/*
 * After a checkout, write anew the files that `to` converts otherwise than
 * `from` does. Git leaves them alone unless their contents differ too.
 */
int endings_convert_anew(const struct site *site, const struct oid *from,
			 const struct oid *to);

#endif /* WORKTREE_LINE_ENDINGS_H */
