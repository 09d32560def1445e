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
	const struct tally *own = plan_tally(plan, commit);

	for (size_t i = 0; i < own->signature_nr; i++) {
		if (tally_has_signature(plan_tally(plan, other),
					own->signature[i]))
			return true;
	}
	return false;
}

static bool has_failed(const struct plan *plan, size_t commit)
{
	return plan_tally(plan, commit)->signature_nr;
}

enum verdict plan_takes_failure_as(const struct plan *plan, uint64_t signature)
{
	struct observation seen = { .verdict = VERDICT_BAD,
				    .signature = signature };

	plan_apply_recounts(plan, &seen);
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

bool failure_is_in_doubt(const struct plan *plan, size_t commit)
{
	if (plan->options.any_failure || plan->first_other != NO_COMMIT ||
	    !has_failed(plan, commit) ||
	    plan_commit_status(plan, BAD_END) == COMMIT_IS_SKIP)
		return false;
	if (has_failed(plan, BAD_END))
		return !fails_like(plan, commit, BAD_END);
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (t->signature_nr && !fails_like(plan, commit, t->commit))
			return true;
	}
	return false;
}

/* One bug may have several messages; --no-confirm still looks for them. */
static bool look_again(struct plan *plan, size_t commit, bool thoroughly)
{
	uint64_t repeats = plan->options.confirm ? plan->options.confirm :
						   DEFAULT_CONFIRM;
	const struct tally *tally = plan_tally(plan, commit);

	if (tally->today.runs + tally->skips > (thoroughly ? repeats : 1))
		return false;
	plan_reopen(plan, commit, PURPOSE_COMPARE);
	return true;
}

enum rule_action failure_compare(struct plan *plan, size_t commit)
{
	bool wavers = plan->flaky || plan_tally(plan, commit)->signature_nr > 1;

	if (!plan_tally(plan, BAD_END)->today.runs)
		return plan_reopen(plan, BAD_END, PURPOSE_BAD_END);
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
	if (plan_tally(plan, parent)->had_no_chance && !plan->selecting &&
	    !plan->selection_failed && plan->options.may_select)
		return plan_reopen(plan, plan->range.bad, PURPOSE_SELECT);
	if (theirs && failure_is_other(plan, parent))
		relation = known_failure_relate(plan->options.failure,
						plan_run(plan, theirs->serial),
						plan_run(plan, ours->serial));
	if (relation == RELATION_OTHER_PLACE && plan->options.may_lay) {
		const struct search_fact *files =
			plan_fact(plan, FACT_FILES, plan->range.bad, parent);

		if (!files)
			return RULE_STOP;
		if (files->rewrites_failing_line)
			relation = RELATION_HAS_IT;
	}
	if (relation == RELATION_LACKS_IT) {
		plan_recount(plan, theirs->signature, 0);
		return plan_start_over(plan);
	}
	if (relation == RELATION_HAS_IT && plan->recount_nr < MOST_REWORDINGS) {
		if (plan->result.reworded == NO_COMMIT)
			plan->result.reworded = plan->range.bad;
		plan_recount(plan, theirs->signature, ours->signature);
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

	for (size_t i = 0; action == RULE_NEXT && i < plan->range.parent_nr;
	     i++) {
		size_t parent = plan->range.parent[i];

		if (plan_commit_status(plan, parent) == COMMIT_IS_SKIP &&
		    plan_commit_status(plan, plan->range.bad) ==
			    COMMIT_IS_BAD &&
		    !plan_flagged(plan, parent, COMMIT_USER_SKIP))
			action = relate_parent(plan, parent);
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
		if (plan->options.confirm && !tally->fresh.runs &&
		    !tally->skips) {
			plan_reopen(plan, *p, PURPOSE_COMPARE);
			plan->need->fresh = true;
			return RULE_STOP;
		}
	}
	/* The first failure may have been a stray one, or the rig may have
	 * broken. */
	return look_again(plan, BAD_END, true) ? RULE_STOP : RULE_NEXT;
}
