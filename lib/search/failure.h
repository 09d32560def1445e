#ifndef SEARCH_FAILURE_H
#define SEARCH_FAILURE_H

#include "search/search.h"

/* The failure that a search looks for, and what its probes say of it. */

/* Learn it anew from the journal. */
void failure_load(struct search *search);

/* Learn from a probe. Returns whether earlier ones may now count otherwise. */
bool failure_learn(struct search *search, const struct probe_entry *entry);

/* For the plan: equal for all runs that have the bad end's failure. */
uint64_t failure_signature_of(const struct search *search,
			      const struct probe_result *run);

/*
 * Whether a later run has named the tests of a failure that is stored without.
 */
bool failure_is_superseded(const struct search *search,
			   const struct probe_entry *entry);

/* The end that must be probed to know which tests to hunt, or NO_COMMIT. */
size_t failure_end_to_consult(const struct search *search);

/*
 * Turn `move` to that end, or to a repeat that may show a hunted test to be
 * flaky. The plan knows no tests, and would get there later.
 */
void failure_adjust_move(const struct search *search,
			 const struct plan_slot *slots, size_t nr,
			 struct plan_move *move);

/* The latest probe of `commit` that is evidence for the search, or NULL. */
const struct probe_entry *failure_last_run(const struct search *search,
					   size_t commit);

/* Append the tests that failed in any run of `commit`, or in `every` one. */
void failure_tests_of(const struct search *search, size_t commit, bool every,
		      struct strvec *names);

#endif /* SEARCH_FAILURE_H */
