#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "git/tag-list.h"
#include "plan/replay.h"
#include "plan/weights.h"
#include "pool/pool.h"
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
	 * picks, or put another commit in its place. Returns 0, or -1 after an
	 * error message. Only probes with the same `tag` are then evidence for
	 * this search.
	 */
	int (*prepare)(size_t slot, struct probe_start *start,
		       struct probe_request *request, void *data);
	const char *tag;
	void *data;
};

/*
 * The search loop: ask the plan for a move, make it, and record what comes of
 * it in the journal and in git's bisection. Functions return 0, or -1 after an
 * error message.
 */
struct search {
	/* The caller sets these, and zeroes the rest. */
	struct session *session;
	struct pool *pool; /* NULL if nothing is to be probed */
	struct strvec option_words; /* for commands that it prints; owned */
	const struct side_search *side; /* NULL for git's bisection */
	bool later_round; /* for the tests that a culprit has not explained */

	struct repo *repo;
	struct commit_range range;
	struct replay replay; /* it has the plan */

	/* Private. */

	/* The first range, if the ends have moved since. */
	struct commit_range original;
	bool exact; /* the range is, whatever the dates */
	struct tag_list tags;
	struct weights weights;
	bool knows_prebuilt;
	struct oid_list prebuilt;
	struct ahead ahead;
	struct strset heard; /* the notices that were printed */
};

/* search-load.c */

/*
 * Load the range between the user's marks, unless the caller has just done so
 * to check them, and replay the journal's probes.
 */
int search_load(struct search *search);

/* Replay after the probe `ended`, or with NULL after any other change. */
void search_replay(struct search *search, const struct probe_entry *ended);

void search_release(struct search *search);

const struct search_ends *search_get_ends(const struct search *search);

/* Where the search makes fresh builds. */
enum rebuild search_rebuild(const struct search *search);

/* search.c: make moves until the plan is done. It leaves the pool idle. */
int search_run(struct search *search);

/* look-up.c */

/* Journal the fact that a MOVE_LOOK_UP asks for. */
int search_look_up(struct search *search, const struct plan_move *move);

/* Fill the zeroed `carry` with the files of these layers, the last first. */
void search_list_files(const struct search *search,
		       const struct plan_layer *layers, size_t nr,
		       struct search_carry *carry);

/*
 * revert-commit.c: make a scratch commit that reverts `fact->commit`, as a
 * child of the bad end, and list the paths that have conflicts. If those are
 * only documents and tests, they stay as they are; else no commit is made.
 */
void revert_commit_make(struct search_fact *fact,
			const struct session *session);

/*
 * weigh.c: give the commits their weights. What is learnt goes to the journal,
 * so that a resumed search has the same weights. A side search has none.
 */

/* Weigh a range that has just been loaded, by what the journal knows. */
int weigh_load(struct search *search);

/* Before each choice: read the failure and the diffs, if it is time to. */
int weigh_update(struct search *search);

/* suspects.c: the paths of --suspect, and the files that the failure names. */

/*
 * Mark in `search->weights` the commits that touch the journal's suspects, and
 * return 1 if there are any. It can `warn` if the user's match nothing.
 */
int suspects_load(struct search *search, bool warn);

/* Once the bad end has failed: record the files that it names, and use them. */
int suspects_read_failure(struct search *search);

/* notes.c */

/* Say how much there is to search. */
void search_announce(const struct search *search);

/* Print the plan's new warnings and progress notes. */
void search_print_notices(struct search *search);

/* After an interrupt: name the likely culprit, if there is one. */
void search_note_unconfirmed(const struct search *search);

/* The commit's id and subject, empty for NO_COMMIT; temporary. */
const char *search_name_commit(const struct search *search, size_t commit);

/* The latest probe of `commit` that counts, and is not good; or NULL. */
const struct probe_entry *search_last_failure(const struct search *search,
					      size_t commit);

/* What that failure said, or else why it failed; temporary. */
const char *search_failure_message(const struct search *search, size_t commit);

#endif /* SEARCH_SEARCH_H */
