#ifndef GUIDE_GUIDE_H
#define GUIDE_GUIDE_H

#include "report/guide.h"
#include "session/session.h"

/*
 * Advice on finding a good commit by hand. Nothing here marks or checks out.
 * Functions fill the zeroed `advice`, and return 0, or -1 after a message.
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

#endif /* GUIDE_GUIDE_H */
