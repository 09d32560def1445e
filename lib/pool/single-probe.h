#ifndef POOL_SINGLE_PROBE_H
#define POOL_SINGLE_PROBE_H

#include "pool/pool.h"

/* A probe outside a search loop. Functions return 0, or -1 after a message. */

/* The commit to judge: HEAD, or BISECT_HEAD under --no-checkout. */
int single_probe_commit(struct session *session, struct oid *commit);

/* Start a pool that judges that commit in the tree as it stands. */
void single_probe_init_pool(struct pool *pool, struct session *session);

/* Record probes in the open bisection's journal if it can, else in memory. */
int single_probe_join(struct session *session);

/*
 * Join, and judge the tree as it stands; nothing is marked. On success `*entry`
 * is the probe, which may be an abort that has not been reported.
 */
int single_probe_run(struct session *session, const struct probe_entry **entry);

#endif /* POOL_SINGLE_PROBE_H */
