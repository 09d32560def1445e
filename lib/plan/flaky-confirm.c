/*
 * The model assumes one change, and builds that can be trusted. Before its
 * favourite is blamed, that commit's own runs and those of each parent must
 * show the change by themselves, on fresh builds.
 */

#include "base/compat.h"
#include "plan/flaky.h"

/*
 * The odds that a commit's runs must give to bear the model out; and to stand
 * alone, for a commit outside the range, of which the model knows nothing.
 */
#define ODDS_TO_AGREE 20.0
#define ODDS_ALONE 1000.0

/* No single run is to prove more than this allows. */
#define LEAST_RATE 0.002

static struct score own_score(const struct plan *plan, size_t commit)
{
	struct score score = { 0, 0 };

	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit != commit || !flaky_counts(plan, seen) ||
		    (plan->options.confirm && !seen->fresh))
			continue;
		score_add(&score, seen->verdict);
	}
	return score;
}

/* The logarithm of the odds, from its own runs, that a commit has the bug. */
static double own_evidence(const struct plan *plan, size_t commit)
{
	const struct posterior *posterior = &plan->flaky->posterior;
	const struct posterior_row *leader = &posterior->row[posterior->leader];
	double good = fmax(leader->good_rate, LEAST_RATE);
	double bad = fmin(leader->bad_rate, 1 - LEAST_RATE);
	struct score score = own_score(plan, commit);

	return (double)score.bad * log(bad / good) +
	       (double)score.good * log((1 - bad) / (1 - good));
}

static void run_again(struct plan *plan, size_t commit)
{
	plan_need(plan, commit, PURPOSE_CONFIRM, plan->options.confirm);
}

/* `commit` is outside the range, and fails as often as the suspect does. */
static enum rule_action take_older_bug(struct plan *plan, size_t commit)
{
	range_set(&plan->range, commit, COMMIT_IS_BAD);
	range_update(&plan->range);
	if (ends_disagree(plan, commit, COMMIT_IS_BAD)) {
		range_set(&plan->range, commit, COMMIT_IS_GOOD);
		return ends_give_up(plan, commit);
	}
	plan_notify(plan, NOTICE_OLDER_BUG, commit);
	return flaky_start_over(plan);
}

static enum rule_action compare_failures(struct plan *plan, size_t suspect)
{
	if (failure_compare(plan, suspect) == RULE_STOP)
		return RULE_STOP;
	return flaky_start_over(plan);
}

enum rule_action flaky_confirm(struct plan *plan, size_t suspect)
{
	const uint32_t *p;

	plan_notify(plan, NOTICE_LIKELY_CULPRIT, suspect);
	for_each_parent (p, plan->graph, suspect) {
		bool outside = plan_flagged(plan, *p, COMMIT_OUTSIDE);
		double evidence = own_evidence(plan, *p);

		if (!range_has(&plan->range, *p, RANGE_ON_PATH))
			continue;
		if (outside && evidence > log(ODDS_ALONE))
			return take_older_bug(plan, *p);
		if (evidence > -log(outside ? ODDS_ALONE : ODDS_TO_AGREE))
			run_again(plan, *p);
	}
	if (own_evidence(plan, suspect) < log(ODDS_TO_AGREE))
		run_again(plan, suspect);
	if (plan->need_nr)
		return RULE_STOP;
	if (failure_is_in_doubt(plan, suspect))
		return compare_failures(plan, suspect);
	return RULE_NEXT;
}
