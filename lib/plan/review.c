/*
 * The rules that review what a method has concluded, whichever it is. Each may
 * let that stand, conclude something else, or go on with the search.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A flaky search that sees only failures for so long has a broken rig. */
#define TOO_MANY_FOR_CHANCE 50

/* Whether the range is a plain line that ends at the only good end. */
static bool is_plain_line(const struct graph *graph)
{
	for (size_t c = 0; c + 1 < graph->nr; c++) {
		if (graph->start[c + 1] != c + 1)
			return false;
	}
	return graph->flags[graph->nr - 1] & COMMIT_GOOD_END;
}

/* With skewed dates, git's list can hold ancestors of a good end. */
static enum rule_action rule_skewed_dates(struct plan *plan)
{
	if (!plan->options.may_be_skewed || is_plain_line(plan->graph) ||
	    !plan_has_candidates(plan) ||
	    plan_fact(plan, FACT_SKEW, plan->range.end - 1, NO_COMMIT))
		return RULE_NEXT;
	return RULE_STOP;
}

static enum rule_action rule_evidence(struct plan *plan)
{
	enum rule_action action = RULE_NEXT;

	if (plan->options.finds_fix && plan->outcome == PLAN_NEW_TEST)
		return RULE_NEXT;

	if (plan->outcome == PLAN_OTHER_FAILURE || plan->outcome == PLAN_SKIPS)
		action = rule_failing_parents(plan);
	if (action == RULE_NEXT && plan_has_candidates(plan))
		action = plan->options.finds_fix ? rule_check_fix(plan) :
						   rule_check_bounds(plan);
	return action;
}

/* If no commit passes with the tests that were carried back, none is good. */
static enum rule_action rule_never_passed(struct plan *plan)
{

	if (!plan->layer_nr || plan->options.finds_fix ||
	    plan->outcome == PLAN_FOUND || plan->outcome == PLAN_NEW_TEST)
		return RULE_NEXT;
	for (size_t i = 0; i < plan->log_nr; i++) {
		const struct observation *seen = &plan->log[i];

		if (seen->verdict == VERDICT_GOOD && seen->variant.laid &&
		    seen->counts && plan->outcome != PLAN_FAILS_EVERYWHERE)
			return RULE_NEXT;
	}
	plan->new_test = plan_has_candidates(plan) ? plan->range.bad :
						     NO_COMMIT;
	for (size_t i = 0; i < plan->layer_nr; i++) {
		if (plan->layer[i].from < plan->new_test)
			plan->new_test = plan->layer[i].from;
	}
	plan_end(plan, PLAN_NEW_TEST,
		 plan->outcome == PLAN_FAILS_EVERYWHERE ?
			 plan->result.stopped_at :
			 plan->range.bad);
	return RULE_NEXT;
}

/* Whether the merge has parents both with and without that root. */
static bool merges_root(const struct plan *plan, size_t merge)
{
	unsigned char *has_root = xcalloc(plan->graph->nr, 1);
	size_t nr = 0;
	const uint32_t *p;

	has_root[plan->root] = 1;
	graph_spread_up(plan->graph, has_root, 1);
	for_each_parent (p, plan->graph, merge)
		nr += has_root[*p];
	free(has_root);
	return nr && nr < graph_parent_nr(plan->graph, merge);
}

/*
 * The root of a merged history has no parent to pass, and may fail only because
 * it lacks the project's files. Its merge, in turn, may fail for its sake.
 */
static enum rule_action rule_merged_root(struct plan *plan)
{
	size_t culprit = plan->range.bad;

	if (plan->outcome != PLAN_FOUND)
		return RULE_NEXT;
	if (plan->root != NO_COMMIT) {
		if (merges_root(plan, culprit))
			plan_end(plan, PLAN_ROOT_OR_MERGE, plan->root);
		return RULE_NEXT;
	}
	if (graph_parent_nr(plan->graph, culprit))
		return RULE_NEXT;
	plan->root = culprit;
	plan->range.ancestry_path = plan->range.changed = true;
	plan_notify(plan, NOTICE_MERGED_ROOT, culprit);
	return plan_start_over(plan);
}

/* Whether it ran the commit's own tests, with the user's files. */
static bool is_plain(const struct observation *seen)
{
	return !seen->variant.laid && !seen->proves_nothing &&
	       seen->variant.user_files != USER_FILES_NONE;
}

/* If commits passed and now even the good end fails, the rig has broken. */
static enum rule_action rule_broken_rig(struct plan *plan)
{
	const struct observation *seen = NULL, *pass = NULL, *last = NULL;
	bool all_fail = plan->outcome == PLAN_FAILS_EVERYWHERE &&
			!plan_flagged(plan, plan->result.stopped_at,
				      COMMIT_LATER_MARK);

