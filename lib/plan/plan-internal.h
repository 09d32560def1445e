#ifndef PLAN_PLAN_INTERNAL_H
#define PLAN_PLAN_INTERNAL_H

#include "plan/plan.h"
#include "plan/range.h"

/*
 * The internals of a plan, for lib/plan/ only.
 *
 * After each observation, the plan's method applies its rules in order. A rule
 * may ask for runs, end the search, or change which runs count. The runs that
 * are needed are worked out anew each time, so there is little state to keep up
 * to date.
 *
 * Once the method has ended the search, `review_rules` apply in the same way.
 */

enum rule_action {
	RULE_NEXT, /* on to the next rule */
	RULE_STOP, /* skip the remaining rules */
	RULE_AGAIN, /* something changed: back to the first rule */
};

typedef enum rule_action rule_fn(struct plan *plan);

/* Runs that are pinned to a slot are made one at a time. */
enum need_slot {
	SLOT_ANY,
	SLOT_FIRST,
	SLOT_SECOND
};

/* The work trees, and how many more probes may start in them now. */
struct slot_usage {
	const struct plan_slot *slot;
	size_t nr, busy, spare;
};

/* A run that a rule asks for. */
struct need {
	size_t commit;
	enum plan_purpose purpose;
	enum need_slot slot;
	bool fresh; /* only a fresh build will do */
	bool may_move; /* or one that is moved from another fresh build */
	bool can_wait; /* the search's prebuilt commits go first */
	bool is_whole; /* with all the tests, even if others are selected */
	struct plan_layer mix; /* for PURPOSE_MIX: under its usual layers */
};

/* A way to search: on exact verdicts, on flaky ones or on measurements. */
struct method {
	rule_fn *const *rules; /* the last one never says RULE_NEXT */
	uint64_t max_runs; /* by default; 0 if --max-runs does not apply */

	/* While `searching`: the next run, of NO_COMMIT to wait. */
	struct need (*choose)(struct plan *plan,
			      const struct slot_usage *slots);

	/* These may be NULL. The last two add the method's own details. */
	enum rule_action (*start_over)(struct plan *plan);
	void (*status)(struct plan *plan, struct plan_status *status);
	void (*result)(struct plan *plan, struct plan_result *result);
};

extern const struct method exact_method;

/* Switch to another method, and keep the runs so far. They say RULE_AGAIN. */
rule_fn flaky_begin, measure_begin;

struct score {
	size_t good, bad, runs;
};

/* The totals of one commit's runs, without those that have been dropped. */
struct tally {
	size_t commit;
	struct tally *next; /* in the order of the commits' first runs */
	struct score today; /* by today's recipe */
	struct score fresh; /* those of them on fresh builds */
	struct score old; /* by earlier recipes */
	size_t skips;
	uint64_t skip_signature; /* the first one */
	uint64_t last_unpassed; /* a serial */
	bool had_no_chance; /* a skip was for the failure of other tests */
	double seconds; /* of today's runs, without their builds */

	uint64_t *signature; /* of its failures, each once */
	size_t signature_nr, signature_alloc;
};

struct mean {
	double sum;
	size_t nr;
};

/* The expected seconds for each part of a probe; none is 0. */
struct costs {
	double build, fetch, run;
};

struct plan {
	const struct graph *graph;
	struct plan_options options;
	const struct method *method;
	struct posterior *flaky; /* each is NULL unless its method is in use */
	struct measure *measure;
	struct range range;
	struct ancestor_counts ancestors;

	size_t *outside; /* the commits with COMMIT_OUTSIDE */
	size_t outside_nr, outside_alloc;

	/* What has been seen; see evidence.c. */
	struct observation *log;
	size_t log_nr, log_alloc, runs_today;
	struct tally *tallies, **next_tally;
	struct tally **tally_of; /* by commit */
	struct mean build, fetch, run; /* seconds */
	size_t unexpected; /* where a run was `unexpected`, or NO_COMMIT */
	size_t last_built; /* a commit, or NO_COMMIT */

	/* Leave out: earlier recipes; reused builds; `parallel` failures. */
	bool without_old, only_fresh, without_parallel;
	bool builds_fresh; /* an incremental build has failed */
	bool only_changes; /* of kept and carried files, from now on */

	/* Once set, only failures like the bad end's are bad. */
	size_t first_other;

	/* Failures that count as another, or with 0 as a pass. */
	struct recount {
		uint64_t signature, as;
	} * recount;
	size_t recount_nr, recount_alloc;

	/* For each commit, a bit for each repair that is picked onto it. */
	unsigned char *repairs;
	size_t broke[MAX_REPAIRS]; /* where the stretch of each repair starts */
	size_t repair_nr;

	/* The tests that are carried back, newest first; and who has each. */
	struct plan_layer layer[MAX_LAYERS];
	size_t layer_nr;
	unsigned char *has_layer;

	bool selecting, selection_failed; /* neither before its first trial */
	size_t selecting_from; /* an index into `log` */
	size_t trials_left; /* of selection, if the test is flaky */
	size_t root; /* of a merged history, and bad; or NO_COMMIT */

