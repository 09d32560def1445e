#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "base/verdict.h"
#include "judge/failure.h"
#include "plan/graph.h"

/*
 * A plan makes every decision of a search: what to probe next, what to mark,
 * when to stop and what to tell the user. It does not print, read a clock or
 * start a process.
 *
 * Its state depends only on its graph, its options, its facts and repairs, and
 * the observations in their order, never on calls to plan_next(). It accepts
 * any observation at any time, even one that it did not ask for. plan/replay.h
 * makes one from a journal.
 */
struct plan;

#define MAX_REPAIRS 8
#define MAX_LAYERS 8

#define DEFAULT_CONFIRM 5
#define DEFAULT_CONFIDENCE 0.99
#define DEFAULT_MAX_RUNS 5000

enum plan_flaky {
	FLAKY_AUTO,
	FLAKY_ALWAYS,
	FLAKY_NEVER
};

/*
 * True if these runs of one recipe on the same files show that the test is
 * flaky. Every command uses this rule.
 */
static inline bool runs_are_flaky(uint64_t good, uint64_t bad)
{
	return good && bad;
}

/* Whether an unexpected verdict has had all the runs that are cheap. */
bool repeats_are_used_up(uint64_t runs, double seconds);

struct plan_options {
	uint64_t confirm; /* repeats; 0 is --no-confirm */
	enum plan_flaky flaky;
	double confidence;
	uint64_t max_runs; /* 0 for the default */
	bool any_failure;
	bool second_look; /* a person judges: in place of `confirm` */
	bool ancestry_path;
	bool measure; /* judge by `value`: a "measure" step has no limit */
	size_t jobs; /* probes that may run at once; at least 1 */

	bool clean_checkout; /* fresh builds are not made in the user's tree */
	bool no_rebuild; /* any build is as good as a fresh one */
	bool no_moves; /* a fresh build is never moved to another commit */

	bool auto_fixup, check_revert;
	bool may_select; /* the hunted tests can be run alone */
	bool selection_works; /* that was tried before the search */
	bool selects_some; /* but they are too many, so only a few are */
	bool prefers_users_tests; /* they have changes, and pick no test */
	bool keeps_changes; /* they have changes, and kept files */
	bool may_lay; /* one commit's tests can be laid over another */
	bool skips_failed_builds; /* unasked, so the set-up must be shown to
				     work */
	bool finds_fix; /* the bad commits are those that pass */
	bool checks_fix,
		hunts_tests; /* if so: as may_lay; and by their names */
	bool compares_output; /* with that of the good end */
	bool has_history; /* FACT_HISTORY can be looked up */
	bool may_be_skewed; /* the range is as git lists it, by dates */
	bool may_be_reversed; /* it is a list, which may be newest first */
	bool watches_rig; /* verdicts can be taken back if all begin to fail */

	/* With the facts, and the runs by their serials; or NULL. */
	const struct search_journal *journal;
	size_t (*find)(const struct oid *commit, const void *data);
	const void *data;

	const struct known_failure *failure; /* NULL if no runs are compared */
};

/* Why a commit is probed. */
enum plan_purpose {
	PURPOSE_SEARCH,
	PURPOSE_BAD_END,
	PURPOSE_GOOD_END,
	PURPOSE_MERGE_BASE,
	PURPOSE_PARENT, /* of the likely culprit, and not yet seen good */
	PURPOSE_CONFIRM,
	PURPOSE_COMPARE, /* two failures, or two measurements */
	PURPOSE_SELECT, /* does it fail alike with only the hunted tests? */
	PURPOSE_MIX, /* one commit with the tests of another */
	PURPOSE_REVERT, /* the bad end without the culprit */
	PURPOSE_COMMITTED, /* the bad end without the user's files */
};

/* By purpose, and ending with NULL: "search", "bad-end" and so on. */
extern const char *const plan_purpose_names[];

/* The tests that differ between two commits, as `from` has them. */
struct plan_layer {
	size_t from, against;
	bool with_build_files;

	/* The serials of two runs between which a failure vanished; or 0. */
	uint64_t pass, failure;
};

/* How a commit is probed. Zeroes are as it is, with the user's command. */
struct variant {
	bool laid; /* it has layers, and the next two are of the first */
	size_t tests_of;
	bool with_build_files;

	bool reverted; /* it is not that commit, but the bad end without it */
	bool selected; /* only the hunted tests run */
	enum user_files user_files;
};

/* One run of the recipe that ended good, bad or skip. */
struct observation {
	uint64_t serial; /* in the journal, if there is one */
	size_t commit;
	struct variant variant;
	size_t repairs; /* how many were known when it started */
	enum verdict verdict;
	uint64_t signature; /* of a bad or a skip: equal for the same failure */
	bool names_tests, names_several; /* that failed */
	bool tries_selection, passes_by_name;
	bool build_failed;
	bool cannot_start; /* it is a skip, and no test has failed */
	bool fails_only_some; /* of the hunted tests */
	bool fails_others; /* it is good or a skip, although the command failed
			    */
	bool proves_nothing; /* no selected test was seen to run */

