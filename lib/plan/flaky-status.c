/* What a flaky search has to show. */

#include "base/compat.h"
#include "plan/flaky.h"
#include "plan/stats.h"

#define MOST_CONFIDENCE 0.9999

/* About what it takes to be sure of a suspect that has no rival left. */
#define PROOF_BITS 5

static void add_suspect(struct plan_status *view, size_t commit,
			double probability)
{
	size_t at = view->suspect_nr;

	if (at < PLAN_SUSPECTS)
		view->suspect_nr++;
	for (; at && view->suspect[at - 1].probability < probability; at--) {
		if (at < PLAN_SUSPECTS)
			view->suspect[at] = view->suspect[at - 1];
	}
	if (at < PLAN_SUSPECTS)
		view->suspect[at] = (struct plan_suspect){ commit,
							   probability };
}

/* What is still unknown about the culprit, if there is one. */
static double bits_unknown(const struct posterior *posterior)
{
	double total = 0, sum = 0;

	for (size_t i = 1; i < posterior->row_nr; i++) {
		const struct posterior_row *row = &posterior->row[i];

		total += row->probability;
		sum += row->probability *
		       log2(row->probability / fmax(row->prior, 1));
	}
	return fmax(log2(total) - sum / total, 0);
}

static double bits_per_run(const struct posterior_row *row)
{
	return stats_entropy((row->good_rate + row->bad_rate) / 2) -
	       (stats_entropy(row->good_rate) + stats_entropy(row->bad_rate)) /
		       2;
}

void flaky_status(struct plan *plan, struct plan_status *view)
{
	const struct posterior *posterior = &plan->flaky->posterior;
	double bits = bits_unknown(posterior);

	flaky_assume(plan, posterior->leader);
	view->good = plan->range.good;
	view->bad = plan->range.bad;
	view->left = (size_t)(exp2(bits) + 0.5);
	view->builds_left = bits + 1;
	view->runs_left = (bits + PROOF_BITS) /
			  bits_per_run(&posterior->row[posterior->leader]);
	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (posterior->row_of[c])
			add_suspect(view, c, posterior_in(posterior, c));
	}
}

static double failure_rate(const struct score *score)
{
	return score->bad ? (double)score->bad / (double)score_runs(score) : 0;
}

static double cautious(double probability)
{
	return fmin(1 - FLAKY_CAUTION * (1 - probability), MOST_CONFIDENCE);
}

void flaky_result(struct plan *plan, struct plan_result *result)
{
	const struct posterior *posterior = &plan->flaky->posterior;
	double leading = posterior->row[posterior->leader].probability;
	struct score good = { 0, 0 }, bad = { 0, 0 };

	if (plan->outcome == PLAN_NO_CHANGE) {
		result->confidence = cautious(posterior->no_change);
		result->good_rate = result->bad_rate =
			(double)posterior->failures /
			fmax((double)posterior->runs, 1);
		return;
	}
	flaky_assume(plan, posterior->leader);
	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];
		bool has_bug = plan_commit_status(plan, seen->commit) ==
			       COMMIT_IS_BAD;

		if (flaky_counts(plan, seen) &&
		    range_has(&plan->range, seen->commit, RANGE_ON_PATH))
			score_add(has_bug ? &bad : &good, seen->verdict);
	}
	if (result->candidate_nr)
		result->confidence = fmax(cautious(leading), 0);
	result->good_rate = failure_rate(&good);
	result->bad_rate = failure_rate(&bad);
}
