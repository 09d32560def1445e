#ifndef GUIDE_GUIDE_AUTO_H
#define GUIDE_GUIDE_AUTO_H

#include "pool/pool.h"

/*
 * "guide --auto": probe ever older commits from the bisection's bad one, and
 * mark them, until one is good. If none is, the zeroed `result` says why.
 * Returns 0, or -1 after a message or a signal.
 */
int guide_auto_run(struct pool *pool, struct search_result *result);

/*
 * If guide_auto_run() found the ends with too few runs of a flaky test, or on
 * the `first` call with an earlier recipe, remove its marks and the search's.
 * Returns 1 if it did so, 0 if not, or -1 after a message.
 */
int guide_auto_retract(struct session *session, bool first);

#endif /* GUIDE_GUIDE_AUTO_H */
