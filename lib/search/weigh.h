#ifndef SEARCH_WEIGH_H
#define SEARCH_WEIGH_H

#include "search/search.h"

/*
 * Give the commits of a search their weights. What is learnt goes to the
 * journal, so that a resumed search has the same weights. A side search has
 * none. Functions return 0, or -1 after an error message or a signal.
 */

/* Weigh a range that has just been loaded, by what the journal knows. */
int weigh_load(struct search *search);

/* Before each choice: read the failure and the diffs, if it is time to. */
int weigh_update(struct search *search);

/*
 * Suspects are the paths that the user gives with --suspect, and the files that
 * the failure names. Functions return 0, or -1 after an error message.
 */

/* Refuse pathspecs that git does not accept. */
int suspects_check(const struct session *session, const struct strvec *typed);

/* Record the pathspecs of --suspect, as typed, in place of any earlier ones. */
int suspects_record(struct session *session, const struct strvec *typed);

/*
 * Mark in `search->weights` the commits that touch the journal's suspects, and
 * say whether there are `any`. It can `warn` if the user's match nothing.
 */
int suspects_load(struct search *search, bool warn, bool *any);

/* Once the bad end has failed: record the files that it names, and use them. */
int suspects_read_failure(struct search *search);

#endif /* SEARCH_WEIGH_H */
