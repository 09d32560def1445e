#include "base/compat.h"
#include "store/line-gist.h"
#include "store/quoted-input.h"
#include "store/same-failure.h"

#define NAMES_SHOWN 5

/* More than these are chance, and would only cost time. */
#define MOST_KNOWN_RUNS 16
#define MOST_PASSING_LINES 2000

const struct member hunted_tests_members[] = {
	MEMBER("test", struct hunted_tests, names, MEMBER_STRINGS),
	MEMBER("witness", struct hunted_tests, witness, MEMBER_COUNT),
	MEMBER("at_good_end", struct hunted_tests, at_good_end, MEMBER_STRINGS),
	MEMBER("flaky", struct hunted_tests, flaky, MEMBER_STRINGS),
	MEMBER("rename", struct hunted_tests, renames, MEMBER_STRINGS),
	MEMBER("hiding", struct hunted_tests, hiding, MEMBER_STRINGS),
	MEMBER("accompanying", struct hunted_tests, accompanying,
	       MEMBER_STRINGS),
	MEMBER_END,
};

void test_names_add(struct strbuf *out, const struct strvec *names)
{
	size_t shown = names->nr > NAMES_SHOWN ? NAMES_SHOWN - 1 : names->nr;

	for (size_t i = 0; i < shown; i++)
		strbuf_addf(out, "%s%s", i ? ", " : "", names->v[i]);
	if (shown < names->nr)
		strbuf_addf(out, " and %zu more", names->nr - shown);
}

/* By its text, since an edit of the recipe may move it. */
static bool same_step(const struct probe_result *a,
		      const struct probe_result *b)
{
	const struct step_result *x = probe_result_step(a),
				 *y = probe_result_step(b);

	if (!x || !y)
		return x == y;
	return !strcmp(x->verb, y->verb) && !strcmp(x->command, y->command);
}

bool failures_end_alike(const struct probe_result *a,
			const struct probe_result *b)
{
	return same_step(a, b) &&
	       probe_result_status(a) == probe_result_status(b);
}

static bool fails_any(const struct probe_result *run,
		      const struct strvec *names)
{
	for (size_t i = 0; i < names->nr; i++) {
		if (strvec_contains(&run->tests.failed, names->v[i]))
			return true;
	}
	return false;
}

static bool all_had_a_chance(const struct hunted_tests *hunted,
			     const struct probe_result *witness,
			     const struct probe_result *run)
{
	for (size_t i = 0; i < hunted->names.nr; i++) {
		if (!test_outcome_is_no_failure(test_results_outcome(
			    &run->tests, hunted->names.v[i], &witness->tests)))
			return false;
	}
	return true;
}

/*
 * A guessed name may be a suite's, which every failure in it has. So a run has
 * another failure if it lacks a hunted name and has one that the witness lacks.
 */
static bool may_share_only_a_suite(const struct hunted_tests *hunted,
				   const struct probe_result *witness,
				   const struct probe_result *run)
{
	const struct strvec *failed = &run->tests.failed;
	bool lacks = false, adds = false;

	if (!test_results_are_guessed(&witness->tests))
		return false;
	for (size_t i = 0; !lacks && i < hunted->names.nr; i++)
		lacks = !strvec_contains(failed, hunted->names.v[i]) &&
			!strvec_contains(&hunted->renames, hunted->names.v[i]);
	for (size_t i = 0; lacks && !adds && i < failed->nr; i++)
		adds = !strvec_contains(&witness->tests.failed, failed->v[i]) &&
		       !strvec_contains(&hunted->renames, failed->v[i]);
	return adds;
}

static const char *why_no_chance(const struct test_results *tests)
{
	if (tests->state == TESTS_NONE)
		return "no test ran";
	if (tests->state == TESTS_NOT_LOADED)
		return "the code or the tests did not compile or load";
	if (!tests->failed.nr)
		return "the command failed, and named no test";
	if (tests->cutoff)
		return "too many tests failed to tell whether a hunted one did";
	return "the hunted tests may have had no chance after ";
}

enum verdict hunted_tests_judge(const struct hunted_tests *hunted,
				const struct probe_result *witness,
				const struct probe_result *run,
				enum verdict verdict, struct strbuf *why)
{
	const struct test_results *tests = &run->tests;

	if (!hunted->names.nr || run->judged_by != JUDGED_BY_STATUS)
		return verdict;
	if (verdict == VERDICT_GOOD && tests->state == TESTS_NONE) {
		strbuf_addstr(why, why_no_chance(tests));
		return VERDICT_SKIP;
	}
	if (verdict != VERDICT_BAD || !same_step(run, witness))
		return verdict;
	if (fails_any(run, &hunted->names)) {
		if (may_share_only_a_suite(hunted, witness, run)) {
			strbuf_addstr(why, "it fails in another way: ");
			test_names_add(why, &tests->failed);
			return VERDICT_SKIP;
		}
		if (!fails_any(run, &hunted->accompanying))
			return VERDICT_BAD;
		strbuf_addstr(why,
			      "the hunted tests may fail only together with ");
		test_names_add(why, &hunted->accompanying);
		return VERDICT_SKIP;
	}
	/* With no failed test, the status is that of something else. */
	if (tests->failed.nr && all_had_a_chance(hunted, witness, run) &&
	    !fails_any(run, &hunted->hiding)) {
		strbuf_addstr(why, "only other tests failed: ");
		test_names_add(why, &tests->failed);
		return VERDICT_GOOD;
	}
	strbuf_addstr(why, why_no_chance(tests));
	if (why->buf[why->len - 1] == ' ')
		test_names_add(why, &tests->failed);
	return VERDICT_SKIP;
}

