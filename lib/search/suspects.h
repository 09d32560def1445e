#ifndef SEARCH_SUSPECTS_H
#define SEARCH_SUSPECTS_H

#include "search/search.h"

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

#endif /* SEARCH_SUSPECTS_H */
