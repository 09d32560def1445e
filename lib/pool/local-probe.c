#include "base/compat.h"
#include "judge/last-words.h"
#include "base/event.h"
#include "base/process.h"
#include "base/units.h"
#include "pool/local-probe.h"

/* For a signal that has ended a step to reach us too. */
#define SIGNAL_PATIENCE 0.2
#define LAUNCHED_SIGNAL_PATIENCE 1

/*
 * Append the names of a build's failure: its signature, and that of its file if
 * it is at a line of one. Where many builds break, the second spares rebuilds.
 */
static void name_failure(const struct probe_result *result,
			 struct strvec *names)
{
	const char *message = result->message ? result->message : "";
	size_t len = strcspn(message, ":( ");

	strvec_pushf(names, "%" PRIx64, result->signature);
	if (len && message[len] && message[len] != ' ' &&
	    isdigit((unsigned char)message[len + 1]))
		strvec_take(names, xstrndup(message, len + 1));
}

void build_history_learn(struct build_history *history,
			 const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;

	if (!entry->ended || search_journal_is_outdated(journal, entry))
		return;
	history->needed_rebuild |= result->needed_rebuild;
	if (!result->build_failed || !result->fresh || result->interrupted)
		return;
	name_failure(result, &history->failures);
	/* The incremental build may have worded the same failure otherwise. */
	strvec_append(&history->failures, &result->first_failure);
}

bool builds_were_stale(const struct search_journal *journal)
{
	/* The commits seen, by whether the build was fresh and the run bad. */
	struct strset seen[2][2] = { { STRSET_INIT } };
	bool reversed = false, flaky = false;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		const char *commit = tempfmt(
			"%s %s %d", entry->start.commit.hex,
			entry->start.tests_of.hex, !entry->start.selected.nr);
		bool fresh = entry->result.fresh || entry->start.moved;
		bool bad = entry->result.verdict == VERDICT_BAD;

		if (!probe_entry_counts(entry) || entry->start.tag ||
		    entry->result.verdict == VERDICT_SKIP)
			continue;
		strset_add(&seen[fresh][bad], commit);
		reversed |= strset_contains(&seen[!fresh][!bad], commit);
		flaky |= strset_contains(&seen[fresh][!bad], commit);
	}
	for (size_t i = 0; i < 4; i++)
		strset_release(&seen[i / 2][i % 2]);
	return reversed && !flaky;
}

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

static void abort_for(struct probe_result *result, const char *reason)
{
	result->verdict = VERDICT_ABORT;
	result->reason = xstrdup(reason);
	result->interrupted = event_stop_signal();
}

/* Return what could not be done, or NULL. If that is the commit's fault, `why`
 * says more. */
static const char *prepare(struct local_probe *local,
			   const struct probe_request *request,
			   struct strbuf *why)
{
	struct tree *tree = local->setup.tree;

	if (local_probe_clear(local) < 0)
		return "the tree could not be restored";
	if (local->checks_out && !event_stop_signal() &&
	    tree_checkout_for_probe(tree, &request->commit, why))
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

/* Whatever the steps said, they said it of other code than the commit's. */
static void check_submodules(struct local_probe *local,
			     struct probe_result *result)
{
	struct strbuf why = STRBUF_INIT;
	int ret = result->interrupted || !local->checks_out ?
			  0 :
			  tree_check_submodules(local->setup.tree, &why);

	if (ret) {
		result->verdict = ret < 0 ? VERDICT_ABORT : VERDICT_SKIP;
		result->judged_by = JUDGED_BY_RECIPE;
		xstrset(&result->reason,
			ret < 0 ? "a submodule cannot be read" : why.buf);
		xstrset(&result->message, NULL);
		strvec_release(&result->failure_lines);
		xstrset(&result->hint,
			"fetch it there, or add 'set submodules false' to the recipe");
	}
	strbuf_release(&why);
}

static void try_once(struct local_probe *local,
		     const struct probe_request *request,
		     struct probe_result *result)
{
	struct strbuf why = STRBUF_INIT;
	const char *failure = prepare(local, request, &why);
	int hook = 0;

