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

	/* The functions below fill these, and subrepo_close() releases them. */
	struct work_status status;
	struct work_tree scratch; /* `dir`, with a temporary index */
	char *scratch_index;
};

/* Call subrepo_close() whatever it returns. A subrepo cannot be copied. */
int subrepo_open(struct subrepo *subrepo, struct tree *tree,
		 const char *prefix);
void subrepo_close(struct subrepo *subrepo);

/* Whether a repository is checked out at `path`. */
bool subrepo_exists(const struct tree *tree, const char *path);

/* Whether it has submodules, and we are to update them. */
bool subrepo_has_submodules(const struct subrepo *subrepo);

/* Call `fn` on one; or on the top, then on each submodule that it then has. */
typedef int subrepo_fn(struct subrepo *subrepo, void *data);
int subrepo_call(struct tree *tree, const char *prefix, subrepo_fn *fn,
		 void *data);
int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data);

/* A subrepo's path, from the top of the outermost work tree; temporary. */
const char *subrepo_path(const struct subrepo *subrepo, const char *path);

/* files_stat() of a subrepo's path. */
struct stat subrepo_stat(const struct subrepo *subrepo, const char *path);

/* Fill `status` anew. */
int subrepo_read_status(struct subrepo *subrepo);

/* Set up `scratch`. Its index is a copy of the real one if `copy`, or empty. */
int subrepo_use_scratch(struct subrepo *subrepo, bool copy);

/* Where people find logs and reports, at the top of the work tree. */
#define TREE_OUTPUT_DIR ".bisect"

/* All that is in a work tree and its submodules. Private to lib/worktree/. */
struct file_list {
	struct index_list tracked;

	/*
	 * Files, ignored or not, and directories without tracked files, which
	 * are not read.
	 */
	struct strvec untracked;
};

/* Fill a zeroed list; release it whatever this returns. */
int file_list_read(struct tree *tree, struct file_list *files);
void file_list_release(struct file_list *files);

/* Append the outermost untracked paths that are at or under `paths`. */
void file_list_untracked_at(const struct tree *tree,
			    const struct file_list *files,
			    const struct strset *paths, struct strvec *found);

/* Add the outermost paths that git ignores. */
int file_list_ignored(struct tree *tree, struct strset *ignored);

#endif /* WORKTREE_SUBREPO_H */
