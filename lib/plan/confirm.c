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
	size_t runs = plan_tally(plan, commit)->today.runs;
	/* The first run is not a repeat: it is why we suspect the commit. */
	uint64_t wanted = 1 + plan->options.confirm;

	/* The run that did not count may have been a flaky one. */
	if (commit == plan->unexpected)
		wanted += plan->options.confirm;
	return wanted > runs ? (size_t)(wanted - runs) : 0;
}

static bool lacks_fresh_run(const struct plan *plan, size_t commit)
{
	return plan->options.confirm && !plan_tally(plan, commit)->fresh.runs;
}

bool verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	return !lacks_fresh_run(plan, commit) && !runs_missing(plan, commit);
}

bool unexpected_verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);
	size_t runs = tally->today.runs;

	if (!verdict_is_confirmed(plan, commit) ||
	    tally->fresh.runs < plan->options.confirm)
		return false;
	return !plan->options.confirm ||
	       repeats_are_used_up(runs, tally->seconds);
}

static void confirm(struct plan *plan, size_t commit, enum plan_purpose first)
{
	bool seen = plan_tally(plan, commit)->today.runs;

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

/* How far the runs have come in: the suspect fails, a parent passes, again. */
enum turns {
	SUSPECT_FIRST,
	PARENT_NEXT,
	SUSPECT_AGAIN,
	TURNS_TAKEN
};

static enum turns count_turns(const struct plan *plan, size_t suspect)
{
	const struct observation *seen = NULL;
	int turns = SUSPECT_FIRST;

	while (turns < TURNS_TAKEN && plan_each_run(plan, NO_COMMIT, &seen)) {
		if (turns == PARENT_NEXT)
			turns += seen->counts &&
				 seen->verdict == VERDICT_GOOD &&
				 graph_is_parent(plan->graph, seen->commit,
						 suspect);
		else
			turns += seen->counts && seen->verdict == VERDICT_BAD &&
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

	if (!plan_has_one_suspect(plan)) {
		if (!plan_commit_status(plan, range->bad))
			confirm(plan, range->bad, PURPOSE_BAD_END);
		return plan->need_nr ? RULE_STOP : plan_end_undecided(plan);
	}
	/* An end that is still to be probed goes first. */
	plan->confirming = plan->options.confirm && !plan->need_nr;
	if (plan->confirming)
		plan_notify(plan, NOTICE_LIKELY_CULPRIT, range->bad);
	for (size_t i = 0; i < range->parent_nr; i++)
		confirm(plan, parent = range->parent[i], PURPOSE_PARENT);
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
		    (slots->slot[i].fresh || !plan->only_fresh))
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
struct need confirm_choose(const struct plan *plan,
			   const struct slot_usage *slots)
{
	struct need need = plan->need[plan->need_nr - 1];

	if (need.commit == plan->range.bad &&
	    lacks_fresh_run(plan, need.commit))
		return need;
	if (!should_stay(plan, slots, need.commit))
		need = plan->need[0];
	need.may_move = true;
	need.fresh = lacks_fresh_run(plan, need.commit) ||
		     !is_held(plan, slots, need.commit);
	return need;
}

/*
 * A person is not asked for repeats. Each verdict that the result rests on gets
 * one second look instead, which finds a slip.
 */

/* Skipping a commit that has a verdict declines the second looks. */
static bool is_declined(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	return tally->skips && tally->today.runs;
}

/* To name an end at the start was the first look at it. */
static bool lacks_look(const struct plan *plan, size_t commit)
{
	bool is_end = commit == BAD_END ||
		      plan_flagged(plan, commit, COMMIT_GOOD_END);

	return plan_tally(plan, commit)->today.runs + is_end < 2;
}

enum rule_action rule_second_look_at_ends(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		size_t end = t->commit;

		if (!plan->options.second_look || t->today.runs > 1 ||
		    is_declined(plan, end) || !ends_disagree(plan, end))
			continue;
		plan_notify(plan, NOTICE_END_DISAGREES, end);
		return plan_need(plan, end, PURPOSE_CONFIRM, false);
	}
	return RULE_NEXT;
}

/* Returns false if `commit` has had no look at all, or has declined them. */
static bool take_look(struct plan *plan, size_t commit)
{
	if (lacks_look(plan, commit))
		plan_need(plan, commit, PURPOSE_CONFIRM, false);
	return plan_tally(plan, commit)->today.runs &&
	       !is_declined(plan, commit);
}

enum rule_action rule_second_look(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t needs = plan->need_nr;
	bool due;

	if (!plan->options.second_look || !plan_has_one_suspect(plan))
		return RULE_NEXT;
	due = take_look(plan, range->bad);
	for (size_t i = 0; i < range->parent_nr; i++)
		due &= take_look(plan, range->parent[i]);
	/* A first look comes before them, and is for rule_confirm() to ask. */
	if (!due)
		plan->need_nr = needs;
	return plan->need_nr > needs ? RULE_STOP : RULE_NEXT;
}

bool second_looks_were_taken(const struct plan *plan)
{
	bool lacking = lacks_look(plan, plan->range.bad);

	for (size_t i = 0; i < plan->range.parent_nr; i++)
		lacking |= lacks_look(plan, plan->range.parent[i]);
	return plan->options.second_look && !lacking;
}

/*
 * A test that leaves something behind passes once, and then fails in a way of
 * its own. It is not flaky, and no repeat can confirm anything.
 */

/* The second run of `commit`, if the first has passed; else NULL. */
static const struct observation *run_after_pass(const struct plan *plan,
						size_t commit)
{
	const struct observation *seen = NULL, *first = NULL;

	while (plan_each_run(plan, commit, &seen)) {
		if (seen->counts && first)
			return first->verdict == VERDICT_GOOD ? seen : NULL;
		if (seen->counts)
			first = seen;
	}
	return NULL;
}

/*
 * A rebuild came between the pass and the failures, and may be their cause.
 * Two runs on one build tell: ask for them on a commit that should pass.
 */
static enum rule_action try_elsewhere(struct plan *plan, size_t failing)
{
	size_t last = plan->last_built;

	if (last == NO_COMMIT)
		return RULE_NEXT;
	if (last != failing) {
		const struct score *score = &plan_tally(plan, last)->today;

		return score->good == 1 && !score->bad ?
			       plan_need(plan, last, PURPOSE_CONFIRM, false) :
			       RULE_NEXT;
	}
	for (size_t c = failing + 1; c < plan->graph->nr; c++) {
		if (!plan_has_probed(plan, c) &&
		    !plan_flagged(plan, c, COMMIT_USER_SKIP))
			return plan_need(plan, c, PURPOSE_CONFIRM, false);
	}
	return plan_end(plan, PLAN_REPEATS_FAIL, failing);
}

enum rule_action rule_repeats_fail(struct plan *plan)
{
	const struct tally *end = plan_tally(plan, BAD_END);
	size_t rebuilt = NO_COMMIT;

	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (t->today.good > 1 || !end->signature_nr)
			return RULE_NEXT;
	}
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		const struct observation *second =
			t->today.bad ? run_after_pass(plan, t->commit) : NULL;

		if (!second || tally_has_signature(t, end->signature[0]))
			continue;
		if (!second->repeat && !plan->options.no_rebuild) {
			rebuilt = t->commit;
			continue;
		}
		if (t->today.bad + t->skips >= plan->options.confirm)
			return plan_end(plan, PLAN_REPEATS_FAIL, t->commit);
		return plan_need(plan, t->commit, PURPOSE_CONFIRM,
				 second->fresh);
	}
	return rebuilt == NO_COMMIT ? RULE_NEXT : try_elsewhere(plan, rebuilt);
}
