#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/plan.h"
#include "reduce/quoted-input.h"
#include "reduce/reduce-loop.h"
#include "reduce/reduce-plan.h"
#include "session/search-options.h"
#include "store/subset-verdicts.h"

/* Print a progress line at least this often. */
#define QUIET_SECONDS 30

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
	bool used_saved; /* a verdict of an earlier command is in use */

	bool shares_build, all_fresh;
	bool building; /* a build that all slots share is under way */

	/* The full set's failure, or its latest run; and the empty set's. */
	struct probe_result whole, empty;
	uint64_t other_failures, max_runs;
	double last_line;
};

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
	};

	reduction_release(&loop->reduction);
	reduction_init(&loop->reduction, &plan);
	subset_release(&loop->reduced->kept);
	loop->building = false;
	for (size_t i = 0; i < loop->pool->nr; i++)
		loop->slot_task[i] =
			(struct slot_task){ .id = REDUCTION_NO_ID };
}

static int begin_again(struct reduce_loop *loop)
{
	if (loop->used_saved) {
		note("the verdicts of the earlier command no longer hold; starting again without them");
	} else {
		note("the verdicts may come from an earlier build; starting again, with a new build each time");
		loop->shares_build = false;
		loop->all_fresh = true;
	}
	loop->used_saved = false;
	strset_release(&loop->verdicts.known);
	if (pool_drain(loop->pool) < 0 ||
	    journal_remove(&loop->verdicts.journal) < 0)
		return -1;
	begin(loop);
	return 0;
}

/* Saved verdicts are safe only if the ends and the result are run anew. */
static bool uses_saved_verdicts(const struct reduce_loop *loop)
{
	const struct reduction *reduction = &loop->reduction;

	return reduction->state == REDUCTION_SEARCH && !reduction->flaky &&
	       reduction->options.confirm;
}

static void verdict_key(const struct reduce_loop *loop, size_t id,
			enum subset_verdict seen, struct digest *key)
{
	const struct session *session = loop->pool->session;
	char *text = xstrfmt(
		"%s %s %" PRIu64 " %d %s %d", session->recipe.fingerprint.hex,
		session->journal.ends.bad.hex, loop->whole.signature,
		loop->options->search_options.any_failure,
		loop->reduction.contents.items.v[id], (int)seen);

	sha256_of(text, strlen(text), key);
	free(text);
}

static int save_verdict(struct reduce_loop *loop, size_t id,
			enum subset_verdict seen)
{
	struct digest key;

	if (seen == SUBSET_CANCELLED || !uses_saved_verdicts(loop))
		return 0;
	verdict_key(loop, id, seen, &key);
	return subset_verdicts_put(&loop->verdicts, &key);
}

/* Record the task's saved verdict. Returns false if there is none. */
static bool use_saved_verdict(struct reduce_loop *loop, size_t id)
{
	for (enum subset_verdict seen = SUBSET_FAILS;
	     uses_saved_verdicts(loop) && seen < SUBSET_CANCELLED; seen++) {
		struct digest key;

		verdict_key(loop, id, seen, &key);
		if (!subset_verdicts_has(&loop->verdicts, &key))
			continue;
		if (!loop->used_saved)
			note("going on from the verdicts of an earlier command");
		loop->used_saved = true;
		loop->reduced->probes++;
		reduction_record(&loop->reduction, id, seen);
		minimizer_best(&loop->reduction.minimizer,
			       &loop->reduced->kept);
		return true;
	}
	return false;
}

static bool take_task(struct reduce_loop *loop, size_t slot,
		      struct reduction_task *task)
{
	while (reduction_take(&loop->reduction, loop->slot_task[slot].id,
			      task)) {
		if (!use_saved_verdict(loop, task->id))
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
		ret = start_task(loop, slot, &task);
	}
	subset_release(&task.set);
	return ret < 0 ? -1 : 0;
}

static uint64_t deciding_line(const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);

	return step ? step->line : 0;
}

static bool ends_alike(const struct probe_result *a,
		       const struct probe_result *b)
{
	return deciding_line(a) == deciding_line(b) &&
	       probe_result_status(a) == probe_result_status(b);
}

static bool is_same_failure(const struct reduce_loop *loop,
			    const struct probe_result *result)
{
	const struct reduce_loop_options *options = loop->options;
	const struct probe_result *whole = &loop->whole;

	return options->search_options.any_failure ||
	       result->signature == whole->signature ||
	       (options->quoted && ends_alike(whole, result) &&
		differs_only_in_quoted_input(whole->message, result->message,
					     options->quoted));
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
		 ends_alike(&loop->whole, result)));
}

static void keep_result(struct probe_result *to,
			const struct probe_result *from)
{
	probe_result_release(to);
	memset(to, 0, sizeof(*to));
	probe_result_copy(to, from);
}

static enum subset_verdict classify_run(struct reduce_loop *loop, size_t id,
					const struct probe_result *result)
{
	const struct reduction *reduction = &loop->reduction;

	if (id == reduction->whole && !reduction->tally[id].hits)
		keep_result(&loop->whole, result);
	else if (id == reduction->empty && empty_set_fails(loop, result)) {
		keep_result(&loop->empty, result);
		return SUBSET_FAILS;
	}
	if (result->verdict == VERDICT_BAD && is_same_failure(loop, result))
		return SUBSET_FAILS;
	loop->other_failures += result->verdict == VERDICT_BAD &&
				id != reduction->empty &&
				ends_alike(&loop->whole, result);
	return result->build_failed ? SUBSET_UNTESTABLE : SUBSET_PASSES;
}

