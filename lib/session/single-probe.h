#ifndef SESSION_SINGLE_PROBE_H
#define SESSION_SINGLE_PROBE_H

#include "session/pool.h"

/* A probe outside any loop. Functions return 0, or -1 after a message. */

/* The commit that is up for judgement: HEAD, or else BISECT_HEAD. */
int single_probe_commit(struct session *session, struct oid *commit);

/* Start a pool that judges that commit in the tree as it stands. */
void single_probe_init_pool(struct pool *pool, struct session *session);

/* Take up the open bisection's ledger, to keep the recipe; or stand aside. */
int single_probe_join(struct session *session);

/*
 * Join, and judge the tree as it stands; nothing is marked. On success `*entry`
 * is the probe, which may be an abort that has not been reported.
 */
int single_probe_run(struct session *session, const struct probe_entry **entry);

#endif /* SESSION_SINGLE_PROBE_H */
