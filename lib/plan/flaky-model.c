/* What the posterior of a flaky search says of each commit. */

#include "base/compat.h"
#include "plan/flaky.h"

bool flaky_is_skipped(const struct plan *plan, size_t commit)
{
	const struct tally *tally = plan_tally(plan, commit);

	return plan_is_skipped(plan, commit) ||
	       (!tally->today.good && failure_is_other(plan, commit));
}

/* The model leaves out old fork points, since they may have an older bug. */
bool flaky_is_modelled(const struct plan *plan, size_t commit)
{
	return plan->flaky->posterior.row_of[commit] ||
	       plan_flagged(plan, commit, COMMIT_ANCHOR);
}

static bool has_older_bug(const struct plan *plan, size_t commit)
{
	return plan_flagged(plan, commit, COMMIT_OUTSIDE) &&
	       plan_commit_status(plan, commit) == COMMIT_IS_BAD;
}

static enum commit_status assumed_status(const struct plan *plan, size_t commit,
					 bool has_bug)
{
	if (has_older_bug(plan, commit))
		return COMMIT_IS_BAD;
	if (flaky_is_skipped(plan, commit))
		return COMMIT_IS_SKIP;
	if (!score_runs(&plan_tally(plan, commit)->today))
		return COMMIT_IS_UNKNOWN;
	return has_bug ? COMMIT_IS_BAD : COMMIT_IS_GOOD;
}

void flaky_assume(struct plan *plan, size_t row)
{
	const struct evidence *evidence = &plan->evidence;
	unsigned char *has_bug = xcalloc(plan->graph->nr, 1);
	struct range *range = &plan->range;
	size_t misses = 0;

	has_bug[plan->flaky->posterior.row[row].commit] = 1;
	graph_spread_up(plan->graph, has_bug, 1);
	for (size_t i = 0; i < evidence->tally_nr; i++) {
		size_t c = evidence->tally[i].commit;

		range_set(range, c, assumed_status(plan, c, has_bug[c]));
	}
	free(has_bug);
	range_update(range);

	/* The likeliest row varies, so count all misses, not a streak. */
	for (size_t i = 0; i < evidence->tally_nr; i++)
		misses += range_has(range, evidence->tally[i].commit,
				    RANGE_CANDIDATE) &&
			  range_is_between_skips(range,
						 evidence->tally[i].commit);
	range_set_misses(range, misses);
}

void flaky_init_posterior(struct plan *plan)
{
	struct flaky *flaky = plan->flaky;

	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		size_t commit = plan->evidence.tally[i].commit;

		if (!has_older_bug(plan, commit))
			range_set(&plan->range, commit, COMMIT_IS_UNKNOWN);
	}
	range_update(&plan->range);
	posterior_init(&flaky->posterior, &plan->range);
	flaky->taken = 0;
	flaky->confirming = NO_COMMIT;
	flaky->signatures = plan_tally(plan, BAD_END)->signature_nr;
}