	bool fresh; /* on a fresh build; always so if the move asked for one */
	bool repeat; /* on the build of an earlier run */

	/* Fresh: built incrementally on another commit's fresh build. */
	bool moved;

	bool needed_rebuild; /* fresh, after an incremental build had failed */
	bool parallel; /* other probes may have run at the same time */
	bool old_recipe; /* the recipe was edited since; never a skip */
	double build_seconds, run_seconds;
	bool has_value;
	double value;

	/* The plan sets these. */
	bool unexpected; /* moved, and not as expected; it is not valid */
	bool is_valid; /* it has not been dropped */
	bool counts; /* and it has the files that its commit usually has */
};

/* A work tree. A run on the commit that it holds needs no build. */
struct plan_slot {
	size_t commit; /* built there, or being probed there; or NO_COMMIT */
	struct variant variant;
	bool fresh, moved;
	bool busy;
};

/* Whether one of the slots is probing `commit` now. */
bool plan_slots_run(const struct plan_slot *slots, size_t nr, size_t commit);

/* The caller journals the answer to each move, and replays the plan. */
enum move_kind {
	MOVE_PROBE,
	MOVE_LOOK_UP, /* the `fact` of `commit`, and perhaps `other` */
	MOVE_HUNT, /* take what has `vanished` between `pass` and `failure` */
	MOVE_REPAIR, /* pick `other` onto the commits from `commit` on */
	MOVE_WAIT,
	MOVE_DONE
};

struct plan_move {
	enum move_kind kind;
	size_t commit, other;

	size_t slot; /* one that is not busy */
	enum plan_purpose purpose;
	struct variant variant;
	struct plan_layer layer[MAX_LAYERS + 1]; /* to lay, in this order */
	size_t layer_nr;
	unsigned repairs; /* a bit for each that is to be picked */
	bool repeat; /* run again on what the slot holds */
	bool fresh; /* if a build is needed, make a fresh one */
	bool moved; /* or rather, build incrementally on the slot's fresh one */
	bool is_trial; /* an abort is then not the recipe's fault, but a skip */
	bool only_build; /* stop after the build */
	bool ahead; /* and the commit is not needed yet */

	enum fact_kind fact;
	enum vanished vanished;
	uint64_t pass, failure; /* serials */
};

/* Warnings and progress notes for the user. */
enum notice_kind {
	NOTICE_LIKELY_CULPRIT, /* `commit`; confirmation follows */
	NOTICE_END_DISAGREES, /* `commit` is repeated */
	NOTICE_OLDER_BUG, /* `commit` is bad, and older than a good end */
	NOTICE_STALE_BUILDS, /* at `commit`; starting again, all builds fresh */
	NOTICE_ONE_JOB, /* `commit` fails only beside other probes */
	NOTICE_OLD_VERDICTS, /* `commit` contradicts an earlier recipe */
	NOTICE_FLAKY, /* `commit` passed and failed; now a flaky search */
	NOTICE_WIDENED, /* `commit` is bad, but touches none of the paths */
	NOTICE_OTHER_FAILURE, /* `commit` fails, but not as the bad end does */
	NOTICE_SAME_SKIP, /* several commits were skipped as `commit` was */
	NOTICE_MEASURE_AGAIN, /* `commit` was not confirmed; retrying */
	NOTICE_RELEASES_DONE, /* no release is left to probe; no `commit` */
	NOTICE_MERGED_ROOT, /* `commit` fails, and has no parent to pass */
	NOTICE_WAS_REVERTED, /* `commit`; its revert is probed */
	NOTICE_MIXING, /* `commit` changes tests, which are tried apart */
	NOTICE_CARRYING, /* the tests of `commit` go to the older ones */
	NOTICE_ONLY_CHANGES, /* whole files do not load on `commit` */
	NOTICE_SELECTING, /* only the hunted tests run; no `commit` */
	NOTICE_CANNOT_SELECT, /* run alone, they do not fail so on `commit` */
};

struct plan_notice {
	enum notice_kind kind;
	size_t commit;
};

enum plan_outcome {
	PLAN_FOUND,

	/*
	 * The candidates cannot be told apart. There may be only one: then
	 * `stopped_at`, which is that commit or a parent, cannot be tested.
	 */
	PLAN_SKIPS,
	PLAN_OTHER_FAILURE, /* another failure hides where ours starts */
	PLAN_NEW_TEST, /* no older commit is known to pass the candidate's test
			*/
	PLAN_ROOT_OR_MERGE, /* `stopped_at`, a failing root, or its merge */
	PLAN_REPAIR_OR_STRETCH, /* the candidates, or `guilty_repairs` */

