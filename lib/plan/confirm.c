/* Repeat a verdict until it can be trusted, and confirm the culprit. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* An unexpected verdict is repeated up to this many times and seconds. */
#define CHEAP_REPEATS 100
#define CHEAP_SECONDS 5.0

bool repeats_are_used_up(uint64_t runs, double seconds)
{
	return runs >= CHEAP_REPEATS ||
	       seconds / (double)runs * (double)(runs + 1) >= CHEAP_SECONDS;
}

static size_t runs_missing(const struct plan *plan, size_t commit)
{
	size_t runs = score_runs(&plan_tally(plan, commit)->today);
	/* The first run is not a repeat: it is why we suspect the commit. */
	uint64_t wanted = 1 + plan->options.confirm;

	/* The run that did not count may have been a flaky one. */
	if (commit == plan->evidence.unexpected)
		wanted += plan->options.confirm;
	return wanted > runs ? (size_t)(wanted - runs) : 0;
}

static bool lacks_fresh_run(const struct plan *plan, size_t commit)
{
	return plan->options.confirm &&
	       !score_runs(&plan_tally(plan, commit)->fresh);
}

bool verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	return !lacks_fresh_run(plan, commit) && !runs_missing(plan, commit);
}

bool unexpected_verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);
	size_t runs = score_runs(&tally->today);

	if (!verdict_is_confirmed(plan, commit) ||
	    score_runs(&tally->fresh) < plan->options.confirm)
		return false;
	return !plan->options.confirm ||
	       repeats_are_used_up(runs, tally->seconds);
}

static void confirm(struct plan *plan, size_t commit, enum plan_purpose first)
{
	bool seen = score_runs(&plan_tally(plan, commit)->today);

	if (verdict_is_confirmed(plan, commit))
		return;
	plan_need(plan, commit,
		  seen ? PURPOSE_CONFIRM : plan_purpose_of(plan, commit, first),
		  plan->options.confirm);
}

enum rule_action plan_end_undecided(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t stopped_at = range->left == 1 ?
				    plan_find_untestable(plan, range->bad) :
				    NO_COMMIT;
	bool hidden = stopped_at != NO_COMMIT &&
		      failure_is_other(plan, stopped_at);

	for (size_t c = range->bad; c < range->end; c++)
		hidden |= range_has(range, c, RANGE_CANDIDATE) &&
			  failure_is_other(plan, c);
	return plan_end(plan, hidden ? PLAN_OTHER_FAILURE : PLAN_SKIPS,
			stopped_at);
}

static bool is_parent(const struct plan *plan, size_t commit, size_t child)
{
	const uint32_t *p;

	for_each_parent (p, plan->graph, child) {
		if (*p == commit)
			return true;
	}
	return false;
}

/* How far the runs have come in: the suspect fails, a parent passes, again. */
enum turns {
	SUSPECT_FIRST,
	PARENT_NEXT,
	SUSPECT_AGAIN,
	TURNS_TAKEN
};

static enum turns count_turns(const struct plan *plan, size_t suspect)
{
	int turns = SUSPECT_FIRST;

	for (size_t i = 0; i < plan->evidence.nr && turns < TURNS_TAKEN; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->old_recipe || !evidence_counts(&plan->evidence, seen))
			continue;
		if (turns == PARENT_NEXT)
			turns += seen->verdict == VERDICT_GOOD &&
				 is_parent(plan, seen->commit, suspect);
		else
			turns += seen->verdict == VERDICT_BAD &&
				 seen->commit == suspect;
	}
	return (enum turns)turns;
}

void plan_rule_out_outage(struct plan *plan, size_t suspect, size_t parent)
{
	enum turns turns;

	if (!plan->options.confirm || plan->need_nr || parent == NO_COMMIT)
		return;
	turns = count_turns(plan, suspect);
	/* Under --flaky, spare the last build if the suspect never passed. */
	if (turns == SUSPECT_AGAIN && plan->options.flaky == FLAKY_ALWAYS &&
	    !plan_tally(plan, suspect)->today.good)
		return;
	if (turns != TURNS_TAKEN)
		plan_need(plan, turns == PARENT_NEXT ? parent : suspect,
			  PURPOSE_CONFIRM, true);
}

