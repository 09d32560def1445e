#ifndef GIT_CLONE_H
#define GIT_CLONE_H

#include "git/work-tree.h"

/* Creating submodule clones and linked worktrees from local objects. */

/* The name that .gitmodules gives the submodule at `path`, or NULL. */
char *clone_submodule_name(const struct work_tree *dir, const char *path);

/* Its URL, or NULL unless it is initialised. The caller frees both. */
char *clone_submodule_url(const struct work_tree *dir, const char *name);

/*
 * Make a repository at the absolute `path`, with no files checked out, that
 * borrows the objects of `source` and fetches others from `url`, if not NULL.
 */
int clone_shared(const struct work_tree *dir, const char *source,
		 const char *url, const char *path);

/* Fetch `commit` from the remote, unless it is here already. */
int clone_fetch_missing(const struct work_tree *dir, const struct oid *commit);

/* Set `*dir` to bisectx.worktreeDir, to be freed, if that is not empty. */
int clone_worktree_dir(const struct repo *repo, char **dir);

/* The directory that holds the git directories of the linked worktrees. */
char *clone_registry(const struct repo *repo);

/* The worktree of one of those, or NULL if it does not say yet. */
char *clone_worktree_path(const char *git_dir);

/* Append the paths of all linked worktrees. */
void clone_list_worktrees(const struct repo *repo, struct strvec *paths);

/* Make a linked worktree at the absolute `path`, detached at `commit`. */
int clone_worktree(const struct work_tree *dir, const char *path,
		   const struct oid *commit);

#endif /* GIT_CLONE_H */
