#ifndef POOL_START_H
#define POOL_START_H

#include "pool/search-options.h"

/*
 * Starting or resuming a search of any kind. Functions that return an int give
 * 0, or -1 after an error message.
 */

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