	/* The last pass, and the last run of its commit. */
	while (plan->options.watches_rig &&
	       plan_each_run(plan, NO_COMMIT, &seen)) {
		if (is_plain(seen) && seen->verdict == VERDICT_GOOD)
			pass = seen;
		if (is_plain(seen) && pass && seen->commit == pass->commit)
			last = seen;
	}
	if (!last)
		return RULE_NEXT;
	if (plan->outcome == PLAN_NO_CHANGE &&
	    plan->log + plan->log_nr - pass > TOO_MANY_FOR_CHANCE) {
		if (last == pass)
			return plan_reopen(plan, pass->commit, PURPOSE_SEARCH);
		all_fail = true;
	}
	if (!all_fail || last->verdict != VERDICT_BAD)
		return RULE_NEXT;
	plan->result.last_pass = pass->serial;
	return plan_end(plan, PLAN_BROKEN_RIG, pass->commit);
}

/* If the last builds have all failed, nothing may build any more. */
static enum rule_action rule_still_builds(struct plan *plan)
{

	if (!plan->options.skips_failed_builds || plan->outcome != PLAN_SKIPS ||
	    !plan->log_nr || !plan->log[plan->log_nr - 1].build_failed ||
	    plan->log[plan->log_nr - 1].commit == plan->range.bad ||
	    plan_is_skipped(plan, plan->range.bad))
		return RULE_NEXT;
	return plan_reopen(plan, plan->range.bad, PURPOSE_COMPARE);
}

/* If one end of a list is wrong, the other shows whether it is reversed. */
static enum rule_action rule_other_end(struct plan *plan)
{
	size_t other = plan->outcome == PLAN_FAILS_NOWHERE ? plan->outside[0] :
							     BAD_END;

	if (!plan->options.may_be_reversed || plan_has_probed(plan, other) ||
	    (plan->outcome != PLAN_FAILS_NOWHERE &&
	     plan->outcome != PLAN_FAILS_EVERYWHERE))
		return RULE_NEXT;
	return plan_reopen(plan, other,
			   plan_purpose_of(plan, other, PURPOSE_GOOD_END));
}

/* A commit that fails outside the range may have been cleared by a slip. */
static enum rule_action rule_later_marks(struct plan *plan)
{
	size_t unprobed = NO_COMMIT;
	bool fails_outside = plan->outcome == PLAN_BAD_MERGE_BASE;

	for (size_t i = 0; !plan->flaky && i < plan->outside_nr; i++) {
		size_t commit = plan->outside[i];

		fails_outside |= range_has(&plan->range, commit,
					   RANGE_OLDER_BUG);
		if (plan_flagged(plan, commit, COMMIT_LATER_MARK) &&
		    !plan_has_probed(plan, commit))
			unprobed = commit;
		if (plan->outcome == PLAN_BAD_MERGE_BASE &&
		    plan_flagged(plan, commit, COMMIT_LATER_MARK) &&
		    plan_commit_status(plan, commit) == COMMIT_IS_BAD)
			return plan_end(plan, PLAN_FAILS_EVERYWHERE, commit);
	}
	if (!fails_outside || unprobed == NO_COMMIT)
		return RULE_NEXT;
	return plan_reopen(plan, unprobed, PURPOSE_GOOD_END);
}

/* --auto-fixup: cherry-pick onto a stretch the commit that repaired it. */
static enum rule_action rule_try_repair(struct plan *plan)
{
	struct plan_move move = { .kind = MOVE_REPAIR };

	if (!plan->options.auto_fixup || plan->outcome != PLAN_SKIPS ||
	    plan->repair_nr == MAX_REPAIRS)
		return RULE_NEXT;
	plan_find_stretch(plan, &move.commit, &move.other);
	/* Where a pick conflicts, the next commit is no repair. */
	if (move.other == NO_COMMIT || plan->repairs[move.commit])
		return RULE_NEXT;
	return plan_request(plan, move);
}

/*
 * A cherry-picked repair brings all that it did, perhaps the bug too. Only a
 * good commit that had it clears the repair and the start of the stretch.
 */
static enum rule_action rule_guilty_repair(struct plan *plan)
{
	unsigned guilty = 0;

	for (size_t i = 0; i < plan->repair_nr; i++) {
		if (plan->broke[i] != NO_COMMIT && plan_has_candidates(plan) &&
		    range_has(&plan->range, plan->broke[i], RANGE_CANDIDATE))
			guilty |= plan->repairs[plan->range.bad] & 1U << i;
	}
	plan->result.guilty_repairs = guilty;
	if (!guilty)
		return RULE_NEXT;
	return plan_end(plan, PLAN_REPAIR_OR_STRETCH, NO_COMMIT);
}

rule_fn *const review_rules[] = {
	rule_skewed_dates,
	rule_evidence,
	rule_surely_other,
	rule_never_passed,
	rule_merged_root,
	rule_broken_rig,
	rule_other_end,
	rule_later_marks,
	rule_try_repair,
	rule_still_builds,
	rule_guilty_repair,
	rule_check_revert,
	NULL,
};
