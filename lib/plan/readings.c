/* Compare the readings of two commits, and tell which of them a third is like.
 */

#include "base/compat.h"
#include "plan/readings.h"

#define EXACT_PAIRS 3
#define PAIRS_BETWEEN_LOOKS 10
#define MAX_PAIRS 400

/* A change in level below this is not worth the runs needed to find it. */
#define NEGLIGIBLE 0.02

/* The noise is taken to be at least this share of what it was before. */
#define KNOWN_NOISE_SHARE 0.8

/* How far beyond the worst value a bad run lies: a factor of 10. */
#define FAR 2.3

struct reading reading_of(const struct observation *seen)
{
	if (seen->verdict == VERDICT_BAD)
		return (struct reading){ READING_BAD, 0 };
	if (!seen->has_value || !isfinite(seen->value))
		return (struct reading){ READING_GOOD, 0 };
	return (struct reading){ READING_VALUE, seen->value };
}

static double scale_level(const struct scale *scale,
			  const struct reading *reading)
{
	if (reading->kind == READING_BAD)
		return scale->worst + scale->direction * FAR;
	if (reading->kind == READING_GOOD)
		return scale->best;
	if (scale->unit > 0)
		return reading->value / scale->unit;
	if (reading->value > 0)
		return log(reading->value);
	return fmin(scale->best, scale->worst) - FAR;
}

void comparison_begin(struct comparison *comparison, size_t old, size_t new,
		      double direction)
{
	comparison->commit[COMPARISON_OLD] = old;
	comparison->commit[COMPARISON_NEW] = new;
	comparison->direction = direction;
	comparison->known_deviation = 0;
	comparison->exact_pairs = EXACT_PAIRS;
	comparison->side[COMPARISON_OLD].nr =
		comparison->side[COMPARISON_NEW].nr = 0;
	comparison->state = COMPARISON_OPEN;
}

void comparison_release(struct comparison *comparison)
{
	free(comparison->side[COMPARISON_OLD].v);
	free(comparison->side[COMPARISON_NEW].v);
}

enum comparison_side comparison_turn(const struct comparison *comparison)
{
	size_t old = comparison->side[COMPARISON_OLD].nr,
	       new = comparison->side[COMPARISON_NEW].nr;

	if (old != new)
		return old < new ? COMPARISON_OLD : COMPARISON_NEW;
	return old % 2 ? COMPARISON_NEW : COMPARISON_OLD;
}

static size_t count_kind(const struct comparison_readings *side,
			 enum reading_kind kind)
{
	size_t count = 0;

	for (size_t i = 0; i < side->nr; i++)
		count += side->v[i].kind == kind;
	return count;
}

bool comparison_old_fails(const struct comparison *comparison)
{
	const struct comparison_readings *old =
		&comparison->side[COMPARISON_OLD];

	return 2 * count_kind(old, READING_BAD) > old->nr;
}

static bool is_constant(const struct comparison_readings *side)
{
	for (size_t i = 1; i < side->nr; i++) {
		if (side->v[i].kind != side->v[0].kind ||
		    side->v[i].value != side->v[0].value)
			return false;
	}
	return true;
}

static void fit_scale(struct comparison *comparison)
{
	struct reading low = { READING_VALUE, HUGE_VAL };
	struct reading high = { READING_VALUE, -HUGE_VAL };
	struct scale scale = { .direction = comparison->direction };
	double size = 0, nr = 0;

	for (size_t s = 0; s < ARRAY_SIZE(comparison->side); s++) {
		for (size_t i = 0; i < comparison->side[s].nr; i++) {
			const struct reading *reading =
				&comparison->side[s].v[i];

			if (reading->kind != READING_VALUE)
				continue;
			low.value = fmin(low.value, reading->value);
			high.value = fmax(high.value, reading->value);
			size += (fabs(reading->value) - size) / ++nr;
		}
	}
	if (nr < 1)
		low.value = high.value = 0;
	if (low.value <= 0)
		scale.unit = size > 0 ? size : 1;
	scale.best = scale_level(&scale, scale.direction > 0 ? &low : &high);
	scale.worst = scale_level(&scale, scale.direction > 0 ? &high : &low);
	comparison->scale = scale;
}

static void estimate_change(struct comparison *comparison, size_t pairs)
{
	const struct comparison_readings *old =
		&comparison->side[COMPARISON_OLD];
	const struct comparison_readings *new =
		&comparison->side[COMPARISON_NEW];
	double *level = xcalloc(pairs, sizeof(*level));
	size_t values = count_kind(old, READING_VALUE) +
			count_kind(new, READING_VALUE);

	fit_scale(comparison);
	for (size_t i = 0; i < pairs; i++)
		level[i] = scale_level(&comparison->scale, &old->v[i]);
	stats_estimate(&comparison->old, level, pairs);
	for (size_t i = 0; i < pairs; i++)
		level[i] = scale_level(&comparison->scale, &new->v[i]) -
			   level[i];
	stats_estimate(&comparison->change, level, pairs);
	comparison->has_ratio = comparison->scale.unit <= 0 &&
				2 * pairs - values <= pairs / 5;
	free(level);
}

