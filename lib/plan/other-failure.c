/*
 * Tell the bad end's failure from unrelated ones. At first every failure counts
 * as the same; only the commit that is about to be blamed is checked.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

static bool fails_like(const struct plan *plan, size_t commit, size_t other)
{
	return tally_fails_like(plan_tally(plan, commit),
				plan_tally(plan, other));
}

static bool has_failed(const struct plan *plan, size_t commit)
{
	return plan_tally(plan, commit)->signature_nr;
}

bool plan_skips_other_failures(const struct plan *plan)
{
	return plan->first_other != NO_COMMIT;
}

bool failure_is_other(const struct plan *plan, size_t commit)
{
	return plan->first_other != NO_COMMIT && has_failed(plan, commit) &&
	       has_failed(plan, BAD_END) && !fails_like(plan, commit, BAD_END);
}

static bool all_fail_like(const struct plan *plan, size_t commit)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t other = plan->evidence.tally[i].commit;

		if (has_failed(plan, other) && !fails_like(plan, commit, other))
			return false;
	}
	return true;
}

bool failure_is_in_doubt(const struct plan *plan, size_t commit)
{
	if (plan->options.any_failure || plan->first_other != NO_COMMIT ||
	    !has_failed(plan, commit) ||
	    plan_commit_status(plan, BAD_END) == COMMIT_IS_SKIP)
		return false;
	if (has_failed(plan, BAD_END))
		return !fails_like(plan, commit, BAD_END);
	return !all_fail_like(plan, commit);
}

/* One bug may have several messages; --no-confirm still looks for them. */
static bool look_again(struct plan *plan, size_t commit, bool fresh)
{
	uint64_t repeats = plan->options.confirm ? plan->options.confirm :
						   DEFAULT_CONFIRM;
	const struct tally *tally = plan_tally(plan, commit);

	if (tally->today.bad > repeats && (!fresh || tally->fresh.bad))
		return false;
	plan_need(plan, commit, PURPOSE_COMPARE, fresh);
	return true;
}

enum rule_action failure_compare(struct plan *plan, size_t commit)
{
	/* On a fresh build, these runs count as the commit's confirmation. */
	if ((has_failed(plan, BAD_END) &&
	     look_again(plan, commit, plan->options.confirm)) ||
	    look_again(plan, BAD_END, false))
		return RULE_STOP;
	plan->first_other = commit;
	plan_notify(plan, NOTICE_OTHER_FAILURE, commit);
	return RULE_AGAIN;
}

enum rule_action rule_same_failure(struct plan *plan)
{
	if (!failure_is_in_doubt(plan, plan->range.bad))
		return RULE_NEXT;
	return failure_compare(plan, plan->range.bad);
}
