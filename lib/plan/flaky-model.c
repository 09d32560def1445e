/* Which runs count in a flaky search, and the status and result they give. */

#include "base/compat.h"
#include "plan/flaky.h"
#include "plan/stats.h"

#define MOST_CONFIDENCE 0.9999

/* Roughly the evidence, in bits, that confirms the last suspect. */
#define CONFIRM_BITS 5

bool flaky_counts(const struct plan *plan, const struct observation *seen)
{
	if (seen->old_recipe || !evidence_counts(&plan->evidence, seen))
		return false;
	if (seen->verdict != VERDICT_BAD)
		return seen->verdict == VERDICT_GOOD;
	return plan->first_other == NO_COMMIT ||
	       tally_has_signature(plan_tally(plan, BAD_END), seen->signature);
}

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

enum rule_action flaky_start_over(struct plan *plan)
{
	posterior_release(&plan->flaky->posterior);
	flaky_init_posterior(plan);
	return RULE_AGAIN;
}

static void add_suspect(struct plan_status *status, size_t commit,
			double probability)
{
	size_t at = status->suspect_nr;

	if (at < PLAN_SUSPECTS)
		status->suspect_nr++;
	for (; at && status->suspect[at - 1].probability < probability; at--) {
		if (at < PLAN_SUSPECTS)
			status->suspect[at] = status->suspect[at - 1];
	}
	if (at < PLAN_SUSPECTS)
		status->suspect[at] = (struct plan_suspect){ commit,
							     probability };
}

/* The entropy of the culprit's position, assuming that there is one. */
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

void flaky_status(struct plan *plan, struct plan_status *status)
{
	const struct posterior *posterior = &plan->flaky->posterior;
	double bits = bits_unknown(posterior);

	flaky_assume(plan, posterior->likeliest_row);
	status->good = plan->range.good;
	status->bad = plan->range.bad;
	status->confirming = plan->flaky->confirming;
	status->left = (size_t)(exp2(bits) + 0.5);
	status->builds_left = bits + 1;
	status->runs_left =
		(bits + CONFIRM_BITS) /
		bits_per_run(&posterior->row[posterior->likeliest_row]);
	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (posterior->row_of[c])
			add_suspect(status, c, posterior_of(posterior, c));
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
	double leading = posterior->row[posterior->likeliest_row].probability;
	struct score good = { 0, 0 }, bad = { 0, 0 };

	if (plan->outcome == PLAN_NO_CHANGE) {
		result->confidence = cautious(posterior->no_change);
		result->good_rate = result->bad_rate =
			(double)posterior->failures /
			fmax((double)posterior->runs, 1);
		return;
	}
	flaky_assume(plan, posterior->likeliest_row);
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