	/* From here on, there are no candidates. */
	PLAN_BROKEN_RIG, /* `stopped_at` passed in `last_pass`; now all fail */
	PLAN_FAILS_EVERYWHERE, /* `stopped_at`, a good end, is bad */
	PLAN_FAILS_NOWHERE, /* `stopped_at`, the bad end, is good */
	PLAN_BAD_MERGE_BASE, /* `stopped_at` is that merge base */
	PLAN_CONTRADICTION, /* verdicts on `stopped_at` disagree */
	PLAN_NO_CHANGE, /* the failure rates, or the values, do not differ */
	PLAN_NO_REFERENCE, /* `stopped_at` gives no output to compare with */
	PLAN_MAX_RUNS,
	PLAN_REPEATS_FAIL, /* `stopped_at` passes only the first time */
	PLAN_NEEDS_USERS_TREE, /* the bad end is otherwise in a clean checkout
				*/
};

/* What came of --check-revert. */
struct plan_revert {
	uint64_t last; /* the serial of its last run, or 0 */
	enum verdict verdict;
	uint64_t passes, failures;
	bool has_values; /* the verdict is by these medians */
	double value, end_value;
};

/* The plan owns the arrays, which are valid until the next observation. */
struct plan_result {
	enum plan_outcome outcome;
	size_t culprit, stopped_at; /* or NO_COMMIT */
	const size_t *candidate; /* oldest first; the culprit if there is one */
	size_t candidate_nr;

	/* Where an unrelated failure starts, and where ours is first seen. */
	size_t first_other, first_same; /* or NO_COMMIT */

	/*
	 * After PLAN_SKIPS: the oldest candidate that the recipe skipped, and
	 * the first commit after that stretch that it could judge.
	 */
	size_t broke, repaired; /* or NO_COMMIT */

	bool may_be_older; /* the good commits before a list lack the test */
	bool rewrites_test; /* the culprit does, and the good end fails that too
			     */
	size_t reworded; /* where the failure got today's words, or NO_COMMIT */
	unsigned guilty_repairs; /* a bit for each */
	uint64_t last_pass; /* a serial */

	/* What was laid over the newest candidate. */
	struct plan_layer layer[MAX_LAYERS];
	size_t layer_nr;

	bool selected; /* only the hunted tests were run */
	struct plan_revert revert;
	uint64_t confirm_runs; /* of the culprit; 0 if it is not confirmed */

	/* After a flaky search; else `confidence` is 0. */
	double confidence, good_rate, bad_rate;

	/* After comparing values: culprit over parent, with its interval. */
	bool has_ratio;
	double ratio, ratio_low, ratio_high;
};

#define PLAN_SUSPECTS 3

/* The progress of a search, for the terminal and the reports. */
struct plan_status {
	size_t left; /* commits that may still be the culprit */
	size_t good, bad; /* the nearest of each; `good` may be NO_COMMIT */
	double builds_left, runs_left; /* estimates */
	size_t confirming; /* the likely culprit, or NO_COMMIT */
	struct plan_suspect {
		size_t commit;
		double probability;
	} suspect[PLAN_SUSPECTS]; /* of a flaky search, likeliest first */
	size_t suspect_nr;
};

struct plan_mark {
	size_t commit;
	enum verdict verdict;
};

/* The graph must outlive the plan. Freeing NULL does nothing. */
struct plan *plan_new(const struct graph *graph,
		      const struct plan_options *options);
void plan_free(struct plan *plan);

/* Whether the recipe, today or before an edit, ever ran on `commit`. */
bool plan_has_probed(const struct plan *plan, size_t commit);

/* The serial of the last run of `commit` that counts and is no pass, or 0. */
uint64_t plan_last_unpassed(const struct plan *plan, size_t commit);

/* What a bad run with that signature counts as now. */
enum verdict plan_takes_failure_as(const struct plan *plan, uint64_t signature);

/* This comes before the first observation. A commit may be NO_COMMIT. */
void plan_add_repair(struct plan *plan, size_t broke, size_t repaired);

void plan_observe(struct plan *plan, const struct observation *observation);

/*
 * Decide what to do now. The answer is MOVE_WAIT only while a slot is busy.
 * With the option `measure`, pass two slots even for one job; otherwise every
 * run needs a build.
 */
void plan_next(struct plan *plan, const struct plan_slot *slots, size_t nr,
	       struct plan_move *move);

/* Whether the verdict of a running probe of `commit` is still of use. */
bool plan_wants(const struct plan *plan, size_t commit);

/* Take the oldest notice not yet taken, if there is one. */
bool plan_take_notice(struct plan *plan, struct plan_notice *notice);

/*
 * List the marks that git's bisection should hold now, besides the user's. At
 * most one is bad, and they agree with each other and with the ends. The caller
 * removes any earlier mark that is no longer listed. After PLAN_FOUND the
 * culprit is bad and its parents are good. The array is valid until the next
 * observation.
 */
size_t plan_marks(struct plan *plan, const struct plan_mark **marks);

void plan_status(struct plan *plan, struct plan_status *status);

/* Only after MOVE_DONE. */
void plan_result(struct plan *plan, struct plan_result *result);

#endif /* PLAN_PLAN_H */
