#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/units.h"
#include "session/local-probe.h"

/* For a signal that has ended a step to reach us too. */
#define SIGNAL_PATIENCE 0.2
#define LAUNCHED_SIGNAL_PATIENCE 1

bool bench_can_repeat(const struct bench *bench)
{
	return bench->probe && probe_can_repeat(bench->probe);
}

int bench_clear(struct bench *bench)
{
	struct probe *probe = bench->probe;

	bench->probe = NULL;
	return probe_close(probe);
}

/* Return what could not be done, or NULL. */
static const char *prepare(struct bench *bench,
			   const struct probe_request *request)
{
	struct tree *tree = bench->setup.tree;

	if (bench_clear(bench) < 0)
		return "the tree could not be restored";
	if (bench->checks_out && !event_stop_signal() &&
	    tree_checkout(tree, &request->commit) < 0)
		return "the checkout failed";
	if (bench->checks_out && request->fresh && !event_stop_signal() &&
	    tree_make_fresh(tree) < 0)
		return "the tree could not be made fresh";
	return event_stop_signal() ? "interrupted" : NULL;
}

/* A scheduler, or a shutdown, signals the step and us in no set order. */
static void doubt_signal_death(const struct bench *bench,
			       struct probe_result *result)
{
	double deadline = clock_now() + (bench->launched ?
						 LAUNCHED_SIGNAL_PATIENCE :
						 SIGNAL_PATIENCE);
	uint64_t status = probe_result_status(result);

	if ((status != EXIT_SIGNAL(SIGTERM) &&
	     status != EXIT_SIGNAL(SIGKILL)) ||
	    probe_result_step(result)->state == STEP_TIMED_OUT)
		return;
	while (!event_stop_signal() && clock_now() < deadline &&
	       !event_wait(NULL, 0, deadline))
		continue;
	if (event_stop_signal()) {
		result->verdict = VERDICT_ABORT;
		result->interrupted = true;
	}
}

void bench_run(struct bench *bench, const struct probe_request *request,
	       bool repeat, struct probe_result *result)
{
	double started = clock_now(), preparing;
	const char *failure;

	if (repeat && bench_can_repeat(bench)) {
		probe_repeat(bench->probe, request->serial, result);
		result->fresh = bench->fresh;
		doubt_signal_death(bench, result);
		return;
	}
	failure = prepare(bench, request);
	preparing = clock_now() - started;
	if (failure) {
		result->commit = request->commit;
		result->verdict = VERDICT_ABORT;
		result->reason = xstrdup(failure);
		result->interrupted = event_stop_signal();
	} else {
		bench->probe = probe_open(&bench->setup, request, result);
		doubt_signal_death(bench, result);
	}
	result->fresh = bench->fresh = request->fresh;
	result->seconds += preparing;
	result->build_seconds += preparing;
}
