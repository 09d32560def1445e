#ifndef REDUCE_REDUCE_PLAN_H
#define REDUCE_REDUCE_PLAN_H

#include "base/hash.h"
#include "base/strset.h"
#include "reduce/minimize.h"

/*
 * The plan of a reduction. It drives a minimizer, and adds a check of both
 * ends, a count of every set's runs, speculative work for idle slots,
 * confirmation, and repeats for a flaky test. Take tasks and record their runs
 * until it is over.
 */

struct reduction_options {
	size_t units, jobs;
	uint64_t confirm; /* repeats of the result and its neighbours, or 0 */
	double confidence;
	bool flaky, no_flaky;

	/* Optional: sets with the same digest share their runs. */
	void (*identify)(const struct subset *set, struct digest *digest,
			 void *data);
	void *data;

	/* Optional. It may change until the full set has first failed. */
	const struct unit_graph *graph;
};

enum reduction_state {
	REDUCTION_ENDS,
	REDUCTION_SEARCH,
	REDUCTION_CONFIRM,

	/* From here on, it is over. */
	REDUCTION_FOUND,
	REDUCTION_WHOLE_PASSES,
	REDUCTION_EMPTY_FAILS,
	REDUCTION_TOO_RARE, /* the full set seldom fails, the empty set never */
	REDUCTION_INCONSISTENT /* a set gave two verdicts under `no_flaky` */
};

enum subset_verdict {
	SUBSET_FAILS, /* the failure that is sought */
	SUBSET_PASSES,
	SUBSET_UNTESTABLE, /* it does not build, so do not repeat it */
	SUBSET_CANCELLED /* the run was called off */
};

/* The runs of one set; `hits` counts those that failed. */
struct reduction_tally {
	uint64_t runs, hits;
	size_t busy;
	bool untestable, decided, fails;
};

/* Zeroes are an empty task; release its set when done with it. */
struct reduction_task {
	struct subset set;
	size_t id; /* of its tally */
};

#define REDUCTION_NO_ID SIZE_MAX

struct reduction {
	struct reduction_options options;
	enum reduction_state state;
	struct minimizer minimizer;
	struct reduction_tally *tally;
	size_t whole, empty, best; /* their ids */

	/* How often the two ends fail; 0 until a flaky one has measured it. */
	bool flaky;
	double bad_rate, good_rate;

	struct strset contents; /* each set's digest, by its id */

	/* Private. */
	bool watches_rate; /* of every set, since the best one was too rare */
	struct strset sets;
	size_t *id_of_set;
	size_t id_alloc, tally_alloc;
	size_t answers, checkpoint, confirmed;
};

void reduction_init(struct reduction *reduction,
		    const struct reduction_options *options);
void reduction_release(struct reduction *reduction);

bool reduction_is_over(const struct reduction *reduction);

/*
 * Fill in a task for a slot that holds the build of set `held`. Returns false
 * if no task is worth starting until another has been recorded.
 */
bool reduction_take(struct reduction *reduction, size_t held,
		    struct reduction_task *task);

/* True if `seen` would be the first sign that the test is flaky. */
bool reduction_is_surprised(const struct reduction *reduction, size_t id,
			    enum subset_verdict seen);

/* Every task that was taken is recorded once, unless the reduction is over. */
void reduction_record(struct reduction *reduction, size_t id,
		      enum subset_verdict seen);

#endif /* REDUCE_REDUCE_PLAN_H */
