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

#define EXACT_PAIRS 3
#define MAX_RUNS 400

/* The chance of misjudging a commit is about exp(-LOG_ODDS). */
#define LOG_ODDS 7

/* Assume that this share of the runs are outliers, however small the noise. */
#define OUTLIER_SHARE 0.05

enum phase {
	PHASE_ENDS,
	PHASE_BISECT,
	PHASE_CONFIRM
};

/*
 * Each run of a commit counts for the end that it is nearer to, until one end
 * is ahead by more than noise can explain.
 */
struct classified {
	size_t commit, runs;
	int balance; /* runs near the bad end, less those near the good */
	double last; /* a reading */
	enum commit_status status;
};

struct measure {
	enum phase phase;
	size_t attempt;
	size_t taken; /* how many observations have been processed */
	size_t good_end;
	struct comparison comparison; /* the one that is under way */
	struct comparison ends; /* the last that showed them to differ */
	int margin; /* how many runs one end must be ahead by */

	/* Compare each run with a run of the good end just before it. */
	bool paired, wants_reference;
	double reference; /* the good end's level */

	/* How many baselines were better, and the change from the first. */
	size_t baselines_done;
	struct estimate change;
	bool has_ratio;

	size_t classified_nr;
	struct classified classified[]; /* with room for every commit */
};

/* Choose the commit to measure as "good"; failing all else, the oldest. */
static size_t choose_good_end(const struct plan *plan)
{
	static const unsigned flags[] = { COMMIT_GOOD_END, COMMIT_MERGE_BASE,
					  COMMIT_OUTSIDE };

	for (size_t i = 0; i < ARRAY_SIZE(flags) * plan->outside_nr; i++) {
		size_t commit = plan->outside[i % plan->outside_nr];

		if (plan_flagged(plan, commit, flags[i / plan->outside_nr]) &&
		    !plan_is_skipped(plan, commit))
			return commit;
	}
	return plan->graph->nr - 1;
}

