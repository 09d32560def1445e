#ifndef WORKTREE_ORPHANS_H
#define WORKTREE_ORPHANS_H

#include "git/work-tree.h"
#include "worktree/worktree.h"

/*
 * Processes that may outlive us. Each inherits the reading end of a FIFO of its
 * own, its lifeline, in "<state_dir>/running/", which is named for its id. An
 * id alone may be a stranger's after a reboot, on another host, or when ids
 * are reused; but then nobody holds the lifeline. Private to lib/tree/.
 */

/* Have each git that writes in `dir` watched. */
void orphans_watch_git(struct tree *tree, struct repo *repo,
		       struct work_tree *dir);

/* When the last command last started, watched or ended a process. */
struct timespec orphans_last_activity(const struct tree *tree);

/*
 * End the steps that a dead command left running, let its git finish, and
 * remove the locks that this git held if it was killed.
 */
int orphans_end(const char *state_dir);

#endif /* WORKTREE_ORPHANS_H */
