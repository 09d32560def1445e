#ifndef BISECT_NEXT_COMMAND_H
#define BISECT_NEXT_COMMAND_H

#include "bisect/search.h"

/*
 * Hints that end in the command for a further search, which can be pasted. The
 * caller frees them.
 */

/* Search the candidates of `result`, and nothing else. */
char *next_command_for_candidates(const struct search *search,
				  const struct plan_result *answer);

/* Find where a bug that the merge base has was fixed. */
char *next_command_for_fix(const struct search *search, const struct oid *base);

/* Search from `commit`, which is in truth `verdict`, to the nearest other. */
char *next_command_for_wrong_mark(const struct search *search,
				  const struct oid *commit,
				  enum verdict verdict);

#endif /* BISECT_NEXT_COMMAND_H */