/* Bring the result up to date, and say what has changed. */
static void show(struct reduce_loop *loop, enum reduction_state before)
{
	const struct reduce_loop_options *options = loop->options;
	const struct reduction *reduction = &loop->reduction;
	struct reduce_loop_result *reduced = loop->reduced;
	size_t count = reduced->kept.count;
	bool confirms = reduction->state == REDUCTION_CONFIRM &&
			before != REDUCTION_CONFIRM;

	if (reduction->tally[reduction->whole].hits)
		minimizer_best(&reduction->minimizer, &reduced->kept);
	if (count == reduced->kept.count && !confirms &&
	    clock_now() - loop->last_line < QUIET_SECONDS)
		return;
	loop->last_line = clock_now();
	if (!reduced->kept.count)
		return;
	note("[%" PRIu64 "] %zu of %zu %s%s%s%s%s", reduced->probes,
	     reduced->kept.count, options->units, options->unit_name,
	     plural(options->units), confirms ? ", confirming" : "",
	     count ? "" : ": ",
	     count		 ? "" :
	     loop->whole.message ? loop->whole.message :
				   loop->whole.reason);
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
		if (!loop->options->search_options.no_flaky)
			note("the recipe is flaky, so each candidate is repeated until its verdict can be trusted");
	}
	if (save_verdict(loop, id, seen) < 0)
		return -1;
	reduction_record(reduction, id, seen);
	if (reduction->state == REDUCTION_EMPTY_FAILS && loop->shares_build)
		return begin_again(loop);
	show(loop, before);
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

static void describe_whole(const struct reduce_loop *loop,
			   struct search_result *result)
{
	const char *name = loop->options->whole_name;

	if (loop->whole.verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s", name,
					 loop->whole.reason);
		if (loop->whole.hint)
			strvec_push(&result->hints, loop->whole.hint);
		return;
	}
	result->reason = xstrfmt(
		"%s does not fail, so there is nothing to shrink", name);
	strvec_push(
		&result->hints,
		"the test must fail (exit 1) when the problem shows, and pass (exit 0) when it is gone; 'test --bad-when=pass' turns that round");
	if (!loop->reduction.flaky)
		strvec_push(&result->hints,
			    "if it fails only now and then, add --flaky");
}

static void describe_empty(const struct reduce_loop *loop,
			   struct search_result *result)
{
	const struct reduce_loop_options *options = loop->options;
	const struct probe_result *empty = &loop->empty;
	const char *why = empty->message ? empty->message : empty->reason;

	if (empty->verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s",
					 options->empty_name, empty->reason);
		return;
	}
	result->reason = xstrfmt("%s fails too, so no %s is to blame%s%s",
				 options->empty_name, options->unit_name,
				 why ? ": " : "", why ? why : "");
	strvec_push(
		&result->hints,
		"the test must fail (exit 1) only when the problem shows, and pass (exit 0) when it is gone; 'test --fail-pattern=<pattern>' picks out one failure");
}

static void describe_result(const struct reduce_loop *loop,
			    struct search_result *result)
{
	const struct reduction *reduction = &loop->reduction;

	result->outcome = OUTCOME_NO_TRANSITION;
	if (reduction->state == REDUCTION_WHOLE_PASSES) {
		describe_whole(loop, result);
	} else if (reduction->state == REDUCTION_EMPTY_FAILS) {
		describe_empty(loop, result);
	} else if (reduction->state == REDUCTION_INCONSISTENT) {
		result->outcome = OUTCOME_UNCONFIRMED;
		result->reason =
			xstrdup("the recipe gave one candidate two verdicts");
		strvec_push(
			&result->hints,
			"without --no-flaky, each is repeated until its verdict can be trusted");
	} else if (reduction->state != REDUCTION_FOUND) {
		result->outcome = loop->reduced->kept.count ?
					  OUTCOME_NARROWED :
					  OUTCOME_UNCONFIRMED;
		result->reason =
			xstrfmt("stopped at the limit of %" PRIu64
				" run%s, before the result was certain",
				loop->max_runs, plural(loop->max_runs));
		strvec_push(&result->hints, "allow more with --max-runs");
	} else {
		result->outcome = OUTCOME_FOUND;
		if (reduction->flaky)
			result->confidence = reduction->options.confidence;
		result->bad_rate = reduction->bad_rate;
		result->good_rate = reduction->good_rate;
	}
	if (result->outcome == OUTCOME_FOUND && loop->other_failures &&
	    loop->reduced->kept.count > 1)
		strvec_pushf(
			&result->hints,
			"%" PRIu64
			" run%s failed with another message and did not count; --any-failure may shrink it further",
			loop->other_failures, plural(loop->other_failures));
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
	begin(&loop);
	ret = subset_verdicts_open(&loop.verdicts, pool->session->state_dir) <
			      0 ?
		      -1 :
		      run_loop(&loop);
	if (pool_drain(pool) < 0)
		ret = -1;
	if (!ret)
		describe_result(&loop, &reduced->result);
	if (!ret && reduced->result.outcome > OUTCOME_NARROWED)
		subset_release(&reduced->kept);
	progress_flush(&pool->session->progress);
	reduction_release(&loop.reduction);
	probe_result_release(&loop.whole);
	probe_result_release(&loop.empty);
	subset_verdicts_release(&loop.verdicts);
	free(loop.slot_task);
	return ret;
}

void reduce_loop_result_release(struct reduce_loop_result *reduced)
{
	search_result_release(&reduced->result);
	subset_release(&reduced->kept);
}