	/* Of a flaky search. */
	size_t suspect; /* that is being confirmed, or NO_COMMIT */
	bool finding_edges; /* of a skipped stretch that holds the culprit */
	/* A failure before this commit may have been undone; or NO_COMMIT. */
	size_t skipped_revert;

	/* What the rules have decided. */
	struct need *need; /* the most urgent first */
	size_t need_nr, need_alloc;
	bool searching; /* the method's choose() fills the idle slots */
	bool confirming; /* confirm_choose() orders the needs */
	bool requesting; /* the next move is `request`, which is no probe */
	struct plan_move request;
	bool done;
	enum plan_outcome outcome;
	struct plan_result result; /* the members that only a rule knows */
	size_t new_test; /* whose test no older commit passed; or NO_COMMIT */

	struct plan_notice *notice;
	size_t notice_nr, notice_alloc, notices_taken;

	/* Storage for plan_marks() and plan_result(). */
	struct plan_mark *mark;
	size_t mark_nr, mark_alloc;
	size_t *candidate, candidate_alloc;
};

static inline enum commit_status plan_commit_status(const struct plan *plan,
						    size_t commit)
{
	return (enum commit_status)plan->range.status[commit];
}

static inline bool plan_flagged(const struct plan *plan, size_t commit,
				unsigned flags)
{
	return plan->graph->flags[commit] & flags;
}

/* evidence.c */

/* Add a copy of it to the log. */
void plan_add_run(struct plan *plan, const struct observation *given);

/*
 * Move `*seen`, which starts as NULL, to the next run of today's recipe on
 * `commit`, or with NO_COMMIT on any. Returns false after the last.
 */
bool plan_each_run(const struct plan *plan, size_t commit,
		   const struct observation **seen);

/* From now on and so far, count one failure as another; or with 0, as a pass.
 */
void plan_recount(struct plan *plan, uint64_t signature, uint64_t as);
void plan_apply_recounts(const struct plan *plan, struct observation *seen);

/* After a change of `layer`, or of what is left out. */
void plan_count_again(struct plan *plan);

/* Whether no test could start, and whole files of another commit were laid. */
bool plan_may_need_changes(const struct plan *plan,
			   const struct observation *seen);

struct variant plan_variant_of(const struct plan *plan, size_t commit);

struct variant layer_variant(const struct plan_layer *layer);
bool variants_have_same_files(const struct variant *a, const struct variant *b);

/* The commit's tally, which is all zeroes if it never ran. */
const struct tally *plan_tally(const struct plan *plan, size_t commit);

struct costs plan_costs(const struct plan *plan);

void score_add(struct score *score, enum verdict verdict);

/*
 * Whether the commit counts as skipped. If some of its runs gave good or bad,
 * that takes more than twice as many skips.
 */
bool tally_is_skipped(const struct tally *tally);

bool tally_has_signature(const struct tally *tally, uint64_t signature);

/* rules.c */

/* Whether the user has skipped `commit`, or the recipe cannot judge it. */
bool plan_is_skipped(const struct plan *plan, size_t commit);

/* Ask for a run, which becomes the last `need`. Returns RULE_STOP. */
enum rule_action plan_need(struct plan *plan, size_t commit,
			   enum plan_purpose purpose, bool fresh);

/* The same, in place of all other runs, and although the search has ended. */
enum rule_action plan_reopen(struct plan *plan, size_t commit,
			     enum plan_purpose purpose);

/* Likewise for a move that is no probe. Returns RULE_STOP. */
enum rule_action plan_request(struct plan *plan, struct plan_move move);

/* The number of a commit, which may be unset; or NO_COMMIT. */
size_t plan_find(const struct plan *plan, const struct oid *commit);

/* A fact that is known; or NULL, once it has been requested. */
const struct search_fact *plan_fact(struct plan *plan, enum fact_kind kind,
				    size_t commit, size_t older);

/* After a change in which runs count, or in the range. Returns RULE_AGAIN. */
enum rule_action plan_start_over(struct plan *plan);

/* The latest failure of `commit` that counts, like the bad end's if any is. */
const struct observation *plan_last_failure(const struct plan *plan,
					    size_t commit);

/* The record of a run. Only with the option `failure`. */
const struct probe_result *plan_run(const struct plan *plan, uint64_t serial);

/* Whether the search goes on, or has ended with commits to list. */
bool plan_has_candidates(const struct plan *plan);

/* The two ends of a stretch of skips, as in struct plan_result. */
void plan_find_stretch(const struct plan *plan, size_t *broke,
		       size_t *repaired);

/* The first good end; or without one, any commit outside the range. */
size_t plan_good_end(const struct plan *plan);

/* Queue a notice for the user, unless the same one was queued before. */
void plan_notify(struct plan *plan, enum notice_kind kind, size_t commit);

/* End the search. Returns RULE_STOP. */
enum rule_action plan_end(struct plan *plan, enum plan_outcome outcome,
			  size_t stopped_at);

