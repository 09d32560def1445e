#ifndef POOL_POOL_RETRY_H
#define POOL_POOL_RETRY_H

#include "pool/pool.h"

/* Decide whether a probe's result counts, and whether it is tried again. */

enum second_try {
	TRY_NO_MORE,
	TRY_SAME
};

/*
 * Check the result of a slot whose probe has ended; an abort may become a skip.
 * `discarded` gets the reason why the result does not count, or NULL.
 */
enum second_try pool_retry_check(struct pool *pool, struct slot *slot,
				 const char **discarded);

#endif /* POOL_POOL_RETRY_H */
