#include "base/compat.h"
#include "base/alloc.h"
#include "plan/classify-measurement.h"

#define MAX_VOTES 400

/* A commit is misjudged about once in e to this power. */
#define LOG_ODDS 7

/* However small the noise, this share of the runs is taken to be wild. */
#define WILD 0.05

static int lead_for(double change, double deviation)
{
	double stray = 0, wrong;

	if (deviation > 0)
		stray = erfc(fabs(change) / 2 / deviation / sqrt(2)) / 2;
	wrong = WILD + (1 - 2 * WILD) * stray;
	return (int)fmin(ceil(LOG_ODDS / log((1 - wrong) / wrong)), MAX_VOTES);
}

void gauge_begin(struct gauge *gauge, const struct duel *ends, bool paired)
{
	double deviation = ends->change.deviation;

	gauge->deviation = deviation;
	gauge->scale = ends->scale;
	gauge->good = ends->old.mean;
	gauge->change = ends->change.mean;
	if (gauge->change * ends->scale.direction < 0) {
		gauge->scale.direction = -ends->scale.direction;
		gauge->scale.best = ends->scale.worst;
		gauge->scale.worst = ends->scale.best;
	}
	gauge->paired = paired && !ends->exact;
	gauge->has_reference = false;
	gauge->ballot_nr = 0;
	gauge->lead = 1;
	if (!ends->exact)
		gauge->lead = lead_for(gauge->change,
				       paired ? deviation :
						deviation / sqrt(2));
}

void gauge_release(struct gauge *gauge)
{
	free(gauge->ballot);
}

bool gauge_wants_reference(const struct gauge *gauge)
{
	return gauge->paired && !gauge->has_reference;
}

void gauge_refer(struct gauge *gauge, struct reading reading)
{
	gauge->reference = scale_level(&gauge->scale, &reading);
	gauge->has_reference = true;
}

static size_t find_ballot(const struct gauge *gauge, size_t commit)
{
	size_t i = 0;

	while (i < gauge->ballot_nr && gauge->ballot[i].commit != commit)
		i++;
	return i;
}

const struct ballot *gauge_ballot(const struct gauge *gauge, size_t commit)
{
	size_t i = find_ballot(gauge, commit);

	return i < gauge->ballot_nr ? &gauge->ballot[i] : NULL;
}

static bool looks_bad(const struct gauge *gauge, const struct reading *reading)
{
	double good = gauge->paired ? gauge->reference : gauge->good;

	if (reading->kind != READING_VALUE)
		return reading->kind == READING_BAD;
	return (scale_level(&gauge->scale, reading) - good) / gauge->change >
	       0.5;
}

void gauge_vote(struct gauge *gauge, size_t commit, struct reading reading)
{
	size_t i = find_ballot(gauge, commit);
	struct ballot *ballot;

	if (gauge_wants_reference(gauge))
		return;
	if (i == gauge->ballot_nr)
		ARRAY_PUSH(gauge->ballot, gauge->ballot_nr, gauge->ballot_alloc)
			->commit = commit;
	ballot = &gauge->ballot[i];
	if (ballot->standing)
		return;
	ballot->balance += looks_bad(gauge, &reading) ? 1 : -1;
	ballot->last = reading;
	gauge->has_reference = false;
	if (++ballot->votes >= MAX_VOTES || abs(ballot->balance) >= gauge->lead)
		ballot->standing = ballot->balance > 0 ? STANDING_BAD :
							 STANDING_GOOD;
}
