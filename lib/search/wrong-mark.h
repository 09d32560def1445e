#ifndef SEARCH_WRONG_MARK_H
#define SEARCH_WRONG_MARK_H

#include "search/search.h"

/*
 * Mistaken marks in the user's own bisection. The first good and the first bad
 * mark are its ends; any later one may be a slip.
 */

/*
 * Once the plan is done: if the recipe contradicts a later mark, fill the
 * zeroed `result` with that mark and the command that takes it back. This may
 * take a probe. Returns 1 if it did, 0 if not, or -1 after an error message.
 */
int wrong_mark_find(struct search *search, struct search_result *result);

/*
 * Take the good marks whose refs the user has deleted out of git's log, which
 * could otherwise not be replayed. Returns 0, or -1 after an error message.
 */
int wrong_mark_tidy_log(struct session *session);

#endif /* SEARCH_WRONG_MARK_H */
