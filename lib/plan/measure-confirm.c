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

	if (doubt_has_one_suspect(plan)) {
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
	struct duel *duel = &measure->duel;

	duel->exact_pairs = 1;
	while (duel->state == DUEL_OPEN) {
		const struct ballot *ballot = gauge_ballot(
			&measure->gauge, duel->commit[duel_turn(duel)]);

		if (!ballot)
			return;
		duel_add(duel, ballot->last);
	}
}

static enum ruling face_next_rival(struct plan *plan)
{
	struct measure *measure = plan->measure;

	measure->phase = PHASE_PROOF;
	duel_begin(&measure->duel, nth_rival(plan, measure->beaten),
		   plan->range.bad, measure->gauge.scale.direction);
	if (measure->gauge.scale.unit <= 0)
		measure->duel.known_deviation = measure->gauge.deviation;
	if (measure->exact && !plan->options.confirm)
		reuse_readings(measure);
	return RULING_AGAIN;
}

enum ruling rule_proof(struct plan *plan)
{
	struct measure *measure = plan->measure;
	const struct duel *duel = &measure->duel;
	size_t suspect = plan->range.bad;
	bool alone = doubt_has_one_suspect(plan);

	if (plan_is_skipped(plan, suspect))
		return doubt_end_undecided(plan);
	if (measure->phase != PHASE_PROOF) {
		if (alone)
			plan_notify(plan, NOTICE_LIKELY_CULPRIT, suspect);
		measure->beaten = 0;
		return face_next_rival(plan);
	}
	if (duel->state == DUEL_OPEN)
		return measure_duel(plan);
	if (duel->state == DUEL_SAME || duel->change.mean * duel->direction < 0)
		return measure_again(plan);
	if (!measure->beaten) {
		measure->change = duel->change;
		measure->has_ratio = duel->has_ratio;
	}
	if (nth_rival(plan, measure->beaten + 1) != NO_COMMIT) {
		measure->beaten++;
		return face_next_rival(plan);
	}
	return alone ? plan_end(plan, ENDING_FOUND, NO_COMMIT) :
		       doubt_end_undecided(plan);
}
