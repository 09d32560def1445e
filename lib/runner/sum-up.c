/* Make one result of what all runners have said. */

#include "base/compat.h"
#include "runner/reader-internal.h"

struct sum {
	struct test_results *results;
	const struct reader *reader;
	bool has_run;
	struct strbuf runners;
	struct name_list tests[RESULTS], not_loaded, unfinished;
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
	return reading->cut_short &&
	       reading->last_line < sum->reader->last_summary &&
	       (reading->runner->kind != RUNS_TESTS || !(reading->said & RAN));
}

/* A list that lacks some failed tests would clear them. */
static bool guess_counts(const struct sum *sum, const struct reading *reading)
{
	return sum->results->run_failed && !sum->runners.len &&
	       !sum->reader->setup.name_pattern && reading->has_failure &&
	       !reading->cut_short && !reading->tests[FAILED].cutoff;
}

static void note_listing(struct test_results *results,
			 const struct reading *reading)
{
	enum runner_kind kind = reading->runner->kind;
	unsigned said = reading->said;

	if (said & UNLISTED || (reading->has_failure && kind != RUNS_TESTS))
		results->has_unlisted_failure = true;
	if (kind == CHECKS || !(said & RAN))
		return;
	if (kind == GUESSES || said & LISTS_SOME ||
	    !(said & (LISTS | PASSES | CLOSES)))
		results->listed = LISTED_SOME;
	else if (said & ENCLOSES && results->listed == LISTED_ALL)
		results->listed = LISTED_PROGRAMS;
}

static void add_reading(struct sum *sum, struct reading *reading, bool failed)
{
	struct test_results *results = sum->results;
	enum tests_state state;

	if (reading->runner->kind == GUESSES && !sum->runners.len)
		name_list_move(&sum->tests[PASSED], &reading->tests[PASSED],
			       "");
	if (reading->runner->kind == GUESSES && !guess_counts(sum, reading))
		return;
	if (reading->runner->kind == WRAPS && sum->tests[FAILED].nr)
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
	sum->has_run |= reading->said & RAN &&
			reading->runner->kind == RUNS_TESTS;
	note_listing(results, reading);
	for (int i = 0; i < RESULTS; i++)
		name_list_move(&sum->tests[i], &reading->tests[i], "");
	if (!failed)
		return;
	name_list_move(&sum->not_loaded, &reading->not_loaded, "");
	name_list_move(&sum->unfinished, &reading->stopped, "");
	results->cut_short |= reading->cut_short ||
			      (state == TESTS_NOT_LOADED &&
			       !(reading->said & RAN));
	if (reading->stage && reading->has_failure)
		xstrset(&results->last_stage, reading->stage);
	if (reading->crashed)
		xstrset(&results->crashed, reading->crashed);
}

/* A suite fails whenever a test in it does, so only the test is kept. */
static void take_failed(struct sum *sum)
{
	struct test_results *results = sum->results;
	struct strvec names = STRVEC_INIT;
	struct strset outer = STRSET_INIT;

	/* What did not load is no test, though a runner may say it failed. */
	for (size_t i = 0; i < sum->not_loaded.nr; i++)
		strset_add(&outer, sum->not_loaded.name[i].text);
	name_list_move(&sum->unfinished, &sum->not_loaded, "");
	results->cutoff = name_list_finish(&sum->tests[FAILED], &names);
	for (size_t i = 0; i < names.nr; i++) {
		for (const char *name = names.v[i], *at = name; *at; at++) {
			if (test_name_starts_part(at))
				strset_add(&outer,
					   tempfmt("%.*s", (int)(at - name),
						   name));
		}
	}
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

/* Of all `names`, or `only` of those in a set. Returns NULL for none. */
static char *digests_of(const struct strvec *names, const struct strset *only)
{
	struct strbuf digests = STRBUF_INIT;

	for (size_t i = 0; i < names->nr; i++) {
		if (!only || strset_contains(only, names->v[i]))
			strbuf_addstr(&digests, test_name_digest(names->v[i]));
	}
	return digests.len ? strbuf_detach(&digests) : NULL;
}

/*
 * If all went well, the wanted tests are enough. Where one is missing, another
 * may turn out to be it under an older name.
 */
static void take_others(struct sum *sum, const struct reader *reader)
{
	const struct strvec *wanted = reader->setup.wanted;
	struct test_results *results = sum->results;
	struct strvec passed = STRVEC_INIT, skipped = STRVEC_INIT;
	bool is_enough = wanted && wanted->nr && !results->run_failed;
	const struct strset *only;

	if (name_list_finish(&sum->tests[PASSED], &passed))
		results->some_left_out = true;
	if (name_list_finish(&sum->tests[SKIPPED], &skipped))
		results->some_left_out = true;
	for (size_t i = 0; is_enough && i < wanted->nr; i++)
		is_enough = strvec_contains(&passed, wanted->v[i]);
	only = is_enough ? &reader->wanted : NULL;
	results->passed = digests_of(&passed, only);
	results->skipped = digests_of(&skipped, only);
	results->some_left_out |= is_enough;
	if (wanted && !is_enough && (results->some_left_out || results->cutoff))
		results->wanted = digests_of(wanted, NULL);
	strvec_release(&passed);
	strvec_release(&skipped);
}

void reader_finish(struct reader *reader, bool failed,
		   struct test_results *results)
{
	struct sum sum = { results, reader, .runners = STRBUF_INIT };

	results->run_failed = failed;
	results->listed = LISTED_ALL;
	for (int i = 0; i < RESULTS; i++)
		sum.tests[i].wanted = &reader->wanted;
	for (size_t i = 0; i < runner_nr; i++)
		reading_break_off(reader, &reader->reading[i]);
	for (size_t i = 0; i < runner_nr; i++)
		add_reading(&sum, &reader->reading[i], failed);
	if (reader->by_pattern.nr || reader->by_pattern.cutoff) {
		add_runner(&sum, "--name-pattern", TESTS_RAN);
		name_list_move(&sum.tests[FAILED], &reader->by_pattern, "");
		results->has_unlisted_failure = true;
	}
	if (sum.runners.len)
		results->runner = strbuf_detach(&sum.runners);
	take_failed(&sum);
	take_others(&sum, reader);
	for (size_t i = 0; i < results->failed.nr; i++)
		reader_give_words(reader, results->failed.v[i], results);
	if (!sum.has_run || reader->setup.name_pattern)
		results->listed = LISTED_SOME;
	if (name_list_finish(&sum.unfinished, &results->unfinished))
		results->cut_short = true;
}