/* The lines of a run that no passing run prints. */
struct own_lines {
	struct own_line {
		const char *text;
		struct line_gist gist;
	} * v;
	size_t nr, alloc;
	const struct own_line *last; /* the last that is specific, or NULL */
};

static void own_lines_init(struct own_lines *own,
			   const struct known_failure *failure,
			   const struct probe_result *run)
{
	memset(own, 0, sizeof(*own));
	for (size_t i = 0; i < run->failure_lines.nr; i++) {
		struct own_line line = { .text = run->failure_lines.v[i] };

		line_gist_init(&line.gist, line.text, strlen(line.text));
		if (strset_contains(&failure->passing, line.gist.words.buf))
			line_gist_release(&line.gist);
		else
			*ARRAY_PUSH(own->v, own->nr, own->alloc) = line;
	}
	for (size_t i = 0; i < own->nr; i++) {
		if (own->v[i].gist.kind == LINE_SPECIFIC)
			own->last = &own->v[i];
	}
}

static void own_lines_release(struct own_lines *own)
{
	for (size_t i = 0; i < own->nr; i++)
		line_gist_release(&own->v[i].gist);
	free(own->v);
}

static const char *last_text(const struct own_lines *own)
{
	if (own->last)
		return own->last->text;
	return own->v ? own->v[own->nr - 1].text : NULL;
}

static const struct own_line *find_line(const struct own_lines *own,
					const struct own_line *line)
{
	for (size_t i = 0; i < own->nr; i++) {
		if (strbuf_equal(&own->v[i].gist.words, &line->gist.words))
			return &own->v[i];
	}
	return NULL;
}

static bool says_nothing_new(const struct own_lines *own,
			     const struct own_lines *known)
{
	for (size_t i = 0; i < own->nr; i++) {
		const struct own_line *line = &own->v[i];

		if ((line->gist.kind == LINE_SPECIFIC || !own->last) &&
		    !find_line(known, line))
			return false;
	}
	return !own->last == !known->last && !own->nr == !known->nr;
}

static bool last_lines_match(const struct own_lines *own,
			     const struct own_lines *known,
			     const struct strbuf *input)
{
	if (!known->last)
		return says_nothing_new(own, known);
	return (own->last && strbuf_equal(&own->last->gist.words,
					  &known->last->gist.words)) ||
	       (input && differs_only_in_quoted_input(known->last->text,
						      last_text(own), input));
}

static bool lines_match(const struct known_failure *failure,
			const struct probe_result *known_run,
			const struct probe_result *run)
{
	struct own_lines own, known;
	bool same;

	own_lines_init(&own, failure, run);
	own_lines_init(&known, failure, known_run);
	/*
	 * Earlier lines vary with the input, or with where a long list was cut.
	 */
	if (failure->input || run->failure_lines.nr >= LIMIT_FAILURE_LINES ||
	    known_run->failure_lines.nr >= LIMIT_FAILURE_LINES)
		same = failures_end_alike(run, known_run) &&
		       last_lines_match(&own, &known, failure->input);
	else /* Some runners exit with the number of failures. */
		same = (own.last || failures_end_alike(run, known_run)) &&
		       says_nothing_new(&own, &known);
	own_lines_release(&own);
	own_lines_release(&known);
	return same;
}

static uint64_t signal_of(const struct probe_result *run)
{
	uint64_t status = probe_result_status(run);

	return status > EXIT_SIGNAL(0) ? status : 0;
}

static void add_words_of_names(struct strset *words, const struct strvec *names)
{
	for (size_t i = 0; i < names->nr; i++) {
		struct line_gist gist;

		line_gist_init(&gist, names->v[i], strlen(names->v[i]));
		line_gist_add_words(&gist, words);
		line_gist_release(&gist);
	}
}

bool known_failure_says_more(const struct known_failure *failure,
			     const struct probe_result *run,
			     const struct probe_result *other)
{
	struct strset words = STRSET_INIT;
	size_t before;
	bool more;

	add_words_of_names(&words, &run->tests.failed);
	add_words_of_names(&words, &other->tests.failed);
	known_failure_own_words(failure, other, &words);
	before = words.items.nr;
	known_failure_own_words(failure, run, &words);
	more = words.items.nr > before;
	strset_release(&words);
	return more;
}

static bool fails_further_tests(const struct probe_result *run,
				const struct probe_result *known)
{
	for (size_t i = 0; i < run->tests.failed.nr; i++) {
		if (!strvec_contains(&known->tests.failed,
				     run->tests.failed.v[i]))
			return true;
	}
	return false;
}

