#include "base/compat.h"
#include "base/event.h"
#include "base/units.h"
#include "pool/local-probe.h"

/* For a signal that has ended a step to reach us too. */
#define SIGNAL_PATIENCE 0.2
#define LAUNCHED_SIGNAL_PATIENCE 1

bool local_probe_can_repeat(const struct local_probe *local)
{
	return local->probe && probe_can_repeat(local->probe);
}

int local_probe_clear(struct local_probe *local)
{
	struct probe *probe = local->probe;

	local->probe = NULL;
	return probe_close(probe);
}

/* Return what could not be done, or NULL. */
static const char *prepare(struct local_probe *local,
			   const struct probe_request *request)
{
	struct tree *tree = local->setup.tree;

	if (local_probe_clear(local) < 0)
		return "the tree could not be restored";
	if (local->checks_out && !event_stop_signal() &&
	    tree_checkout(tree, &request->commit) < 0)
		return "the checkout failed";
	if (local->checks_out && request->fresh && !event_stop_signal() &&
	    tree_make_fresh(tree) < 0)
		return "the tree could not be made fresh";
	return event_stop_signal() ? "interrupted" : NULL;
}

/* A scheduler, or a shutdown, signals the step and us in no set order. */
static void check_signal_death(const struct local_probe *local,
			       struct probe_result *result)
{
	double deadline = clock_now() + (local->setup.launched ?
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

void local_probe_run(struct local_probe *local,
		     const struct probe_request *request, bool repeat,
		     struct probe_result *result)
{
	double started = clock_now(), preparing;
	struct strbuf why = STRBUF_INIT;
	const char *failure;
	int hook = 0;

	if (repeat && local_probe_can_repeat(local)) {
		probe_repeat(local->probe, request, result);
		result->fresh = local->fresh;
		check_signal_death(local, result);
		return;
	}
	failure = prepare(local, request);
	if (!failure && local->checks_out)
		hook = tree_run_hook(local->setup.tree, &why);
	if (hook < 0 || (hook && event_stop_signal()))
		failure = "the post-checkout hook could not finish";
	preparing = clock_now() - started;
	if (failure) {
		result->commit = request->commit;
		result->verdict = VERDICT_ABORT;
		result->reason = xstrdup(failure);
		result->interrupted = event_stop_signal();
	} else if (hook == HOOK_FAILED) {
		result->commit = request->commit;
		result->verdict = VERDICT_SKIP;
		result->reason = xstrdup(why.buf);
		result->hint =
			xstrdup("to search without hooks, add --no-hooks");
		result->hook_failed = true;
	} else {
		local->probe = probe_open(&local->setup, request, result);
		check_signal_death(local, result);
	}
	strbuf_release(&why);
	result->fresh = local->fresh = request->fresh;
	result->seconds += preparing;
	result->build_seconds += preparing;
}
