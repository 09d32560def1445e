/* Verdicts that contradict each other, or are too few to blame a commit on. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A surprise is repeated up to so many times, within so many seconds. */
#define CHEAP_REPEATS 100
#define CHEAP_SECONDS 5.0

bool doubt_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	/* The run that drew our attention to a commit proves the least. */
	return score_runs(&tally->fresh) >= plan->options.confirm &&
	       score_runs(&tally->today) > plan->options.confirm;
}

bool doubt_is_settled(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);
	size_t runs = score_runs(&tally->today);

	if (!doubt_is_confirmed(plan, commit))
		return false;
	return !plan->options.confirm || runs >= CHEAP_REPEATS ||
	       tally->seconds / (double)runs * (double)(runs + 1) >=
		       CHEAP_SECONDS;
}

static bool is_old(const struct tally *tally)
{
	return score_runs(&tally->old) && !score_runs(&tally->today);
}

static bool has_old_standings(const struct plan *plan)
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
	    has_old_standings(plan))
		return true;
	if (is_old(tally) &&
	    ends_disagree(plan, commit, plan_standing(plan, commit)))
		return true;
	return (tally->old.good && (tally->old.bad || tally->today.bad)) ||
	       (tally->old.bad && tally->today.good);
}

enum ruling rule_old_verdicts(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!contradicts_old(plan, tally))
			continue;
		plan_notify(plan, NOTICE_OLD_VERDICTS, tally->commit);
		evidence_drop_old(&plan->evidence);
		plan->first_other = NO_COMMIT;
		return RULING_AGAIN;
	}
	return RULING_NEXT;
}

/* Whether fresh builds say one thing, and reused ones only the opposite. */
static bool looks_stale(const struct tally *tally)
{
	return (tally->fresh.good == tally->today.good && !tally->fresh.bad) ||
	       (tally->fresh.bad == tally->today.bad && !tally->fresh.good);
}

static enum ruling go_flaky(struct plan *plan, size_t commit)
{
	if (plan->options.flaky == FLAKY_NEVER)
		return plan_end(plan, ENDING_CONTRADICTION, commit);
	plan_notify(plan, NOTICE_FLAKY, commit);
	return plan_use(plan, &flaky_method);
}

void doubt_drop_stale(struct plan *plan, size_t commit)
{
	plan_notify(plan, NOTICE_STALE_BUILDS, commit);
	evidence_drop_stale(&plan->evidence);
	plan->first_other = NO_COMMIT;
}

enum ruling rule_wavering(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (!tally->today.good || !tally->today.bad ||
		    plan_standing(plan, tally->commit) == STANDING_SKIP)
			continue;
		if (!looks_stale(tally))
			return go_flaky(plan, tally->commit);
		if (!doubt_is_settled(plan, tally->commit)) {
			plan_need(plan, tally->commit, PURPOSE_CONFIRM, true);
			return RULING_STOP;
		}
		doubt_drop_stale(plan, tally->commit);
		return RULING_AGAIN;
	}
	return RULING_NEXT;
}

/*
 * An older bug takes whole branches out of the search. If it were only a stray
 * failure, the merge of such a branch could get the blame for a commit on it.
 */
enum ruling rule_older_bug(struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t commit = plan->evidence.tally[i].commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!doubt_is_confirmed(plan, commit)) {
			plan_need(plan, commit, PURPOSE_CONFIRM,
				  plan->options.confirm);
			return RULING_STOP;
		}
		if (failure_is_in_doubt(plan, commit))
			return failure_compare(plan, commit);
		plan_notify(plan, NOTICE_OLDER_BUG, commit);
	}
	return RULING_NEXT;
}

static void confirm(struct plan *plan, size_t commit, enum plan_purpose first)
{
	bool seen = score_runs(&plan_tally(plan, commit)->today);

	if (doubt_is_confirmed(plan, commit))
		return;
	plan_need(plan, commit,
		  seen ? PURPOSE_CONFIRM : plan_purpose_of(plan, commit, first),
		  plan->options.confirm);
}

size_t doubt_untestable(const struct plan *plan, size_t suspect)
{
	const uint32_t *p;

	if (plan_standing(plan, suspect) == STANDING_SKIP)
		return suspect;
	for_each_parent (p, plan->graph, suspect) {
		if (range_has(&plan->range, *p, RANGE_ON_PATH) &&
		    plan_standing(plan, *p) == STANDING_SKIP)
			return *p;
	}
	return NO_COMMIT;
}

bool doubt_has_one_suspect(const struct plan *plan)
{
	return plan->range.left == 1 &&
	       doubt_untestable(plan, plan->range.bad) == NO_COMMIT;
}

enum ruling doubt_end_undecided(struct plan *plan)
{
	const struct range *range = &plan->range;
	size_t witness = range->left == 1 ? doubt_untestable(plan, range->bad) :
					    NO_COMMIT;
	bool hidden = witness != NO_COMMIT && failure_is_other(plan, witness);

	for (size_t c = range->bad; c < range->end; c++)
		hidden |= range_has(range, c, RANGE_CANDIDATE) &&
			  failure_is_other(plan, c);
	return plan_end(plan, hidden ? ENDING_OTHER_FAILURE : ENDING_SKIPS,
			witness);
}

/* The one place where exact verdicts name a culprit. */
enum ruling rule_confirm(struct plan *plan)
{
	const struct range *range = &plan->range;
	const uint32_t *p;

	if (!doubt_has_one_suspect(plan)) {
		if (!plan_standing(plan, range->bad))
			confirm(plan, range->bad, PURPOSE_BAD_END);
		return plan->need_nr ? RULING_STOP : doubt_end_undecided(plan);
	}
	if (plan->options.confirm && plan_standing(plan, range->bad))
		plan_notify(plan, NOTICE_LIKELY_CULPRIT, range->bad);
	for_each_parent (p, plan->graph, range->bad) {
		if (range_has(range, *p, RANGE_ON_PATH))
			confirm(plan, *p, PURPOSE_PARENT);
	}
	confirm(plan, range->bad, PURPOSE_CONFIRM);
	if (plan->need_nr)
		return RULING_STOP;
	return plan_end(plan, ENDING_FOUND, NO_COMMIT);
}
