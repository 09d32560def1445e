#ifndef SEARCH_REVERT_COMMIT_H
#define SEARCH_REVERT_COMMIT_H

#include "session/session.h"

/* A scratch commit that reverts the culprit, as a child of the bad end. */
struct revert_commit {
	struct oid commit;
	bool moves_submodule;
};

/*
 * Fill the zeroed `made`, and append the paths that have conflicts. Returns 1,
 * also if those are only documents and tests, which then stay as they are; 0
 * after other conflicts; or -1 after an error message.
 */
int revert_commit_make(struct revert_commit *made,
		       const struct session *session, const struct oid *culprit,
		       struct strvec *conflicts);

#endif /* SEARCH_REVERT_COMMIT_H */
