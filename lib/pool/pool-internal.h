#ifndef POOL_POOL_INTERNAL_H
#define POOL_POOL_INTERNAL_H

#include "pool/pool.h"

/* Functions that return an int give 0, or -1 after an error message. */

/* pool-ask.c: word the question for a probe that is about to start. */
void pool_ask_prepare(struct pool *pool, const struct probe_start *start,
		      struct question *question);

/*
 * pool-retry.c: check the result of a slot whose probe has ended, and return
 * whether to try it again. An abort may become a skip. `discarded` gets the
 * reason why the result does not count, or NULL.
 */
bool pool_retry_check(struct pool *pool, struct slot *slot,
		      const char **discarded);

/* pool-select.c: lend `start` the tests to run alone, if the pool selects. */
void pool_select_tests(const struct pool *pool, struct probe_start *start);

/* Why the selected run that has ended in the slot was in vain; or NULL. */
const char *pool_select_check(const struct pool *pool, const struct slot *slot);

/*
 * Whether another run of that commit follows `*entry`. If so it changes `next`,
 * a copy of that one's start, which borrows from the journal. After the runs
 * that follow the witness, `*entry` becomes the witness.
 */
bool pool_select_next(struct pool *pool, struct slot *slot, bool in_vain,
		      const struct probe_entry **entry,
		      struct probe_start *next);

/* pool-workers.c: the part of the pool that has probes run by workers. */

/* Record the verdicts that workers reached after the search was killed. */
int pool_workers_recover(struct pool *pool);

/* Give the slot its tree, at `commit`, unless it has one. */
int pool_workers_prepare(struct slot *slot, const struct oid *commit);

/* Hand the slot's request to a worker: the one it has, or a new one. */
int pool_workers_start(struct slot *slot, bool repeat);

/*
 * Wait until some busy slot's run is over, and give that slot, with its result.
 * If the worker was lost, the result is an abort that is `interrupted`.
 */
int pool_workers_wait(struct pool *pool, struct slot **found);

/* Tell its worker to end: at once if `now`, else once idle. Never waits. */
void pool_workers_dismiss(struct slot *slot, bool now);

/* Tell it to end once it is idle, wait until it has, and forget it. */
int pool_workers_end(struct slot *slot);

/*
 * script-marks.c: a script may say "git bisect skip", or good or bad, of the
 * commit that it tests. That mark is then the verdict: git goes on to another
 * commit, so whatever the script does afterwards says nothing of this one.
 */

/*
 * After a run in the user's tree: if the script has marked the commit, make
 * that the verdict of `result`, and a mark of ours. Returns 1 if so.
 */
int script_marks_take(struct session *session, struct probe_result *result);

/* The same in a linked worktree, after bisection_start_empty(). */
int script_marks_take_own(struct repo *repo, const struct bisection *bisection,
			  struct probe_result *result);

#endif /* POOL_POOL_INTERNAL_H */
