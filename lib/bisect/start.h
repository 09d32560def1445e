#ifndef BISECT_START_H
#define BISECT_START_H

#include "bisect/bisect.h"
#include "bisect/search.h"

/*
 * Starting a bisection, or resuming one. Private to bisect/bisect.h. Functions
 * return 0, or -1 after an error message.
 */

/* Refuse to resume an open search with words that ask for another one. */
int start_check_same_range(const struct session *session,
			   const struct bisect_options *options);

/* Get the tree, git's bisection, the journal and any `search->pool` ready. */
int start_or_resume(struct search *search,
		    const struct bisect_options *options);

#endif /* BISECT_START_H */
