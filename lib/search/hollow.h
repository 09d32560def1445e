#ifndef SEARCH_HOLLOW_H
#define SEARCH_HOLLOW_H

#include "search/search.h"

/*
 * Add to the result why verdicts may not be those of their commits: a runner
 * repeated a cached result, or a lock file changes and no step installs.
 */
void hollow_verdicts_note(const struct search *search,
			  struct search_result *result);

#endif /* SEARCH_HOLLOW_H */
