#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "judge/failure.h"
#include "judge/verdict.h"
#include "plan/plan.h"
#include "pool/start.h"
#include "pool/time-limit.h"
#include "reduce/reduce-loop.h"
#include "store/paths.h"

/* Print a line once the best set has shrunk to this share, or after so long. */
#define NEWS_SHARE 0.9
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

static int take_fact(const struct record *record, void *known)
{
	const char *digest = record_get(record, "digest");

	if (digest && record_is(record, "fact"))
		strset_add(known, digest);
	return 0;
}

static int put_fact(struct reduce_loop *loop, const char *digest)
{
	struct record record;
	int ret;

	record_init(&record, "fact");
	record_add(&record, "digest", digest);
	ret = journal_append(&loop->saved, &record);
	record_release(&record);
	return ret;
}

/* A temporary string. The fact holds for one recipe, on one commit. */
static const char *digest_of(const struct reduce_loop *loop, const char *fact)
{
	const struct session *session = loop->pool->session;
	struct digest key;

	fact = tempfmt("%s %s %s", session->recipe.fingerprint.hex,
		       session->journal.ends.bad.hex, fact);
	sha256_of(fact, strlen(fact), &key);
	return tempfmt("%s", key.hex);
}

/* The fact that the next run of set `id` gives this verdict. */
static const char *run_fact(const struct reduce_loop *loop, size_t id,
			    enum subset_verdict seen)
{
	uint64_t earlier = loop->reduction.tally[id].runs;

	return digest_of(
		loop, tempfmt("%" PRIu64 " %d %s %d%s", loop->whole.signature,
			      loop->options->search_options.any_failure,
			      loop->reduction.contents.items.v[id], (int)seen,
			      earlier ? tempfmt(" %" PRIu64, earlier) : ""));
}

static const char *flaky_fact(const struct reduce_loop *loop)
{
	const struct reduction *reduction = &loop->reduction;

	return digest_of(
		loop, tempfmt("%s flaky",
			      reduction->contents.items.v[reduction->whole]));
}

/*
 * Whether a run of set `id` that starts now is saved for the next command.
 * Saved runs may be out of date, so the two ends and the result are run anew.
 */
static bool is_saved(const struct reduce_loop *loop, size_t id)
{
	const struct reduction *reduction = &loop->reduction;

	return reduction->state != REDUCTION_ENDS &&
	       !(reduction->minimizer.stage == MINIMIZER_DONE &&
		 reduction->tally[id].fails);
}

/* Record the set's next run from those saved, if there is one. */
static bool use_saved_run(struct reduce_loop *loop, size_t id)
{
	struct reduction *reduction = &loop->reduction;
	enum subset_verdict seen = SUBSET_FAILS;

	if (!is_saved(loop, id))
		return false;
	while (!strset_contains(&loop->known, run_fact(loop, id, seen))) {
		if (++seen == SUBSET_CANCELLED)
			return false;
	}
	if (!loop->used_saved)
		note("going on from the verdicts of an earlier command");
	loop->used_saved = true;
	/* Even under --no-confirm, the result must not rest on them alone. */
	if (!reduction->options.confirm)
		reduction->options.confirm = 1;
	loop->reduced->probes += !reduction->tally[id].runs;
	reduction_record(reduction, id, seen);
	minimizer_best(&reduction->minimizer, &loop->reduced->kept);
	return true;
}

