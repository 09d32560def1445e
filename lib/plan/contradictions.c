/* Verdicts that contradict each other, or are too few to blame a commit on. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A surprise is repeated up to so many times, within so many seconds. */
#define CHEAP_REPEATS 100
#define CHEAP_SECONDS 5.0

bool verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	/* The run that drew our attention to a commit proves the least. */
	return score_runs(&tally->fresh) >= plan->options.confirm &&
	       score_runs(&tally->today) > plan->options.confirm;
}

bool surprise_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);
	size_t runs = score_runs(&tally->today);

	if (!verdict_is_confirmed(plan, commit))
		return false;
	return !plan->options.confirm || runs >= CHEAP_REPEATS ||
	       tally->seconds / (double)runs * (double)(runs + 1) >=
		       CHEAP_SECONDS;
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

enum rule_action rule_old_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!contradicts_old(plan, tally))
			continue;
		plan_notify(plan, NOTICE_OLD_VERDICTS, tally->commit);
		evidence_drop_old(&plan->evidence);
		plan->first_other = NO_COMMIT;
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

void plan_drop_stale_runs(struct plan *plan, size_t commit)
{
	plan_notify(plan, NOTICE_STALE_BUILDS, commit);
	evidence_drop_stale(&plan->evidence);
	plan->first_other = NO_COMMIT;
}

enum rule_action rule_wavering(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!tally->today.good || !tally->today.bad ||
		    plan_commit_status(plan, tally->commit) == COMMIT_IS_SKIP)
			continue;
		if (!looks_stale(tally))
			return go_flaky(plan, tally->commit);
		if (!surprise_is_confirmed(plan, tally->commit)) {
			plan_need(plan, tally->commit, PURPOSE_CONFIRM, true);
			return RULE_STOP;
		}
		plan_drop_stale_runs(plan, tally->commit);
		return RULE_AGAIN;
	}
	return RULE_NEXT;
}

/*
 * An older bug takes whole branches out of the search. If it were only a stray
 * failure, the merge of such a branch could get the blame for a commit on it.
 */
enum rule_action rule_older_bug(struct plan *plan)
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

static void confirm(struct plan *plan, size_t commit, enum plan_purpose first)
{
	bool seen = score_runs(&plan_tally(plan, commit)->today);

	if (verdict_is_confirmed(plan, commit))
		return;
	plan_need(plan, commit,
		  seen ? PURPOSE_CONFIRM : plan_purpose_of(plan, commit, first),
		  plan->options.confirm);
}

size_t plan_find_untestable(const struct plan *plan, size_t suspect)
{
	const uint32_t *p;

	if (plan_commit_status(plan, suspect) == COMMIT_IS_SKIP)
		return suspect;
	for_each_parent (p, plan->graph, suspect) {
		if (range_has(&plan->range, *p, RANGE_ON_PATH) &&
		    plan_commit_status(plan, *p) == COMMIT_IS_SKIP)
			return *p;
	}
	return NO_COMMIT;
}

bool plan_has_one_suspect(const struct plan *plan)
{
	return plan->range.left == 1 &&
	       plan_find_untestable(plan, plan->range.bad) == NO_COMMIT;
}

enum rule_action plan_end_undecided(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t witness = range->left == 1 ?
				 plan_find_untestable(plan, range->bad) :
				 NO_COMMIT;
	bool hidden = witness != NO_COMMIT && failure_is_other(plan, witness);

	for (size_t c = range->bad; c < range->end; c++)
		hidden |= range_has(range, c, RANGE_CANDIDATE) &&
			  failure_is_other(plan, c);
	return plan_end(plan, hidden ? PLAN_OTHER_FAILURE : PLAN_SKIPS,
			witness);
}

/* The one place where exact verdicts name a culprit. */
enum rule_action rule_confirm(struct plan *plan)
{
	const struct range *range = &plan->range;
	const uint32_t *p;

	if (!plan_has_one_suspect(plan)) {
		if (!plan_commit_status(plan, range->bad))
			confirm(plan, range->bad, PURPOSE_BAD_END);
		return plan->need_nr ? RULE_STOP : plan_end_undecided(plan);
	}
	if (plan->options.confirm && plan_commit_status(plan, range->bad))
		plan_notify(plan, NOTICE_LIKELY_CULPRIT, range->bad);
	for_each_parent (p, plan->graph, range->bad) {
		if (range_has(range, *p, RANGE_ON_PATH))
			confirm(plan, *p, PURPOSE_PARENT);
	}
	confirm(plan, range->bad, PURPOSE_CONFIRM);
	if (plan->need_nr)
		return RULE_STOP;
	return plan_end(plan, PLAN_FOUND, NO_COMMIT);
}
