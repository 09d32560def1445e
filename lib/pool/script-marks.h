#ifndef POOL_SCRIPT_MARKS_H
#define POOL_SCRIPT_MARKS_H

#include "session/session.h"

/*
 * A script may say "git bisect skip", or good or bad, of the commit that it
 * tests. That mark is then the verdict: git goes on to another commit, so
 * whatever the script does afterwards says nothing of this one. Functions
 * return 0, or -1 after an error message, unless said otherwise.
 */

/*
 * After a run in the user's tree: if the script has marked the commit, make
 * that the verdict of `result`, and a mark of ours. Returns 1 if so.
 */
int script_marks_take(struct session *session, struct probe_result *result);

/* The same in a linked worktree, which had bisection_start_empty() for the run.
 */
int script_marks_take_own(struct repo *repo, const struct bisection *bisection,
			  struct probe_result *result);

#endif /* POOL_SCRIPT_MARKS_H */
