/* Compare the readings of two commits. */

#include "base/compat.h"
#include "plan/readings.h"

#define PAIRS_BETWEEN_LOOKS 10

/* A change in level below this is not worth the runs needed to find it. */
#define NEGLIGIBLE 0.02

/* The noise is taken to be at least this share of what it was before. */
#define KNOWN_NOISE_SHARE 0.8

/* How far beyond the worst value a bad run lies: a factor of 10. */
#define FAR 2.3

double scale_level(const struct scale *scale, double reading)
{
	if (reading == READING_BAD)
		return scale->worst + scale->direction * FAR;
	if (reading == READING_GOOD)
		return scale->best;
	if (scale->unit > 0)
		return reading / scale->unit;
	if (reading > 0)
		return log(reading);
	return fmin(scale->best, scale->worst) - FAR;
}

/* Returns how many of the readings are values. */
static size_t fit_scale(struct comparison *comparison, size_t pairs)
{
	const double *old = comparison->reading[COMPARISON_OLD];
	const double *new = comparison->reading[COMPARISON_NEW];
	struct scale scale = { .direction = comparison->direction };
	double low = 0, high = 0, size = 0;
	size_t nr = 0;

	for (size_t i = 0; i < 2 * pairs; i++) {
		double value = i < pairs ? old[i] : new[i - pairs];

		if (!isfinite(value))
			continue;
		low = nr ? fmin(low, value) : value;
		high = nr ? fmax(high, value) : value;
		size += (fabs(value) - size) / (double)++nr;
	}
	if (low <= 0)
		scale.unit = size > 0 ? size : 1;
	scale.best = scale_level(&scale, scale.direction > 0 ? low : high);
	scale.worst = scale_level(&scale, scale.direction > 0 ? high : low);
	comparison->scale = scale;
	return nr;
}

static void estimate_change(struct comparison *comparison, size_t pairs)
{
	const double *old = comparison->reading[COMPARISON_OLD];
	const double *new = comparison->reading[COMPARISON_NEW];
	size_t values = fit_scale(comparison, pairs), failures = 0;
	double level[MAX_PAIRS] = { 0 }, change[MAX_PAIRS] = { 0 };

	for (size_t i = 0; i < pairs; i++) {
		level[i] = scale_level(&comparison->scale, old[i]);
		change[i] = scale_level(&comparison->scale, new[i]) - level[i];
		failures += old[i] == READING_BAD;
	}
	stats_estimate(&comparison->old, level, pairs);
	stats_estimate(&comparison->change, change, pairs);
	comparison->has_ratio = comparison->scale.unit <= 0 &&
				2 * pairs - values <= pairs / 5;
	comparison->old_fails = 2 * failures > pairs;
}

/* A few pairs that happen to agree must not make a benchmark look steady. */
static bool is_change(const struct comparison *comparison)
{
	struct estimate change = comparison->change;
	double known = KNOWN_NOISE_SHARE * comparison->known_deviation;

	change.error = fmax(change.error, known / sqrt((double)change.nr));
	return stats_is_change(&change);
}

void comparison_add(struct comparison *comparison, double reading)
{
	const double *old = comparison->reading[COMPARISON_OLD];
	const double *new = comparison->reading[COMPARISON_NEW];
	size_t pairs = comparison->runs / 2 + 1;

	comparison->reading[comparison_turn(comparison)][pairs - 1] = reading;
	if (++comparison->runs % 2)
		return;
	comparison->exact = pairs == comparison->exact_pairs &&
			    comparison->known_deviation <= 0;
	for (size_t i = 1; i < pairs; i++)
		comparison->exact &= old[i] == old[0] && new[i] == new[0];
	if (!comparison->exact && pairs % PAIRS_BETWEEN_LOOKS)
		return;
	estimate_change(comparison, pairs);
	if (is_change(comparison))
		comparison->state = COMPARISON_DIFFERENT;
	else if (pairs == MAX_PAIRS ||
		 stats_is_within(&comparison->change, NEGLIGIBLE))
		comparison->state = COMPARISON_SAME;
}
