#ifndef GIT_PATHSPEC_H
#define GIT_PATHSPEC_H

#include "git/repo.h"

/*
 * Rewrite a pathspec that the user typed in the current directory, so that it
 * means the same at the top of the work tree, where we run git. The caller
 * frees it.
 */
char *pathspec_from_top(const struct repo *repo, const char *pathspec);

/* Return 0 if git accepts the pathspecs, or -1 after its message. */
int pathspecs_check(const struct repo *repo, const struct strvec *pathspecs);

#endif /* GIT_PATHSPEC_H */
