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

static bool is_contradicted(const struct plan *plan, const struct tally *tally)
{
	return (runs_are_flaky(tally->today.good, tally->today.bad) &&
		plan_commit_status(plan, tally->commit) != COMMIT_IS_SKIP) ||
	       ends_disagree(plan, tally->commit,
			     plan_commit_status(plan, tally->commit));
}

static bool verdicts_can_be_marked(const struct plan *plan)
{
	if (plan->method != &exact_method || has_ended(plan, PLAN_NEW_TEST) ||
	    !plan_has_candidates(plan))
		return false;
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		if (is_contradicted(plan, &plan->evidence.tally[i]))
			return false;
	}
	return true;
}

size_t plan_marks(struct plan *plan, const struct plan_mark **marks)
{
	plan->mark_nr = 0;
	if (verdicts_can_be_marked(plan)) {
		for (size_t i = 0; i < plan->evidence.tally_nr; i++)
			mark_status(plan, plan->evidence.tally[i].commit);
	}
	if (has_ended(plan, PLAN_FOUND))
		mark_answer(plan);
	*marks = plan->mark;
	return plan->mark_nr;
}

static size_t count_left(const struct range *range)
{
	size_t left = 1;

	if (!range->open_on_paths)
		return range->left;
	for (size_t c = range->bad + 1; c < range->end; c++)
		left += range_has(range, c, RANGE_CANDIDATE) &&
			!(range->graph->flags[c] & range->later);
	return left;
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
		const struct tally *tally = plan_tally(plan,
						       plan->need[i].commit);

		status->builds_left -= score_runs(&tally->fresh) > 0;
		status->runs_left +=
			fmax(repeats - (double)score_runs(&tally->today), 0);
	}
}

void plan_status(struct plan *plan, struct plan_status *status)
{
	memset(status, 0, sizeof(*status));
	status->left = count_left(&plan->range);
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
	for (size_t i = plan->evidence.nr; i--;) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit == commit && seen->verdict != VERDICT_GOOD &&
		    evidence_counts(&plan->evidence, seen))
			return seen->serial;
	}
	return 0;
}

static void list_candidates(struct plan *plan, struct plan_result *result)
{
	const struct range *range = &plan->range;

	plan->candidate_nr = 0;
	if (plan->outcome == PLAN_ROOT_OR_MERGE ||
	    plan->outcome == PLAN_NEW_TEST)
		*ARRAY_PUSH(plan->candidate, plan->candidate_nr,
			    plan->candidate_alloc) =
			plan->outcome == PLAN_NEW_TEST ? plan->new_test :
							 plan->root;
	for (size_t c = range->end; c-- > range->bad;) {
		if (range_has(range, c, RANGE_CANDIDATE) &&
		    plan->outcome != PLAN_NEW_TEST)
			*ARRAY_PUSH(plan->candidate, plan->candidate_nr,
				    plan->candidate_alloc) = c;
	}
	result->candidate = plan->candidate;
	result->candidate_nr = plan->candidate_nr;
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

void plan_result(struct plan *plan, struct plan_result *result)
{
	if (!plan->done)
		BUG("the search has no result yet");
	*result = (struct plan_result){
		.outcome = plan->outcome,
		.culprit = NO_COMMIT,
		.stopped_at = plan->stopped_at,
		.first_other = NO_COMMIT,
		.first_same = NO_COMMIT,
		.broke = NO_COMMIT,
		.repaired = NO_COMMIT,
		.may_be_older = plan->new_test != NO_COMMIT ||
				starts_at_skipped_end(plan),
		.rewrites_test = plan->rewrites_test,
		.reworded = plan->reworded,
		.guilty_repairs = plan->guilty_repairs,
		.last_pass = plan->last_pass,
		.selected = plan->evidence.selecting,
	};
	result->layer_nr = plan_list_layers(plan, plan->range.bad, NULL,
					    result->layer);
	if (plan_has_candidates(plan)) {
		list_candidates(plan, result);
		find_failures(plan, result);
	}
	if (has_ended(plan, PLAN_FOUND))
		result->culprit = plan->range.bad;
	if (has_ended(plan, PLAN_FOUND) && second_looks_were_taken(plan))
		result->confirm_runs = 1;
	if (has_ended(plan, PLAN_FOUND) && plan->options.confirm)
		result->confirm_runs =
			plan->method == &exact_method ?
				plan->options.confirm :
				score_runs(&plan_tally(plan, plan->range.bad)
						    ->fresh);
	if (has_ended(plan, PLAN_SKIPS))
		plan_find_stretch(plan, &result->broke, &result->repaired);
	if (plan->method->result)
		plan->method->result(plan, result);
	if (has_ended(plan, PLAN_FOUND) && plan->options.check_revert)
		revert_conclude(plan, result);
}
