#ifndef REDUCE_REDUCE_LOOP_INTERNAL_H
#define REDUCE_REDUCE_LOOP_INTERNAL_H

#include "reduce/reduction.h"
#include "reduce/reduce-loop.h"
#include "store/subset-verdicts.h"

/* Private to the files of shrink_run(). */

/* What a slot is running, or ran last. */
struct berth {
	size_t id, count;
	bool confirming;
	bool built;
};

struct shrink {
	struct pool *pool;
	const struct shrink_options *options;
	struct shrink_result *result;
	struct reduction reduction;
	struct berth *berth;

	struct memo memo;
	bool has_recalled; /* a verdict of an earlier command is in use */

	bool shares_build, all_fresh;
	bool building; /* a build that all slots share is under way */

	/* How the whole failed, or else its latest run; and the empty set's. */
	struct probe_result whole, empty;
	uint64_t other_failures, max_runs;
	double last_line;
};

/* Put how it ended into the zeroed `stop`, with its words and hints. */
void shrink_describe(const struct shrink *shrink, struct search_stop *stop);

#endif /* REDUCE_REDUCE_LOOP_INTERNAL_H */
