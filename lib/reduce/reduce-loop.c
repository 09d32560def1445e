#include "base/compat.h"
#include "judge/verdict.h"
#include "base/event.h"
#include "plan/plan.h"
#include "reduce/reduce-loop-internal.h"
#include "pool/start.h"
#include "pool/time-limit.h"

static void begin(struct reduce_loop *loop)
{
	const struct reduce_loop_options *options = loop->options;
	const struct search_options *search_options = &options->search_options;
	const struct reduction_options plan = {
		.units = options->units,
		.jobs = loop->pool->nr,
		.confirm = search_options_confirm(search_options),
		.confidence = search_options_confidence(search_options),
		.flaky = search_options->flaky,
		.no_flaky = search_options->no_flaky,
		.identify = options->identify,
		.data = options->data,
		.graph = options->graph,
	};

	reduction_release(&loop->reduction);
	reduction_init(&loop->reduction, &plan);
	loop->reduction.flaky |= !plan.no_flaky && saved_runs_are_flaky(loop);
	subset_release(&loop->reduced->kept);
	loop->building = false;
	for (size_t i = 0; i < loop->pool->nr; i++)
		loop->slot_task[i] =
			(struct slot_task){ .id = REDUCTION_NO_ID };
}

static int begin_again(struct reduce_loop *loop)
{
	if (loop->used_saved) {
		note("the earlier command's verdicts no longer hold; starting again without them");
	} else {
		note("the build may have been stale; starting again, with a new one each time");
		loop->shares_build = false;
		loop->all_fresh = true;
	}
	loop->used_saved = false;
	strset_release(&loop->known);
	if (pool_drain(loop->pool) < 0 || journal_remove(&loop->saved) < 0)
		return -1;
	begin(loop);
	return 0;
}

static bool take_task(struct reduce_loop *loop, size_t slot,
		      struct reduction_task *task)
{
	while (reduction_take(&loop->reduction, loop->slot_task[slot].id,
			      task)) {
		if (!saved_runs_use(loop, task->id))
			return true;
	}
	return false;
}

static const char *purpose_of(const struct reduction *reduction, size_t id)
{
	if (reduction->state == REDUCTION_ENDS)
		return id == reduction->whole ? "whole" : "empty";
	return reduction->state == REDUCTION_CONFIRM ? "confirm" : "search";
}

/* Confirm each set on a new build; a shared build is remade only once. */
static bool keeps_build(const struct reduce_loop *loop,
			const struct slot_task *slot_task, size_t id,
			bool confirming)
{
	const struct reduction *reduction = &loop->reduction;
	bool first_check = confirming &&
			   (slot_task->id != id || !slot_task->confirming);

	if (!loop->shares_build)
		return slot_task->id == id && !first_check;
	return slot_task->built &&
	       !(first_check && reduction->tally[id].fails &&
		 reduction->minimizer.stage == MINIMIZER_DONE);
}

/* Return 1 if it was started, 0 if it has to wait, or -1. */
static int start_task(struct reduce_loop *loop, size_t slot,
		      const struct reduction_task *task)
{
	const struct reduce_loop_options *options = loop->options;
	struct slot_task *slot_task = &loop->slot_task[slot];
	bool confirming = loop->reduction.state == REDUCTION_CONFIRM;
	struct probe_request request = { .serial = 0 };
	struct probe_start start = { .fresh = confirming || loop->all_fresh };
	int ret;

	start.repeat = keeps_build(loop, slot_task, task->id, confirming);
	/* No test may run while the program is rewritten under it. */
	if (loop->shares_build && !start.repeat && loop->pool->busy) {
		reduction_record(&loop->reduction, task->id, SUBSET_CANCELLED);
		return 0;
	}
	loop->building = loop->shares_build && !start.repeat;
	*slot_task = (struct slot_task){ task->id, task->set.count, confirming,
					 true };
	start.purpose = xstrdup(purpose_of(&loop->reduction, task->id));
	ret = options->prepare(&task->set, slot, &start, &request,
			       options->data);
	if (!ret)
		ret = pool_start(loop->pool, slot, &start, &request);
	free(start.purpose);
	loop->reduced->runs += !ret;
	return ret < 0 ? -1 : 1;
}

