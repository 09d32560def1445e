#ifndef PROBE_PREBUILT_H
#define PROBE_PREBUILT_H

#include "probe/probe.h"

/* List the commits that need no build, so that a search can prefer them. */

/*
 * Append each commit for which the cache probably has what the recipe builds.
 * Starts no process. Returns 0, or -1 after an error message.
 */
int prebuilt_list_cached(const struct probe_setup *setup,
			 struct oid_list *commits);

/*
 * Run each --prebuilt command, with the variables of the "env" steps before it,
 * and append the first word of each line that they print. A command that fails
 * gives a warning. No probe may be open. Returns 0, or -1 if interrupted.
 */
int prebuilt_list_fetchable(const struct probe_setup *setup,
			    struct strvec *revisions);

#endif /* PROBE_PREBUILT_H */
