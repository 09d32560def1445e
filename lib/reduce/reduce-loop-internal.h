#ifndef REDUCE_REDUCE_LOOP_INTERNAL_H
#define REDUCE_REDUCE_LOOP_INTERNAL_H

#include "reduce/reduction.h"
#include "reduce/reduce-loop.h"
#include "store/subset-verdicts.h"

/* Private to the files of reduce_loop_run(). */

/* What a slot is running, or ran last. */
struct slot_task {
	size_t id, count;
	bool confirming;
	bool built;
};

struct reduce_loop {
	struct pool *pool;
	const struct reduce_loop_options *options;
	struct reduce_loop_result *reduced;
	struct reduction reduction;
	struct slot_task *slot_task;

	struct subset_verdicts verdicts;
	bool has_recalled; /* a verdict of an earlier command is in use */

	bool shares_build, all_fresh;
	bool building; /* a build that all slots share is under way */

	/* How the whole failed, or else its latest run; and the empty set's. */
	struct probe_result whole, empty;
	uint64_t other_failures, max_runs;
	double last_line;
};

/* Put how it ended into the zeroed `stop`, with its words and hints. */
void reduce_loop_describe(const struct reduce_loop *loop,
			  struct search_result *result);

#endif /* REDUCE_REDUCE_LOOP_INTERNAL_H */