/* A few pairs that happen to agree must not make a benchmark look steady. */
static bool is_change(const struct comparison *comparison)
{
	struct estimate change = comparison->change;

	change.error = fmax(change.error, KNOWN_NOISE_SHARE *
						  comparison->known_deviation /
						  sqrt((double)change.nr));
	return stats_is_change(&change);
}

static void look(struct comparison *comparison, size_t pairs)
{
	comparison->exact = pairs == comparison->exact_pairs &&
			    comparison->known_deviation <= 0 &&
			    is_constant(&comparison->side[COMPARISON_OLD]) &&
			    is_constant(&comparison->side[COMPARISON_NEW]);
	if (!comparison->exact && pairs % PAIRS_BETWEEN_LOOKS)
		return;
	estimate_change(comparison, pairs);
	if (is_change(comparison))
		comparison->state = COMPARISON_DIFFERENT;
	else if (stats_is_within(&comparison->change, NEGLIGIBLE) ||
		 pairs >= MAX_PAIRS)
		comparison->state = COMPARISON_SAME;
}

void comparison_add(struct comparison *comparison, struct reading reading)
{
	struct comparison_readings *side =
		&comparison->side[comparison_turn(comparison)];

	*ARRAY_PUSH(side->v, side->nr, side->alloc) = reading;
	if (comparison->side[COMPARISON_OLD].nr ==
	    comparison->side[COMPARISON_NEW].nr)
		look(comparison, side->nr);
}

#define MAX_RUNS 400

/* The chance of misjudging a commit is about exp(-LOG_ODDS). */
#define LOG_ODDS 7

/* Assume that this share of the runs are outliers, however small the noise. */
#define OUTLIER_SHARE 0.05

static int margin_for(double change, double deviation)
{
	double stray = 0, wrong;

	if (deviation > 0)
		stray = erfc(fabs(change) / 2 / deviation / sqrt(2)) / 2;
	wrong = OUTLIER_SHARE + (1 - 2 * OUTLIER_SHARE) * stray;
	return (int)fmin(ceil(LOG_ODDS / log((1 - wrong) / wrong)), MAX_RUNS);
}

void classifier_begin(struct classifier *classifier,
		      const struct comparison *ends, bool paired)
{
	double deviation = ends->change.deviation;

	classifier->deviation = deviation;
	classifier->scale = ends->scale;
	classifier->good = ends->old.mean;
	classifier->change = ends->change.mean;
	if (classifier->change * ends->scale.direction < 0) {
		classifier->scale.direction = -ends->scale.direction;
		classifier->scale.best = ends->scale.worst;
		classifier->scale.worst = ends->scale.best;
	}
	classifier->paired = paired && !ends->exact;
	classifier->has_reference = false;
	classifier->classified_nr = 0;
	classifier->margin = 1;
	if (!ends->exact)
		classifier->margin = margin_for(classifier->change,
						paired ? deviation :
							 deviation / sqrt(2));
}

void classifier_release(struct classifier *classifier)
{
	free(classifier->classified);
}

bool classifier_wants_reference(const struct classifier *classifier)
{
	return classifier->paired && !classifier->has_reference;
}

void classifier_set_reference(struct classifier *classifier,
			      struct reading reading)
{
	classifier->reference = scale_level(&classifier->scale, &reading);
	classifier->has_reference = true;
}

static size_t find_classification(const struct classifier *classifier,
				  size_t commit)
{
	size_t i = 0;

	while (i < classifier->classified_nr &&
	       classifier->classified[i].commit != commit)
		i++;
	return i;
}

const struct classification *classifier_find(
	const struct classifier *classifier, size_t commit)
{
	size_t i = find_classification(classifier, commit);

	return i < classifier->classified_nr ? &classifier->classified[i] :
					       NULL;
}

static bool looks_bad(const struct classifier *classifier,
		      const struct reading *reading)
{
	double good = classifier->paired ? classifier->reference :
					   classifier->good;

	if (reading->kind != READING_VALUE)
		return reading->kind == READING_BAD;
	return (scale_level(&classifier->scale, reading) - good) /
		       classifier->change >
	       0.5;
}

void classifier_add(struct classifier *classifier, size_t commit,
		    struct reading reading)
{
	size_t i = find_classification(classifier, commit);
	struct classification *classified;

	if (classifier_wants_reference(classifier))
		return;
	if (i == classifier->classified_nr)
		ARRAY_PUSH(classifier->classified, classifier->classified_nr,
			   classifier->classified_alloc)
			->commit = commit;
	classified = &classifier->classified[i];
	if (classified->status)
		return;
	classified->balance += looks_bad(classifier, &reading) ? 1 : -1;
	classified->last = reading;
	classifier->has_reference = false;
	if (++classified->runs >= MAX_RUNS ||
	    abs(classified->balance) >= classifier->margin)
		classified->status = classified->balance > 0 ? COMMIT_IS_BAD :
							       COMMIT_IS_GOOD;
}
