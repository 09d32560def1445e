#ifndef WORKTREE_LIST_FILES_H
#define WORKTREE_LIST_FILES_H

#include "git/index.h"
#include "worktree/worktree.h"

/* Where people find logs and leftovers, at the top of the work tree. */
#define TREE_OUTPUT_DIR ".bisect"

/* All that is in a work tree and its submodules. Private to lib/tree/. */
struct survey {
	struct index_list tracked;

	/*
	 * Files, ignored or not, and directories without tracked files, each
	 * before what it holds. It does not look inside other repositories.
	 */
	struct strvec untracked;
};

/* Fill a zeroed survey; release it whatever this returns. */
int survey_take(struct tree *tree, struct survey *survey);
void survey_release(struct survey *survey);

/* Give all tracked files one time, later than that of any other file. */
int survey_touch_tracked(struct tree *tree, const struct survey *survey);

#endif /* WORKTREE_LIST_FILES_H */
