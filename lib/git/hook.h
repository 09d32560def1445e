#ifndef GIT_HOOK_H
#define GIT_HOOK_H

#include "git/work-tree.h"

/*
 * The post-checkout hook. It runs apart from its checkout, so that its failure
 * is not taken for git's, and so that it gets the user's environment.
 */

/* Whether the tree has one as it stands: 1 or 0, or -1 after a message. */
int hook_exists(struct repo *repo);

/*
 * Run it for a move to `to`. `from` is unset in a new tree. Returns its exit
 * status, or -1 after a message, and appends what it printed to `output`.
 */
int hook_run(const struct work_tree *dir, const struct oid *from,
	     const struct oid *to, struct strbuf *output);

#endif /* GIT_HOOK_H */
