#ifndef BISECT_RESULT_H
#define BISECT_RESULT_H

#include "bisect/search.h"

/* Put the plan's result into the zeroed `stop`, with its words and hints. */
void ending_describe(const struct hunt *hunt, struct search_stop *stop);

#endif /* BISECT_RESULT_H */
