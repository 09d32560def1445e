#ifndef GIT_SCRATCH_COMMIT_H
#define GIT_SCRATCH_COMMIT_H

#include "git/change.h"

/*
 * Commits that exist only to be probed. No ref points to them, and the same
 * contents always get the same id. `dir` has a temporary index.
 */

/* Append the patch between two commits, whatever the user has configured. */
int scratch_diff(const struct work_tree *dir, const struct oid *from,
		 const struct oid *to, struct strbuf *patch);

/* Apply a patch to the index. */
int scratch_apply(const struct work_tree *dir, const struct strbuf *patch);

/* Either parent may be NULL. */
int scratch_commit(const struct work_tree *dir, const struct oid *tree,
		   const struct oid *parent, const struct oid *second_parent,
		   const char *subject, struct oid *commit);

#endif /* GIT_SCRATCH_COMMIT_H */