	if (!failure && local->checks_out)
		hook = tree_run_hook(local->setup.tree, &why);
	if (hook < 0 || (hook && event_stop_signal()))
		failure = "the post-checkout hook could not finish";
	result->commit = request->commit;
	if (failure && why.len && !hook && !event_stop_signal()) {
		result->verdict = VERDICT_SKIP;
		result->checkout_failed = true;
		result->reason = xstrdup("it cannot be checked out");
		result->tail = failure_tail(why.buf);
		result->message = failure_last_line(why.buf);
		result->signature = failure_signature("checkout", 0, NULL);
	} else if (failure) {
		abort_for(result, failure);
	} else if (hook == HOOK_FAILED) {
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
}

/* Empty the result for another try, but for its steps. */
static void drop_verdict(struct probe_result *result)
{
	const struct probe_result steps = { .step = result->step,
					    .step_nr = result->step_nr,
					    .step_alloc = result->step_alloc };

	members_release(probe_result_members, result);
	*result = steps;
}

/* Make `request` a fresh one, and try it, if that may cure the build. */
static void try_fresh(struct local_probe *local, struct probe_request *request,
		      struct probe_result *result)
{
	const struct build_history *history = &request->builds;
	struct strvec names = STRVEC_INIT;

	name_failure(result, &names);
	if (strvec_contains(&history->failures,
			    names.v[history->by_file ? names.nr - 1 : 0])) {
		strvec_release(&names);
		return;
	}
	request->fresh = true;
	drop_verdict(result);
	try_once(local, request, result);
	result->first_failure = names;
	result->needed_rebuild =
		!result->build_failed && !result->hook_failed &&
		(result->verdict != VERDICT_ABORT || result->only_built);
	result->builds++;
}

/* A test or a script may build too. Only then is it seen where that writes. */
static void try_without_later_products(struct local_probe *local,
				       const struct probe_request *request,
				       struct probe_result *result)
{
	int stale = tree_set_aside_later_products(local->setup.tree);

	if (stale)
		drop_verdict(result);
	if (stale < 0 || (stale && local_probe_clear(local) < 0))
		abort_for(result, "the tree could not be made fresh");
	else if (stale)
		local->probe = probe_open(&local->setup, request, result);
	result->commit = request->commit;
}

/* What fails to build or to start with our files is no fault of the commit. */
static void blame_laid_files(struct probe_result *result)
{
	if (result->interrupted ||
	    (!result->build_failed &&
	     (result->verdict != VERDICT_ABORT ||
	      !status_means_not_run((int)probe_result_status(result)))))
		return;
	result->verdict = VERDICT_SKIP;
	result->build_failed = true;
	xstrset(&result->hint, NULL);
}

void local_probe_run(struct local_probe *local,
		     const struct probe_request *request, bool repeat,
		     struct probe_result *result)
{
	bool retries = request->builds.retries;
	bool lays_files = request->carry.paths.nr;
	struct probe_request own = *request;
	double started = clock_now(), testing;

	if (repeat && local_probe_can_repeat(local)) {
		probe_repeat(local->probe, request, result);
		check_signal_death(local, result);
	} else {
		own.fresh |= retries && request->builds.needed_rebuild;
		try_once(local, &own, result);
		if (own.fresh && local->checks_out && result->runs &&
		    result->verdict != VERDICT_ABORT &&
		    !local->setup.recipe->asks)
			try_without_later_products(local, &own, result);
		else if (retries && !own.fresh && result->build_failed &&
			 !result->interrupted && !lays_files)
			try_fresh(local, &own, result);
		testing = result->seconds - result->build_seconds;
		result->seconds = clock_now() - started;
		result->build_seconds = result->seconds - testing;
		local->fresh = own.fresh;
	}
	result->fresh = local->fresh;
	if (local->probe)
		check_submodules(local, result);
	if (lays_files)
		blame_laid_files(result);
}