/* The purpose of a first run on `commit`: `otherwise`, unless it is an end. */
enum plan_purpose plan_purpose_of(const struct plan *plan, size_t commit,
				  enum plan_purpose otherwise);

/* Return a skipped commit among `suspect` and its parents, or NO_COMMIT. */
size_t plan_find_untestable(const struct plan *plan, size_t suspect);

/* Whether one candidate is left, and it and its parents can be tested. */
bool plan_has_one_suspect(const struct plan *plan);

/* Whether `commit` is an end, and its status is not what the user said. */
bool ends_disagree(const struct plan *plan, size_t commit);

/* Whether a run of `commit`, with the files that it usually has, would need no
 * build. */
bool plan_slot_holds(const struct plan *plan, const struct plan_slot *slot,
		     size_t commit);

/* Start over without the runs that the caller has left out, and say why. */
enum rule_action plan_drop_runs(struct plan *plan, enum notice_kind why,
				size_t commit);

/* exact.c: bisect `range`. The search on measurements uses this too. */
rule_fn rule_search;

/*
 * next-commit.c: choose the commit that divides the candidates best, allowing
 * for skips and for the probes that are running or about to start. It is
 * NO_COMMIT if every commit worth probing is being probed.
 */
struct need choose_next_commit(struct plan *plan,
			       const struct slot_usage *slots);

/* confirm.c */
rule_fn rule_confirm, rule_repeats_fail;

/*
 * Unless other runs are needed, ask for those that put a pass of `parent`
 * between two failures of `suspect`. One outage cannot then explain the
 * failures.
 */
void plan_rule_out_outage(struct plan *plan, size_t suspect, size_t parent);

/* While `confirming`: the next run, to be made while no other is. */
struct need confirm_choose(const struct plan *plan,
			   const struct slot_usage *slots);

/* Whether `commit` has had enough repeats, and a run on a fresh build. */
bool verdict_is_confirmed(const struct plan *plan, size_t commit);

/* Likewise for an unexpected verdict, with every repeat on a fresh build. */
bool unexpected_verdict_is_confirmed(const struct plan *plan, size_t commit);

/* End without a culprit, because no probe can tell the candidates apart. */
enum rule_action plan_end_undecided(struct plan *plan);

rule_fn rule_second_look_at_ends, rule_second_look;

/* Whether the culprit and its parents have had theirs. */
bool second_looks_were_taken(const struct plan *plan);

/* ends.c: the bad end, the good ends and the merge bases. */
rule_fn rule_reference, rule_ends_agree, rule_probe_ends, rule_consult_ends,
	rule_clean_checkout;

/* Whether the next fresh build must be one of the bad end. */
bool clean_checkout_is_unproven(const struct plan *plan);

/* End the search, because `end` is not what the user said. */
enum rule_action ends_give_up(struct plan *plan, size_t end);

/* other-failure.c: failures that differ from the bad end's. */
rule_fn rule_same_failure, rule_failing_parents, rule_surely_other;

/* Whether `commit` has failed, but only in ways that no longer count. */
bool failure_is_other(const struct plan *plan, size_t commit);

/* Whether `commit` has failed, and may not fail as the bad end does. */
bool failure_is_in_doubt(const struct plan *plan, size_t commit);

/* Ask for runs to compare the two failures, or conclude that they differ. */
enum rule_action failure_compare(struct plan *plan, size_t commit);

/* bounds.c: whether the good commits next to the result are good. */
rule_fn rule_check_bounds, rule_check_fix, rule_carried_files_break;

/* Try a parent that is skipped, or fails otherwise, with its child's tests. If
 * it `says_the_same`, they may be in the build files. */
enum rule_action bounds_try_parent(struct plan *plan, size_t parent,
				   bool says_the_same);

/* variant.c */

/* Lay these tests over every commit that does not descend from their own; or in
 * a search for a fix, over every one that descends from `against`. */
enum rule_action plan_carry(struct plan *plan, const struct plan_layer *layer);

/* Fill `layers` with those of `commit`, and `mix` if any; the oldest first. */
size_t plan_list_layers(const struct plan *plan, size_t commit,
			const struct plan_layer *mix,
			struct plan_layer *layers);

struct variant plan_variant_for(const struct plan *plan,
				const struct need *need);

rule_fn rule_users_files, rule_try_selection;

/* Its latest run of the user's own command, one that fails if any; or NULL. */
const struct observation *plan_last_whole_run(const struct plan *plan,
					      size_t commit);

/* Learn from the first selected run whether selecting works. */
void selection_observe(struct plan *plan, struct observation *seen);

/* reverts.c */
rule_fn rule_was_reverted, rule_check_revert;

/* Fill in `result->revert`. Returns false if it needs another run. */
bool revert_conclude(const struct plan *plan, struct plan_result *result);

/* review.c; it ends with NULL. */
extern rule_fn *const review_rules[];

#endif /* PLAN_PLAN_INTERNAL_H */
