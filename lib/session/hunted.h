#ifndef SESSION_HUNTED_H
#define SESSION_HUNTED_H

#include "session/session.h"

/*
 * Keep the journal's hunted tests as the judge chooses them, and its verdicts
 * as those tests decide. Functions return 0, or -1 after an error message.
 */

/* Choose anew, after `session->hunt` or the ends have changed. */
int hunted_update(struct session *session);

/* Judge the probe that has just ended, which may change the choice. */
int hunted_take_probe(struct session *session, struct probe_entry *entry);

/* Get a copy to change the lists of; and choose with it, which releases it. */
struct hunted_tests hunted_copy(const struct session *session);
int hunted_record(struct session *session, struct hunted_tests *hunted);

/* Tell the user what has changed since the last call. */
void hunted_announce(struct session *session);

#endif /* SESSION_HUNTED_H */
