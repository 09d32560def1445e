#ifndef GUIDE_GUIDE_RUNS_H
#define GUIDE_GUIDE_RUNS_H

#include "store/search-journal.h"

/* What the runs so far say of a commit, for "guide --auto". */

#define GUIDE_PURPOSE "guide"

/* The bad commit that the first "guide --auto" started from. */
struct oid runs_find_origin(const struct search_journal *journal,
			    const struct oid *otherwise);

struct runs {
	uint64_t passes, failures;
	double seconds; /* without the builds */
	const struct probe_entry *last, *last_pass, *last_failure; /* or NULL */
};

/* Count the current recipe's runs on `commit`. */
struct runs runs_count(const struct search_journal *journal,
		       const struct oid *commit);

/* Whether the user, or a commit that both passed and failed, says so. */
bool runs_show_flakiness(const struct search_journal *journal);

/*
 * Whether the bad end has had the runs that show how often it fails, if ever.
 */
bool runs_suffice_for_bad_end(const struct search_journal *journal,
			      const struct runs *runs);

enum likeness {
	LIKENESS_OPEN, /* more runs must tell */
	LIKENESS_GOOD,
	LIKENESS_BAD
};

/* Whether a flaky test fails as often as on the bad end, or far less often. */
enum likeness runs_compare(const struct runs *runs, const struct runs *bad_end);

#endif /* GUIDE_GUIDE_RUNS_H */
