#ifndef GIT_RELEASE_H
#define GIT_RELEASE_H

#include "git/commit.h"

/*
 * Find the oldest release that contains `commit`: a tag with a digit in its
 * name. Set `*name`, to be freed, or leave it NULL. Returns whether the
 * repository has any release, or -1 after a message.
 *
 * Tags on commits that are over a day older than `commit` are not looked at, as
 * in "git describe --contains". Unlike that, this walks only the history
 * between `commit` and the next few releases.
 */
int release_find_first(const struct repo *repo,
		       const struct commit_info *commit, char **name);

#endif /* GIT_RELEASE_H */
