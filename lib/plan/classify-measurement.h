#ifndef PLAN_CLASSIFY_MEASUREMENT_H
#define PLAN_CLASSIFY_MEASUREMENT_H

#include "plan/paired-comparison.h"
#include "plan/range.h"

/*
 * Classifies a commit as good or bad by its measurements. Each run counts for
 * the end that it is nearer to, until one end is ahead by more than noise can
 * explain.
 */
struct classifier {
	struct scale scale;
	double good; /* the good end's level */
	double change; /* from that to the bad end's */
	double deviation; /* of the difference within a pair of runs */
	int margin; /* how many runs one end must be ahead by */

	/* Compare each run with a run of the good end just before it. */
	bool paired;
	bool has_reference;
	double reference;

	struct classification {
		size_t commit;
		int balance; /* runs near the bad end, less those near the good
			      */
		size_t runs;
		struct reading last;
		enum commit_status status;
	} * classified;
	size_t classified_nr, classified_alloc;
};

/* Forget all runs, and calibrate from a comparison of ends that differ. */
void classifier_begin(struct classifier *classifier,
		      const struct comparison *ends, bool paired);
void classifier_release(struct classifier *classifier);

/* Whether the next run must be of the good end, to serve as the reference. */
bool classifier_wants_reference(const struct classifier *classifier);
void classifier_set_reference(struct classifier *classifier,
			      struct reading reading);

void classifier_add(struct classifier *classifier, size_t commit,
		    struct reading reading);

/* Returns NULL if `commit` has no run yet. */
const struct classification *classifier_find(
	const struct classifier *classifier, size_t commit);

#endif /* PLAN_CLASSIFY_MEASUREMENT_H */
