#ifndef GIT_BISECTION_LOG_H
#define GIT_BISECTION_LOG_H

#include "git/bisection.h"

/* The marks in BISECT_LOG, in the order in which they were made. */

/* Append those of the log as it was last read or written. */
void bisection_logged_marks(const struct bisection *bisection,
			    struct mark_list *marks);

/* Append those that somebody else has logged since. */
void bisection_new_marks(const struct repo *repo,
			 const struct bisection *bisection,
			 struct mark_list *marks);

#endif /* GIT_BISECTION_LOG_H */
