#ifndef BISECT_RESULT_H
#define BISECT_RESULT_H

#include "bisect/search.h"

/* Put the plan's result into the zeroed `stop`, with its words and hints. */
void result_describe(const struct search *search, struct search_result *result);

#endif /* BISECT_RESULT_H */
