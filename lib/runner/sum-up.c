/* Make one result of what all runners have said. */

#include "base/compat.h"
#include "base/strset.h"
#include "runner/reader-internal.h"

struct sum {
	struct test_results *results;
	uint64_t last_summary;
	bool has_pattern;
	struct strbuf runners;
	struct name_list failed, passed, not_loaded, unfinished;
};

static enum tests_state state_of(const struct reading *reading, bool failed)
{
	unsigned said = reading->said;

	if (failed && said & (STOPS | PART_STOPS))
		return TESTS_STOPPED;
	if (failed && said & (NOT_LOADED | PART_NOT_LOADED))
		return TESTS_NOT_LOADED;
	return said & RAN   ? TESTS_RAN :
	       said & EMPTY ? TESTS_NONE :
			      TESTS_UNKNOWN;
}

static void add_runner(struct sum *sum, const char *name,
		       enum tests_state state)
{
	strbuf_addf(&sum->runners, "%s%s", sum->runners.len ? ", " : "", name);
	if (state > sum->results->state)
		sum->results->state = state;
}

/* Whether a runner outlived it, so that it was a program that a test ran. */
static bool stopped_within_test(const struct sum *sum,
				const struct reading *reading)
{
	return reading->cut_short && reading->last_line < sum->last_summary &&
	       (reading->runner->kind != RUNS_TESTS || !(reading->said & RAN));
}

/* A list that lacks some failed tests would clear them. */
static bool guess_counts(const struct sum *sum, const struct reading *reading)
{
	return sum->results->run_failed && !sum->runners.len &&
	       !sum->has_pattern && reading->has_failure &&
	       !reading->cut_short && !reading->failed.cutoff;
}

static void add_reading(struct sum *sum, struct reading *reading, bool failed)
{
	struct test_results *results = sum->results;
	enum tests_state state;

	if (reading->runner->kind == GUESSES && !guess_counts(sum, reading))
		return;
	if (stopped_within_test(sum, reading)) {
		reading->said &= ~(unsigned)(STOPS | NOT_LOADED);
		reading->cut_short = false;
	}
	state = state_of(reading, failed);
	if (state == TESTS_UNKNOWN ||
	    (reading->runner->kind == BUILDS && results->cut_short))
		return;
	if (failed && reading->has_failure && reading->said & FAILS_FAST) {
		state = TESTS_STOPPED;
		reading->cut_short = true;
	}
	add_runner(sum, reading->runner->name, state);
	results->cached |= reading->said & CACHED;
	results->summaries += reading->summaries;
	if (reading->runner->kind == CHECKS && results->crashed)
		return;
	name_list_move(&sum->failed, &reading->failed, "");
	if (!failed)
		return;
	name_list_move(&sum->passed, &reading->passed, "");
	name_list_move(&sum->not_loaded, &reading->not_loaded, "");
	name_list_move(&sum->unfinished, &reading->stopped, "");
	results->cut_short |= reading->cut_short ||
			      (state == TESTS_NOT_LOADED &&
			       !(reading->said & RAN));
	if (reading->crashed)
		xstrset(&results->crashed, reading->crashed);
}

/* Add each start of `name` that it is within. */
static void add_outer_names(struct strset *outer, const char *name)
{
	char *start = xstrdup(name);

	for (size_t len = strlen(name); len--;) {
		start[len] = '\0';
		if (test_name_starts_part(name + len))
			strset_add(outer, start);
	}
	free(start);
}

/* A suite fails whenever a test in it does, so only the test is kept. */
static void take_failed(struct sum *sum)
{
	struct test_results *results = sum->results;
	struct strvec names = STRVEC_INIT;
	struct strset outer = STRSET_INIT;

	/*
	 * What did not load is no test, though some runners say that it failed.
	 */
	for (size_t i = 0; i < sum->not_loaded.nr; i++)
		strset_add(&outer, sum->not_loaded.name[i].text);
	name_list_move(&sum->unfinished, &sum->not_loaded, "");
	results->cutoff = name_list_finish(&sum->failed, &names);
	for (size_t i = 0; i < names.nr; i++)
		add_outer_names(&outer, names.v[i]);
	for (size_t i = 0; i < names.nr; i++) {
		if (!strset_contains(&outer, names.v[i]))
			strvec_push(&results->failed, names.v[i]);
	}
	if (results->crashed &&
	    !strvec_contains(&results->failed, results->crashed))
		xstrset(&results->crashed, NULL);
	strset_release(&outer);
	strvec_release(&names);
}

static void take_passed(struct sum *sum)
{
	struct strvec names = STRVEC_INIT;
	struct strbuf digests = STRBUF_INIT;

	name_list_finish(&sum->passed, &names);
	for (size_t i = 0; i < names.nr; i++)
		test_name_digest(&digests, names.v[i]);
	if (names.nr)
		sum->results->passed = strbuf_detach(&digests);
	strvec_release(&names);
}

void reader_finish(struct reader *reader, bool failed,
		   struct test_results *results)
{
	struct sum sum = { .results = results, .runners = STRBUF_INIT };

	results->run_failed = failed;
	sum.has_pattern = reader->setup.name_pattern;
	sum.last_summary = reader->last_summary;
	for (size_t i = 0; i < runner_nr; i++)
		reading_break_off(reader, &reader->reading[i]);
	for (size_t i = 0; i < runner_nr; i++)
		add_reading(&sum, &reader->reading[i], failed);
	if (reader->by_pattern.nr || reader->by_pattern.cutoff) {
		add_runner(&sum, "--name-pattern", TESTS_RAN);
		name_list_move(&sum.failed, &reader->by_pattern, "");
	}
	take_failed(&sum);
	take_passed(&sum);
	if (name_list_finish(&sum.unfinished, &results->unfinished))
		results->cut_short = true;
	if (sum.runners.len)
		results->runner = strbuf_detach(&sum.runners);
}