/* This is the only place where the exact search names a culprit. */
enum rule_action rule_confirm(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t parent = NO_COMMIT;
	const uint32_t *p;

	if (!plan_has_one_suspect(plan)) {
		if (!plan_commit_status(plan, range->bad))
			confirm(plan, range->bad, PURPOSE_BAD_END);
		return plan->need_nr ? RULE_STOP : plan_end_undecided(plan);
	}
	/* An end that is still to be probed goes first. */
	plan->confirming = plan->options.confirm && !plan->need_nr;
	if (plan->confirming)
		plan_notify(plan, NOTICE_LIKELY_CULPRIT, range->bad);
	for_each_parent (p, plan->graph, range->bad) {
		if (range_has(range, *p, RANGE_ON_PATH))
			confirm(plan, parent = *p, PURPOSE_PARENT);
	}
	confirm(plan, range->bad, PURPOSE_CONFIRM);
	plan_rule_out_outage(plan, range->bad, parent);
	if (plan->need_nr)
		return RULE_STOP;
	return plan_end(plan, PLAN_FOUND, NO_COMMIT);
}

static bool is_held(const struct plan *plan, const struct slot_usage *slots,
		    size_t commit)
{
	for (size_t i = 0; i < slots->nr; i++) {
		if (plan_slot_holds(plan, &slots->slot[i], commit) &&
		    (slots->slot[i].fresh || !plan->evidence.only_fresh))
			return true;
	}
	return false;
}

/* Each change of commit costs a build, so a commit is repeated first. */
static bool should_stay(const struct plan *plan, const struct slot_usage *slots,
			size_t commit)
{
	bool must_return = commit == plan->range.bad &&
			   count_turns(plan, commit) != TURNS_TAKEN;

	return is_held(plan, slots, commit) && !lacks_fresh_run(plan, commit) &&
	       runs_missing(plan, commit) > must_return;
}

/* The suspect gets a fresh build first, which is then moved to each parent. */
void confirm_choose(const struct plan *plan, const struct slot_usage *slots,
		    struct need *need)
{
	const struct need *parent = plan->need;
	const struct need *suspect = &plan->need[plan->need_nr - 1];

	*need = *suspect;
	if (need->commit == plan->range.bad &&
	    lacks_fresh_run(plan, need->commit))
		return;
	if (!should_stay(plan, slots, suspect->commit))
		*need = *parent;
	need->may_move = true;
	need->fresh = lacks_fresh_run(plan, need->commit) ||
		      !is_held(plan, slots, need->commit);
}

/*
 * A person is not asked for repeats. Each verdict that the result rests on gets
 * one second look instead, which finds a slip.
 */

/* Skipping a commit that has a verdict declines the second looks. */
static bool is_declined(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	return tally->skips && score_runs(&tally->today);
}

/* To name an end at the start was the first look at it. */
static bool lacks_look(const struct plan *plan, size_t commit)
{
	bool is_end = commit == BAD_END ||
		      plan_flagged(plan, commit, COMMIT_GOOD_END);

	return score_runs(&plan_tally(plan, commit)->today) + is_end < 2;
}

enum rule_action rule_second_look_at_ends(struct plan *plan)
{
	for (size_t i = 0;
	     plan->options.second_look && i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];
		size_t end = tally->commit;

		if (!ends_disagree(plan, end, plan_commit_status(plan, end)) ||
		    score_runs(&tally->today) > 1 || is_declined(plan, end))
			continue;
		plan_notify(plan, NOTICE_END_DISAGREES, end);
		plan_need(plan, end, PURPOSE_CONFIRM, false);
		return RULE_STOP;
	}
	return RULE_NEXT;
}

/* Returns false if `commit` has had no look at all, or has declined them. */
static bool take_look(struct plan *plan, size_t commit)
{
	if (lacks_look(plan, commit))
		plan_need(plan, commit, PURPOSE_CONFIRM, false);
	return score_runs(&plan_tally(plan, commit)->today) &&
	       !is_declined(plan, commit);
}