static void begin_attempt(struct plan *plan)
{
	struct measure *measure = plan->measure;

	measure->phase = PHASE_ENDS;
	measure->good_end = choose_good_end(plan);
	measure->classified_nr = 0;
	measure->comparison = (struct comparison){
		{ measure->good_end, BAD_END }, 1, EXACT_PAIRS
	};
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

/* Returns NULL if `commit` has no run yet. */
static struct classified *find_classified(struct measure *measure,
					  size_t commit)
{
	for (size_t i = 0; i < measure->classified_nr; i++) {
		if (measure->classified[i].commit == commit)
			return &measure->classified[i];
	}
	return NULL;
}

static void classify(struct measure *measure, size_t commit, double reading)
{
	struct classified *own = find_classified(measure, commit);
	double change = scale_level(&measure->ends.scale, reading) -
			measure->reference;
	bool looks_bad = isfinite(reading) ?
				 change / measure->ends.change.mean > 0.5 :
				 reading == READING_BAD;

	if (!own) {
		own = &measure->classified[measure->classified_nr++];
		*own = (struct classified){ commit };
	}
	if (own->status)
		return;
	own->balance += looks_bad ? 1 : -1;
	own->last = reading;
	measure->wants_reference = measure->paired;
	if (++own->runs >= MAX_RUNS || abs(own->balance) >= measure->margin)
		own->status = own->balance > 0 ? COMMIT_IS_BAD : COMMIT_IS_GOOD;
}

static void take(struct measure *measure, const struct observation *seen)
{
	struct comparison *comparison = &measure->comparison;
	double reading = seen->has_value && isfinite(seen->value) ?
				 seen->value :
				 READING_GOOD;

	if (seen->verdict == VERDICT_BAD)
		reading = READING_BAD;
	if (measure->phase != PHASE_BISECT) {
		if (comparison->state == COMPARISON_OPEN &&
		    seen->commit ==
			    comparison->commit[comparison_turn(comparison)])
			comparison_add(comparison, reading);
	} else if (seen->commit != measure->good_end) {
		if (!measure->wants_reference)
			classify(measure, seen->commit, reading);
	} else if (measure->paired) {
		measure->reference = scale_level(&measure->ends.scale, reading);
		measure->wants_reference = false;
	}
}

static enum commit_status status_of(const struct plan *plan, size_t commit)
{
	const struct classified *own = find_classified(plan->measure, commit);

	if (plan_is_skipped(plan, commit))
		return COMMIT_IS_SKIP;
	if (plan->measure->phase == PHASE_ENDS)
		return COMMIT_IS_UNKNOWN;
	if (commit == BAD_END)
		return COMMIT_IS_BAD;
	if (commit == plan->measure->good_end)
		return COMMIT_IS_GOOD;
	return own ? own->status : COMMIT_IS_UNKNOWN;
}

static enum rule_action rule_take_readings(struct plan *plan)
{
	struct measure *measure = plan->measure;

	for (; measure->taken < plan->log_nr; measure->taken++) {
		const struct observation *seen = &plan->log[measure->taken];

		if (!seen->old_recipe && seen->verdict != VERDICT_SKIP &&
		    (seen->fresh || !builds_afresh(plan)))
			take(measure, seen);
	}
	for (const struct tally *t = plan->tallies; t; t = t->next)
		range_set(&plan->range, t->commit, status_of(plan, t->commit));
	/* If a late skip changes the range, the suspect may change too. */
	if (measure->phase == PHASE_CONFIRM && plan->range.changed)
		measure->phase = PHASE_BISECT;
	range_update(&plan->range);
	return RULE_NEXT;
}

static enum rule_action run_in(struct plan *plan, size_t commit,
			       enum plan_purpose purpose, enum need_slot slot)
{
	plan_need(plan, commit, purpose, builds_afresh(plan));
	plan->need[plan->need_nr - 1].slot = slot;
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

static int margin_for(double change, double deviation)
{
	double stray = 0, wrong;

	if (deviation > 0)
		stray = erfc(fabs(change) / 2 / deviation / sqrt(2)) / 2;
	wrong = OUTLIER_SHARE + (1 - 2 * OUTLIER_SHARE) * stray;
	return (int)fmin(ceil(LOG_ODDS / log((1 - wrong) / wrong)), MAX_RUNS);
}

/* The ends differ, and tell how to classify the commits between them. */
static enum rule_action begin_bisection(struct measure *measure)
{
	struct comparison *ends = &measure->ends;
	const struct scale *scale = &measure->comparison.scale;
	double deviation = measure->comparison.change.deviation;

	*ends = measure->comparison;
	if (ends->change.mean < 0)
		ends->scale = (struct scale){ scale->unit, -1, scale->worst,
					      scale->best };
	measure->phase = PHASE_BISECT;
	measure->paired = measure->attempt && !ends->exact;
	measure->wants_reference = measure->paired;
	measure->reference = ends->old.mean;
	if (!measure->attempt)
		deviation /= sqrt(2);
	measure->margin = ends->exact ?
				  1 :
				  margin_for(ends->change.mean, deviation);
	if (measure->attempt + 1 == ATTEMPTS)
		measure->margin += measure->margin / 2;
	return RULE_AGAIN;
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
	if (measure->comparison.old_fails)
		return ends_give_up(plan, measure->good_end);
	if (measure->comparison.state == COMPARISON_SAME)
		return plan_end(plan, PLAN_NO_CHANGE, NO_COMMIT);
	return begin_bisection(measure);
}

/*
 * Noise can look like an older change, and would exempt a parent from the
 * confirmation. Believe it only once the runs are paired.
 */
static enum rule_action rule_older_change(struct plan *plan)
{
	const struct measure *measure = plan->measure;

	for (size_t i = 0; i < measure->classified_nr; i++) {
		size_t commit = measure->classified[i].commit;

		if (!range_has(&plan->range, commit, RANGE_OLDER_BUG))
			continue;
		if (!measure->attempt && !measure->ends.exact)
			return measure_again(plan);
		plan_notify(plan, NOTICE_OLDER_BUG, commit);
	}
	return RULE_NEXT;
}

static void ask_for_measurements(struct plan *plan)
{
	const struct measure *measure = plan->measure;
	const struct range *range = &plan->range;

	for (size_t i = 0; i < measure->classified_nr; i++) {
		size_t commit = measure->classified[i].commit;

		if (range_is_open(range, commit))
			plan_need(plan, commit, PURPOSE_SEARCH, false);
	}
	if (rule_search(plan) == RULE_STOP ||
	    !(measure->attempt || measure->ends.exact))
		return;

	/* A parent that is only presumed good may have an older change. */
	for (size_t i = 0; i < range->parent_nr; i++) {
		if (!range_has(range, range->parent[i], RANGE_CANDIDATE) &&
		    !range->status[range->parent[i]])
			plan_need(plan, range->parent[i], PURPOSE_PARENT,
				  false);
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
		if (measure->paired)
			plan->need[i].slot = SLOT_SECOND;
	}
	if (!measure->wants_reference)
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

	if (plan_has_one_suspect(plan) && range->parent_nr)
		return n < range->parent_nr ? range->parent[n] : NO_COMMIT;
	if (n)
		return NO_COMMIT;
	if (range->good == NO_COMMIT || plan_is_skipped(plan, range->good))
		return plan->measure->good_end;
	return range->good;
}

static enum rule_action compare_next_baseline(struct plan *plan)
{
	struct measure *measure = plan->measure;
	struct comparison *comparison = &measure->comparison;
	size_t baseline = nth_baseline(plan, measure->baselines_done);
	const struct classified *own;

	measure->phase = PHASE_CONFIRM;
	*comparison = (struct comparison){ { baseline, plan->range.bad },
					   measure->ends.scale.direction,
					   EXACT_PAIRS };
	if (measure->ends.scale.unit <= 0)
		comparison->known_deviation = measure->ends.change.deviation;
	if (!measure->ends.exact || plan->options.confirm)
		return RULE_AGAIN;

	/* Without noise, and with --no-confirm, the runs so far are enough. */
	comparison->exact_pairs = 1;
	while (comparison->state == COMPARISON_OPEN &&
	       (own = find_classified(
			measure,
			comparison->commit[comparison_turn(comparison)])))
		comparison_add(comparison, own->last);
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

static struct need measure_choose(struct plan *plan,
				  const struct slot_usage *slots)
{
	struct slot_usage usable = *slots;
	struct need need;

	if (plan->measure->paired)
		usable.spare = 1;
	need = choose_next_commit(plan, &usable);
	need.fresh = builds_afresh(plan);
	need.slot = plan->measure->paired ? SLOT_SECOND : SLOT_ANY;
	return need;
}

static void measure_status(struct plan *plan, struct plan_status *status)
{
	const struct measure *measure = plan->measure;
	double runs = fmax(measure->margin, 1) * (1 + measure->paired);
	double comparison = measure->ends.exact ? 6 : 20;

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

static const struct method measure_method = {
	.rules = rules,
	.max_runs = UINT64_MAX,
	.choose = measure_choose,
	.status = measure_status,
	.result = measure_result,
};

enum rule_action measure_begin(struct plan *plan)
{
	size_t room = plan->graph->nr * sizeof(struct classified);

	plan->method = &measure_method;
	plan->measure = xcalloc(1, sizeof(*plan->measure) + room);
	begin_attempt(plan);
	return RULE_AGAIN;
}
