#ifndef WORKTREE_ORPHAN_PROCESSES_H
#define WORKTREE_ORPHAN_PROCESSES_H

#include "git/work-tree.h"
#include "worktree/worktree.h"

/*
 * Track child processes, so that the next command can end them if we crash.
 * Each child inherits the reading end of its own FIFO in
 * "<state_dir>/running/", named after its process id. The id alone could belong
 * to another process, after a reboot or on another host; we trust it only while
 * the FIFO has a reader. Private to lib/worktree/.
 */

/* Set up `dir` so that each git that writes in it is tracked. */
void orphans_watch_git(struct tree *tree, struct repo *repo,
		       struct work_tree *dir);

/* When the previous command was last known to be alive. */
struct timespec orphans_last_activity(const struct tree *tree);

/*
 * End the steps that a dead command left running, let its git finish, and
 * remove the locks that this git held if it was killed.
 */
int orphans_end(const char *state_dir);

#endif /* WORKTREE_ORPHAN_PROCESSES_H */
