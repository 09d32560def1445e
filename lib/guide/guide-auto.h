#ifndef GUIDE_GUIDE_AUTO_H
#define GUIDE_GUIDE_AUTO_H

#include "session/pool.h"

/*
 * Walk back from the bisection's bad commit, marking as it goes, until one is
 * good. If none is, the zeroed `stop` is filled in with why. Returns 0, or -1
 * after a message or a signal.
 */
int guide_auto_run(struct pool *pool, struct search_result *result);

/*
 * If marks that it made rest on an earlier recipe, take them back, with all of
 * the search's own. Returns 1 if so, 0 if not, or -1 after a message.
 */
int guide_auto_retract(struct session *session);

#endif /* GUIDE_GUIDE_AUTO_H */
