#ifndef POOL_POOL_WORKERS_H
#define POOL_POOL_WORKERS_H

#include "pool/pool.h"

/*
 * The part of the pool that has probes run by workers. Private to the pool.
 * Functions return 0, or -1 after an error message.
 */

/* Record the verdicts that workers reached after the search was killed. */
int pool_workers_recover(struct session *session);

/* Give the slot its tree, at `commit`, unless it has one. */
int pool_workers_prepare(struct pool *pool, struct slot *slot,
			 const struct oid *commit);

/* Hand the slot's request to a worker: the one it has, or a new one. */
int pool_workers_start(struct pool *pool, struct slot *slot, bool repeat);

/*
 * Wait until some busy slot's run is over, and give that slot, with its result.
 * If the worker was lost, the result is an abort that is `interrupted`.
 */
int pool_workers_wait(struct pool *pool, struct slot **found);

/* Tell every worker to end, and wait until it has. */
int pool_workers_dismiss(struct pool *pool);

#endif /* POOL_POOL_WORKERS_H */