/* Slots that lack the shared build go first, or they would never get it. */
static size_t first_slot(const struct reduce_loop *loop)
{
	if (!loop->shares_build || loop->reduction.state != REDUCTION_SEARCH)
		return 0;
	for (size_t i = 0; i < loop->pool->nr; i++) {
		if (!loop->slot_task[i].built)
			return i;
	}
	return 0;
}

static int fill_slots(struct reduce_loop *loop)
{
	struct pool *pool = loop->pool;
	struct reduction_task task = { .id = 0 };
	size_t first = first_slot(loop);
	int ret = 1;

	for (size_t i = 0; ret > 0 && i < pool->nr && !loop->building &&
			   loop->reduced->runs < loop->max_runs;
	     i++) {
		size_t slot = (first + i) % pool->nr;

		if (pool->slot[slot].busy)
			continue;
		if (!take_task(loop, slot, &task))
			break;
		if (time_limit_forbids(pool, saved_runs_want(loop, task.id))) {
			reduction_record(&loop->reduction, task.id,
					 SUBSET_CANCELLED);
			break;
		}
		ret = start_task(loop, slot, &task);
	}
	subset_release(&task.set);
	return ret < 0 ? -1 : 0;
}

/* True if this run of the empty set means that no unit is to blame. */
static bool empty_set_fails(const struct reduce_loop *loop,
			    const struct probe_result *result)
{
	if (result->verdict == VERDICT_GOOD)
		return false;
	return !loop->options->empty_may_break ||
	       (result->verdict == VERDICT_BAD &&
		(loop->options->search_options.any_failure ||
		 failures_end_alike(&loop->whole, result)));
}

static void keep_result(struct probe_result *to,
			const struct probe_result *from)
{
	probe_result_release(to);
	memset(to, 0, sizeof(*to));
	probe_result_copy(to, from);
}

static void take_whole(struct reduce_loop *loop,
		       const struct probe_result *result)
{
	struct known_failure *failure = &loop->failure;

	keep_result(&loop->whole, result);
	known_failure_release(failure);
	failure->any = loop->options->search_options.any_failure;
	failure->by_name =
		search_journal_hunted(&loop->pool->session->journal)->names.nr;
	failure->input = loop->options->quoted;
	known_failure_add(failure, result);
}

static enum subset_verdict classify_run(struct reduce_loop *loop, size_t id,
					const struct probe_result *result)
{
	const struct reduction *reduction = &loop->reduction;

	if (id == reduction->empty && result->verdict == VERDICT_GOOD &&
	    !loop->options->quoted)
		known_failure_add_pass(&loop->failure, result);
	if (id == reduction->whole && !reduction->tally[id].hits)
		take_whole(loop, result);
	else if (id == reduction->empty && empty_set_fails(loop, result)) {
		keep_result(&loop->empty, result);
		return SUBSET_FAILS;
	}
	if (result->verdict == VERDICT_BAD &&
	    known_failure_matches(&loop->failure, result))
		return SUBSET_FAILS;
	loop->other_failures += result->verdict == VERDICT_BAD &&
				id != reduction->empty &&
				failures_end_alike(&loop->whole, result);
	return result->build_failed ? SUBSET_UNTESTABLE : SUBSET_PASSES;
}

/* True if a contradiction on this new build may mean that others were stale. */
static bool suspects_stale_builds(const struct reduce_loop *loop,
				  const struct probe_entry *entry)
{
	return entry->result.builds && !entry->result.repeat &&
	       !loop->all_fresh &&
	       (loop->shares_build || loop->pool->options.place != POOL_AS_IS);
}

/* Cancel the sets that are no smaller than the best: they cannot be needed. */
static void cancel_needless(struct reduce_loop *loop)
{
	if (loop->shares_build || loop->reduction.state != REDUCTION_SEARCH)
		return;
	for (size_t i = 0; i < loop->pool->nr; i++) {
		if (loop->slot_task[i].count >= loop->reduced->kept.count)
			pool_cancel(loop->pool, i);
	}
}

