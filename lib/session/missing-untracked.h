#ifndef SESSION_MISSING_UNTRACKED_H
#define SESSION_MISSING_UNTRACKED_H

#include "session/session.h"

/*
 * A linked worktree has none of the user's untracked files. If `result`, of a
 * probe in the one at `top`, names such a file, say so in its hint; and if it
 * is bad for want of that file, make it an abort.
 */
void check_missing_untracked(struct session *session, const char *top,
			     struct probe_result *result);

#endif /* SESSION_MISSING_UNTRACKED_H */
