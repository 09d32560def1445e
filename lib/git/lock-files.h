#ifndef GIT_LOCK_FILES_H
#define GIT_LOCK_FILES_H

#include "git/repo.h"

/* Removing the lock files that git leaves when it is killed while we run it. */

/*
 * Remove the locks of a git that started at `start` and was last known to run
 * at `last_seen`. An older or a much newer lock is somebody else's, and stays.
 */
void locks_remove(const char *git_dir, const char *common_dir,
		  const struct timespec *start, time_t last_seen);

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
