#ifndef PLAN_PLAN_INTERNAL_H
#define PLAN_PLAN_INTERNAL_H

#include "plan/evidence.h"
#include "plan/next-commit.h"
#include "plan/plan.h"
#include "plan/range.h"
#include "plan/ancestor-counts.h"

/*
 * The inside of a plan, for lib/plan/ alone.
 *
 * After each observation the plan's method goes through its rules in order.
 * Each rule looks after one concern: it may ask for runs, end the search, or
 * change what counts as evidence. What the rules ask for is worked out anew
 * every time, so there is little state that could fall out of step.
 */

enum rule_action {
	RULE_NEXT, /* on to the next rule */
	RULE_STOP, /* the rules after it have no say */
	RULE_AGAIN, /* something changed: back to the first rule */
};

typedef enum rule_action rule_fn(struct plan *plan);

/* Runs that are pinned to a slot are made one at a time. */
enum need_slot {
	SLOT_ANY,
	SLOT_FIRST,
	SLOT_SECOND
};

/* A run that is asked for. */
struct need {
	size_t commit;
	enum plan_purpose purpose;
	enum need_slot slot;
	bool fresh; /* only a fresh build will do */
	bool can_wait; /* for as long as the search needs no builds */
};

/* A way to search: on exact verdicts, on flaky ones or on measurements. */
struct method {
	rule_fn *const *rules; /* the last one never says RULE_NEXT */
	uint64_t max_runs; /* the default; 0 if it takes no limit */

	/* While `searching`: fill in a run, or return false to wait. */
	bool (*choose)(struct plan *plan, const struct slot_usage *slots,
		       struct need *need);

	/* These may be NULL. The last two add to what all methods report. */
	void (*begin)(struct plan *plan);
	void (*finish)(struct plan *plan);
	void (*view)(struct plan *plan, struct plan_status *view);
	void (*result)(struct plan *plan, struct plan_result *result);
};

extern const struct method exact_method, flaky_method, measure_method;

struct plan {
	const struct graph *graph;
	struct plan_options options;
	const struct method *method;
	struct flaky *flaky; /* the state of those two methods, or NULL */
	struct measure *measure;
	struct evidence evidence;
	struct range range;
	struct ancestor_counts ancestors;

	size_t *outside; /* the commits with COMMIT_OUTSIDE */
	size_t outside_nr, outside_alloc;

	/* Once set, only failures like the bad end's are bad. */
	size_t first_other;

	/* What the rules have decided. */
	struct need *need; /* the most urgent first */
	size_t need_nr, need_alloc;
	bool searching; /* slots that no need takes go to the method */
	bool done;
	enum plan_outcome outcome;
	size_t witness;

	struct plan_notice *notice;
	size_t notice_nr, notice_alloc, notices_taken;

	/* Arrays that are lent to the caller. */
	struct plan_mark *mark;
	size_t mark_nr, mark_alloc;
	size_t *candidate;
	size_t candidate_nr, candidate_alloc;
};

static inline const struct tally *plan_tally(const struct plan *plan,
					     size_t commit)
{
	return evidence_of(&plan->evidence, commit);
}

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

/* Whether the user has skipped `commit`, or the recipe cannot judge it. */
bool plan_is_skipped(const struct plan *plan, size_t commit);

/* Go on by another method, with the evidence so far. Returns RULE_AGAIN. */
enum rule_action plan_use(struct plan *plan, const struct method *method);

/* Ask for a run. The need is valid until the next one is made. */
struct need *plan_need(struct plan *plan, size_t commit,
		       enum plan_purpose purpose, bool fresh);

/* Tell the user, unless that was done before. */
void plan_notify(struct plan *plan, enum notice_kind kind, size_t commit);

/* End the search. Returns RULE_STOP. */
enum rule_action plan_end(struct plan *plan, enum plan_outcome outcome,
			  size_t witness);

/* Why a first run on `commit` is made: as an end, if it is one. */
enum plan_purpose plan_purpose_of(const struct plan *plan, size_t commit,
				  enum plan_purpose otherwise);

/* exact.c: the rules that bisect `range`, whatever gave the standings. */
rule_fn rule_search;
bool exact_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need);

/* doubt.c: verdicts that contradict each other, or are too few to trust. */
rule_fn rule_old_verdicts, rule_wavering, rule_older_bug, rule_confirm;

/* Whether a verdict has had its repeats, on a fresh build. */
bool verdict_is_confirmed(const struct plan *plan, size_t commit);

/* The same for a surprising verdict, which gets more while they are cheap. */
bool surprise_is_confirmed(const struct plan *plan, size_t commit);

/* `commit` has shown that reused builds mislead: forget all runs on them. */
void plan_drop_stale_runs(struct plan *plan, size_t commit);

/* A skipped one among `suspect` and its parents that count, or NO_COMMIT. */
size_t plan_find_untestable(const struct plan *plan, size_t suspect);

/* Whether one candidate is left, and it and its parents can be tested. */
bool plan_has_one_suspect(const struct plan *plan);

/* End with the candidates, since no probe can tell more. */
enum rule_action plan_end_undecided(struct plan *plan);

/* ends.c: the bad end, the good ends and the merge bases. */
rule_fn rule_ends_agree, rule_probe_ends;

/* Whether `standing` is the opposite of what the user said of an end. */
bool ends_disagree(const struct plan *plan, size_t commit,
		   enum commit_status status);

/* End the search, because `end` is not what the user said. */
enum rule_action ends_give_up(struct plan *plan, size_t end);

/* failure.c: failures that are not the one that the user is hunting. */
rule_fn rule_same_failure;

/* Whether `commit` has failed, but only in ways that no longer count. */
bool failure_is_other(const struct plan *plan, size_t commit);

/* Whether the failure of `commit` has yet to prove to be the bad end's. */
bool failure_is_in_doubt(const struct plan *plan, size_t commit);

/* Ask for the runs that can prove it, or give up on it. */
enum rule_action failure_compare(struct plan *plan, size_t commit);

#endif /* PLAN_PLAN_INTERNAL_H */
