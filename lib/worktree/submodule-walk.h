#ifndef WORKTREE_SUBMODULE_WALK_H
#define WORKTREE_SUBMODULE_WALK_H

#include "git/index.h"
#include "base/strset.h"
#include "worktree/worktree.h"

/*
 * A site is the work tree itself or one of its submodules, at any depth, so
 * that one piece of code serves both. Private to lib/tree/.
 */
struct site {
	struct tree *tree;
	struct workdir dir;
	char *prefix; /* "", or the submodule's path with a "/" */
	struct oid wanted; /* by the superproject, if that is known */
	struct repo submodule;
};

/* Call site_close() whatever it returns. A site cannot be copied. */
int site_open(struct site *site, struct tree *tree, const char *prefix);
void site_close(struct site *site);

/* Whether a repository is checked out at `path`. */
bool site_exists(const struct tree *tree, const char *path);

/* Whether it has submodules that are ours to look after. */
bool site_has_submodules(const struct site *site);

/* Call `fn` on the work tree, and then on the submodules that it leaves. */
typedef int site_fn(struct site *site, void *data);
int site_each(struct tree *tree, site_fn *fn, void *data);

/* A site's path, from the top of the outermost work tree; to be freed. */
char *site_path(const struct site *site, const char *path);

/* Add that to a set. */
void site_add_path(const struct site *site, struct strset *set,
		   const char *path);

/* files_stat() of a site's path. */
struct stat site_stat(const struct site *site, const char *path);

/*
 * Make `dir` the site with an index of its own in the scratch directory: a copy
 * of the real one if `copy`, else empty. Returns that file's name, to be freed
 * after use, or NULL after a message.
 */
char *site_scratch_index(const struct site *site, bool copy,
			 struct workdir *dir);

#endif /* WORKTREE_SUBMODULE_WALK_H */
