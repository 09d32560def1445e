/*
 * The rules of the default search, which trusts each verdict until another
 * contradicts it, and confirms the culprit at the end.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

static enum commit_status status_of_score(const struct score *score)
{
	if (!score->good == !score->bad)
		return COMMIT_IS_UNKNOWN;
	return score->good ? COMMIT_IS_GOOD : COMMIT_IS_BAD;
}

static enum commit_status status_of(const struct plan *plan,
				    const struct tally *tally)
{
	enum commit_status status = status_of_score(
		score_runs(&tally->today) ? &tally->today : &tally->old);

	if (tally_is_skipped(tally) ||
	    (status == COMMIT_IS_BAD &&
	     (failure_is_other(plan, tally->commit) ||
	      tally->commit > plan->skipped_revert)))
		return COMMIT_IS_SKIP;
	return status;
}

static enum rule_action rule_take_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		range_set(&plan->range, tally->commit, status_of(plan, tally));
	}
	range_update(&plan->range);
	return RULE_NEXT;
}

static bool is_old(const struct tally *tally)
{
	return score_runs(&tally->old) && !score_runs(&tally->today);
}

static bool has_old_statuses(const struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (is_old(tally) && !tally_is_skipped(tally))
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
	if (is_old(tally) &&
	    ends_disagree(plan, commit, plan_commit_status(plan, commit)))
		return true;
	return (tally->old.good && (tally->old.bad || tally->today.bad)) ||
	       (tally->old.bad && tally->today.good);
}

static enum rule_action rule_old_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!contradicts_old(plan, tally))
			continue;
		plan_drop_runs(plan, &plan->evidence.without_old,
			       NOTICE_OLD_VERDICTS, tally->commit);
		return RULE_AGAIN;
	}
	return RULE_NEXT;
}

/* Whether fresh builds say one thing, and reused ones only the opposite. */
static bool looks_stale(const struct tally *tally)
{
	return (tally->fresh.good == tally->today.good && !tally->fresh.bad) ||
	       (tally->fresh.bad == tally->today.bad && !tally->fresh.good);
}

static enum rule_action go_flaky(struct plan *plan, size_t commit)
{
	if (plan->options.flaky == FLAKY_NEVER)
		return plan_end(plan, PLAN_CONTRADICTION, commit);
	plan_notify(plan, NOTICE_FLAKY, commit);
	return plan_use(plan, &flaky_method);
}

static enum rule_action rule_mixed_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!runs_are_flaky(tally->today.good, tally->today.bad) ||
		    plan_commit_status(plan, tally->commit) == COMMIT_IS_SKIP)
			continue;
		if (!looks_stale(tally))
			return go_flaky(plan, tally->commit);
		if (!unexpected_verdict_is_confirmed(plan, tally->commit)) {
			plan_need(plan, tally->commit, PURPOSE_CONFIRM, true);
			return RULE_STOP;
		}

		/* A failure beside others may have been over a shared port. */
		if (plan->options.jobs > 1 && tally->fresh.good &&
		    !plan->evidence.without_parallel)
			plan_drop_runs(plan, &plan->evidence.without_parallel,
				       NOTICE_ONE_JOB, tally->commit);
		else
			plan_drop_stale_runs(plan, tally->commit);
		return RULE_AGAIN;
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
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t commit = plan->evidence.tally[i].commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!verdict_is_confirmed(plan, commit)) {
			plan_need(plan, commit, PURPOSE_CONFIRM,
				  plan->options.confirm);
			return RULE_STOP;
		}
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
	const uint32_t *p;
	bool asked = false;

	if (plan_flagged(plan, range->bad, COMMIT_OFF_PATHS))
		return false;
	for_each_parent (p, plan->graph, range->bad) {
		if (!range_is_open(range, *p))
			continue;
		plan_need(plan, *p, PURPOSE_PARENT, false);
		asked = true;
	}
	return asked;
}

static void notice_widening(struct plan *plan)
{
	size_t bad = plan->range.bad;

	for (size_t i = 0; i < plan->notice_nr; i++) {
		if (plan->notice[i].kind == NOTICE_WIDENED)
			return;
	}
	if (plan_flagged(plan, bad, COMMIT_OFF_PATHS))
		plan_notify(plan, NOTICE_WIDENED, bad);
}

enum rule_action rule_search(struct plan *plan)
{
	if (plan->range.later == COMMIT_UNTAGGED &&
	    !plan->range.open_on_paths) {
		if (plan->range.open)
			plan_notify(plan, NOTICE_RELEASES_DONE, NO_COMMIT);
		plan->range.later = COMMIT_OFF_PATHS;
		plan->range.changed = true;
		range_update(&plan->range);
	}
	if (!plan->range.open_on_paths)
		notice_widening(plan);
	if (!plan->range.open)
		return RULE_NEXT;
	plan->searching = plan->range.open_on_paths ||
			  !probe_real_parents(plan);
	return RULE_STOP;
}

bool exact_choose(struct plan *plan, const struct slot_usage *slots,
		  struct need *need)
{
	struct costs costs;

	evidence_costs(&plan->evidence, &costs);
	*need = (struct need){ .purpose = PURPOSE_SEARCH };
	need->commit = choose_next_commit(&plan->range, &plan->ancestors, slots,
					  &costs);
	return need->commit != NO_COMMIT;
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

const struct method exact_method = { .rules = rules, .choose = exact_choose };
