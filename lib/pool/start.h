#ifndef POOL_START_H
#define POOL_START_H

#include "pool/pool.h"

/*
 * Starting or resuming a search of any kind, and the defaults of its options.
 * Functions that return an int give 0, or -1 after an error message.
 */

/* The repeats that confirm a result; 0 under --no-confirm. */
uint64_t search_options_confirm(const struct search_options *options);

double search_options_confidence(const struct search_options *options);

/* Borrow from `old` each option that `options` does not give. */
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

/* The ends of a range, as the user typed them. */
struct range_words {
	struct strvec good;
	const char *bad; /* NULL for HEAD */
};

/* Whether that search was started with these words. */
bool range_words_match(const struct range_words *words,
		       const struct search_start *start);

/*
 * Fill the zeroed `ends`. Each is a revision, or else a date, and keeps the
 * meaning that it had at the start.
 */
int range_words_resolve(const struct range_words *words,
			struct session *session, struct search_ends *ends);

/* Refuse a pool that cannot work here; else claim the tree if it needs it. */
int start_claim_tree(struct session *session, const struct pool_options *where,
		     bool autostash);

/* Record this command's recipe and options, and open `pool` unless NULL. */
int start_probing(struct session *session, const struct search_options *options,
		  const struct pool_options *where, struct pool *pool);

#endif /* POOL_START_H */