/* Say how the full set fails, and what the search costs at its pace. */
static void show_start(struct reduce_loop *loop)
{
	const struct reduce_loop_options *options = loop->options;
	const struct probe_result *first = &loop->whole;
	double build = loop->shares_build ? 0 : first->build_seconds;
	double run = first->seconds - first->build_seconds;
	double confirm = (double)loop->reduction.options.confirm;
	double jobs = (double)loop->pool->nr;
	/* The two ends, the halving, and the unit alone. */
	double probes = ceil(log2((double)options->plan.units)) + 3;
	double seconds = probes * (build + run) / log2(jobs + 1);

	if (confirm > 0)
		seconds += 2 * (build + confirm * run) / jobs;
	note("%s has %s, and fails: %s", options->whole_name,
	     count_text(options->plan.units, options->unit_name),
	     first->message ? first->message : first->reason);
	note("expect about %.0f probes (%s) if 1 %s matters, and nearly as many for each other",
	     probes, duration_text(seconds), options->unit_name);
	time_limit_suggest(loop->pool->session, seconds);
	loop->last_line = clock_now();
	loop->last_count = options->plan.units;
}

/* Say how small the best set is, if that is news. */
static void show_progress(struct reduce_loop *loop, bool starts_confirming)
{
	const struct reduce_loop_options *options = loop->options;
	size_t count = loop->reduced->kept.count;

	if (!count || ((double)count > NEWS_SHARE * (double)loop->last_count &&
		       !starts_confirming &&
		       clock_now() - loop->last_line < QUIET_SECONDS))
		return;
	loop->last_line = clock_now();
	loop->last_count = count;
	note("[%" PRIu64 "] %zu of %s left%s", loop->reduced->probes, count,
	     count_text(options->plan.units, options->unit_name),
	     starts_confirming ? ", confirming" : "");
}

/* " in 3 of 40 runs", if the test is flaky; else nothing. */
static const char *how_often(const struct reduction *reduction, size_t id)
{
	const struct reduction_tally *tally = &reduction->tally[id];

	if (!reduction->flaky)
		return "";
	return tempfmt(" in %" PRIu64 " of %" PRIu64 " runs", tally->hits,
		       tally->runs);
}

static void describe_ends(const struct reduce_loop *loop,
			  struct search_result *result)
{
	const struct reduction *reduction = &loop->reduction;
	const struct reduce_loop_options *options = loop->options;
	bool is_whole = reduction->state == REDUCTION_WHOLE_PASSES;
	const struct probe_result *run = is_whole ? &loop->whole : &loop->empty;
	const char *name = is_whole ? options->whole_name : options->empty_name;

	result->outcome = OUTCOME_NO_TRANSITION;
	if (run->verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s", name,
					 run->reason);
		if (run->hint)
			strvec_push(&result->hints, run->hint);
		return;
	}
	strvec_push(
		&result->hints,
		"the test must fail when the problem shows, and exit 0 when it is gone");
	if (is_whole) {
		result->reason = xstrfmt(
			"%s does not fail, so there is nothing to shrink",
			name);
		strvec_push(
			&result->hints,
			"if yours does the reverse, give it --bad-when=pass");
		if (!reduction->flaky)
			strvec_push(
				&result->hints,
				"if it fails only now and then, add --flaky");
		return;
	}
	result->reason = xstrfmt("%s fails too%s, so no %s is to blame%s%s",
				 name, how_often(reduction, reduction->empty),
				 options->unit_name, run->message ? ": " : "",
				 run->message ? run->message : "");
	strvec_push(
		&result->hints,
		"--fail-pattern=<pattern> on the test picks out one failure among several");
}

static void describe_result(const struct reduce_loop *loop,
			    struct search_result *result)
{
	const struct reduction *reduction = &loop->reduction;
	const char *whole = loop->options->whole_name, *way_on = NULL;

