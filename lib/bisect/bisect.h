#ifndef BISECT_BISECT_H
#define BISECT_BISECT_H

#include "search/search.h"
#include "pool/start.h"

/* --reset-when-found */
enum reset_target {
	RESET_UNSET,
	RESET_TO_ORIGINAL,
	RESET_TO_FOUND
};

/* A bisection from its start, or from where it stands, to its close. */
struct bisect_options {
	struct range_words ends;
	bool finds_fix; /* so those were swapped */
	char *newer_word; /* for the caller to free */
	bool first_parent, ancestry_path, no_checkout;
	struct strvec paths, skips; /* as typed */
	const char *tags; /* a glob, or NULL */
	bool no_reset;
	enum reset_target when_found;
	struct strvec suspects; /* pathspecs, as typed */
	struct placement placement;
	bool answers; /* it is "answer", so going on needs no word */
	bool until_good; /* stop once a good end is known, and stay open */
	struct search_options search_options;
};

/*
 * If the bad end is the older one, swap the ends for a search for the fix.
 * Returns 0, or -1 after a message.
 */
int bisect_choose_direction(struct session *session,
			    struct bisect_options *options);

/* Whether the options, or the state of the repository, give a range. */
bool bisect_has_range(const struct session *session,
		      const struct bisect_options *options);

/* Whether the options give no range, or the words that started that search. */
bool bisect_fits_range(const struct search_start *start,
		       const struct bisect_options *options);

/* Whether the user's own bisection is open, and still lacks a good commit. */
bool bisect_needs_guide(const struct session *session,
			const struct bisect_options *options);

/*
 * Search with the session's recipe, and leave the result in its journal's
 * `result`. Returns 0, or -1 after a message or a signal; see finish_begin().
 */
int bisect_run(struct session *session, const struct bisect_options *options);

/* Its middle part, for versions too: `start` gets the search and its pool
 * ready. */
typedef int bisect_start_fn(struct search *search,
			    const struct bisect_options *options);
int bisect_to_result(struct session *session,
		     const struct bisect_options *options,
		     bisect_start_fn *start);

/* Print what bisect_run() would do, and change nothing. */
int bisect_dry_run(struct session *session,
		   const struct bisect_options *options);

/* rounds.c */

/*
 * Run a search that is loaded, and fill the zeroed `result`. With --all, it
 * runs again for the tests that the culprits so far do not explain.
 */
int culprits_find(struct search *search, struct search_result *result);

/*
 * Load, run and release a side search. It leaves the pool idle. At the time
 * limit it returns -1 without a message.
 */
int side_search_run(struct pool *pool, const struct side_search *side,
		    struct search_result *result);

/* start.c */

/* Refuse to resume an open search with words that ask for another one. */
int start_check_same_range(const struct session *session,
			   const struct bisect_options *options);

/* Get the tree, git's bisection, the journal and any `search->pool` ready. */
int start_or_resume(struct search *search,
		    const struct bisect_options *options);

/* Its last part: record the options, and what "answer" needs; open the pool. */
int start_pool(struct search *search, const struct bisect_options *options,
	       struct pool_options where);

#endif /* BISECT_BISECT_H */
