#ifndef BISECT_START_H
#define BISECT_START_H

#include "bisect/bisect.h"
#include "bisect/search.h"

/*
 * Starting a bisection, or taking one up. Private to bisect/bisect.h. Functions
 * return 0, or -1 after an error message.
 */

/* Refuse to take up an open search with words that ask for another one. */
int start_check_same_range(const struct session *session,
			   const struct bisect_options *options);

/* Where the search that is open, or is about to be, has commits probed. */
struct pool_options start_pool_options(const struct session *session,
				       const struct bisect_options *options);

/* Have the tree, git's bisection and the ledger ready for the hunt. */
int start_or_resume(struct search *search,
		    const struct bisect_options *options);

#endif /* BISECT_START_H */
