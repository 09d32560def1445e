#ifndef SESSION_HUNTED_H
#define SESSION_HUNTED_H

#include "session/session.h"

/*
 * Choose the tests that a command hunts, from the runs in its journal: those
 * that fail at the bad end, but for those that fail at a good end too, or only
 * by chance. The journal judges its probes again whenever they change.
 * Functions return 0, or -1 after an error message.
 */

/* Choose anew, after `session->hunt` or the ends have changed. */
int hunted_update(struct session *session);

/* The same, if the probe that has just ended may change the choice. */
int hunted_learn(struct session *session, const struct probe_entry *entry);

/*
 * Set `list`, which is at that offset in struct hunted_tests, and choose anew.
 */
#define HUNTED_LIST(member) offsetof(struct hunted_tests, member)
int hunted_set_list(struct session *session, size_t list,
		    const struct strvec *names);

/* Tell the user what has changed since the last call. */
void hunted_announce(struct session *session);

/* Whether a probe is evidence, and failed by its status with tests named. */
bool hunted_names_tests(const struct search_journal *journal,
			const struct probe_entry *entry);

/* Append the names in `names` that are in `filter`; or without `in`, not. */
void names_filter(const struct strvec *names, const struct strvec *filter,
		  bool in, struct strvec *out);

/* Keep only those; and add those of `more` that are new. */
void names_narrow(struct strvec *names, const struct strvec *filter, bool in);
void names_add(struct strvec *names, const struct strvec *more);

/* Add the other names that these tests have had. */
void names_add_renamed(struct strvec *names, const struct hunted_tests *hunted);

#endif /* SESSION_HUNTED_H */
