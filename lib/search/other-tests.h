#ifndef SEARCH_OTHER_TESTS_H
#define SEARCH_OTHER_TESTS_H

#include "search/search.h"

/*
 * Check a culprit against the tests that are not hunted. Returns 0 if it
 * stands, 1 if the search goes on, or -1 after an error message.
 */
int other_tests_check(struct search *search, const struct plan_result *result);

#endif /* SEARCH_OTHER_TESTS_H */
