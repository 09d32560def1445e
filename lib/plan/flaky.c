/* The search for a test whose verdict is a matter of chance. */

#include "base/compat.h"
#include "base/alloc.h"
#include "plan/flaky.h"
#include "plan/stats.h"

/* The bad end gets so many runs to show its failure, before others get any. */
#define BAD_END_RUNS 30

/* A proof goes on down to this probability, as breaking it off costs builds. */
#define STILL_LIKELY 0.9

/* Fresh and reused builds surely differ, at this many bits of evidence. */
#define STALE_BITS 14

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

	/* The leader comes and goes, so the order of skips means nothing. */
	for (size_t i = 0; i < evidence->tally_nr; i++)
		misses += range_has(range, evidence->tally[i].commit,
				    RANGE_CANDIDATE) &&
			  range_is_between_skips(range,
						 evidence->tally[i].commit);
	range_set_misses(range, misses);
}

static void begin_posterior(struct plan *plan)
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
	flaky->on_trial = NO_COMMIT;
	flaky->signatures = plan_tally(plan, BAD_END)->signature_nr;
}

enum rule_action flaky_start_over(struct plan *plan)
{
	posterior_release(&plan->flaky->posterior);
	begin_posterior(plan);
	return RULE_AGAIN;
}

static void flaky_begin(struct plan *plan)
{
	/* Of all that exact verdicts have settled, only an older bug stays. */
	for (size_t i = 0; i < plan->outside_nr; i++) {
		size_t commit = plan->outside[i];

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG) ||
		    !plan->options.confirm ||
		    !verdict_is_confirmed(plan, commit))
			range_set(&plan->range, commit, COMMIT_IS_UNKNOWN);
	}
	evidence_drop_old(&plan->evidence);
	plan->first_other = NO_COMMIT;
	plan->flaky = xcalloc(1, sizeof(*plan->flaky));
	begin_posterior(plan);
}

static void flaky_finish(struct plan *plan)
{
	posterior_release(&plan->flaky->posterior);
	free(plan->flaky);
}

/* An old fork point may have an older bug, for which the model has no room. */
bool flaky_is_modelled(const struct plan *plan, size_t commit)
{
	return plan->flaky->posterior.row_of[commit] ||
	       plan_flagged(plan, commit, COMMIT_ANCHOR);
}

static enum rule_action rule_weigh_runs(struct plan *plan)
{
	struct flaky *flaky = plan->flaky;

	if (plan->first_other != NO_COMMIT &&
	    flaky->signatures != plan_tally(plan, BAD_END)->signature_nr)
		return flaky_start_over(plan);
	for (; flaky->taken < plan->evidence.nr; flaky->taken++) {
		const struct observation *seen =
			&plan->evidence.log[flaky->taken];

		if (flaky_counts(plan, seen) &&
		    flaky_is_modelled(plan, seen->commit))
			posterior_update(&flaky->posterior, seen->commit,
					 seen->verdict == VERDICT_BAD);
	}
	flaky->finding_edges = false;
	return RULE_NEXT;
}

static double bits_to_tell(size_t good, size_t bad)
{
	double runs = (double)(good + bad);

	return runs > 0 ? runs * stats_entropy((double)bad / runs) : 0;
}

/* How much shorter a commit's story is, if each kind of build has its rate. */
static double stale_bits(const struct tally *tally)
{
	const struct score *all = &tally->today, *fresh = &tally->fresh;

	if (!score_runs(fresh) || score_runs(fresh) == score_runs(all))
		return 0;
	return bits_to_tell(all->good, all->bad) -
	       bits_to_tell(fresh->good, fresh->bad) -
	       bits_to_tell(all->good - fresh->good, all->bad - fresh->bad) -
	       1.5;
}

static enum rule_action rule_stale_builds(struct plan *plan)
{
	size_t worst = NO_COMMIT;
	double total = 0, most = 0;

	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		double bits = stale_bits(&plan->evidence.tally[i]);

		total += bits;
		if (bits > most) {
			most = bits;
			worst = plan->evidence.tally[i].commit;
		}
	}
	if (total < STALE_BITS)
		return RULE_NEXT;
	plan_drop_stale_runs(plan, worst);
	return flaky_start_over(plan);
}

static bool is_sure(const struct plan *plan, double probability)
{
	return FLAKY_CAUTION * (1 - probability) <=
	       1 - plan->options.confidence;
}

static enum rule_action rule_no_change(struct plan *plan)
{
	if (is_sure(plan, plan->flaky->posterior.no_change))
		return plan_end(plan, PLAN_NO_CHANGE, NO_COMMIT);
	return RULE_NEXT;
}

static bool has_testable_commit(const struct plan *plan)
{
	for (size_t i = 0; i < plan->evidence.tally_nr; i++) {
		const struct tally *tally = &plan->evidence.tally[i];

		if (score_runs(&tally->today) &&
		    flaky_is_modelled(plan, tally->commit) &&
		    !flaky_is_skipped(plan, tally->commit))
			return true;
	}
	return !flaky_is_skipped(plan, BAD_END);
}

static enum rule_action try_suspect(struct plan *plan, size_t suspect)
{
	enum rule_action action = flaky_confirm(plan, suspect);

	if (action == RULE_AGAIN)
		return action;
	plan->flaky->on_trial = suspect;
	if (action == RULE_NEXT &&
	    is_sure(plan, posterior_in(&plan->flaky->posterior, suspect)))
		return plan_end(plan, PLAN_FOUND, NO_COMMIT);
	return action;
}

static enum rule_action rule_leader(struct plan *plan)
{
	struct flaky *flaky = plan->flaky;
	const struct posterior_row *row =
		&flaky->posterior.row[flaky->posterior.leader];
	bool decided = is_sure(plan, row->probability) ||
		       !has_testable_commit(plan);

	if (row->commit != flaky->on_trial || row->probability < STILL_LIKELY)
		flaky->on_trial = NO_COMMIT;
	if (!decided && flaky->on_trial == NO_COMMIT)
		return RULE_NEXT;
	flaky_assume(plan, flaky->posterior.leader);
	if (row->nr == 1 &&
	    plan_find_untestable(plan, row->commit) == NO_COMMIT)
		return try_suspect(plan, row->commit);
	if (decided && !plan->range.open)
		return plan_end_undecided(plan);
	flaky->finding_edges = decided &&
			       (plan->range.skipped || row->nr == 1 ||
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
	rule_weigh_runs, rule_stale_builds, rule_no_change,
	rule_leader,	 rule_sample,
};

const struct method flaky_method = {
	.rules = rules,
	.max_runs = DEFAULT_MAX_RUNS,
	.choose = flaky_choose,
	.begin = flaky_begin,
	.finish = flaky_finish,
	.view = flaky_status,
	.result = flaky_result,
};