	result->outcome = OUTCOME_UNCONFIRMED;
	if (reduction->state == REDUCTION_WHOLE_PASSES ||
	    reduction->state == REDUCTION_EMPTY_FAILS) {
		describe_ends(loop, result);
	} else if (reduction->state == REDUCTION_TOO_RARE) {
		result->reason = xstrfmt(
			"%s failed%s, which is too seldom to shrink it by",
			whole, how_often(reduction, reduction->whole));
		way_on =
			"if a run leaves something behind, such as a database, have the test remove it first";
	} else if (reduction->state == REDUCTION_INCONSISTENT) {
		result->reason = xstrdup(
			"one candidate got two verdicts, so the test is flaky");
		way_on =
			"leave out --no-flaky to repeat each until its verdict can be trusted";
	} else if (loop->pool->session->time_limit.reached) {
		time_limit_describe(loop->pool->session, result);
	} else if (reduction->state != REDUCTION_FOUND) {
		if (loop->reduced->kept.count)
			result->outcome = OUTCOME_NARROWED;
		result->reason = xstrfmt(
			"stopped at the limit of %s, before the result was certain",
			count_text(loop->max_runs, "run"));
		way_on =
			"the same command goes on from here; --max-runs allows more runs";
	} else {
		result->outcome = OUTCOME_FOUND;
		if (reduction->flaky) {
			result->confidence = reduction->options.confidence;
			note("%s failed%s, and the result%s", whole,
			     how_often(reduction, reduction->whole),
			     how_often(reduction, reduction->best));
		}
		result->bad_rate = reduction->bad_rate;
		result->good_rate = reduction->good_rate;
		if (loop->other_failures && loop->reduced->kept.count > 1)
			way_on = tempfmt(
				"%s failed in another way; --any-failure may shrink it further",
				count_text(loop->other_failures, "run"));
	}
	if (way_on)
		strvec_push(&result->hints, way_on);
}

static void begin(struct reduce_loop *loop)
{
	const struct search_options *options = &loop->options->search_options;
	struct reduction_options plan = loop->options->plan;

	plan.jobs = loop->pool->nr;
	plan.confirm = search_options_confirm(options);
	plan.confidence = search_options_confidence(options);
	plan.flaky = options->flaky;
	plan.no_flaky = options->no_flaky;
	reduction_release(&loop->reduction);
	reduction_init(&loop->reduction, &plan);
	loop->reduction.flaky |= !plan.no_flaky &&
				 strset_contains(&loop->known,
						 flaky_fact(loop));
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
		if (!use_saved_run(loop, task->id))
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
			       options->plan.data);
	if (!ret)
		ret = pool_start(loop->pool, slot, &start, &request);
	free(start.purpose);
	probe_request_release(&request);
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
		if (time_limit_forbids(pool, is_saved(loop, task.id))) {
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
		if (!reduction->options.no_flaky) {
			note("the test is flaky, so each candidate is repeated until its verdict is sure");
			if (put_fact(loop, flaky_fact(loop)) < 0)
				return -1;
		}
	}
	if (seen != SUBSET_CANCELLED && is_saved(loop, id) &&
	    put_fact(loop, run_fact(loop, id, seen)) < 0)
		return -1;
	if (id == reduction->whole && seen == SUBSET_FAILS &&
	    !loop->last_count) {
		show_start(loop);
		if (loop->options->read_failure)
			loop->options->read_failure(&loop->whole,
						    loop->options->plan.data);
	}
	reduction_record(reduction, id, seen);
	if (reduction->state == REDUCTION_EMPTY_FAILS && loop->shares_build)
		return begin_again(loop);
	if (reduction->tally[reduction->whole].hits)
		minimizer_best(&reduction->minimizer, &loop->reduced->kept);
	show_progress(loop, reduction->state == REDUCTION_CONFIRM &&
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

	if (!options->plan.units) {
		reduced->result.outcome = OUTCOME_NO_TRANSITION;
		reduced->result.reason = xstrfmt(
			"%s is the same as %s, so there is nothing to shrink",
			options->whole_name, options->empty_name);
		return 0;
	}
	loop.slot_task = xcalloc(pool->nr, sizeof(*loop.slot_task));
	journal_init(&loop.saved, saved_runs_path(pool->session->state_dir));
	ret = journal_read(&loop.saved, take_fact, &loop.known);
	begin(&loop);
	if (!ret)
		ret = run_loop(&loop);
	if (pool_drain(pool) < 0)
		ret = -1;
	if (!ret)
		describe_result(&loop, &reduced->result);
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