/*
 * Two failures may share a guessed name, so their other words must agree too.
 * Only further failed tests account for further words.
 */
static bool guesses_match(const struct known_failure *failure,
			  const struct probe_result *known,
			  const struct probe_result *run)
{
	if (signal_of(known) != signal_of(run))
		return false;
	if (run->failure_lines.nr >= LIMIT_FAILURE_LINES ||
	    known->failure_lines.nr >= LIMIT_FAILURE_LINES)
		return lines_match(failure, known, run);
	return !known_failure_says_more(failure, run, known) ||
	       (fails_further_tests(run, known) &&
		!known_failure_says_more(failure, known, run));
}

static bool runs_match(const struct known_failure *failure,
		       const struct probe_result *known,
		       const struct probe_result *run)
{
	if (known->judged_by != JUDGED_BY_STATUS ||
	    run->judged_by != JUDGED_BY_STATUS)
		return known->signature == run->signature;
	if (!same_step(known, run))
		return false;
	if (failure->by_name && !failure->input && known->tests.failed.nr)
		return !test_results_are_guessed(&known->tests) ||
		       guesses_match(failure, known, run);
	return signal_of(known) == signal_of(run) &&
	       (known->tests.state == TESTS_NOT_LOADED) ==
		       (run->tests.state == TESTS_NOT_LOADED) &&
	       lines_match(failure, known, run);
}

bool known_failure_is_guessed(const struct known_failure *failure)
{
	return failure->by_name && failure->nr &&
	       test_results_are_guessed(&failure->run[0].tests);
}

bool known_failure_matches(const struct known_failure *failure,
			   const struct probe_result *run)
{
	for (size_t i = 0; !failure->any && i < failure->nr; i++) {
		if (runs_match(failure, &failure->run[i], run))
			return true;
	}
	return failure->any || !failure->nr;
}

bool known_failure_add(struct known_failure *failure,
		       const struct probe_result *run)
{
	if (failure->nr == MOST_KNOWN_RUNS)
		return false;
	for (size_t i = 0; i < failure->nr; i++) {
		if (failure->run[i].judged_by == run->judged_by &&
		    runs_match(failure, &failure->run[i], run))
			return false;
	}
	probe_result_copy(ARRAY_PUSH(failure->run, failure->nr, failure->alloc),
			  run);
	return true;
}

bool known_failure_add_pass(struct known_failure *failure,
			    const struct probe_result *run)
{
	size_t before = failure->passing.items.nr;

	/* A run may be good although other tests fail; a repeat prints less. */
	if (run->deciding_step || run->repeat || before > MOST_PASSING_LINES)
		return false;
	for (size_t i = 0; i < run->failure_lines.nr; i++) {
		const char *line = run->failure_lines.v[i];
		struct line_gist gist;

		line_gist_init(&gist, line, strlen(line));
		strset_add(&failure->passing, gist.words.buf);
		line_gist_release(&gist);
	}
	return failure->passing.items.nr > before;
}

const char *known_failure_find_difference(const struct known_failure *failure,
					  const struct probe_result *run,
					  const char **own_text)
{
	struct own_lines own, known;
	const char *text = NULL;

	if (failure->any || !failure->nr ||
	    (failure->by_name && !known_failure_is_guessed(failure)))
		return NULL;
	own_lines_init(&own, failure, run);
	own_lines_init(&known, failure, &failure->run[failure->nr - 1]);
	for (size_t i = 0; own.nr && !text && i < known.nr; i++) {
		const struct own_line *theirs = &known.v[i];
		const struct own_line *line = find_line(&own, theirs);

		/* The result names the tests that it does not explain. */
		if (!line && failure->by_name)
			continue;
		if (line ? strbuf_equal(&line->gist.values,
					&theirs->gist.values) :
			   theirs->gist.kind != LINE_SPECIFIC)
			continue;
		text = theirs->text;
		*own_text = line ? line->text : last_text(&own);
	}
	own_lines_release(&own);
	own_lines_release(&known);
	return text;
}

const char *known_failure_own_line(const struct known_failure *failure,
				   const struct probe_result *run)
{
	struct own_lines own;
	const char *text;

	own_lines_init(&own, failure, run);
	text = last_text(&own);
	own_lines_release(&own);
	return text;
}

void known_failure_own_words(const struct known_failure *failure,
			     const struct probe_result *run,
			     struct strset *words)
{
	struct own_lines own;

	own_lines_init(&own, failure, run);
	for (size_t i = 0; i < own.nr; i++) {
		const struct line_gist *gist = &own.v[i].gist;

		if (gist->kind == LINE_SPECIFIC)
			line_gist_add_words(gist, words);
	}
	own_lines_release(&own);
}

void known_failure_release(struct known_failure *failure)
{
	for (size_t i = 0; i < failure->nr; i++)
		probe_result_release(&failure->run[i]);
	free(failure->run);
	strset_release(&failure->passing);
	memset(failure, 0, sizeof(*failure));
}