enum rule_action rule_second_look(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t needs = plan->need_nr;
	const uint32_t *p;
	bool due;

	if (!plan->options.second_look || !plan_has_one_suspect(plan))
		return RULE_NEXT;
	due = take_look(plan, range->bad);
	for_each_parent (p, plan->graph, range->bad) {
		if (range_has(range, *p, RANGE_ON_PATH))
			due &= take_look(plan, *p);
	}
	/* A first look comes before them, and is for rule_confirm() to ask. */
	if (!due)
		plan->need_nr = needs;
	return plan->need_nr > needs ? RULE_STOP : RULE_NEXT;
}

bool second_looks_were_taken(const struct plan *plan)
{
	const struct range *range = &plan->range;
	bool lacking = lacks_look(plan, range->bad);
	const uint32_t *p;

	for_each_parent (p, plan->graph, range->bad)
		lacking |= range_has(range, *p, RANGE_ON_PATH) &&
			   lacks_look(plan, *p);
	return plan->options.second_look && !lacking;
}

/*
 * A test that leaves something behind passes once, and then fails in a way of
 * its own. It is not flaky, and no repeat can confirm anything.
 */

/* The second run of `commit`, if the first has passed; else NULL. */
static const struct observation *run_after_pass(const struct evidence *evidence,
						size_t commit)
{
	bool passed = false;

	for (size_t i = 0; i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (seen->commit != commit || seen->old_recipe ||
		    !evidence_counts(evidence, seen))
			continue;
		if (passed)
			return seen;
		if (seen->verdict != VERDICT_GOOD)
			break;
		passed = true;
	}
	return NULL;
}

static bool has_passed_twice(const struct evidence *evidence)
{
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		if (evidence->tally[i].today.good > 1)
			return true;
	}
	return false;
}

/*
 * A rebuild came between the pass and the failures, and may be their cause.
 * Two runs on one build tell: ask for them on a commit that should pass.
 */
static enum rule_action try_elsewhere(struct plan *plan, size_t failing)
{
	size_t last = plan->evidence.last_built;

	if (last != failing && last != NO_COMMIT &&
	    plan_tally(plan, last)->today.good &&
	    score_runs(&plan_tally(plan, last)->today) == 1) {
		plan_need(plan, last, PURPOSE_CONFIRM, false);
		return RULE_STOP;
	}
	for (size_t c = failing + 1; last == failing && c < plan->graph->nr;
	     c++) {
		if (plan_has_probed(plan, c) ||
		    plan_flagged(plan, c, COMMIT_USER_SKIP))
			continue;
		plan_need(plan, c, PURPOSE_CONFIRM, false);
		return RULE_STOP;
	}
	return last == failing ? plan_end(plan, PLAN_REPEATS_FAIL, failing) :
				 RULE_NEXT;
}

enum rule_action rule_repeats_fail(struct plan *plan)
{
	const struct evidence *evidence = &plan->evidence;
	const struct tally *end = plan_tally(plan, BAD_END);
	size_t rebuilt = NO_COMMIT;

	if (!end->signature_nr || has_passed_twice(evidence))
		return RULE_NEXT;
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		const struct tally *tally = &evidence->tally[i];
		const struct observation *second =
			tally->today.bad ?
				run_after_pass(evidence, tally->commit) :
				NULL;

		if (!second || tally_has_signature(tally, end->signature[0]))
			continue;
		if (!second->repeat && !plan->options.no_rebuild) {
			rebuilt = tally->commit;
			continue;
		}
		if (tally->today.bad + tally->skips >= plan->options.confirm)
			return plan_end(plan, PLAN_REPEATS_FAIL, tally->commit);
		plan_need(plan, tally->commit, PURPOSE_CONFIRM, second->fresh);
		return RULE_STOP;
	}
	return rebuilt == NO_COMMIT ? RULE_NEXT : try_elsewhere(plan, rebuilt);
}
