#ifndef GIT_ORPHANS_H
#define GIT_ORPHANS_H

#include "git/repo.h"

/*
 * Track child processes, so that the next command can end them if we crash, and
 * remove the lock files of a git that was killed.
 *
 * Each child inherits the reading end of its own FIFO in
 * "<state_dir>/running/", named after its process id. The id alone could belong
 * to another process, after a reboot or on another host; we trust it only while
 * the FIFO has a reader. Functions return 0, or -1 after an error message.
 */

/* Call these right before a process starts, and once its group has ended. */
int orphans_watch(const char *state_dir, struct process *process);
int orphans_forget_group(const char *state_dir, pid_t group);

/* The same around "git <command>". Private to lib/git/. */
int orphans_watch_git(const struct work_tree *dir, const char *command,
		      struct process *git);
void orphans_forget_git(const char *state_dir, const struct process *git);
bool git_takes_locks(const char *command);

/* A long-lived git holds no lock until it is watched for its next request. */
void orphans_pause_git(const char *state_dir, const struct process *git);

/*
 * End the steps that a dead command left running, let its git finish, and
 * remove the locks that this git held if it was killed.
 */
int orphans_end(const char *state_dir);

#endif /* GIT_ORPHANS_H */
