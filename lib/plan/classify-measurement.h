#ifndef PLAN_CLASSIFY_MEASUREMENT_H
#define PLAN_CLASSIFY_MEASUREMENT_H

#include "plan/paired-comparison.h"
#include "plan/range.h"

/*
 * Tells which end of the range a commit's measurements resemble. Each of them
 * votes for the nearer end, until one leads by more than noise can explain.
 */
struct classifier {
	struct scale scale;
	double good; /* the good end's level */
	double change; /* from that to the bad end's */
	double deviation; /* of the difference within a pair of runs */
	int lead; /* of votes, that decides */

	/* Each measurement is held against one of the good end beside it. */
	bool paired;
	bool has_reference;
	double reference;

	struct ballot {
		size_t commit;
		int balance; /* positive is bad */
		size_t votes;
		struct reading last;
		enum commit_status status;
	} * ballot;
	size_t ballot_nr, ballot_alloc;
};

/* Forget all votes, if any, and calibrate by ends that differ. */
void classifier_begin(struct classifier *classifier,
		      const struct comparison *ends, bool paired);
void classifier_release(struct classifier *classifier);

/* Whether the next run has to be one of the good end, for classifier_refer().
 */
bool classifier_wants_reference(const struct classifier *classifier);
void classifier_refer(struct classifier *classifier, struct reading reading);

void classifier_vote(struct classifier *classifier, size_t commit,
		     struct reading reading);

/* NULL if `commit` has no vote yet. */
const struct ballot *classifier_ballot(const struct classifier *classifier,
				       size_t commit);

#endif /* PLAN_CLASSIFY_MEASUREMENT_H */
