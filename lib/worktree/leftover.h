#ifndef WORKTREE_LEFTOVER_H
#define WORKTREE_LEFTOVER_H

#include "base/strset.h"
#include "worktree/list-files.h"

/*
 * Telling the user's untracked files from those that probes left. Whatever
 * appears between leftover_watch() and leftover_unwatch() is a leftover, unless
 * it is to be kept. Private to lib/worktree/.
 */

#define LEFTOVERS_DIR TREE_OUTPUT_DIR "/leftovers"

/* Both do nothing when called a second time. */
int leftover_watch(struct tree *tree, const struct file_list *files);
int leftover_unwatch(struct tree *tree);

/* The same for a command that died, having been alive at `last_seen`. */
int leftover_recover(struct tree *tree, const struct timespec *last_seen);

/* Add the untracked paths that are leftovers, and hold nothing else. */
void leftover_list(struct tree *tree, const struct file_list *files,
		   struct strset *leftovers);

/* Count these untracked paths, which were away, as the user's again. */
int leftover_exempt(struct tree *tree, const struct strvec *paths);

/* Move the leftovers under `dir` ("" for all) to LEFTOVERS_DIR. */
int leftover_sweep(struct tree *tree, const struct file_list *files,
		   const char *dir);

/* Move `from` there under the name `path`, whoever made it. */
int leftover_discard(struct tree *tree, const char *from, const char *path);

/* Clear away these untracked paths: leftovers for good, the rest aside. */
int leftover_clear_paths(struct tree *tree, const struct file_list *files,
			 const struct strset *paths);

/* Move aside what may be a leftover; under `clean_all`, what is ignored too. */
int leftover_hide_suspects(struct tree *tree);

#endif /* WORKTREE_LEFTOVER_H */
