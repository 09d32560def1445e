#include "base/compat.h"
#include "plan/measure.h"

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
