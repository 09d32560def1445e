#ifndef SESSION_SKIPS_H
#define SESSION_SKIPS_H

#include "session/commit-range.h"
#include "session/session.h"

/*
 * --skip. The journal keeps each as "<id>" or "<id>..<id>", since git's
 * bisection would need a ref for every commit of a range. Functions return 0,
 * or -1 after an error message.
 */

/* Append the skips that `words` name to `skips`, unless they are there. */
int skips_resolve(struct session *session, const struct strvec *words,
		  struct strvec *skips);

/* Whether the journal's skips name the commit: 1 or 0, or -1. */
int skips_contain(const struct session *session, const struct oid *commit);

/* Set COMMIT_USER_SKIP on the commits that the journal's skips name. */
int skips_flag(const struct session *session, struct commit_range *range);

#endif /* SESSION_SKIPS_H */
