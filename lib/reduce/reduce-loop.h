#ifndef REDUCE_REDUCE_LOOP_H
#define REDUCE_REDUCE_LOOP_H

#include "reduce/reduce-plan.h"
#include "pool/pool.h"

/*
 * The loop of "reduce" and "explain": find a minimal set of units that fails in
 * the same way as the full set. It checks both ends, keeps the slots busy,
 * confirms the result, copes with a flaky recipe, and shows the progress.
 * Verdicts are saved, and the caller removes them once it has its result.
 */

struct reduce_loop_options {
	/* The loop adds what the pool and `search_options` say. */
	struct reduction_options plan;

	/* For messages: "hunk"; "the commit"; "its parent". */
	const char *unit_name, *whole_name, *empty_name;

	/* `max_runs` counts runs of the recipe. */
	struct search_options search_options;

	/*
	 * Make `set` ready for a probe in `slot`: fill in the commit of
	 * `start`, and the zeroed `request`. What they point to stays the
	 * caller's, and must last until the next call for that slot.
	 * `start->repeat` is set if the slot's build may be kept, but the pool
	 * can still decide to build. Returns 0, or -1 after an error message.
	 */
	int (*prepare)(const struct subset *set, size_t slot,
		       struct probe_start *start, struct probe_request *request,
		       void *data);

	/* Optional: see the full set's failure, and reorder the graph by it. */
	void (*read_failure)(const struct probe_result *failure, void *data);

	/* Optional: the input, of which a failure's message may quote parts. */
	const struct strbuf *quoted;

	/* One build serves all sets, unless that proves wrong. */
	bool shares_build;

	/* The empty set may skip, or fail in another step or status. */
	bool empty_may_break;
};

/* Zeroes are an empty result. */
struct reduce_loop_result {
	/*
	 * OUTCOME_FOUND; OUTCOME_NARROWED at a limit; OUTCOME_NO_TRANSITION
	 * if an end is not as it must be; or OUTCOME_UNCONFIRMED. All but the
	 * first have a reason. Neither that nor the hints have been printed.
	 */
	struct search_result result;

	/* The smallest set that is known to fail; empty if there is none. */
	struct subset kept;

	uint64_t probes; /* different sets that were judged */
	uint64_t runs; /* of the recipe, repeats included */
};

/*
 * `pool` is idle, and should be `silent`; it is idle again afterwards. Returns
 * 0; or -1 after an error message or a signal, with the best so far in `kept`.
 * The caller releases that and `result` either way.
 */
int reduce_loop_run(struct pool *pool,
		    const struct reduce_loop_options *options,
		    struct reduce_loop_result *reduced);

#endif /* REDUCE_REDUCE_LOOP_H */
