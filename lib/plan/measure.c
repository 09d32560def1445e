/*
 * The search for a change in a measurement that has no limit. A paired
 * comparison of the ends shows whether there is a change, and how large.
 * Bisection then finds a suspect, and a paired comparison with each of its
 * parents confirms it.
 */

#include "base/compat.h"
#include "plan/readings.h"
#include "plan/plan-internal.h"

/*
 * The second attempt pairs each run with one of the good end, to cancel drift.
 * The last one also uses fresh builds, and more runs for each commit.
 */
#define ATTEMPTS 3

enum phase {
	PHASE_ENDS,
	PHASE_BISECT,
	PHASE_CONFIRM
};

struct measure {
	enum phase phase;
	size_t attempt;
	size_t taken; /* how many observations have been processed */
	size_t good_end;
	struct comparison comparison;
	struct classifier classifier;
	bool exact; /* the ends showed no noise */

	/* How many baselines were better, and the change from the first. */
	size_t baselines_done;
	struct estimate change;
	bool has_ratio;
};

static size_t find_outside(const struct plan *plan, unsigned flag)
{
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_flagged(plan, plan->outside[i], flag) &&
		    !plan_is_skipped(plan, plan->outside[i]))
			return plan->outside[i];
	}
	return NO_COMMIT;
}

/* Choose the commit to measure as "good"; failing all else, the oldest. */
static size_t choose_good_end(const struct plan *plan)
{
	static const unsigned flags[] = { COMMIT_GOOD_END, COMMIT_MERGE_BASE,
					  COMMIT_OUTSIDE };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		size_t commit = find_outside(plan, flags[i]);

		if (commit != NO_COMMIT)
			return commit;
	}
	return plan->graph->nr - 1;
}

static void begin_attempt(struct plan *plan)
{
	struct measure *measure = plan->measure;

	measure->phase = PHASE_ENDS;
	measure->good_end = choose_good_end(plan);
	measure->classifier.classified_nr = 0;
	comparison_begin(&measure->comparison, measure->good_end, BAD_END, 1);
}

/* The suspect was not confirmed: start at the ends again, or give up. */
static enum rule_action measure_again(struct plan *plan)
{
	if (plan->measure->attempt + 1 == ATTEMPTS)
		return plan_end(plan, PLAN_CONTRADICTION, plan->range.bad);
	plan_notify(plan, NOTICE_MEASURE_AGAIN, plan->range.bad);
	plan->measure->attempt++;
	begin_attempt(plan);
	return RULE_AGAIN;
}

static bool builds_afresh(const struct plan *plan)
{
	return plan->measure->attempt + 1 == ATTEMPTS ||
	       (plan->measure->phase == PHASE_CONFIRM && plan->options.confirm);
}

static void take(struct plan *plan, const struct observation *seen)
{
	struct measure *measure = plan->measure;
	struct comparison *comparison = &measure->comparison;

	if (builds_afresh(plan) && !seen->fresh)
		return;
	if (measure->phase != PHASE_BISECT) {
		if (comparison->state == COMPARISON_OPEN &&
		    seen->commit ==
			    comparison->commit[comparison_turn(comparison)])
			comparison_add(comparison, reading_of(seen));
	} else if (seen->commit == measure->good_end) {
		classifier_set_reference(&measure->classifier,
					 reading_of(seen));
	} else {
		classifier_add(&measure->classifier, seen->commit,
			       reading_of(seen));
	}
}

static enum commit_status status_of(const struct plan *plan, size_t commit)
{
	const struct classification *classified =
		classifier_find(&plan->measure->classifier, commit);

	if (plan_is_skipped(plan, commit))
		return COMMIT_IS_SKIP;
	if (plan->measure->phase == PHASE_ENDS)
		return COMMIT_IS_UNKNOWN;
	if (commit == BAD_END)
		return COMMIT_IS_BAD;
	if (commit == plan->measure->good_end)
		return COMMIT_IS_GOOD;
	return classified ? classified->status : COMMIT_IS_UNKNOWN;
}

static enum rule_action rule_take_readings(struct plan *plan)
{
	struct measure *measure = plan->measure;
	const struct evidence *evidence = &plan->evidence;

	for (; measure->taken < evidence->nr; measure->taken++) {
		const struct observation *seen = &evidence->log[measure->taken];

		if (!seen->old_recipe && seen->verdict != VERDICT_SKIP)
			take(plan, seen);
	}
	for (size_t i = 0; i < evidence->tally_nr; i++)
		range_set(&plan->range, evidence->tally[i].commit,
			  status_of(plan, evidence->tally[i].commit));
	/* If a late skip changes the range, the suspect may change too. */
	if (measure->phase == PHASE_CONFIRM && plan->range.changed)
		measure->phase = PHASE_BISECT;
	range_update(&plan->range);
	return RULE_NEXT;
}

