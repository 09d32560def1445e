/* Repeat a verdict until it can be trusted, and confirm the culprit. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* An unexpected verdict is repeated up to this many times and seconds. */
#define CHEAP_REPEATS 100
#define CHEAP_SECONDS 5.0

bool verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	/* The first run is not a repeat: it is why we suspect the commit. */
	return score_runs(&tally->fresh) >= plan->options.confirm &&
	       score_runs(&tally->today) > plan->options.confirm;
}

bool unexpected_verdict_is_confirmed(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);
	size_t runs = score_runs(&tally->today);

	if (!verdict_is_confirmed(plan, commit))
		return false;
	return !plan->options.confirm || runs >= CHEAP_REPEATS ||
	       tally->seconds / (double)runs * (double)(runs + 1) >=
		       CHEAP_SECONDS;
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

/* This is the only place where the exact search names a culprit. */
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
