#ifndef WORKTREE_SUBMODULE_WALK_H
#define WORKTREE_SUBMODULE_WALK_H

#include "git/index.h"
#include "base/strset.h"
#include "worktree/worktree.h"

/*
 * A site is the work tree itself or one of its submodules, at any depth, so
 * that one piece of code serves both. Private to lib/tree/.
 */
struct subrepo {
	struct tree *tree;
	struct work_tree dir;
	char *prefix; /* "", or the submodule's path with a "/" */
	struct oid wanted; /* by the superproject, if that is known */
	struct repo submodule;
};

/* Call subrepo_close() whatever it returns. A site cannot be copied. */
int subrepo_open(struct subrepo *subrepo, struct tree *tree,
		 const char *prefix);
void subrepo_close(struct subrepo *subrepo);

/* Whether a repository is checked out at `path`. */
bool subrepo_exists(const struct tree *tree, const char *path);

/* Whether it has submodules that are ours to look after. */
bool subrepo_has_submodules(const struct subrepo *subrepo);

/* Call `fn` on the work tree, and then on the submodules that it leaves. */
typedef int subrepo_fn(struct subrepo *subrepo, void *data);
int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data);

/* A site's path, from the top of the outermost work tree; to be freed. */
char *subrepo_path(const struct subrepo *subrepo, const char *path);

/* Add that to a set. */
void subrepo_add_path(const struct subrepo *subrepo, struct strset *set,
		      const char *path);

/* files_stat() of a site's path. */
struct stat subrepo_stat(const struct subrepo *subrepo, const char *path);

/*
 * Make `dir` the site with an index of its own in the scratch directory: a copy
 * of the real one if `copy`, else empty. Returns that file's name, to be freed
 * after use, or NULL after a message.
 */
char *subrepo_scratch_index(const struct subrepo *subrepo, bool copy,
			    struct work_tree *dir);

#endif /* WORKTREE_SUBMODULE_WALK_H */