static enum rule_action run_in(struct plan *plan, size_t commit,
			       enum plan_purpose purpose, enum need_slot slot)
{
	plan_need(plan, commit, purpose, builds_afresh(plan))->slot = slot;
	return RULE_STOP;
}

/*
 * Ask for the next run of the comparison. One work tree may be slower than the
 * other, so the confirmation swaps the slots that the ends had: a slow work
 * tree cannot then look like a change both times.
 */
static enum rule_action measure_compare(struct plan *plan)
{
	const struct comparison *comparison = &plan->measure->comparison;
	bool confirming = plan->measure->phase == PHASE_CONFIRM;
	enum comparison_side side = comparison_turn(comparison);

	return run_in(plan, comparison->commit[side],
		      confirming ? PURPOSE_CONFIRM : PURPOSE_COMPARE,
		      (side == COMPARISON_OLD) != confirming ? SLOT_FIRST :
							       SLOT_SECOND);
}

static enum rule_action rule_compare_ends(struct plan *plan)
{
	struct measure *measure = plan->measure;

	if (plan_is_skipped(plan, measure->good_end)) {
		begin_attempt(plan);
		if (!plan_is_skipped(plan, measure->good_end))
			return RULE_AGAIN;
		return plan_end(plan, PLAN_SKIPS, measure->good_end);
	}
	if (measure->phase != PHASE_ENDS)
		return RULE_NEXT;
	if (plan_is_skipped(plan, BAD_END))
		return plan_end(plan, PLAN_SKIPS, 0);
	if (measure->comparison.state == COMPARISON_OPEN)
		return measure_compare(plan);
	if (comparison_old_fails(&measure->comparison))
		return ends_give_up(plan, measure->good_end);
	if (measure->comparison.state == COMPARISON_SAME)
		return plan_end(plan, PLAN_NO_CHANGE, NO_COMMIT);
	classifier_begin(&measure->classifier, &measure->comparison,
			 measure->attempt);
	if (measure->attempt + 1 == ATTEMPTS)
		measure->classifier.margin += measure->classifier.margin / 2;
	measure->exact = measure->comparison.exact;
	measure->phase = PHASE_BISECT;
	return RULE_AGAIN;
}

/*
 * Noise can look like an older change, and would exempt a parent from the
 * confirmation. Believe it only once the runs are paired.
 */
static enum rule_action rule_older_change(struct plan *plan)
{
	const struct classifier *classifier = &plan->measure->classifier;

	for (size_t i = 0; i < classifier->classified_nr; i++) {
		size_t commit = classifier->classified[i].commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!plan->measure->attempt && !plan->measure->exact)
			return measure_again(plan);
		plan_notify(plan, NOTICE_OLDER_BUG, commit);
	}
	return RULE_NEXT;
}

static void ask_for_measurements(struct plan *plan)
{
	const struct classifier *classifier = &plan->measure->classifier;
	const uint32_t *p;

	for (size_t i = 0; i < classifier->classified_nr; i++) {
		if (range_is_open(&plan->range,
				  classifier->classified[i].commit))
			plan_need(plan, classifier->classified[i].commit,
				  PURPOSE_SEARCH, false);
	}
	if (rule_search(plan) == RULE_STOP ||
	    !(plan->measure->attempt || plan->measure->exact))
		return;
	/* A parent that is only presumed good may have an older change. */
	for_each_parent (p, plan->graph, plan->range.bad) {
		if (range_has(&plan->range, *p, RANGE_ON_PATH) &&
		    !range_has(&plan->range, *p, RANGE_CANDIDATE) &&
		    !plan_commit_status(plan, *p))
			plan_need(plan, *p, PURPOSE_PARENT, false);
	}
}

static enum rule_action rule_bisect(struct plan *plan)
{
	const struct measure *measure = plan->measure;

	if (measure->phase != PHASE_BISECT)
		return RULE_NEXT;
	ask_for_measurements(plan);
	if (!plan->need_nr && !plan->searching)
		return RULE_NEXT;
	for (size_t i = 0; i < plan->need_nr; i++) {
		plan->need[i].fresh = builds_afresh(plan);
		if (measure->classifier.paired)
			plan->need[i].slot = SLOT_SECOND;
	}
	if (!classifier_wants_reference(&measure->classifier))
		return RULE_STOP;
	plan->need_nr = 0;
	plan->searching = false;
	return run_in(plan, measure->good_end, PURPOSE_COMPARE, SLOT_FIRST);
}

/*
 * The baselines that the suspect must be worse than: each RANGE_ON_PATH parent
 * or, if none can be measured, the nearest good commit. Returns NO_COMMIT after
 * the last.
 */
