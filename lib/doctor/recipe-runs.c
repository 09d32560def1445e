/* Run the recipe repeatedly on this checkout, and check that it is steady. */

#include "base/compat.h"
#include "base/event.h"
#include "doctor/doctor.h"
#include "plan/plan.h"
#include "pool/single-probe.h"
#include "session/recipe-setup.h"

static int run_recipe(struct session *session, uint64_t runs)
{
	struct probe_start start = { .purpose = xstrdup("doctor") };
	struct pool pool;
	int ret = 0;

	if (session->repo)
		ret = single_probe_commit(session, &start.commit);
	single_probe_init_pool(&pool, session);
	for (uint64_t i = 0; !ret && i < runs && !event_stop_signal(); i++) {
		const struct probe_entry *entry;

		start.repeat = i > 0;
		ret = pool_probe(&pool, &start, NULL, &entry);
		if (!ret && !probe_entry_counts(entry))
			ret = pool_report_abort(session, entry);
	}
	progress_flush(&session->progress);
	probe_start_release(&start);
	return pool_release(&pool) < 0 ? -1 : ret;
}

/* Return the least, median and greatest of the numbers, and free them. */
static struct spread take_spread(struct numbers *numbers)
{
	struct spread spread = { 0, 0, 0 };
	double *v = numbers->v;
	size_t nr = numbers->nr;

	if (nr) {
		spread.median = numbers_median(numbers);
		spread.least = v[0];
		spread.most = v[nr - 1];
	}
	free(v);
	return spread;
}

static void sum_up_runs(struct trial *trial,
			const struct search_journal *journal)
{
	struct numbers seconds = { .nr = 0 }, values = { .nr = 0 };
	uint64_t good, bad;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_result *result = &journal->probe[i].result;

		if (!probe_entry_counts(&journal->probe[i]))
			continue;
		trial->runs++;
		trial->verdicts[result->verdict]++;
		trial->build_seconds = fmax(trial->build_seconds,
					    result->build_seconds);
		numbers_push(&seconds,
			     fmax(0, result->seconds - result->build_seconds));
		if (result->has_value) {
			numbers_push(&values, result->value);
			trial->value_is_time = result->value_is_time;
		}
	}
	trial->has_values = values.nr;
	trial->values = take_spread(&values);
	trial->seconds = take_spread(&seconds);
	good = trial->verdicts[VERDICT_GOOD];
	bad = trial->verdicts[VERDICT_BAD];
	trial->flaky = runs_are_flaky(good, bad);
	if (good || bad)
		trial->rate = forecast_rate(bad, good + bad);
}

/* Return a hint, or NULL if the verdicts are fit for a search. */
static const char *hint_for(const struct trial *trial)
{
	if (trial->flaky)
		return "the test is flaky: search with --flaky, or steady it in a recipe with 'test --attempts' or 'hammer'";
	if (trial->verdicts[VERDICT_SKIP] == trial->runs)
		return "this commit cannot be judged: see the log, or try another";
	if (trial->verdicts[VERDICT_SKIP])
		return "only some runs skip: see their logs for what goes wrong";
	return NULL;
}

static void report_verdicts(struct doctor_report *report,
			    const struct session *session)
{
	const struct trial *trial = &report->trial;
	struct strbuf text = STRBUF_INIT;

	for (enum verdict v = VERDICT_GOOD; v <= VERDICT_SKIP; v++) {
		if (trial->verdicts[v])
			strbuf_addf(&text, "%s%" PRIu64 " %s",
				    text.len ? ", " : "", trial->verdicts[v],
				    session_term(session, v));
	}
	doctor_report_add(report, "runs", hint_for(trial), "%s", text.buf);
	strbuf_release(&text);
}

void doctor_try_recipe(struct session *session, uint64_t runs,
		       struct doctor_report *report)
{
	int ret = -1;

	session_ignore_search(session);
	if (!session_resume(session) && !setup_log_subdir(session, "doctor"))
		ret = run_recipe(session, runs);
	if (session_leave_tree(session) < 0)
		ret = -1;
	sum_up_runs(&report->trial, &session->journal);
	if (event_stop_signal())
		doctor_report_add(
			report, "runs", "let it finish, or ask for fewer",
			"stopped by signal %d, after %" PRIu64 " of %" PRIu64,
			event_stop_signal(), report->trial.runs, runs);
	else if (ret < 0)
		doctor_report_add(
			report, "runs",
			"fix the recipe until 'git bisectx probe' gives a verdict",
			"%s", message_last_error());
	else
		report_verdicts(report, session);
}
