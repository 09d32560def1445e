/* Read a plan's state: the marks for git, the progress and the result. */

#include "base/compat.h"
#include "plan/plan-internal.h"

static bool has_ended(const struct plan *plan, enum plan_outcome outcome)
{
	return plan->done && plan->outcome == outcome;
}

static void set_mark(struct plan *plan, size_t commit, enum verdict verdict)
{
	size_t i = 0;

	while (i < plan->mark_nr && plan->mark[i].commit != commit)
		i++;
	if (i == plan->mark_nr)
		ARRAY_PUSH(plan->mark, plan->mark_nr, plan->mark_alloc)
			->commit = commit;
	plan->mark[i].verdict = verdict;
}

static void mark_status(struct plan *plan, size_t commit)
{
	enum commit_status status = plan_commit_status(plan, commit);

	if (commit == BAD_END ||
	    plan_flagged(plan, commit, COMMIT_GOOD_END | COMMIT_USER_SKIP))
		return;
	if (commit == plan->range.bad)
		set_mark(plan, commit, VERDICT_BAD);
	else if (status == COMMIT_IS_SKIP)
		set_mark(plan, commit, VERDICT_SKIP);
	else if (status == COMMIT_IS_GOOD &&
		 range_has(&plan->range, commit, RANGE_ON_PATH))
		set_mark(plan, commit, VERDICT_GOOD);
}

/* Git ends a bisection only when every parent is good, on the path or not. */
static void mark_answer(struct plan *plan)
{
	const uint32_t *p;

	for_each_parent (p, plan->graph, plan->range.bad) {
		if (!plan_flagged(plan, *p, COMMIT_GOOD_END))
			set_mark(plan, *p, VERDICT_GOOD);
	}
	set_mark(plan, plan->range.bad, VERDICT_BAD);
}

static bool verdicts_can_be_marked(const struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if ((runs_are_flaky(t->today.good, t->today.bad) &&
		     plan_commit_status(plan, t->commit) != COMMIT_IS_SKIP) ||
		    ends_disagree(plan, t->commit))
			return false;
	}
	return plan->method == &exact_method && plan_has_candidates(plan) &&
	       !has_ended(plan, PLAN_NEW_TEST);
}

size_t plan_marks(struct plan *plan, const struct plan_mark **marks)
{
	plan->mark_nr = 0;
	if (verdicts_can_be_marked(plan)) {
		for (const struct tally *t = plan->tallies; t; t = t->next)
			mark_status(plan, t->commit);
	}
	if (has_ended(plan, PLAN_FOUND))
		mark_answer(plan);
	*marks = plan->mark;
	return plan->mark_nr;
}

static void estimate_work(const struct plan *plan, struct plan_status *status)
{
	double repeats = (double)plan->options.confirm;

	status->builds_left = status->runs_left = (double)plan->need_nr;
	if (plan->range.open) {
		status->builds_left += log2((double)status->left);
		status->runs_left = status->builds_left + 2 * repeats;
		status->builds_left += repeats > 0 ? 2 : 0;
		return;
	}
	for (size_t i = 0; i < plan->need_nr; i++) {
		const struct tally *t = plan_tally(plan, plan->need[i].commit);

		status->builds_left -= t->fresh.runs > 0;
		status->runs_left += fmax(repeats - (double)t->today.runs, 0);
	}
}

void plan_status(struct plan *plan, struct plan_status *status)
{
	memset(status, 0, sizeof(*status));
	for (size_t c = plan->range.bad; c < plan->range.end; c++)
		status->left += range_is_searched(&plan->range, c);
	status->good = plan->range.good;
	status->bad = plan->range.bad;
	status->confirming = plan->confirming ? plan->range.bad : NO_COMMIT;
	estimate_work(plan, status);
	if (plan->method->status)
		plan->method->status(plan, status);
	if (plan->done)
		status->builds_left = status->runs_left = 0;
}

uint64_t plan_last_unpassed(const struct plan *plan, size_t commit)
{
	return commit == NO_COMMIT ? 0 :
				     plan_tally(plan, commit)->last_unpassed;
}

static void list_candidates(struct plan *plan, struct plan_result *result)
{
	const struct range *range = &plan->range;

	ARRAY_GROW(plan->candidate, range->left + 1, plan->candidate_alloc);
	result->candidate = plan->candidate;
	if (plan->outcome == PLAN_NEW_TEST) {
		plan->candidate[result->candidate_nr++] = plan->new_test;
		return;
	}
	if (plan->outcome == PLAN_ROOT_OR_MERGE)
		plan->candidate[result->candidate_nr++] = plan->root;
	for (size_t c = range->end; c-- > range->bad;) {
		if (range_has(range, c, RANGE_CANDIDATE))
			plan->candidate[result->candidate_nr++] = c;
	}
}

static void find_failures(const struct plan *plan, struct plan_result *result)
{
	if (plan->first_other == NO_COMMIT)
		return;
	if (failure_is_other(plan, plan->first_other))
		result->first_other = plan->first_other;
	result->first_same = result->candidate[result->candidate_nr - 1];
	if (!has_ended(plan, PLAN_OTHER_FAILURE))
		return;
	/* If there are several other failures, name the one that hides ours. */
	if (result->stopped_at != NO_COMMIT)
		result->first_other = result->stopped_at;
	for (size_t i = result->candidate_nr; i--;) {
		if (failure_is_other(plan, result->candidate[i]))
			result->first_other = result->candidate[i];
	}
}

/* The user's word on the good end is not about a test that cannot run there. */
static bool starts_at_skipped_end(const struct plan *plan)
{
	size_t end = plan->range.good;

	return end != NO_COMMIT && plan->options.failure &&
	       plan->options.failure->by_name &&
	       plan_flagged(plan, end, COMMIT_OUTSIDE) &&
	       tally_is_skipped(plan_tally(plan, end));
}

static uint64_t count_confirm_runs(const struct plan *plan)
{
	if (!plan->options.confirm)
		return second_looks_were_taken(plan);
	if (plan->method == &exact_method)
		return plan->options.confirm;
	return plan_tally(plan, plan->range.bad)->fresh.runs;
}

void plan_result(struct plan *plan, struct plan_result *result)
{
	bool found = plan->outcome == PLAN_FOUND;

	if (!plan->done)
		BUG("the search has no result yet");
	*result = plan->result;
	result->outcome = plan->outcome;
	result->culprit = found ? plan->range.bad : NO_COMMIT;
	result->confirm_runs = found ? count_confirm_runs(plan) : 0;
	result->first_other = result->first_same = NO_COMMIT;
	result->broke = result->repaired = NO_COMMIT;
	result->may_be_older = plan->new_test != NO_COMMIT ||
			       starts_at_skipped_end(plan);
	result->selected = plan->selecting;
	result->layer_nr = plan_list_layers(plan, plan->range.bad, NULL,
					    result->layer);
	if (plan_has_candidates(plan)) {
		list_candidates(plan, result);
		find_failures(plan, result);
	}
	if (plan->outcome == PLAN_SKIPS)
		plan_find_stretch(plan, &result->broke, &result->repaired);
	if (plan->method->result)
		plan->method->result(plan, result);
	if (found && plan->options.check_revert)
		revert_conclude(plan, result);
}
