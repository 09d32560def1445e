#ifndef EXPLAIN_EXPLAIN_INTERNAL_H
#define EXPLAIN_EXPLAIN_INTERNAL_H

#include "git/commit.h"
#include "git/scratch-commit.h"
#include "explain/explain.h"
#include "search/search.h"

/*
 * Private to the files of "explain". Functions return 0, or -1 after a
 * message, a signal or the time limit.
 */

/* Some of the culprit's hunks, in a form that applies to any commit. */
struct overlay {
	struct oid pick; /* a scratch commit: all but the submodules */
	struct changes links; /* the submodules, which an edit cannot move */
};

struct explain {
	struct session *session;
	const struct explain_options *options;
	struct explanation *explanation;
	struct search_result result;

	struct commit_info culprit;
	struct oid parent;
	struct oid revert_on; /* where --check-revert conflicted, or unset */
	struct pool pool;

	struct work_tree dir; /* with a temporary index */

	struct overlay essential;
};

/* Find the essential hunks, and set the outcome. */
int explain_hunks(struct explain *explain);

/* Give a probe a commit to pick, or an overlay. */
void explain_pick(struct probe_request *request, const struct oid *pick);
int explain_apply_overlay(struct explain *explain,
			  const struct overlay *overlay,
			  struct probe_start *start,
			  struct probe_request *request);

/* Each of these adds its findings, if any, to the result. */
int explain_submodules(struct explain *explain);
int explain_pins(struct explain *explain);
int explain_revert(struct explain *explain);
int explain_other_commits(struct explain *explain);

/* Refuse an --upstream that names no clone. */
int explain_check_upstreams(const struct explain_options *options);

/* Add a line to the result. */
#define explain_say(explain, ...) \
	strvec_pushf(&(explain)->result.details, __VA_ARGS__)

/*
 * Run a search for `what`, and set `found`. If it names no commit, leave
 * `found` unset, and add the reason to the result.
 */
int explain_search(struct explain *explain, const struct side_search *side,
		   const char *what, struct oid *found);

#endif /* EXPLAIN_EXPLAIN_INTERNAL_H */
