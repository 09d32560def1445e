#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "plan/weights.h"
#include "pool/pool.h"
#include "search/auto-fixup.h"
#include "search/releases.h"
#include "session/commit-range.h"

/*
 * A search for a first bad commit that sets no marks in git's bisection.
 * "walk --refine" and "explain" make several.
 */
struct side_search {
	struct search_ends ends;
	struct repo *repo; /* whose history it is; NULL for the session's */
	bool first_parent;
	bool inverted; /* a good verdict counts as bad, and the reverse */

	/*
	 * Optional. Change how `start->commit` is probed: give the request
	 * picks, which must last until the slot's next probe, or put another
	 * commit in its place. Returns 0, or -1 after an error message. Only
	 * probes with the same `tag` are then evidence for this search.
	 */
	int (*prepare)(size_t slot, struct probe_start *start,
		       struct probe_request *request, void *data);
	const char *tag;
	void *data;
};

/*
 * The search loop: the plan chooses a commit, the pool probes it, and the
 * verdict goes to the journal and to git's bisection.
 * Functions
 * return 0, or -1 after an error message.
 */
struct search {
	/* The caller sets these, and zeroes the rest. */
	struct session *session;
	struct pool *pool; /* NULL if nothing is to be probed */
	char *option_words; /* for commands that it prints; owned, or NULL */
	const struct side_search *side; /* NULL for git's bisection */

	struct repo *repo;
	struct commit_range range;
	struct plan *plan;
	struct plan_options options;

	/* Private. */

	/* The first range, if the ends have moved since. */
	struct commit_range original;

	bool exact;
	struct oid root; /* of a merged history, and bad; or unset */
	struct known_failure failure;
	uint64_t judgings; /* the journal's, when the plan was made */
	bool looked_further; /* than a culprit that broke other tests too */
	bool later_round; /* of --all */

	/* For search/new-test.h. */
	struct oid_list examined;
	unsigned carries;
	struct oid first_failing;
	char *why_not_older;

	struct repairs repairs;
	size_t next[2], next_tried; /* the commits that can follow a question */
	struct releases releases;
	struct weights weights;
	struct oid *picks; /* MAX_REPAIRS for each slot */
	bool knows_prebuilt;
	struct oid_list prebuilt;
	double build_seconds, run_seconds; /* in all, for the estimate */
	double fastest_run;
	size_t builds, runs;
};

/*
 * Load the range between the user's marks, unless the caller has just done so
 * to check them, and replay the journal's probes.
 */
int search_load(struct search *search);

/* The time that so many more builds and runs will take, or 0 if not known. */
static inline double search_seconds_left(const struct search *search,
					 double builds, double runs)
{
	if (!search->builds)
		return 0;
	return (fmax(0, builds) * search->build_seconds /
			(double)search->builds +
		fmax(0, runs) * search->run_seconds / (double)search->runs) /
	       (double)search->options.jobs;
}

/* Probe until the plan is done, and fill the zeroed `result`. */
int search_run(struct search *search, struct search_result *result);

void search_release(struct search *search);

/*
 * Load, run and release a side search. It leaves the pool idle. At the time
 * limit it returns -1 without a message.
 */
int side_search_run(struct pool *pool, const struct side_search *side,
		    struct search_result *result);

#endif /* SEARCH_SEARCH_H */
