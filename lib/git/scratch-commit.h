#ifndef GIT_SCRATCH_COMMIT_H
#define GIT_SCRATCH_COMMIT_H

#include "git/change.h"

/*
 * Commits that exist only to be probed. No ref points to them, and the same
 * contents always get the same id. `dir` has a temporary index.
 */

/* That of their author and committer. */
#define SCRATCH_EMAIL "git@bisectx"

/* Append the patch between two commits, whatever the user has configured. */
int scratch_diff(const struct work_tree *dir, const struct oid *from,
		 const struct oid *to, struct strbuf *patch);

/* Apply a patch to the index. */
int scratch_apply(const struct work_tree *dir, const struct strbuf *patch);

/* Whether it would apply there: 1 or 0, or -1 after a message. */
int scratch_would_apply(const struct work_tree *dir, const struct strbuf *patch,
			bool reverse);

/* Append those of `others` that make the same change as `commit`. */
int commits_list_twins(const struct repo *repo, const struct oid *commit,
		       const struct oid_list *others, struct oid_list *twins);

/* Either parent may be NULL. */
int scratch_commit(const struct work_tree *dir, const struct oid *tree,
		   const struct oid *parent, const struct oid *second_parent,
		   const char *subject, struct oid *commit);

/* Commits that only hold files, such as those of "git stash". */

/* Commit `tree` under our own name. Either parent may be NULL. */
int stash_commit_tree(const struct work_tree *dir, const struct oid *tree,
		      const struct oid *parent, const struct oid *second_parent,
		      struct oid *commit);

/*
 * A stash's ref is this prefix and its id. It must not start with
 * "refs/bisect", because "git bisect" deletes all such refs, even without a
 * slash after that.
 */
#define STASH_REF_PREFIX "refs/autostash/bisectx-"

/* Create or delete the ref that protects a stash from "git gc". */
int stash_create_ref(const struct work_tree *dir, const struct oid *stash);
int stash_delete_ref(const struct work_tree *dir, const struct oid *stash);

/* Put it on top of "git stash list", unless it is there already. */
int stash_store(const struct work_tree *dir, const struct oid *stash);

#endif /* GIT_SCRATCH_COMMIT_H */
