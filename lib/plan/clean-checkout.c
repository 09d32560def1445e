/*
 * --rebuild=clean. A clean checkout is another set-up than the user's tree, so
 * it counts only once the bad end has failed in both in the same way.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A flaky test gets this many runs to fail there. */
#define FLAKY_TRIES 100

/* The bad end's first failure in the user's tree, or NULL. */
static const struct observation *find_users_failure(const struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit == BAD_END && !seen->fresh &&
		    !seen->old_recipe && seen->verdict == VERDICT_BAD)
			return seen;
	}
	return NULL;
}

/* Whether the bad end has yet to fail there; if so, count its `tries`. */
static bool is_unproven(const struct plan *plan, size_t *tries)
{
	const struct observation *failure = plan->options.clean_checkout ?
						    find_users_failure(plan) :
						    NULL;

	for (size_t i = 0; failure && i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit != BAD_END || !seen->fresh || seen->old_recipe)
			continue;
		if (seen->verdict == VERDICT_BAD &&
		    seen->signature == failure->signature)
			return false;
		/* Only a pass can be chance. */
		*tries += seen->verdict == VERDICT_GOOD ? 1 : FLAKY_TRIES / 2;
	}
	return failure;
}

bool clean_checkout_is_unproven(const struct plan *plan)
{
	size_t tries = 0;

	return is_unproven(plan, &tries);
}

enum rule_action rule_clean_checkout(struct plan *plan)
{
	size_t tries = 0;

	if (!is_unproven(plan, &tries) || !tries)
		return RULE_NEXT;
	if (tries >= FLAKY_TRIES ||
	    (!plan->flaky && tries > plan->options.confirm &&
	     repeats_are_used_up(tries, plan_tally(plan, BAD_END)->seconds)))
		return plan_end(plan, PLAN_NEEDS_USERS_TREE, BAD_END);
	plan_need(plan, BAD_END, PURPOSE_BAD_END, true);
	return RULE_STOP;
}
