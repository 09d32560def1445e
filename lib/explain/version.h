#ifndef EXPLAIN_VERSION_H
#define EXPLAIN_VERSION_H

#include "git/commit.h"

/* A pinned version with any commit's id abbreviated, as a temporary string. */
const char *version_text(const char *version);

/* A version of a package, and where it is in the package's own repository. */
struct located_version {
	const char *version;
	struct oid commit; /* unset if it was not found */
	char *revision; /* the tag or id that it was found as; to be freed */
};

/*
 * Look up two versions of package `name` in its clone. Returns 0, or -1 after
 * an error message.
 */
int version_locate_pair(struct repo *repo, const char *name,
			struct located_version *old,
			struct located_version *new);

#endif /* EXPLAIN_VERSION_H */
