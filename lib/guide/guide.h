#ifndef GUIDE_GUIDE_H
#define GUIDE_GUIDE_H

#include "pool/pool.h"
#include "report/guide.h"

/*
 * Advice on finding a good commit by hand. It neither marks nor checks out.
 * These fill the zeroed `advice`, and return 0, or -1 after a message.
 */

/* True if the probe skipped, or its commit does not build. */
bool guide_cannot_judge(const struct probe_entry *entry);

/* Advise after `entry`, a probe of the current checkout, which may be NULL. */
int guide_advise(struct session *session, const struct probe_entry *entry,
		 struct guide_report *advice);

/*
 * Probe the current checkout, then advise. There is no probe without a recipe,
 * or if its verdict is already known and `force` is unset. `*entry` is the
 * probe, or NULL.
 */
int guide_run(struct session *session, bool force,
	      const struct probe_entry **entry, struct guide_report *advice);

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

#endif /* GUIDE_GUIDE_H */
