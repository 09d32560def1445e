/*
 * The rules of the default search, which trusts each verdict until another
 * contradicts it, and confirms the culprit at the end.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

static enum commit_status status_of(const struct plan *plan,
				    const struct tally *tally)
{
	const struct score *score = tally->today.runs ? &tally->today :
							&tally->old;

	if (tally_is_skipped(tally))
		return COMMIT_IS_SKIP;
	if (!score->good == !score->bad)
		return COMMIT_IS_UNKNOWN;
	if (score->good)
		return COMMIT_IS_GOOD;
	if (failure_is_other(plan, tally->commit) ||
	    tally->commit > plan->skipped_revert)
		return COMMIT_IS_SKIP;
	return COMMIT_IS_BAD;
}

static enum rule_action rule_take_verdicts(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next)
		range_set(&plan->range, t->commit, status_of(plan, t));
	range_update(&plan->range);
	return RULE_NEXT;
}

static bool is_old(const struct tally *tally)
{
	return tally->old.runs && !tally->today.runs;
}

static bool has_old_statuses(const struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (is_old(t) && !tally_is_skipped(t))
			return true;
	}
	return false;
}

static bool contradicts_old(const struct plan *plan, const struct tally *tally)
{
	size_t commit = tally->commit;

	if (range_has(&plan->range, commit, RANGE_OLDER_BUG) &&
	    !plan_flagged(plan, commit, COMMIT_OUTSIDE) &&
	    has_old_statuses(plan))
		return true;
	if (is_old(tally) && ends_disagree(plan, commit))
		return true;
	return (tally->old.good && (tally->old.bad || tally->today.bad)) ||
	       (tally->old.bad && tally->today.good);
}

static enum rule_action rule_old_verdicts(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (!contradicts_old(plan, t))
			continue;
		plan->without_old = true;
		return plan_drop_runs(plan, NOTICE_OLD_VERDICTS, t->commit);
	}
	return RULE_NEXT;
}

/* Whether fresh builds say one thing, and reused ones only the opposite. */
static bool looks_stale(const struct tally *tally)
{
	return (tally->fresh.good == tally->today.good && !tally->fresh.bad) ||
	       (tally->fresh.bad == tally->today.bad && !tally->fresh.good);
}

static enum rule_action take_mixed_verdicts(struct plan *plan,
					    const struct tally *tally)
{
	if (!looks_stale(tally)) {
		if (plan->options.flaky == FLAKY_NEVER)
			return plan_end(plan, PLAN_CONTRADICTION,
					tally->commit);
		plan_notify(plan, NOTICE_FLAKY, tally->commit);
		return flaky_begin(plan);
	}
	if (!unexpected_verdict_is_confirmed(plan, tally->commit))
		return plan_need(plan, tally->commit, PURPOSE_CONFIRM, true);

	/* A failure beside others may have been over a shared port. */
	if (plan->options.jobs > 1 && tally->fresh.good &&
	    !plan->without_parallel) {
		plan->without_parallel = true;
		return plan_drop_runs(plan, NOTICE_ONE_JOB, tally->commit);
	}
	plan->only_fresh = true;
	return plan_drop_runs(plan, NOTICE_STALE_BUILDS, tally->commit);
}

static enum rule_action rule_mixed_verdicts(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (runs_are_flaky(t->today.good, t->today.bad) &&
		    plan_commit_status(plan, t->commit) != COMMIT_IS_SKIP)
			return take_mixed_verdicts(plan, t);
	}
	return RULE_NEXT;
}

/*
 * Confirm an older bug before acting on it, because it takes whole branches out
 * of the search. After a stray failure, we could otherwise blame the merge of a
 * branch instead of a commit on it.
 */
static enum rule_action rule_older_bug(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		size_t commit = t->commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!verdict_is_confirmed(plan, commit))
			return plan_need(plan, commit, PURPOSE_CONFIRM,
					 plan->options.confirm);
		if (failure_is_in_doubt(plan, commit))
			return failure_compare(plan, commit);
		plan_notify(plan, NOTICE_OLDER_BUG, commit);
	}
	return RULE_NEXT;
}

/*
 * No commit that touches the user's paths is left to probe, so the bad one is
 * the likely culprit. Probe its real parents, which may save a search of all
 * the other commits.
 */
static bool probe_real_parents(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t needs = plan->need_nr;

	for (size_t i = 0; i < range->parent_nr; i++) {
		if (range_is_open(range, range->parent[i]))
			plan_need(plan, range->parent[i], PURPOSE_PARENT,
				  false);
	}
	return plan->need_nr > needs;
}

enum rule_action rule_search(struct plan *plan)
{
	struct range *range = &plan->range;

	if (range->later == COMMIT_UNTAGGED && !range->open_on_paths) {
		if (range->open)
			plan_notify(plan, NOTICE_RELEASES_DONE, NO_COMMIT);
		range->later = COMMIT_OFF_PATHS;
		range->changed = true;
		range_update(range);
	}
	if (range->open_on_paths) {
		plan->searching = true;
	} else if (plan_flagged(plan, range->bad, COMMIT_OFF_PATHS)) {
		plan_notify(plan, NOTICE_WIDENED, range->bad);
		plan->searching = range->open;
	} else {
		plan->searching = range->open && !probe_real_parents(plan);
	}
	return range->open ? RULE_STOP : RULE_NEXT;
}

static rule_fn *const rules[] = {
	rule_take_verdicts,   rule_old_verdicts,
	rule_reference,	      rule_clean_checkout,
	rule_repeats_fail,    rule_mixed_verdicts,
	rule_users_files,     rule_try_selection,
	rule_consult_ends,    rule_second_look_at_ends,
	rule_ends_agree,      rule_probe_ends,
	rule_older_bug,	      rule_carried_files_break,
	rule_failing_parents, rule_search,
	rule_same_failure,    rule_check_bounds,
	rule_check_fix,	      rule_was_reverted,
	rule_second_look,     rule_confirm,
};

const struct method exact_method = { .rules = rules,
				     .choose = choose_next_commit };
