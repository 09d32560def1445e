#ifndef GIT_LOCK_FILES_H
#define GIT_LOCK_FILES_H

#include "git/repo.h"

/* Removing the lock files that git leaves when it is killed while we run it. */

/*
 * Remove the locks of "git <command>", which started at `start` and was last
 * known to run at `last_seen`. A lock is its own only if that command takes it,
 * it dates from that time, the file that it guards was not replaced since, and
 * nobody releases it while we watch.
 */
void locks_remove(const char *git_dir, const char *common_dir,
		  const char *command, const struct timespec *start,
		  time_t last_seen);

/*
 * Call these before and after a git that changes only the bisection. The first
 * returns 0, or -1 after an error message. The second takes git's status, and
 * removes its locks if it was killed.
 */
int locks_begin(const struct repo *repo);
void locks_end(const struct repo *repo, int status);

/* locks_begin() as an `announce` callback: locks_recover() waits for `git`. */
int locks_record_pid(const struct process *git, void *repo);

/* locks_end() on behalf of an earlier command that died before calling it. */
void locks_recover(const struct repo *repo);

#endif /* GIT_LOCK_FILES_H */