static size_t nth_baseline(const struct plan *plan, size_t n)
{
	const struct range *range = &plan->range;
	size_t parents = 0;
	const uint32_t *p;

	if (plan_has_one_suspect(plan)) {
		for_each_parent (p, plan->graph, range->bad) {
			if (range_has(range, *p, RANGE_ON_PATH) &&
			    parents++ == n)
				return *p;
		}
	}
	if (parents || n)
		return NO_COMMIT;
	if (range->good == NO_COMMIT || plan_is_skipped(plan, range->good))
		return plan->measure->good_end;
	return range->good;
}

/* Without noise, and with --no-confirm, the runs so far are enough. */
static void reuse_readings(struct measure *measure)
{
	struct comparison *comparison = &measure->comparison;

	comparison->exact_pairs = 1;
	while (comparison->state == COMPARISON_OPEN) {
		const struct classification *classified = classifier_find(
			&measure->classifier,
			comparison->commit[comparison_turn(comparison)]);

		if (!classified)
			return;
		comparison_add(comparison, classified->last);
	}
}

static enum rule_action compare_next_baseline(struct plan *plan)
{
	struct measure *measure = plan->measure;

	measure->phase = PHASE_CONFIRM;
	comparison_begin(&measure->comparison,
			 nth_baseline(plan, measure->baselines_done),
			 plan->range.bad, measure->classifier.scale.direction);
	if (measure->classifier.scale.unit <= 0)
		measure->comparison.known_deviation =
			measure->classifier.deviation;
	if (measure->exact && !plan->options.confirm)
		reuse_readings(measure);
	return RULE_AGAIN;
}

/* Blame the suspect only once it has measured worse than each parent. */
static enum rule_action rule_measure_confirm(struct plan *plan)
{
	struct measure *measure = plan->measure;
	const struct comparison *comparison = &measure->comparison;
	size_t suspect = plan->range.bad;
	bool alone = plan_has_one_suspect(plan);

	if (plan_is_skipped(plan, suspect))
		return plan_end_undecided(plan);
	if (measure->phase != PHASE_CONFIRM) {
		if (alone)
			plan_notify(plan, NOTICE_LIKELY_CULPRIT, suspect);
		measure->baselines_done = 0;
		return compare_next_baseline(plan);
	}
	if (comparison->state == COMPARISON_OPEN)
		return measure_compare(plan);
	if (comparison->state == COMPARISON_SAME ||
	    comparison->change.mean * comparison->direction < 0)
		return measure_again(plan);
	if (!measure->baselines_done) {
		measure->change = comparison->change;
		measure->has_ratio = comparison->has_ratio;
	}
	if (nth_baseline(plan, measure->baselines_done + 1) != NO_COMMIT) {
		measure->baselines_done++;
		return compare_next_baseline(plan);
	}
	return alone ? plan_end(plan, PLAN_FOUND, NO_COMMIT) :
		       plan_end_undecided(plan);
}

static bool measure_choose(struct plan *plan, const struct slot_usage *slots,
			   struct need *need)
{
	bool paired = plan->measure->classifier.paired;
	struct slot_usage usable = *slots;

	if (paired)
		usable.spare = 1;
	if (!exact_choose(plan, &usable, need))
		return false;
	need->fresh = builds_afresh(plan);
	need->slot = paired ? SLOT_SECOND : SLOT_ANY;
	return true;
}

static void measure_begin(struct plan *plan)
{
	plan->measure = xcalloc(1, sizeof(*plan->measure));
	begin_attempt(plan);
}

static void measure_finish(struct plan *plan)
{
	comparison_release(&plan->measure->comparison);
	classifier_release(&plan->measure->classifier);
	free(plan->measure);
}

static void measure_status(struct plan *plan, struct plan_status *status)
{
	const struct measure *measure = plan->measure;
	double runs = fmax(measure->classifier.margin, 1) *
		      (1 + measure->classifier.paired);
	double comparison = measure->exact ? 6 : 20;

	status->builds_left = log2((double)status->left) + 2;
	status->runs_left = log2((double)status->left) * runs + comparison;
}

static void measure_result(struct plan *plan, struct plan_result *result)
{
	const struct estimate *change = &plan->measure->change;

	if (plan->outcome != PLAN_FOUND || !plan->measure->has_ratio)
		return;
	result->has_ratio = true;
	result->ratio = exp(change->mean);
	result->ratio_low = exp(change->mean - stats_margin(change));
	result->ratio_high = exp(change->mean + stats_margin(change));
}

static rule_fn *const rules[] = {
	rule_take_readings, rule_compare_ends,	  rule_older_change,
	rule_bisect,	    rule_measure_confirm,
};

const struct method measure_method = {
	.rules = rules,
	.max_runs = UINT64_MAX,
	.choose = measure_choose,
	.begin = measure_begin,
	.finish = measure_finish,
	.status = measure_status,
	.result = measure_result,
};
