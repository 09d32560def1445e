#ifndef SEARCH_REVERT_COMMIT_H
#define SEARCH_REVERT_COMMIT_H

#include "session/session.h"

/*
 * Make a scratch commit that reverts `fact->commit`, as a child of the bad end,
 * and list the paths that have conflicts. Returns 1, also if those are only
 * documents and tests, which then stay as they are; 0 after other conflicts; or
 * -1 after an error message.
 */
int revert_commit_make(struct search_fact *fact, const struct session *session);

#endif /* SEARCH_REVERT_COMMIT_H */
