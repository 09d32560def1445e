#ifndef SEARCH_NEW_TEST_H
#define SEARCH_NEW_TEST_H

#include "search/search.h"

/*
 * A commit that adds or renames the failing test need not be the cause of its
 * failure. The test's files are then carried back to the older commits, or its
 * old name is hunted too.
 */

/*
 * Look at the oldest bad commit, once its parents have been probed. Returns 0
 * if nothing has changed, 1 if the plan must be made anew, or -1 after an error
 * message. The search is over if `search->first_failing` is then set.
 */
int new_test_check(struct search *search);

/*
 * Give the request the carried files, if `commit` lacks them. Returns 0 or -1.
 */
int new_test_carry(const struct search *search, const struct oid *commit,
		   struct probe_request *request);

/* Fill the zeroed result of a search that has ended with `first_failing`. */
void new_test_describe(const struct search *search,
		       struct search_result *result);

#endif /* SEARCH_NEW_TEST_H */
