#ifndef ANSWER_ANSWER_H
#define ANSWER_ANSWER_H

#include "session/session.h"

/*
 * "git bisectx answer". The session is open, and has no recipe yet. These
 * return 0, or -1 after a message; see session_fail().
 */

/*
 * Record `word`: a verdict in the search's terms, or "undo". `name`, unless
 * NULL, is the commit or version that the user means.
 */
int answer_record(struct session *session, const char *word, const char *name);

/* Go on with the open search, as the command that last asked would. */
int answer_go_on(struct session *session);

#endif /* ANSWER_ANSWER_H */
