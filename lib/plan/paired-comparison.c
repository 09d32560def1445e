#include "base/compat.h"
#include "base/alloc.h"
#include "plan/paired-comparison.h"

#define EXACT_PAIRS 3
#define PAIRS_BETWEEN_LOOKS 10
#define MAX_PAIRS 400

/* A change in level that is not worth the runs it would take to find. */
#define NEGLIGIBLE 0.02

/* The noise is taken to be at least this share of what it was before. */
#define TRUST_KNOWN 0.8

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

double scale_level(const struct scale *scale, const struct reading *reading)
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

void duel_begin(struct duel *duel, size_t old, size_t new, double direction)
{
	duel->commit[DUEL_OLD] = old;
	duel->commit[DUEL_NEW] = new;
	duel->direction = direction;
	duel->known_deviation = 0;
	duel->exact_pairs = EXACT_PAIRS;
	duel->side[DUEL_OLD].nr = duel->side[DUEL_NEW].nr = 0;
	duel->state = DUEL_OPEN;
}

void duel_release(struct duel *duel)
{
	free(duel->side[DUEL_OLD].v);
	free(duel->side[DUEL_NEW].v);
}

enum duel_side duel_turn(const struct duel *duel)
{
	size_t old = duel->side[DUEL_OLD].nr, new = duel->side[DUEL_NEW].nr;

	if (old != new)
		return old < new ? DUEL_OLD : DUEL_NEW;
	return old % 2 ? DUEL_NEW : DUEL_OLD;
}

static size_t count_kind(const struct duel_readings *side,
			 enum reading_kind kind)
{
	size_t count = 0;

	for (size_t i = 0; i < side->nr; i++)
		count += side->v[i].kind == kind;
	return count;
}

bool duel_old_fails(const struct duel *duel)
{
	const struct duel_readings *old = &duel->side[DUEL_OLD];

	return 2 * count_kind(old, READING_BAD) > old->nr;
}

static bool is_constant(const struct duel_readings *side)
{
	for (size_t i = 1; i < side->nr; i++) {
		if (side->v[i].kind != side->v[0].kind ||
		    side->v[i].value != side->v[0].value)
			return false;
	}
	return true;
}

static void fit_scale(struct duel *duel)
{
	struct reading low = { READING_VALUE, HUGE_VAL };
	struct reading high = { READING_VALUE, -HUGE_VAL };
	struct scale scale = { .direction = duel->direction };
	double size = 0, nr = 0;

	for (size_t s = 0; s < ARRAY_SIZE(duel->side); s++) {
		for (size_t i = 0; i < duel->side[s].nr; i++) {
			const struct reading *reading = &duel->side[s].v[i];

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
	duel->scale = scale;
}

static void estimate_change(struct duel *duel, size_t pairs)
{
	const struct duel_readings *old = &duel->side[DUEL_OLD];
	const struct duel_readings *new = &duel->side[DUEL_NEW];
	double *level = xcalloc(pairs, sizeof(*level));
	size_t values = count_kind(old, READING_VALUE) +
			count_kind(new, READING_VALUE);

	fit_scale(duel);
	for (size_t i = 0; i < pairs; i++)
		level[i] = scale_level(&duel->scale, &old->v[i]);
	stats_estimate(&duel->old, level, pairs);
	for (size_t i = 0; i < pairs; i++)
		level[i] = scale_level(&duel->scale, &new->v[i]) - level[i];
	stats_estimate(&duel->change, level, pairs);
	duel->has_ratio = duel->scale.unit <= 0 &&
			  2 * pairs - values <= pairs / 5;
	free(level);
}

/* A few pairs that happen to agree must not make a benchmark look steady. */
static bool is_change(const struct duel *duel)
{
	struct estimate change = duel->change;

	change.error = fmax(change.error, TRUST_KNOWN * duel->known_deviation /
						  sqrt((double)change.nr));
	return stats_is_change(&change);
}

static void look(struct duel *duel, size_t pairs)
{
	duel->exact = pairs == duel->exact_pairs &&
		      duel->known_deviation <= 0 &&
		      is_constant(&duel->side[DUEL_OLD]) &&
		      is_constant(&duel->side[DUEL_NEW]);
	if (!duel->exact && pairs % PAIRS_BETWEEN_LOOKS)
		return;
	estimate_change(duel, pairs);
	if (is_change(duel))
		duel->state = DUEL_DIFFERENT;
	else if (stats_is_within(&duel->change, NEGLIGIBLE) ||
		 pairs >= MAX_PAIRS)
		duel->state = DUEL_SAME;
}

void duel_add(struct duel *duel, struct reading reading)
{
	struct duel_readings *side = &duel->side[duel_turn(duel)];

	*ARRAY_PUSH(side->v, side->nr, side->alloc) = reading;
	if (duel->side[DUEL_OLD].nr == duel->side[DUEL_NEW].nr)
		look(duel, side->nr);
}
