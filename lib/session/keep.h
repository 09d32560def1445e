#ifndef SESSION_KEEP_H
#define SESSION_KEEP_H

#include "session/session.h"

/*
 * --keep: choose the commit that the kept paths are taken from, and set
 * `source.keep_from`. It is the bad end, or a scratch commit that has the
 * user's own copies of those paths. Returns 0, or -1 after an error message.
 */
int keep_choose_commit(struct session *session);

/*
 * Whether tracked files are modified, and all of them are kept: they can then
 * be stashed without asking. Returns 1 or 0, or -1 after an error message.
 */
int keep_covers_changes(struct session *session);

#endif /* SESSION_KEEP_H */
