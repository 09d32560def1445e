#ifndef POOL_POOL_ASK_H
#define POOL_POOL_ASK_H

#include "pool/pool.h"

/*
 * The pool's part in a recipe with "ask". Private to the pool. Functions return
 * 0, or -1 after an error message.
 */

/* Word the question for a probe that is about to start. */
int pool_ask_prepare(struct pool *pool, const struct probe_start *start);

/*
 * Lend the terminal to the slot's worker if `run`, its run so far, has reached
 * the question; take it back once that run is `over`.
 */
int pool_ask_lend_terminal(struct slot *slot, const struct probe_entry *run,
			   bool over);

/* Why the slot's result, which is no verdict, is not an abort; or NULL. */
const char *pool_ask_why_discarded(const struct slot *slot);

#endif /* POOL_POOL_ASK_H */
