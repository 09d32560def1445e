/*
 * Decide whether the recipe works in the clean checkout. If a run there
 * disagrees with the user's tree, either that tree is stale, or the recipe
 * needs something that only it has. The two ends tell which.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* How a run in the clean checkout compares with those in the user's tree. */
enum agreement {
	AGREES,
	OPPOSITE, /* good for bad, or the reverse, as a flaky test gives */
	UNLIKE, /* a skip, or a failure that the user's tree never had */
};

bool plan_uses_clean_checkout(const struct plan *plan)
{
	return plan->options.clean_checkout && !plan->evidence.without_clean;
}

static bool is_users(const struct observation *seen, enum verdict verdict)
{
	return !seen->clean && !seen->old_recipe && seen->verdict == verdict;
}

/* The runs of `commit` in the user's tree; of all commits for NO_COMMIT. */
static struct score users_score(const struct evidence *evidence, size_t commit)
{
	struct score score = { 0, 0 };

	for (size_t i = 0; i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (commit != NO_COMMIT && seen->commit != commit)
			continue;
		score.good += is_users(seen, VERDICT_GOOD);
		score.bad += is_users(seen, VERDICT_BAD);
	}
	return score;
}

static size_t users_failures_like(const struct evidence *evidence,
				  const struct observation *failure)
{
	size_t nr = 0;

	for (size_t i = 0; i < evidence->nr; i++)
		nr += is_users(&evidence->log[i], VERDICT_BAD) &&
		      evidence->log[i].signature == failure->signature;
	return nr;
}

/* Whether the user's tree has failed like this, or never twice in one way. */
static bool is_known_failure(const struct evidence *evidence,
			     const struct observation *failure)
{
	if (users_failures_like(evidence, failure))
		return true;
	for (size_t i = 0; i < evidence->nr; i++) {
		if (is_users(&evidence->log[i], VERDICT_BAD) &&
		    users_failures_like(evidence, &evidence->log[i]) > 1)
			return false;
	}
	return users_score(evidence, NO_COMMIT).bad > 1;
}

static enum agreement compare(const struct plan *plan,
			      const struct observation *seen)
{
	struct score score = users_score(&plan->evidence, seen->commit);

	if (seen->verdict == VERDICT_SKIP ||
	    (seen->verdict == VERDICT_BAD &&
	     !is_known_failure(&plan->evidence, seen)))
		return UNLIKE;
	if (plan->flaky)
		return AGREES;
	if (seen->verdict == VERDICT_BAD)
		return score.bad || (!score.good && plan->trial.passed) ?
			       AGREES :
			       OPPOSITE;
	return score.good || !score.bad ? AGREES : OPPOSITE;
}

/* Whether this run shows that the bug can be seen in the clean checkout. */
static bool shows_bug(const struct plan *plan, const struct observation *seen)
{
	struct score all = users_score(&plan->evidence, NO_COMMIT);

	if (seen->verdict != VERDICT_BAD)
		return false;
	return is_known_failure(&plan->evidence, seen) ||
	       (seen->commit == BAD_END && (!all.good || !all.bad));
}

static void take_clean_run(struct plan *plan, const struct observation *seen)
{
	struct clean_trial *trial = &plan->trial;
	enum agreement agreement = compare(plan, seen);

	if (!trial->in_doubt && agreement != AGREES) {
		trial->in_doubt = true;
		trial->commit = seen->commit;
		trial->may_be_flaky = agreement == OPPOSITE;
		trial->failed &= !trial->users_tree_fails;
	}
	trial->passed |= seen->verdict == VERDICT_GOOD;
	/* A test can fail here because it reads the user's tree by its path. */
	if (trial->in_doubt && trial->users_tree_fails)
		return;
	trial->failed |= shows_bug(plan, seen);
	trial->tried_bad_end |= seen->commit == BAD_END;
}

static void take_runs(struct plan *plan)
{
	struct clean_trial *trial = &plan->trial;

	for (; trial->taken < plan->evidence.nr; trial->taken++) {
		const struct observation *seen =
			&plan->evidence.log[trial->taken];

		if (seen->old_recipe || seen->misled)
			continue;
		if (seen->clean) {
			take_clean_run(plan, seen);
			continue;
		}
		/* In doubt, it has one try at passing. */
		trial->users_tree_fails = seen->verdict == VERDICT_BAD &&
					  !trial->in_doubt;
		if (seen->verdict == VERDICT_GOOD)
			trial->users_good = seen->commit;
	}
}

