#ifndef POOL_ABORT_HINTS_H
#define POOL_ABORT_HINTS_H

#include "session/session.h"

/*
 * Print the way on after a probe has aborted: the probe's own hint, and what
 * depends on the search, of which a probe knows nothing.
 */
void abort_hints_print(const struct session *session,
		       const struct probe_entry *entry);

/* How to get an untracked file into worktrees. */
const char *hint_for_worktrees(const struct recipe *recipe);

#endif /* POOL_ABORT_HINTS_H */
