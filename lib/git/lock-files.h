#ifndef GIT_LOCK_FILES_H
#define GIT_LOCK_FILES_H

#include "git/repo.h"

/* The lock files that a git of ours leaves when it is killed. */

/*
 * Remove those of a git that started at `start` and was last heard of at
 * `last_word`. A lock from before or well after that is somebody else's.
 */
void locks_remove(const char *git_dir, const char *common_dir,
		  const struct timespec *start, time_t last_word);

/*
 * Put these around a git that changes only a bisection's refs. The first
 * returns 0, or -1 after an error message. The second takes git's status, and
 * removes its locks if it was killed.
 */
int locks_expect(const struct repo *repo);
void locks_settle(const struct repo *repo, int status);

/* Do the second half for a command that died between the two. */
void locks_recover(const struct repo *repo);

#endif /* GIT_LOCK_FILES_H */
