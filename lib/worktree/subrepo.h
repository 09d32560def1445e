#ifndef WORKTREE_SUBREPO_H
#define WORKTREE_SUBREPO_H

#include "git/index.h"
#include "base/strset.h"
#include "worktree/worktree.h"

/*
 * A subrepo is the work tree's own repository or a submodule at any depth, so
 * that the same code serves both. Private to lib/worktree/.
 */
struct subrepo {
	struct tree *tree;
	struct work_tree dir;
	char *prefix; /* "", or the submodule's path with a "/" */
	struct oid wanted; /* the superproject's gitlink, if known */
	struct repo submodule;
};

/* Call subrepo_close() whatever it returns. A subrepo cannot be copied. */
int subrepo_open(struct subrepo *subrepo, struct tree *tree,
		 const char *prefix);
void subrepo_close(struct subrepo *subrepo);

/* Whether a repository is checked out at `path`. */
bool subrepo_exists(const struct tree *tree, const char *path);

/* Whether it has submodules, and we are to update them. */
bool subrepo_has_submodules(const struct subrepo *subrepo);

/* Call `fn` on the work tree, then on each submodule that it then has. */
typedef int subrepo_fn(struct subrepo *subrepo, void *data);
int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data);

/* A subrepo's path, from the top of the outermost work tree; to be freed. */
char *subrepo_path(const struct subrepo *subrepo, const char *path);

/* Add that to a set. */
void subrepo_add_path(const struct subrepo *subrepo, struct strset *set,
		      const char *path);

/* files_stat() of a subrepo's path. */
struct stat subrepo_stat(const struct subrepo *subrepo, const char *path);

/*
 * Set up `dir` as the subrepo with a temporary index: a copy of the real one if
 * `copy`, else empty. Returns the index's path, to be freed after use, or NULL
 * after a message.
 */
char *subrepo_scratch_index(const struct subrepo *subrepo, bool copy,
			    struct work_tree *dir);

#endif /* WORKTREE_SUBREPO_H */
