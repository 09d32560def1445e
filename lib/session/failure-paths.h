#ifndef SESSION_FAILURE_PATHS_H
#define SESSION_FAILURE_PATHS_H

#include "store/probe-result.h"

/* The tracked files that a failure names, as in a stack trace. */

struct mention {
	char *text; /* the file, as it is named there */
	unsigned long line;
};

/* A zeroed struct is empty. */
struct mentions {
	struct mention *v;
	size_t nr, alloc;
};

/* Append each line's place, but not those of a build's warnings. */
void mentions_find(struct mentions *mentions, const char *output, size_t len);

/* The same, in the log of the step that failed. */
void mentions_find_in_failure(struct mentions *mentions,
			      const struct probe_result *result);

void mentions_release(struct mentions *mentions);

/*
 * Append those of the `tracked` paths that are meant, each once. A failure
 * that lists many files names none.
 */
void mentions_resolve(const struct mentions *mentions,
		      const struct strvec *tracked, struct strvec *paths);

#endif /* SESSION_FAILURE_PATHS_H */
