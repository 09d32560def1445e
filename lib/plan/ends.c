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
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t end = plan->evidence.tally[i].commit;

		if (!ends_disagree(plan, end, plan_commit_status(plan, end)))
			continue;
		/* An old commit may only lack the test. */
		if (end != BAD_END && failure_is_in_doubt(plan, end))
			return failure_compare(plan, end);
		/* With tests that were carried back, little is claimed. */
		if (unexpected_verdict_is_confirmed(plan, end) ||
		    evidence_variant_of(&plan->evidence, end).laid)
			return ends_give_up(plan, end);
		plan_notify(plan, NOTICE_END_DISAGREES, end);
		plan_need(plan, end,
			  plan_purpose_of(plan, end, PURPOSE_MERGE_BASE), true);
		return RULE_STOP;
	}
	return RULE_NEXT;
}

static struct score count_statuses(const struct plan *plan)
{
	struct score score = { 0, 0 };

	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t commit = plan->evidence.tally[i].commit;

		score.good += plan_commit_status(plan, commit) ==
			      COMMIT_IS_GOOD;
		score.bad += commit != BAD_END &&
			     plan_commit_status(plan, commit) == COMMIT_IS_BAD;
	}
	return score;
}

static bool probe_end(struct plan *plan, size_t end, bool can_wait)
{
	if (plan_commit_status(plan, end))
		return false;
	plan_need(plan, end, plan_purpose_of(plan, end, PURPOSE_GOOD_END),
		  false)
		->can_wait = can_wait;
	return true;
}

static void probe_a_good_end(struct plan *plan)
{
	for (size_t i = 0; i < plan->outside_nr; i++) {
		size_t end = plan->outside[i];

		if (plan_flagged(plan, end, COMMIT_GOOD_END) &&
		    probe_end(plan, end, true))
			return;
	}
}

/* The older end's runs that are due, if the others are judged by them. */
static size_t runs_of_reference(const struct plan *plan)
{
	size_t runs = plan->options.finds_fix || plan->options.compares_output;

	/* A line may show the time, so the second run is not made at once. */
	for (size_t i = 0;
	     plan->options.compares_output && i < plan->evidence.tally_nr;
	     i++) {
		const struct score *score = &plan->evidence.tally[i].today;

		if (runs_are_flaky(score->good, score->bad))
			return DEFAULT_CONFIRM;
		if (score->bad)
			runs = 2;
	}
	return runs;
}

enum rule_action rule_reference(struct plan *plan)
{
	size_t end = plan_good_end(plan), runs = 0;

	for (size_t i = 0; i < plan->evidence.nr; i++)
		runs += plan->evidence.log[i].commit == end &&
			!plan->evidence.log[i].old_recipe;
	if (plan_is_skipped(plan, end))
		return plan->options.compares_output ?
			       plan_end(plan, PLAN_NO_REFERENCE, end) :
			       RULE_NEXT;
	if (runs >= runs_of_reference(plan))
		return RULE_NEXT;
	plan_need(plan, end, PURPOSE_GOOD_END, false);
	return RULE_STOP;
}

/* The ends tell which tests to hunt: those that fail only at the bad one. */
enum rule_action rule_consult_ends(struct plan *plan)
{
	const struct tally *end = plan_tally(plan, BAD_END);
	size_t good = plan_good_end(plan);
	bool named = false, partly = false, passed = false;

	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		named |= seen->names_tests;
		partly |= seen->fails_only_some && !seen->old_recipe;
		passed |= seen->verdict == VERDICT_GOOD && !seen->old_recipe;
	}
	if (named && !plan->options.any_failure && !score_runs(&end->today) &&
	    !plan_is_skipped(plan, BAD_END)) {
		plan_need(plan, BAD_END, PURPOSE_BAD_END, false);
		return RULE_STOP;
	}
	if (!partly || passed || plan_has_probed(plan, good) ||
	    plan_is_skipped(plan, good))
		return RULE_NEXT;
	plan_need(plan, good, plan_purpose_of(plan, good, PURPOSE_GOOD_END),
		  false);
	return RULE_STOP;
}

enum rule_action rule_probe_ends(struct plan *plan)
{
	struct score seen = count_statuses(plan);
	bool searching = plan->range.open;

	if (plan->options.confirm ||
	    (plan->options.skips_failed_builds && plan->evidence.nr &&
	     plan->evidence.log->build_failed))
		probe_end(plan, BAD_END, false);
	else if (searching && seen.good >= ONE_SIDED && !seen.bad)
		probe_end(plan, BAD_END, true);
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_purpose_of(plan, plan->outside[i], PURPOSE_SEARCH) ==
		    PURPOSE_MERGE_BASE)
			probe_end(plan, plan->outside[i], false);
	}
	if (searching && seen.bad >= ONE_SIDED && !seen.good)
		probe_a_good_end(plan);
	/* If that end fails too, the user is spared a rebuild. */
	if (!searching && seen.bad && !seen.good && plan->options.confirm &&
	    plan_has_one_suspect(plan))
		probe_a_good_end(plan);
	return RULE_NEXT;
}

/*
 * --rebuild=clean. A clean checkout is another set-up than the user's tree, so
 * it counts only once the bad end has failed in both in the same way.
 */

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
