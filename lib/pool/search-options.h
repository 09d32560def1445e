#ifndef POOL_SEARCH_OPTIONS_H
#define POOL_SEARCH_OPTIONS_H

#include "store/search-journal.h"
#include "pool/pool.h"

/* The options of a search, with their defaults filled in. */

/* The repeats that confirm a result; 0 under --no-confirm. */
uint64_t search_options_confirm(const struct search_options *options);

double search_options_confidence(const struct search_options *options);

/* Take from `old` each option that `options` does not give. */
void search_options_inherit(struct search_options *options,
			    const struct search_options *old);

/* Where the user wants commits to be probed. All zero means in their tree. */
struct placement {
	bool worktree, autostash, no_hooks;
	uint64_t jobs; /* 0 is 1 */
	const char *launcher;
};

/* The pool that it asks for. `worktrees` forces linked worktrees. */
struct pool_options placement_pool(const struct placement *placement,
				   bool worktrees);

/* Append it as options of a command, each followed by a space. */
void placement_add_words(struct strbuf *out, const struct placement *placement);

#endif /* POOL_SEARCH_OPTIONS_H */