enum rule_action plan_leave_clean_checkout(struct plan *plan)
{
	if (plan->options.clean_checkout_only)
		return plan_end(plan, PLAN_NEEDS_USERS_TREE, NO_COMMIT);
	plan_notify(plan, NOTICE_IN_PLACE, NO_COMMIT);
	evidence_drop_clean(&plan->evidence);
	plan->first_other = NO_COMMIT;
	return RULE_AGAIN;
}

static enum rule_action run_clean(struct plan *plan, size_t commit)
{
	plan_need(plan, commit, plan_purpose_of(plan, commit, PURPOSE_CONFIRM),
		  true);
	return RULE_STOP;
}

static size_t find_good_end(const struct plan *plan)
{
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_flagged(plan, plan->outside[i], COMMIT_ANCHOR) &&
		    !plan_flagged(plan, plan->outside[i], COMMIT_USER_SKIP))
			return plan->outside[i];
	}
	return NO_COMMIT;
}

static bool has_clean_run(const struct plan *plan, size_t commit)
{
	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->clean && seen->commit == commit &&
		    !seen->old_recipe && !seen->misled)
			return true;
	}
	return false;
}

/* Returns RULE_NEXT once the ends have differed as they should. */
static enum rule_action ask_ends(struct plan *plan)
{
	struct clean_trial *trial = &plan->trial;
	const struct observation *last =
		&plan->evidence.log[plan->evidence.nr - 1];
	size_t good_end = find_good_end(plan);

	if (!trial->passed &&
	    (good_end == NO_COMMIT || has_clean_run(plan, good_end)))
		return plan_leave_clean_checkout(plan);
	if (!trial->failed && !plan->flaky &&
	    (trial->tried_bad_end ||
	     plan_flagged(plan, BAD_END, COMMIT_USER_SKIP)))
		return plan_leave_clean_checkout(plan);
	if (!trial->passed)
		return run_clean(plan, good_end);
	if (trial->failed || plan->flaky)
		return RULE_NEXT;
	/* A repeat needs no build, and exposes a test that passes only once. */
	if (last->commit == good_end && last->clean && !last->repeat &&
	    score_runs(&plan_tally(plan, good_end)->fresh) == 1 &&
	    last->verdict == VERDICT_GOOD)
		return run_clean(plan, good_end);
	if (trial->users_tree_fails && trial->users_good != NO_COMMIT &&
	    !plan->evidence.builds_fresh) {
		plan_need(plan, trial->users_good, PURPOSE_CONFIRM, false)
			->slot = SLOT_FIRST;
		return RULE_STOP;
	}
	trial->users_tree_fails = false;
	return run_clean(plan, BAD_END);
}

enum rule_action rule_clean_checkout(struct plan *plan)
{
	struct clean_trial *trial = &plan->trial;
	const struct tally *tally;
	enum rule_action action;

	if (!plan_doubts_clean_checkout(plan))
		return RULE_NEXT;
	take_runs(plan);
	if (!trial->in_doubt) {
		trial->works = trial->passed && trial->failed;
		return RULE_NEXT;
	}
	tally = plan_tally(plan, trial->commit);
	if (runs_are_flaky(tally->fresh.good, tally->fresh.bad) &&
	    trial->may_be_flaky) {
		trial->works = true;
		return RULE_NEXT;
	}
	if (trial->may_be_flaky && !plan->flaky &&
	    score_runs(&tally->fresh) + tally->skips < plan->options.confirm)
		return run_clean(plan, trial->commit);
	if (!trial->passed || !trial->failed)
		plan_notify(plan, NOTICE_CLEAN_DISAGREES, trial->commit);
	action = ask_ends(plan);
	if (action != RULE_NEXT)
		return action;
	trial->works = true;
	/* The other rules tell a stale build from a flaky test. */
	if (trial->may_be_flaky || plan->flaky ||
	    score_runs(&tally->today) == score_runs(&tally->fresh))
		return RULE_NEXT;
	plan_drop_stale_runs(plan, trial->commit);
	return RULE_AGAIN;
}

bool plan_doubts_clean_checkout(const struct plan *plan)
{
	return plan_uses_clean_checkout(plan) && !plan->trial.works;
}
