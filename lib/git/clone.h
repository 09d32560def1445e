#ifndef GIT_CLONE_H
#define GIT_CLONE_H

#include "git/repo.h"

/* Creating submodule clones and linked worktrees from local objects. */

/*
 * Fill `pairs` with the name and the path of each submodule in .gitmodules; or
 * with the name and the URL of each that is initialised. The first fails
 * without a message.
 */
int clone_list_submodules(const struct work_tree *dir, bool in_gitmodules,
			  struct strvec *pairs);

/*
 * Make a repository at the absolute `path`, with no files checked out, that
 * borrows the objects and LFS content of `source`, and fetches the rest from
 * where that does.
 */
int clone_shared(const struct work_tree *dir, const char *source,
		 const char *path);

/* Whether the git directory `source` has `commit`. It fetches nothing. */
bool clone_source_has(const char *source, const struct oid *commit);

/* Fetch `commit` from the remote, unless it is here already. */
bool clone_can_have(const struct work_tree *dir, const struct oid *commit);

/* The same; returns 0, or -1 after a message. */
int clone_fetch_missing(const struct work_tree *dir, const struct oid *commit);

/* Append bisectx.worktreeDir, if that is not empty. */
int clone_worktree_dir(const struct repo *repo, struct strvec *dir);

/* Where the git directories of the linked worktrees are; temporary. */
const char *clone_registry(const struct repo *repo);

/* The worktree of one of those, or NULL if it does not say yet. */
char *clone_worktree_path(const char *git_dir);

/* Make a linked worktree at the absolute `path`, detached at `commit`, and
 * empty. */
int clone_worktree(const struct work_tree *dir, const char *path,
		   const struct oid *commit);

/* Make it as sparse as `from`, which git does by itself only since 2.36. */
int clone_sparse_settings(const struct repo *from, const struct work_tree *to);

#endif /* GIT_CLONE_H */
