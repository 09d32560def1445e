#ifndef SESSION_FAILURE_PATHS_H
#define SESSION_FAILURE_PATHS_H

#include "store/probe-result.h"

/* The tracked files that a failure names, as in a stack trace. */

struct mention {
	char *text; /* the file's name, and what came before it on its line */
	unsigned long line; /* the number that follows, or 0 */
};

/* A zeroed struct is empty. */
struct mentions {
	struct mention *v;
	size_t nr, alloc;
};

/* Append all that look like names of files, but not in a build's output. */
void mentions_find(struct mentions *mentions, const char *output, size_t len);

/* The same, in the log of the step that failed. */
void mentions_find_in_failure(struct mentions *mentions,
			      const struct probe_result *result);

void mentions_release(struct mentions *mentions);

/*
 * Append those of the `tracked` paths that are meant, each once. Names with a
 * line number are preferred, and a failure that lists many files names none.
 */
void mentions_resolve(const struct mentions *mentions,
		      const struct strvec *tracked, struct strvec *paths);

#endif /* SESSION_FAILURE_PATHS_H */
