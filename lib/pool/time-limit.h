#ifndef POOL_TIME_LIMIT_H
#define POOL_TIME_LIMIT_H

#include "pool/pool.h"

/*
 * --time-limit. Past the limit no probe is started, and those that run are
 * waited for. The command then closes its search as OUTCOME_NARROWED, and the
 * same command opens it again.
 */

/*
 * Ask before starting a probe; true means that it must not start. If the pool
 * is idle, the limit is then `reached`. `is_kept` says that the next command
 * would not repeat this probe. One such probe is always allowed, so that even
 * commands with the shortest limit get to the end.
 */
bool time_limit_forbids(struct pool *pool, bool is_kept);

/* Give `result` the outcome, reason and hint of a command that reached it. */
void time_limit_describe(const struct session *session,
			 struct search_result *result);

/* Mention the option, if the work ahead is long and there is no limit. */
void time_limit_suggest(const struct session *session, double seconds);

/*
 * If no search is open, and the last one was like `start`, had these ends and
 * stopped at a limit, open it again. Returns 0, or -1 after a message.
 */
int time_limit_reopen(struct session *session, const struct search_start *start,
		      const struct search_ends *ends);

#endif /* POOL_TIME_LIMIT_H */
