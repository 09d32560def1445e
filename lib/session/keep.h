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
 * Claim the user's tree. Their uncommitted changes are stashed, and unless
 * `autostash`, the recipe lays them over each commit. Returns 0, or -1 after an
 * error message.
 */
int keep_claim_tree(struct session *session, bool autostash);

#endif /* SESSION_KEEP_H */
