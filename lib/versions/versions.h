#ifndef VERSIONS_VERSIONS_H
#define VERSIONS_VERSIONS_H

#include "bisect/bisect.h"

/*
 * The search for the first bad item of `session->versions`. The session was
 * opened with SESSION_VERSIONS. These return 0, or -1 after a message or a
 * signal; see finish_begin().
 */

/* Start or resume it, and leave the result in the session's journal. */
int versions_run(struct session *session, const struct bisect_options *options);

/* Read the list that the open search has kept for "answer". */
int versions_read_kept(struct session *session);

#endif /* VERSIONS_VERSIONS_H */
