#ifndef WORKTREE_LIST_FILES_H
#define WORKTREE_LIST_FILES_H

#include "base/strset.h"
#include "git/index.h"
#include "worktree/worktree.h"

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

#endif /* WORKTREE_LIST_FILES_H */
