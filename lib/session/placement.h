#ifndef SESSION_PLACEMENT_H
#define SESSION_PLACEMENT_H

#include "session/pool.h"

/* Where the user wants commits to be probed. Zeroes are their own tree. */
struct placement {
	bool worktree, autostash;
	uint64_t jobs; /* 0 is 1 */
	const char *launcher;
};

/* The pool for it; in worktrees if it needs them, or if `worktrees` says so. */
struct pool_options placement_pool(const struct placement *placement,
				   bool worktrees);

/* Append it as options of a command, each followed by a space. */
void placement_add_words(struct strbuf *out, const struct placement *placement);

#endif /* SESSION_PLACEMENT_H */
