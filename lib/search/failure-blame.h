#ifndef SEARCH_FAILURE_BLAME_H
#define SEARCH_FAILURE_BLAME_H

#include "session/failure-paths.h"
#include "store/search-journal.h"

/*
 * Fill `named->blamed` with the commits that last changed the lines that are
 * mentioned in `named->paths`. Returns 0, or -1 after an error message.
 */
int failure_blame(const struct repo *repo, const struct search_journal *journal,
		  const struct mentions *mentions,
		  struct search_suspects *named);

#endif /* SEARCH_FAILURE_BLAME_H */
