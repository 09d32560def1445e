/* The flaky search, in which one commit can both pass and fail. */

#include "base/compat.h"
#include "plan/flaky-model.h"
#include "plan/stats.h"

/*
 * The model is overconfident, because real rates lie between those that it
 * tries, and runs are not quite independent. We multiply its chance of being
 * wrong by this.
 */
#define FLAKY_CAUTION 8
#define MOST_CONFIDENCE 0.9999

/* Roughly the evidence, in bits, that confirms the last suspect. */
#define CONFIRM_BITS 5

/* Whether an observation is evidence about the failure that we search for. */
static bool flaky_counts(const struct plan *plan,
			 const struct observation *seen)
{
	if (!seen->counts)
		return false;
	if (seen->verdict != VERDICT_BAD)
		return seen->verdict == VERDICT_GOOD;
	return plan->first_other == NO_COMMIT ||
	       tally_has_signature(plan_tally(plan, BAD_END), seen->signature);
}

static void add_suspect(struct plan_status *status, size_t commit,
			double probability)
{
	struct plan_suspect *suspect = status->suspect;
	size_t at = status->suspect_nr;

	status->suspect_nr += at < PLAN_SUSPECTS;
	for (; at && suspect[at - 1].probability < probability; at--) {
		if (at < PLAN_SUSPECTS)
			suspect[at] = suspect[at - 1];
	}
	if (at < PLAN_SUSPECTS)
		suspect[at] = (struct plan_suspect){ commit, probability };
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

static void flaky_status(struct plan *plan, struct plan_status *status)
{
	const struct posterior *posterior = plan->flaky;
	double bits = bits_unknown(posterior);

	flaky_assume(plan, posterior->likeliest);
	status->good = plan->range.good;
	status->bad = plan->range.bad;
	status->confirming = plan->suspect;
	status->left = (size_t)(exp2(bits) + 0.5);
	status->builds_left = bits + 1;
	status->runs_left = (bits + CONFIRM_BITS) /
			    bits_per_run(posterior->likeliest);
	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (posterior->row_of[c])
			add_suspect(status, c, posterior_of(posterior, c));
	}
}

static double failure_rate(const struct score *score)
{
	return score->bad ? (double)score->bad / (double)score->runs : 0;
}

static double cautious(double probability)
{
	return fmin(1 - FLAKY_CAUTION * (1 - probability), MOST_CONFIDENCE);
}

