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
	classifier->ballot_nr = 0;
	classifier->lead = 1;
	if (!ends->exact)
		classifier->lead = lead_for(classifier->change,
					    paired ? deviation :
						     deviation / sqrt(2));
}

void classifier_release(struct classifier *classifier)
{
	free(classifier->ballot);
}

bool classifier_wants_reference(const struct classifier *classifier)
{
	return classifier->paired && !classifier->has_reference;
}

void classifier_refer(struct classifier *classifier, struct reading reading)
{
	classifier->reference = scale_level(&classifier->scale, &reading);
	classifier->has_reference = true;
}

static size_t find_ballot(const struct classifier *classifier, size_t commit)
{
	size_t i = 0;

	while (i < classifier->ballot_nr &&
	       classifier->ballot[i].commit != commit)
		i++;
	return i;
}

const struct ballot *classifier_ballot(const struct classifier *classifier,
				       size_t commit)
{
	size_t i = find_ballot(classifier, commit);

	return i < classifier->ballot_nr ? &classifier->ballot[i] : NULL;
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

void classifier_vote(struct classifier *classifier, size_t commit,
		     struct reading reading)
{
	size_t i = find_ballot(classifier, commit);
	struct ballot *ballot;

	if (classifier_wants_reference(classifier))
		return;
	if (i == classifier->ballot_nr)
		ARRAY_PUSH(classifier->ballot, classifier->ballot_nr,
			   classifier->ballot_alloc)
			->commit = commit;
	ballot = &classifier->ballot[i];
	if (ballot->status)
		return;
	ballot->balance += looks_bad(classifier, &reading) ? 1 : -1;
	ballot->last = reading;
	classifier->has_reference = false;
	if (++ballot->votes >= MAX_VOTES ||
	    abs(ballot->balance) >= classifier->lead)
		ballot->status = ballot->balance > 0 ? COMMIT_IS_BAD :
						       COMMIT_IS_GOOD;
}
