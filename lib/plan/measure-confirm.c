/* A suspect is blamed only once it has measured worse than each parent. */

#include "base/compat.h"
#include "plan/measure.h"

/*
 * What the suspect has to beat: each parent that counts or, if there is none to
 * be measured, the nearest good commit. NO_COMMIT comes after the last.
 */
static size_t nth_rival(const struct plan *plan, size_t n)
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

/* With neither noise nor confirmation, the runs that were made are proof. */
static void reuse_readings(struct measure *measure)
{
	struct comparison *comparison = &measure->comparison;

	comparison->exact_pairs = 1;
	while (comparison->state == COMPARISON_OPEN) {
		const struct ballot *ballot = classifier_ballot(
			&measure->classifier,
			comparison->commit[comparison_turn(comparison)]);

		if (!ballot)
			return;
		comparison_add(comparison, ballot->last);
	}
}

static enum rule_action face_next_rival(struct plan *plan)
{
	struct measure *measure = plan->measure;

	measure->phase = PHASE_CONFIRM;
	comparison_begin(&measure->comparison, nth_rival(plan, measure->beaten),
			 plan->range.bad, measure->classifier.scale.direction);
	if (measure->classifier.scale.unit <= 0)
		measure->comparison.known_deviation =
			measure->classifier.deviation;
	if (measure->exact && !plan->options.confirm)
		reuse_readings(measure);
	return RULE_AGAIN;
}

enum rule_action rule_measure_confirm(struct plan *plan)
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
		measure->beaten = 0;
		return face_next_rival(plan);
	}
	if (comparison->state == COMPARISON_OPEN)
		return measure_compare(plan);
	if (comparison->state == COMPARISON_SAME ||
	    comparison->change.mean * comparison->direction < 0)
		return measure_again(plan);
	if (!measure->beaten) {
		measure->change = comparison->change;
		measure->has_ratio = comparison->has_ratio;
	}
	if (nth_rival(plan, measure->beaten + 1) != NO_COMMIT) {
		measure->beaten++;
		return face_next_rival(plan);
	}
	return alone ? plan_end(plan, PLAN_FOUND, NO_COMMIT) :
		       plan_end_undecided(plan);
}
