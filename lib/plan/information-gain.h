#ifndef PLAN_INFORMATION_GAIN_H
#define PLAN_INFORMATION_GAIN_H

#include "plan/posterior.h"
#include "plan/ancestor-counts.h"

/*
 * How much one more run on a commit is expected to tell about the culprit: what
 * is unknown about its outcome now, less what would be if we knew the culprit.
 */
struct gains {
	/* Both of these for a commit with no suspect among its ancestors. */
	double failure, noise;

	/* And what its ancestors add to them, for each commit. */
	double *more_failure, *more_noise;
};

void gains_init(struct gains *gains, const struct posterior *posterior,
		const struct ancestor_counts *ancestors);
void gains_release(struct gains *gains);

/* In bits. */
double gain_of(const struct gains *gains, size_t commit);

/* The share of that which is still news after a run on `other`. */
double gain_left_by(const struct gains *gains, size_t commit, size_t other);

#endif /* PLAN_INFORMATION_GAIN_H */
