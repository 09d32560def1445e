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

#endif /* SEARCH_WEIGH_H */
