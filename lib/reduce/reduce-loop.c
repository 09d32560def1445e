#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "reduce/quoted-input.h"
#include "plan/plan.h"
#include "reduce/reduce-loop-internal.h"
#include "session/search-options.h"

/* While nothing shrinks, a sign of life comes this often. */
#define QUIET_SECONDS 30

static void begin(struct shrink *shrink)
{
	const struct shrink_options *options = shrink->options;
	const struct search_tuning *tuning = &options->tuning;
	const struct reduction_options plan = {
		.units = options->units,
		.jobs = shrink->pool->nr,
		.confirm = tuning_confirm(tuning),
		.confidence = tuning_confidence(tuning),
		.flaky = tuning->flaky,
		.no_flaky = tuning->no_flaky,
		.identify = options->identify,
		.data = options->data,
	};

	reduction_release(&shrink->reduction);
	reduction_init(&shrink->reduction, &plan);
	subset_release(&shrink->result->kept);
	shrink->building = false;
	for (size_t i = 0; i < shrink->pool->nr; i++)
		shrink->berth[i] = (struct berth){ .id = REDUCTION_NO_ID };
}

static int begin_again(struct shrink *shrink)
{
	if (shrink->has_recalled) {
		note("the verdicts of the earlier command no longer hold; starting again without them");
	} else {
		note("the verdicts may come from an earlier build; starting again, with a new build each time");
		shrink->shares_build = false;
		shrink->all_fresh = true;
	}
	shrink->has_recalled = false;
	strset_release(&shrink->memo.known);
	if (pool_drain(shrink->pool) < 0 ||
	    journal_remove(&shrink->memo.journal) < 0)
		return -1;
	begin(shrink);
	return 0;
}

/* Whether verdicts are kept: the ends and the confirmation guard old ones. */
static bool uses_memo(const struct shrink *shrink)
{
	const struct reduction *reduction = &shrink->reduction;

	return reduction->state == REDUCTION_SEARCH && !reduction->flaky &&
	       reduction->options.confirm;
}

static void name_fact(const struct shrink *shrink, size_t id,
		      enum sighting seen, struct digest *fact)
{
	const struct session *session = shrink->pool->session;
	char *text = xstrfmt(
		"%s %s %" PRIu64 " %d %s %d", session->recipe.fingerprint.hex,
		session->ledger.ends.bad.hex, shrink->whole.signature,
		shrink->options->tuning.any_failure,
		shrink->reduction.contents.items.v[id], (int)seen);

	sha256_of(text, strlen(text), fact);
	free(text);
}

static int remember(struct shrink *shrink, size_t id, enum sighting seen)
{
	struct digest fact;

	if (seen == SIGHTING_NONE || !uses_memo(shrink))
		return 0;
	name_fact(shrink, id, seen, &fact);
	return memo_put(&shrink->memo, &fact);
}

/* Record the task from the memo, if that has it. */
static bool recall(struct shrink *shrink, size_t id)
{
	for (enum sighting seen = SIGHTING_HIT;
	     uses_memo(shrink) && seen < SIGHTING_NONE; seen++) {
		struct digest fact;

		name_fact(shrink, id, seen, &fact);
		if (!memo_has(&shrink->memo, &fact))
			continue;
		if (!shrink->has_recalled)
			note("going on from the verdicts of an earlier command");
		shrink->has_recalled = true;
		shrink->result->probes++;
		reduction_record(&shrink->reduction, id, seen);
		reducer_best(&shrink->reduction.reducer, &shrink->result->kept);
		return true;
	}
	return false;
}

