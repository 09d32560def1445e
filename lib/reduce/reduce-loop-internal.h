#ifndef REDUCE_REDUCE_LOOP_INTERNAL_H
#define REDUCE_REDUCE_LOOP_INTERNAL_H

#include "judge/failure.h"
#include "reduce/reduce-loop.h"
#include "reduce/reduce-plan.h"

/*
 * Private to the files of the loop. Functions that return an int give 0, or -1
 * after an error message.
 */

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

	/*
	 * The verdicts on the subsets that were tried, so that the command can
	 * resume. A "fact" is a digest of a subset together with its verdict.
	 */
	struct journal saved;
	struct strset known; /* the facts that earlier commands put there */
	bool used_saved; /* a verdict of an earlier command is in use */

	bool shares_build, all_fresh;
	bool building; /* a build that all slots share is under way */

	/* The full set's failure, or its latest run; and the empty set's. */
	struct probe_result whole, empty;
	struct known_failure failure; /* the full set's */
	uint64_t other_failures, max_runs;

	/* When the last line of progress was printed, and with what count. */
	double last_line;
	size_t last_count;
};

/* saved-runs.c */

/* Open `saved`, and read `known`. Release both whatever this returns. */
int saved_runs_open(struct reduce_loop *loop);

/* Whether a run of set `id` that starts now is saved for the next command. */
bool saved_runs_want(const struct reduce_loop *loop, size_t id);

/* Save a run of that set, before it is recorded. */
int saved_runs_put(struct reduce_loop *loop, size_t id,
		   enum subset_verdict seen);

/*
 * Record the set's next run from those saved. Returns false if there is none.
 */
bool saved_runs_use(struct reduce_loop *loop, size_t id);

/* Save that the recipe is flaky, and ask whether an earlier command did. */
int saved_runs_put_flaky(struct reduce_loop *loop);
bool saved_runs_are_flaky(const struct reduce_loop *loop);

/* loop-messages.c */

/* Say how the full set fails, and what the search is likely to cost. */
void loop_show_start(struct reduce_loop *loop);

/* Say how small the best set is, if that is news. */
void loop_show_progress(struct reduce_loop *loop, bool starts_confirming);

void loop_describe_result(const struct reduce_loop *loop,
			  struct search_result *result);

#endif /* REDUCE_REDUCE_LOOP_INTERNAL_H */
