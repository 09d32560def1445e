/* Check that the ends are good and bad as the user said, as late as is safe. */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* After this many verdicts that are all the same, probe the opposite end. */
#define ONE_SIDED 4

enum rule_action ends_give_up(struct plan *plan, size_t end)
{
	if (end == BAD_END)
		return plan_end(plan, PLAN_FAILS_NOWHERE, end);
	if (plan_flagged(plan, end, COMMIT_GOOD_END))
		return plan_end(plan, PLAN_FAILS_EVERYWHERE, end);
	return plan_end(plan, PLAN_BAD_MERGE_BASE, end);
}

enum rule_action rule_ends_agree(struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		size_t end = t->commit;

		if (!ends_disagree(plan, end))
			continue;
		/* An old commit may only lack the test. */
		if (end != BAD_END && failure_is_in_doubt(plan, end))
			return failure_compare(plan, end);
		/* With tests that were carried back, little is claimed. */
		if (unexpected_verdict_is_confirmed(plan, end) ||
		    plan_variant_of(plan, end).laid)
			return ends_give_up(plan, end);
		plan_notify(plan, NOTICE_END_DISAGREES, end);
		return plan_need(plan, end,
				 plan_purpose_of(plan, end, PURPOSE_MERGE_BASE),
				 true);
	}
	return RULE_NEXT;
}

static bool probe_end(struct plan *plan, size_t end, bool can_wait)
{
	if (plan_commit_status(plan, end))
		return false;
	plan_need(plan, end, plan_purpose_of(plan, end, PURPOSE_GOOD_END),
		  false);
	plan->need[plan->need_nr - 1].can_wait = can_wait;
	return true;
}

/* The older end's runs that are due, if the others are judged by them. */
static size_t runs_of_reference(const struct plan *plan)
{
	size_t runs = 1;

	if (!plan->options.compares_output)
		return plan->options.finds_fix;

	/* A line may show the time, so the second run is not made at once. */
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (runs_are_flaky(t->today.good, t->today.bad))
			return DEFAULT_CONFIRM;
		if (t->today.bad)
			runs = 2;
	}
	return runs;
}

enum rule_action rule_reference(struct plan *plan)
{
	size_t end = plan_good_end(plan), due = runs_of_reference(plan);
	const struct observation *seen = NULL;

	if (plan_is_skipped(plan, end))
		return plan->options.compares_output ?
			       plan_end(plan, PLAN_NO_REFERENCE, end) :
			       RULE_NEXT;
	while (due && plan_each_run(plan, end, &seen))
		due--;
	return due ? plan_need(plan, end, PURPOSE_GOOD_END, false) : RULE_NEXT;
}

/* The ends tell which tests to hunt: those that fail only at the bad one. */
enum rule_action rule_consult_ends(struct plan *plan)
{
	const struct tally *end = plan_tally(plan, BAD_END);
	size_t good = plan_good_end(plan);
	bool named = false, partly = false, passed = false;

	for (size_t i = 0; i < plan->log_nr; i++) {
		const struct observation *seen = &plan->log[i];

		named |= seen->names_tests;
		partly |= seen->fails_only_some && !seen->old_recipe;
		passed |= seen->verdict == VERDICT_GOOD && !seen->old_recipe;
	}
	if (named && !plan->options.any_failure && !end->today.runs &&
	    !plan_is_skipped(plan, BAD_END))
		return plan_need(plan, BAD_END, PURPOSE_BAD_END, false);
	if (!partly || passed || plan_has_probed(plan, good) ||
	    plan_is_skipped(plan, good))
		return RULE_NEXT;
	return plan_need(plan, good,
			 plan_purpose_of(plan, good, PURPOSE_GOOD_END), false);
}

enum rule_action rule_probe_ends(struct plan *plan)
{
	bool searching = plan->range.open, wants_good_end;
	size_t good = 0, bad = 0;

	for (const struct tally *t = plan->tallies; t; t = t->next) {
		enum commit_status status = plan_commit_status(plan, t->commit);

		good += status == COMMIT_IS_GOOD;
		bad += status == COMMIT_IS_BAD && t->commit != BAD_END;
	}
	if (plan->options.confirm || (plan->options.skips_failed_builds &&
				      plan->log_nr && plan->log->build_failed))
		probe_end(plan, BAD_END, false);
	else if (searching && good >= ONE_SIDED && !bad)
		probe_end(plan, BAD_END, true);
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_purpose_of(plan, plan->outside[i], PURPOSE_SEARCH) ==
		    PURPOSE_MERGE_BASE)
			probe_end(plan, plan->outside[i], false);
	}

	/* If that end fails too, the user is spared a rebuild. */
	wants_good_end = searching ? bad >= ONE_SIDED :
				     bad && plan->options.confirm &&
					     plan_has_one_suspect(plan);
	for (size_t i = 0; wants_good_end && !good && i < plan->outside_nr;
	     i++) {
		if (plan_flagged(plan, plan->outside[i], COMMIT_GOOD_END) &&
		    probe_end(plan, plan->outside[i], true))
			break;
	}
	return RULE_NEXT;
}

/*
 * --rebuild=clean. A clean checkout is another set-up than the user's tree, so
 * it counts only once the bad end has failed in both in the same way.
 */

/* A flaky test gets this many runs to fail there. */
#define FLAKY_TRIES 100

/* Whether the bad end has yet to fail there; if so, count its `tries`. */
static bool is_unproven(const struct plan *plan, size_t *tries)
{
	const struct observation *seen = NULL, *users = NULL;

	while (plan->options.clean_checkout && !users &&
	       plan_each_run(plan, BAD_END, &seen)) {
		if (!seen->fresh && seen->verdict == VERDICT_BAD)
			users = seen;
	}
	for (seen = NULL; users && plan_each_run(plan, BAD_END, &seen);) {
		if (!seen->fresh)
			continue;
		if (seen->verdict == VERDICT_BAD &&
		    seen->signature == users->signature)
			return false;
		/* Only a pass can be chance. */
		*tries += seen->verdict == VERDICT_GOOD ? 1 : FLAKY_TRIES / 2;
	}
	return users;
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
	return plan_need(plan, BAD_END, PURPOSE_BAD_END, true);
}
