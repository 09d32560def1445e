/*
 * Tell the bad end's failure from unrelated ones. At first every failure counts
 * as the same; only the commit that is about to be blamed is checked. If its
 * failure is another, the search finds the commit where ours starts, and asks
 * what the failure of that commit's parent has to do with it.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A failure that is reworded more often than this is not followed further. */
#define MOST_REWORDINGS 8

static bool fails_like(const struct plan *plan, size_t commit, size_t other)
{
	return tally_fails_like(plan_tally(plan, commit),
				plan_tally(plan, other));
}

static bool has_failed(const struct plan *plan, size_t commit)
{
	return plan_tally(plan, commit)->signature_nr;
}

enum verdict plan_takes_failure_as(const struct plan *plan, uint64_t signature)
{
	struct observation seen = { .verdict = VERDICT_BAD,
				    .signature = signature };

	evidence_apply_recounts(&plan->evidence, &seen);
	if (seen.verdict == VERDICT_BAD && plan->first_other != NO_COMMIT &&
	    !tally_has_signature(plan_tally(plan, BAD_END), seen.signature))
		return VERDICT_SKIP;
	return seen.verdict;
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
static bool look_again(struct plan *plan, size_t commit, bool thoroughly)
{
	uint64_t repeats = plan->options.confirm ? plan->options.confirm :
						   DEFAULT_CONFIRM;
	const struct tally *tally = plan_tally(plan, commit);

	if (score_runs(&tally->today) + tally->skips >
	    (thoroughly ? repeats : 1))
		return false;
	plan_reopen(plan, commit, PURPOSE_COMPARE);
	return true;
}

enum rule_action failure_compare(struct plan *plan, size_t commit)
{
	bool wavers = plan->flaky || plan_tally(plan, commit)->signature_nr > 1;

	if (!score_runs(&plan_tally(plan, BAD_END)->today)) {
		plan_reopen(plan, BAD_END, PURPOSE_BAD_END);
		return RULE_STOP;
	}
	if (look_again(plan, commit, wavers) ||
	    (wavers && look_again(plan, BAD_END, true)))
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

/* `parent` is skipped or fails otherwise, and its child is the first to fail as
 * we know. */
static enum rule_action relate_parent(struct plan *plan, size_t parent)
{
	const struct observation *theirs = plan_last_failure(plan, parent);
	const struct observation *ours = plan_last_failure(plan,
							   plan->range.bad);
	enum relation relation = RELATION_NONE;

	if (!ours || !plan->options.failure)
		return RULE_NEXT;
	/* Run alone, the hunted tests get the chance that others denied them.
	 */
	if (plan_tally(plan, parent)->had_no_chance &&
	    plan->selection == SELECTION_UNTRIED && plan->options.may_select)
		return selection_try(plan, plan->range.bad);
	if (theirs && failure_is_other(plan, parent))
		relation = known_failure_relate(plan->options.failure,
						plan_run(plan, theirs),
						plan_run(plan, ours));
	if (relation == RELATION_OTHER_PLACE && plan->options.may_lay) {
		const struct plan_fact *files =
			plan_fact(plan, FACT_FILES, plan->range.bad, parent);

		if (!files)
			return RULE_STOP;
		if (files->rewrites_failing_line)
			relation = RELATION_HAS_IT;
	}
	if (relation == RELATION_LACKS_IT) {
		evidence_recount(&plan->evidence, theirs->signature, 0);
		return plan_start_over(plan);
	}
	if (relation == RELATION_HAS_IT &&
	    plan->evidence.recount_nr < MOST_REWORDINGS) {
		if (plan->reworded == NO_COMMIT)
			plan->reworded = plan->range.bad;
		evidence_recount(&plan->evidence, theirs->signature,
				 ours->signature);
		return plan_start_over(plan);
	}
	return plan->options.may_lay ?
		       bounds_try_parent(plan, parent,
					 relation == RELATION_OTHER_PLACE) :
		       RULE_NEXT;
}

enum rule_action rule_failing_parents(struct plan *plan)
{
	enum rule_action action = RULE_NEXT;
	const uint32_t *p;

	for_each_parent (p, plan->graph, plan->range.bad) {
		if (action == RULE_NEXT &&
		    plan_commit_status(plan, *p) == COMMIT_IS_SKIP &&
		    plan_commit_status(plan, plan->range.bad) ==
			    COMMIT_IS_BAD &&
		    !plan_flagged(plan, *p, COMMIT_USER_SKIP) &&
		    range_has(&plan->range, *p, RANGE_ON_PATH))
			action = relate_parent(plan, *p);
	}
	return action;
}

/* Two runs do not show every message of one bug; make sure before we give up.
 */
enum rule_action rule_surely_other(struct plan *plan)
{
	const uint32_t *p;

	if (plan->outcome != PLAN_OTHER_FAILURE)
		return RULE_NEXT;
	for_each_parent (p, plan->graph, plan->range.bad) {
		const struct tally *tally = plan_tally(plan, *p);

		if (!failure_is_other(plan, *p) || !tally->today.bad)
			continue;
		if (look_again(plan, *p, true))
			return RULE_STOP;
		/* It may be a stale build that fails otherwise. */
		if (plan->options.confirm && !score_runs(&tally->fresh) &&
		    !tally->skips) {
			plan_reopen(plan, *p, PURPOSE_COMPARE)->fresh = true;
			return RULE_STOP;
		}
	}
	/* The first failure may have been a stray one, or the rig may have
	 * broken. */
	return look_again(plan, BAD_END, true) ? RULE_STOP : RULE_NEXT;
}
