#ifndef BISECT_RESULT_CHECKS_H
#define BISECT_RESULT_CHECKS_H

#include "bisect/search.h"

/*
 * Second thoughts on the result of a plan that is done, from what the plan does
 * not know. Returns 0 if it stands, 1 if there is a new plan with more to do,
 * or -1 after an error message.
 */
int result_check(struct search *search);

#endif /* BISECT_RESULT_CHECKS_H */