static bool take_task(struct shrink *shrink, size_t slot,
		      struct reduction_task *task)
{
	while (reduction_take(&shrink->reduction, shrink->berth[slot].id,
			      task)) {
		if (!recall(shrink, task->id))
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

/* A set is confirmed on a build of its own; a shared one is redone once. */
static bool keeps_build(const struct shrink *shrink, const struct berth *berth,
			size_t id, bool confirming)
{
	const struct reduction *reduction = &shrink->reduction;
	bool first_check = confirming &&
			   (berth->id != id || !berth->confirming);

	if (!shrink->shares_build)
		return berth->id == id && !first_check;
	return berth->built && !(first_check && reduction->tally[id].fails &&
				 reduction->reducer.stage == REDUCER_DONE);
}

/* Return 1 if it was started, 0 if it has to wait, or -1. */
static int start_task(struct shrink *shrink, size_t slot,
		      const struct reduction_task *task)
{
	const struct shrink_options *options = shrink->options;
	struct berth *berth = &shrink->berth[slot];
	bool confirming = shrink->reduction.state == REDUCTION_CONFIRM;
	struct probe_request request = { .serial = 0 };
	struct probe_start start = { .fresh = confirming || shrink->all_fresh };
	int ret;

	start.repeat = keeps_build(shrink, berth, task->id, confirming);
	/* No test may run while the program is rewritten under it. */
	if (shrink->shares_build && !start.repeat && shrink->pool->busy) {
		reduction_record(&shrink->reduction, task->id, SIGHTING_NONE);
		return 0;
	}
	shrink->building = shrink->shares_build && !start.repeat;
	*berth = (struct berth){ task->id, task->set.count, confirming, true };
	start.purpose = xstrdup(purpose_of(&shrink->reduction, task->id));
	ret = options->prepare(&task->set, slot, &start, &request,
			       options->data);
	if (!ret)
		ret = pool_start(shrink->pool, slot, &start, &request);
	free(start.purpose);
	shrink->result->runs += !ret;
	return ret < 0 ? -1 : 1;
}

/* Slots that lack the shared build go first, or they would never get it. */
static size_t first_slot(const struct shrink *shrink)
{
	if (!shrink->shares_build ||
	    shrink->reduction.state != REDUCTION_SEARCH)
		return 0;
	for (size_t i = 0; i < shrink->pool->nr; i++) {
		if (!shrink->berth[i].built)
			return i;
	}
	return 0;
}

static int fill_slots(struct shrink *shrink)
{
	struct pool *pool = shrink->pool;
	struct reduction_task task = { .id = 0 };
	size_t first = first_slot(shrink);
	int ret = 1;

	for (size_t i = 0; ret > 0 && i < pool->nr && !shrink->building &&
			   shrink->result->runs < shrink->max_runs;
	     i++) {
		size_t slot = (first + i) % pool->nr;

		if (pool->slot[slot].busy)
			continue;
		if (!take_task(shrink, slot, &task))
			break;
		ret = start_task(shrink, slot, &task);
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

static bool is_same_failure(const struct shrink *shrink,
			    const struct probe_result *result)
{
	const struct shrink_options *options = shrink->options;
	const struct probe_result *whole = &shrink->whole;

	return options->tuning.any_failure ||
	       result->signature == whole->signature ||
	       (options->quoted && ends_alike(whole, result) &&
		echo_has_shrunk(whole->message, result->message,
				options->quoted));
}

/* Whether that run of the empty set leaves nothing to look for. */
static bool spoils_search(const struct shrink *shrink,
			  const struct probe_result *result)
{
	if (result->verdict == VERDICT_GOOD)
		return false;
	return !shrink->options->empty_may_break ||
	       (result->verdict == VERDICT_BAD &&
		(shrink->options->tuning.any_failure ||
		 ends_alike(&shrink->whole, result)));
}

static void keep_result(struct probe_result *to,
			const struct probe_result *from)
{
	probe_result_release(to);
	memset(to, 0, sizeof(*to));
	probe_result_copy(to, from);
}

static enum sighting sight(struct shrink *shrink, size_t id,
			   const struct probe_result *result)
{
	const struct reduction *reduction = &shrink->reduction;

	if (id == reduction->whole && !reduction->tally[id].hits)
		keep_result(&shrink->whole, result);
	else if (id == reduction->empty && spoils_search(shrink, result)) {
		keep_result(&shrink->empty, result);
		return SIGHTING_HIT;
	}
	if (result->verdict == VERDICT_BAD && is_same_failure(shrink, result))
		return SIGHTING_HIT;
	shrink->other_failures += result->verdict == VERDICT_BAD &&
				  id != reduction->empty &&
				  ends_alike(&shrink->whole, result);
	return result->build_failed ? SIGHTING_UNFIT : SIGHTING_MISS;
}

/* Bring the result up to date, and say what has changed. */
static void show(struct shrink *shrink, enum reduction_state before)
{
	const struct shrink_options *options = shrink->options;
	const struct reduction *reduction = &shrink->reduction;
	struct shrink_result *result = shrink->result;
	size_t count = result->kept.count;
	bool confirms = reduction->state == REDUCTION_CONFIRM &&
			before != REDUCTION_CONFIRM;

	if (reduction->tally[reduction->whole].hits)
		reducer_best(&reduction->reducer, &result->kept);
	if (count == result->kept.count && !confirms &&
	    clock_now() - shrink->last_line < QUIET_SECONDS)
		return;
	shrink->last_line = clock_now();
	if (!result->kept.count)
		return;
	note("[%" PRIu64 "] %zu of %zu %s%s%s%s%s", result->probes,
	     result->kept.count, options->units, options->unit_name,
	     plural(options->units), confirms ? ", confirming" : "",
	     count ? "" : ": ",
	     count		   ? "" :
	     shrink->whole.message ? shrink->whole.message :
				     shrink->whole.reason);
}

/* Whether a new build that contradicts the search casts doubt on the others. */
static bool doubts_builds(const struct shrink *shrink,
			  const struct probe_entry *entry)
{
	return entry->result.builds && !entry->result.repeat &&
	       !shrink->all_fresh &&
	       (shrink->shares_build ||
		shrink->pool->options.place != POOL_AS_IS);
}

/* Every later question is about a smaller set than the best. */
static void cancel_needless(struct shrink *shrink)
{
	if (shrink->shares_build || shrink->reduction.state != REDUCTION_SEARCH)
		return;
	for (size_t i = 0; i < shrink->pool->nr; i++) {
		if (shrink->berth[i].count >= shrink->result->kept.count)
			pool_cancel(shrink->pool, i);
	}
}

static int take_verdict(struct shrink *shrink, const struct probe_entry *entry)
{
	struct reduction *reduction = &shrink->reduction;
	struct berth *berth = &shrink->berth[entry->start.worker];
	enum reduction_state before = reduction->state;
	size_t id = berth->id;
	enum sighting seen = SIGHTING_NONE;

	shrink->building = false;
	if (!entry->discarded)
		seen = sight(shrink, id, &entry->result);
	if (entry->discarded || entry->result.build_failed)
		*berth = (struct berth){ .id = REDUCTION_NO_ID };
	shrink->result->probes += !entry->discarded &&
				  !reduction->tally[id].runs;
	if (reduction_is_surprised(reduction, id, seen)) {
		if (shrink->has_recalled || doubts_builds(shrink, entry))
			return begin_again(shrink);
		if (!shrink->options->tuning.no_flaky)
			note("the recipe is flaky, so each candidate is repeated until its verdict can be trusted");
	}
	if (remember(shrink, id, seen) < 0)
		return -1;
	reduction_record(reduction, id, seen);
	if (reduction->state == REDUCTION_EMPTY_FAILS && shrink->shares_build)
		return begin_again(shrink);
	show(shrink, before);
	cancel_needless(shrink);
	return 0;
}

static int loop(struct shrink *shrink)
{
	while (!reduction_is_over(&shrink->reduction)) {
		const struct probe_entry *entry;

		if (event_stop_signal() || fill_slots(shrink) < 0)
			return -1;
		if (!shrink->pool->busy)
			break;
		if (pool_wait_verdict(shrink->pool, &entry) < 0 ||
		    take_verdict(shrink, entry) < 0)
			return -1;
	}
	return 0;
}

int shrink_run(struct pool *pool, const struct shrink_options *options,
	       struct shrink_result *result)
{
	struct shrink shrink = {
		.pool = pool,
		.options = options,
		.result = result,
		.shares_build = options->shares_build,
		.max_runs = options->tuning.max_runs ?
				    options->tuning.max_runs :
				    DEFAULT_MAX_RUNS,
	};
	int ret;

	shrink.berth = xcalloc(pool->nr, sizeof(*shrink.berth));
	begin(&shrink);
	ret = memo_open(&shrink.memo, pool->session->state_dir) < 0 ?
		      -1 :
		      loop(&shrink);
	if (pool_drain(pool) < 0)
		ret = -1;
	if (!ret)
		shrink_describe(&shrink, &result->stop);
	if (!ret && result->stop.outcome > OUTCOME_NARROWED)
		subset_release(&result->kept);
	progress_flush(&pool->session->progress);
	reduction_release(&shrink.reduction);
	probe_result_release(&shrink.whole);
	probe_result_release(&shrink.empty);
	memo_release(&shrink.memo);
	free(shrink.berth);
	return ret;
}

void shrink_result_release(struct shrink_result *result)
{
	search_stop_release(&result->stop);
	subset_release(&result->kept);
}