static int take_as_flaky(struct reduce_loop *loop)
{
	if (loop->options->search_options.no_flaky)
		return 0;
	note("the test is flaky, so each candidate is repeated until its verdict is sure");
	return saved_runs_put_flaky(loop);
}

static int take_verdict(struct reduce_loop *loop,
			const struct probe_entry *entry)
{
	struct reduction *reduction = &loop->reduction;
	struct slot_task *slot_task = &loop->slot_task[entry->start.worker];
	enum reduction_state before = reduction->state;
	size_t id = slot_task->id;
	enum subset_verdict seen = SUBSET_CANCELLED;

	loop->building = false;
	if (!entry->discarded)
		seen = classify_run(loop, id, &entry->result);
	if (entry->discarded || entry->result.build_failed)
		*slot_task = (struct slot_task){ .id = REDUCTION_NO_ID };
	loop->reduced->probes += !entry->discarded &&
				 !reduction->tally[id].runs;
	if (reduction_is_surprised(reduction, id, seen)) {
		if (loop->used_saved || suspects_stale_builds(loop, entry))
			return begin_again(loop);
		if (take_as_flaky(loop) < 0)
			return -1;
	}
	if (saved_runs_put(loop, id, seen) < 0)
		return -1;
	if (id == reduction->whole && seen == SUBSET_FAILS &&
	    !loop->last_count) {
		loop_show_start(loop);
		if (loop->options->read_failure)
			loop->options->read_failure(&loop->whole,
						    loop->options->data);
	}
	reduction_record(reduction, id, seen);
	if (reduction->state == REDUCTION_EMPTY_FAILS && loop->shares_build)
		return begin_again(loop);
	if (reduction->tally[reduction->whole].hits)
		minimizer_best(&reduction->minimizer, &loop->reduced->kept);
	loop_show_progress(loop, reduction->state == REDUCTION_CONFIRM &&
					 before != REDUCTION_CONFIRM);
	cancel_needless(loop);
	return 0;
}

static int run_loop(struct reduce_loop *loop)
{
	while (!reduction_is_over(&loop->reduction)) {
		const struct probe_entry *entry;

		if (event_stop_signal() || fill_slots(loop) < 0)
			return -1;
		if (!loop->pool->busy)
			break;
		if (pool_wait_verdict(loop->pool, &entry) < 0 ||
		    take_verdict(loop, entry) < 0)
			return -1;
	}
	return 0;
}

int reduce_loop_run(struct pool *pool,
		    const struct reduce_loop_options *options,
		    struct reduce_loop_result *reduced)
{
	struct reduce_loop loop = {
		.pool = pool,
		.options = options,
		.reduced = reduced,
		.shares_build = options->shares_build,
		.max_runs = options->search_options.max_runs ?
				    options->search_options.max_runs :
				    DEFAULT_MAX_RUNS,
	};
	int ret;

	loop.slot_task = xcalloc(pool->nr, sizeof(*loop.slot_task));
	ret = saved_runs_open(&loop);
	begin(&loop);
	if (!ret)
		ret = run_loop(&loop);
	if (pool_drain(pool) < 0)
		ret = -1;
	if (!ret)
		loop_describe_result(&loop, &reduced->result);
	if (!ret && reduced->result.outcome > OUTCOME_NARROWED)
		subset_release(&reduced->kept);
	progress_flush(&pool->session->progress);
	reduction_release(&loop.reduction);
	known_failure_release(&loop.failure);
	probe_result_release(&loop.whole);
	probe_result_release(&loop.empty);
	journal_release(&loop.saved);
	strset_release(&loop.known);
	free(loop.slot_task);
	return ret;
}

void reduce_loop_result_release(struct reduce_loop_result *reduced)
{
	search_result_release(&reduced->result);
	subset_release(&reduced->kept);
}
