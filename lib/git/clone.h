#ifndef GIT_CLONE_H
#define GIT_CLONE_H

#include "git/work-tree.h"

/* Creating submodule clones and linked worktrees from local objects. */

/* The name that .gitmodules gives the submodule at `path`, or NULL. */
char *clone_submodule_name(const struct work_tree *dir, const char *path);

/* Append the names of those that are initialised, and those in .gitmodules. */
void clone_list_submodules(const struct work_tree *dir,
			   struct strvec *initialised, struct strvec *present);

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

/* Set `*dir` to bisectx.worktreeDir, to be freed, if that is not empty. */
int clone_worktree_dir(const struct repo *repo, char **dir);

/* The directory that holds the git directories of the linked worktrees. */
char *clone_registry(const struct repo *repo);

/* The worktree of one of those, or NULL if it does not say yet. */
char *clone_worktree_path(const char *git_dir);

/* Append the paths of all linked worktrees. */
void clone_list_worktrees(const struct repo *repo, struct strvec *paths);

/* Make a linked worktree at the absolute `path`, detached at `commit`, and
 * empty. */
int clone_worktree(const struct work_tree *dir, const char *path,
		   const struct oid *commit);

/* Make it as sparse as `from`, which git does by itself only since 2.36. */
int clone_sparse_settings(const struct repo *from, const struct work_tree *to);

#endif /* GIT_CLONE_H */
