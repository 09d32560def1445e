#ifndef SEARCH_CULPRITS_H
#define SEARCH_CULPRITS_H

#include "search/search.h"

/*
 * search_run() for git's bisection, with the hunted tests in the result. With
 * --all, it runs again for the tests that the culprits so far do not explain.
 */
int culprits_find(struct search *search, struct search_result *result);

#endif /* SEARCH_CULPRITS_H */