static void flaky_result(struct plan *plan, struct plan_result *result)
{
	const struct posterior *posterior = plan->flaky;
	double leading = posterior->likeliest->probability;
	struct score good = { 0, 0 }, bad = { 0, 0 };

	if (plan->outcome == PLAN_NO_CHANGE) {
		result->confidence = cautious(posterior->no_change);
		result->good_rate = result->bad_rate =
			(double)posterior->failures /
			fmax((double)posterior->runs, 1);
		return;
	}
	flaky_assume(plan, posterior->likeliest);
	for (size_t i = 0; i < plan->log_nr; i++) {
		const struct observation *seen = &plan->log[i];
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

/* Its rules. */

/* The bad end runs first, until it fails or has passed this many times. */
#define BAD_END_RUNS 30

/* Confirmation goes on above this probability, since a break costs builds. */
#define STILL_LIKELY 0.9

/* With this many bits of evidence, fresh and reused builds surely differ. */
#define STALE_BITS 14

/*
 * The odds that a commit's own runs must reach to confirm the model. A commit
 * outside the range needs higher ones, because the model does not cover it.
 */
#define ODDS_TO_AGREE 20.0
#define ODDS_ALONE 1000.0

/* Rates are kept this far from 0 and 1, so that no one run decides. */
#define LEAST_RATE 0.002

static enum rule_action rule_weigh_runs(struct plan *plan)
{
	struct posterior *posterior = plan->flaky;

	if (plan->first_other != NO_COMMIT &&
	    posterior->signatures != plan_tally(plan, BAD_END)->signature_nr)
		return flaky_start_over(plan);
	while (posterior->taken < plan->log_nr) {
		const struct observation *seen = &plan->log[posterior->taken++];

		if (flaky_counts(plan, seen) &&
		    flaky_is_modelled(plan, seen->commit))
			posterior_update(posterior, seen->commit,
					 seen->verdict == VERDICT_BAD);
	}
	plan->finding_edges = false;
	return RULE_NEXT;
}

static double total_entropy(size_t good, size_t bad)
{
	double runs = (double)(good + bad);

	return runs > 0 ? runs * stats_entropy((double)bad / runs) : 0;
}

/* The bits of evidence that fresh and reused builds differ in failure rate. */
static double stale_bits(const struct tally *tally)
{
	const struct score *all = &tally->today, *fresh = &tally->fresh;

	if (!fresh->runs || fresh->runs == all->runs)
		return 0;
	return total_entropy(all->good, all->bad) -
	       total_entropy(fresh->good, fresh->bad) -
	       total_entropy(all->good - fresh->good, all->bad - fresh->bad) -
	       1.5;
}

static enum rule_action rule_stale_builds(struct plan *plan)
{
	size_t worst = NO_COMMIT;
	double total = 0, most = 0;

	for (const struct tally *t = plan->tallies; t; t = t->next) {
		double bits = stale_bits(t);

		total += bits;
		if (bits > most) {
			most = bits;
			worst = t->commit;
		}
	}
	if (total < STALE_BITS)
		return RULE_NEXT;
	plan->only_fresh = true;
	return plan_drop_runs(plan, NOTICE_STALE_BUILDS, worst);
}

static bool is_sure(const struct plan *plan, double probability)
{
	return FLAKY_CAUTION * (1 - probability) <=
	       1 - plan->options.confidence;
}

static enum rule_action rule_no_change(struct plan *plan)
{
	if (is_sure(plan, plan->flaky->no_change))
		return plan_end(plan, PLAN_NO_CHANGE, NO_COMMIT);
	return RULE_NEXT;
}

static bool has_testable_commit(const struct plan *plan)
{
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		if (t->today.runs && flaky_is_modelled(plan, t->commit) &&
		    !flaky_is_skipped(plan, t->commit))
			return true;
	}
	return !flaky_is_skipped(plan, BAD_END);
}

/* The logarithm of the odds, from its own runs, that a commit has the bug. */
static double own_evidence(const struct plan *plan, size_t commit)
{
	const struct posterior_row *row = plan->flaky->likeliest;
	const struct observation *seen = NULL;
	struct score score = { 0 };

	while (plan_each_run(plan, commit, &seen)) {
		if (flaky_counts(plan, seen) &&
		    (!plan->options.confirm ||
		     (seen->fresh && !seen->parallel)))
			score_add(&score, seen->verdict);
	}
	return stats_log_odds(score.bad, score.good,
			      fmin(row->bad_rate, 1 - LEAST_RATE),
			      fmax(row->good_rate, LEAST_RATE));
}

/* `commit` is outside the range, and fails as often as the suspect does. */
static enum rule_action take_older_bug(struct plan *plan, size_t commit)
{
	range_set(&plan->range, commit, COMMIT_IS_BAD);
	range_update(&plan->range);
	if (ends_disagree(plan, commit)) {
		range_set(&plan->range, commit, COMMIT_IS_GOOD);
		return ends_give_up(plan, commit);
	}
	plan_notify(plan, NOTICE_OLDER_BUG, commit);
	return flaky_start_over(plan);
}

/*
 * The model assumes a single change, and builds that can be trusted. So before
 * we blame `suspect`, its own runs and each parent's must show the change, on
 * fresh builds. The model must be sure of it too.
 */
static enum rule_action flaky_confirm(struct plan *plan, size_t suspect)
{
	size_t parent = NO_COMMIT;
	const uint32_t *p;

	plan_notify(plan, NOTICE_LIKELY_CULPRIT, suspect);
	for_each_parent (p, plan->graph, suspect) {
		bool outside = plan_flagged(plan, *p, COMMIT_OUTSIDE);
		double evidence = own_evidence(plan, *p);

		if (!range_has(&plan->range, *p, RANGE_ON_PATH))
			continue;
		parent = *p;
		if (outside && evidence > log(ODDS_ALONE))
			return take_older_bug(plan, *p);
		if (evidence > -log(outside ? ODDS_ALONE : ODDS_TO_AGREE))
			plan_need(plan, *p, PURPOSE_CONFIRM,
				  plan->options.confirm);
	}
	if (own_evidence(plan, suspect) < log(ODDS_TO_AGREE))
		plan_need(plan, suspect, PURPOSE_CONFIRM,
			  plan->options.confirm);
	/* An outage may be why the test looks flaky, or the suspect bad. */
	plan_rule_out_outage(plan, suspect, parent);
	if (plan->need_nr)
		return RULE_STOP;
	if (failure_is_in_doubt(plan, suspect))
		return failure_compare(plan, suspect) == RULE_STOP ?
			       RULE_STOP :
			       flaky_start_over(plan);
	if (!is_sure(plan, posterior_of(plan->flaky, suspect)))
		return RULE_NEXT;
	return plan_end(plan, PLAN_FOUND, NO_COMMIT);
}

static enum rule_action rule_likeliest_suspect(struct plan *plan)
{
	const struct posterior_row *row = plan->flaky->likeliest;
	bool decided = is_sure(plan, row->probability) ||
		       !has_testable_commit(plan);

	if (row->commit != plan->suspect || row->probability < STILL_LIKELY)
		plan->suspect = NO_COMMIT;
	if (!decided && plan->suspect == NO_COMMIT)
		return RULE_NEXT;
	flaky_assume(plan, row);
	if (row->nr == 1 &&
	    plan_find_untestable(plan, row->commit) == NO_COMMIT) {
		plan->suspect = row->commit;
		return flaky_confirm(plan, row->commit);
	}
	if (decided && !plan->range.open)
		return plan_end_undecided(plan);
	plan->finding_edges = decided && (plan->range.skipped || row->nr == 1 ||
					  !has_testable_commit(plan));
	return RULE_NEXT;
}

static enum rule_action rule_sample(struct plan *plan)
{
	const struct tally *end = plan_tally(plan, BAD_END);

	if (plan->options.confirm && !end->today.bad &&
	    end->today.good < BAD_END_RUNS && !flaky_is_skipped(plan, BAD_END))
		plan_need(plan, BAD_END, PURPOSE_BAD_END, false);
	plan->searching = true;
	return RULE_STOP;
}

static rule_fn *const rules[] = {
	rule_clean_checkout, rule_weigh_runs,
	rule_stale_builds,   rule_reference,
	rule_users_files,    rule_try_selection,
	rule_consult_ends,   rule_carried_files_break,
	rule_no_change,	     rule_likeliest_suspect,
	rule_sample,
};

static const struct method flaky_method = {
	.rules = rules,
	.max_runs = DEFAULT_MAX_RUNS,
	.choose = flaky_choose,
	.start_over = flaky_start_over,
	.status = flaky_status,
	.result = flaky_result,
};

enum rule_action flaky_begin(struct plan *plan)
{
	/* Discard what the exact search concluded, except an older bug. */
	for (size_t i = 0; i < plan->outside_nr; i++) {
		size_t commit = plan->outside[i];

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG) ||
		    !plan->options.confirm ||
		    !verdict_is_confirmed(plan, commit))
			range_set(&plan->range, commit, COMMIT_IS_UNKNOWN);
	}
	plan->method = &flaky_method;
	plan->without_old = true;
	plan_count_again(plan);
	plan->first_other = NO_COMMIT;
	plan->range.later = COMMIT_OFF_PATHS;
	plan->range.changed = true;
	return flaky_start_over(plan);
}
