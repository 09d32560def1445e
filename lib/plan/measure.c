/*
 * The search for a change in a number that has no limit. A duel of the ends
 * shows whether there is one, and how large. A bisection then finds a suspect,
 * and a duel with each of its parents decides.
 */

#include "base/compat.h"
#include "base/alloc.h"
#include "plan/measure.h"

/*
 * The second attempt pairs its runs, against drift. The last one also builds
 * afresh, and takes more runs for each commit.
 */
#define ATTEMPTS 3

static size_t find_outside(const struct plan *plan, unsigned flag)
{
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_flagged(plan, plan->outside[i], flag) &&
		    !plan_is_skipped(plan, plan->outside[i]))
			return plan->outside[i];
	}
	return NO_COMMIT;
}

/* The best commit to stand for "good"; at worst the oldest of all. */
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
	measure->classifier.ballot_nr = 0;
	comparison_begin(&measure->comparison, measure->good_end, BAD_END, 1);
}

enum rule_action measure_again(struct plan *plan)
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
		classifier_refer(&measure->classifier, reading_of(seen));
	} else {
		classifier_vote(&measure->classifier, seen->commit,
				reading_of(seen));
	}
}

static enum commit_status status_of(const struct plan *plan, size_t commit)
{
	const struct ballot *ballot =
		classifier_ballot(&plan->measure->classifier, commit);

	if (plan_is_skipped(plan, commit))
		return COMMIT_IS_SKIP;
	if (plan->measure->phase == PHASE_ENDS)
		return COMMIT_IS_UNKNOWN;
	if (commit == BAD_END)
		return COMMIT_IS_BAD;
	if (commit == plan->measure->good_end)
		return COMMIT_IS_GOOD;
	return ballot ? ballot->status : COMMIT_IS_UNKNOWN;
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
	/* The proof is of one suspect, which a late skip must not change. */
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
 * One work tree may be slower than the other. The proof has them the other way
 * round than the ends had, so that no such thing can pass for a change twice.
 */
enum rule_action measure_compare(struct plan *plan)
{
	const struct comparison *comparison = &plan->measure->comparison;
	bool proof = plan->measure->phase == PHASE_CONFIRM;
	enum comparison_side side = comparison_turn(comparison);

	return run_in(plan, comparison->commit[side],
		      proof ? PURPOSE_CONFIRM : PURPOSE_COMPARE,
		      (side == COMPARISON_OLD) != proof ? SLOT_FIRST :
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
		measure->classifier.lead += measure->classifier.lead / 2;
	measure->exact = measure->comparison.exact;
	measure->phase = PHASE_BISECT;
	return RULE_AGAIN;
}

/* A stray vote must not take a parent out of the proof: pair the runs first. */
static enum rule_action rule_older_change(struct plan *plan)
{
	const struct classifier *classifier = &plan->measure->classifier;

	for (size_t i = 0; i < classifier->ballot_nr; i++) {
		size_t commit = classifier->ballot[i].commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!plan->measure->attempt && !plan->measure->exact)
			return measure_again(plan);
		plan_notify(plan, NOTICE_OLDER_BUG, commit);
	}
	return RULE_NEXT;
}

static void ask_for_votes(struct plan *plan)
{
	const struct classifier *classifier = &plan->measure->classifier;
	const uint32_t *p;

	for (size_t i = 0; i < classifier->ballot_nr; i++) {
		if (range_is_open(&plan->range, classifier->ballot[i].commit))
			plan_need(plan, classifier->ballot[i].commit,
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
	ask_for_votes(plan);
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

static void measure_view(struct plan *plan, struct plan_status *view)
{
	const struct measure *measure = plan->measure;
	double votes = fmax(measure->classifier.lead, 1) *
		       (1 + measure->classifier.paired);
	double comparison = measure->exact ? 6 : 20;

	view->builds_left = log2((double)view->left) + 2;
	view->runs_left = log2((double)view->left) * votes + comparison;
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
	.view = measure_view,
	.result = measure_result,
};
