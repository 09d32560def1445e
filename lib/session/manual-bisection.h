#ifndef SESSION_MANUAL_BISECTION_H
#define SESSION_MANUAL_BISECTION_H

#include "session/commit-range.h"
#include "session/session.h"

/*
 * Keeping the ledger of a bisection that git, or the user, drives. Functions
 * return 0, or -1 after an error message.
 */

/*
 * Note its ends, and where `start`'s commit lies between them. The zeroed
 * `range` is loaded if both are known.
 */
int manual_bisection_before_probe(struct session *session,
				  struct commit_range *range,
				  struct probe_start *start);

/* If marking the probe's verdict will end the bisection, record the result. */
int manual_bisection_after_probe(struct session *session,
				 const struct commit_range *range,
				 const struct probe_entry *entry);

#endif /* SESSION_MANUAL_BISECTION_H */
