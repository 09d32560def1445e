#include "base/compat.h"
#include "base/text.h"
#include "base/hash.h"
#include "judge/failure-lines.h"
#include "judge/failure.h"
#include "judge/hunted.h"
#include "judge/verdict.h"
#include "store/line-gist.h"

/* More than these are chance, and would only cost time. */
#define MOST_KNOWN_RUNS 16
#define MOST_REMEMBERED 5000
#define MOST_TESTS 32

/* A line with this many different values is a measurement, not as many bugs. */
#define MANY_VALUES 4

/* A line of source with this many messages checks a table of cases. */
#define MANY_MESSAGES 3

#define TELLING_LENGTH 30

/* What a run, or one test in it, said; without what is no evidence. */
struct said {
	struct strset lines; /* that tell one failure from another */
	struct strset generic; /* that any failure could have */
	struct strset
		places; /* the text of each line of source that it names */
	const char *last; /* the last of `lines`, or else of `generic` */
	bool has_cases; /* one of `places` has MANY_MESSAGES */
};

/* An empty one, which is not released, and lasts until four more are made. */
static struct said *said_temp(void)
{
	static struct said ring[4];
	static size_t made;
	struct said *said = &ring[made++ % ARRAY_SIZE(ring)];

	strset_release(&said->lines);
	strset_release(&said->generic);
	strset_release(&said->places);
	said->last = NULL;
	said->has_cases = false;
	return said;
}

/* A line is known by its test, which may be "", and its words. */
#define KEY "%s\n%s"

/* It lasts until the next call. */
static const char *key_of(const char *first, const char *second)
{
	static struct strbuf key = STRBUF_INIT;

	strbuf_reset(&key);
	strbuf_addf(&key, KEY, first, second);
	return key.buf;
}

static bool has_key(const struct strset *set, const char *first,
		    const char *second)
{
	return strset_contains(set, key_of(first, second));
}

/* Returns whether it is new. */
static bool add_key(struct strset *set, const char *first, const char *second)
{
	size_t before = set->items.nr;

	return strset_add(set, key_of(first, second)) == before;
}

/* With other numbers, only a line that speaks of an error is another line. */
static bool a_pass_has(const struct known_failure *failure, const char *line,
		       const struct line_gist *gist, bool by_values)
{
	if (by_values && line_speaks_of_error(line))
		return has_key(&failure->passing, gist->words.buf,
			       gist->values.buf);
	return strset_contains(&failure->passing, gist->words.buf);
}

static void add_line(struct said *said, const struct known_failure *failure,
		     const struct probe_result *run, const char *test,
		     const char *line)
{
	struct line_gist gist;
	const char *values, *place;
	bool by_values;

	line_gist_init(&gist, line, strlen(line));
	by_values = failure->hunted &&
		    !has_key(&failure->varying, test, gist.words.buf);
	values = by_values ? gist.values.buf : "";
	place = probe_result_place_text(run, gist.place.buf);
	if (*test || !a_pass_has(failure, line, &gist, by_values)) {
		if (place && failure->hunted)
			strset_add(&said->places, place);
		said->has_cases |= place &&
				   has_key(&failure->varying, "at", place);
		if (gist.kind == LINE_SPECIFIC ||
		    (gist.kind == LINE_GENERIC && *values)) {
			add_key(&said->lines, gist.words.buf, values);
			said->last = line;
		} else if (gist.kind == LINE_GENERIC) {
			strset_add(&said->generic, gist.words.buf);
			said->last = said->lines.items.nr ? said->last : line;
		}
	}
	line_gist_release(&gist);
}

/* The lines of a run that no passing run prints. */
static struct said *read_run(const struct known_failure *failure,
			     const struct probe_result *run)
{
	struct said *said = said_temp();

	for (size_t i = 0; i < run->failure_lines.nr; i++)
		add_line(said, failure, run, "", run->failure_lines.v[i]);
	return said;
}

/* Add those of one failed test. Returns whether `said` has anything telling. */
static bool read_test(struct said *said, const struct known_failure *failure,
		      const struct probe_result *run, const char *test)
{
	struct strvec lines = STRVEC_INIT;

	test_results_said(&run->tests, test, &lines);
	for (size_t i = 0; i < lines.nr; i++)
		add_line(said, failure, run, test, lines.v[i]);
	strvec_release(&lines);
	said->last = NULL;
	return said->lines.items.nr || said->places.items.nr;
}

/*
 * A test that says nothing is told by what fails with it: the tests that no
 * good run fails; and where a name is a guess, and may be a suite's, the lines.
 */
static struct said *read_company(struct said *said,
				 const struct known_failure *failure,
				 const struct probe_result *run, bool by_lines)
{
	const struct strvec *failed = &run->tests.failed;

	by_lines |= test_results_are_guessed(&run->tests);
	for (size_t i = 0; by_lines && i < run->failure_lines.nr; i++)
		add_line(said, failure, run, "", run->failure_lines.v[i]);
	for (size_t i = 0; i < failed->nr; i++) {
		if (!strvec_contains(&failure->hunted->names, failed->v[i]) &&
		    !strvec_contains(&failure->hunted->flaky, failed->v[i]) &&
		    !has_key(&failure->passing, "", failed->v[i]))
			add_key(&said->lines, "", failed->v[i]);
	}
	return said;
}

/* If so, the lines about errors are that test's own. */
static bool each_fails_one(const struct probe_result *a,
			   const struct probe_result *b)
{
	return a->tests.failed.nr == 1 && b->tests.failed.nr == 1;
}

static size_t count_shared(const struct strset *a, const struct strset *b)
{
	size_t nr = 0;

	for (size_t i = 0; i < a->items.nr; i++)
		nr += strset_contains(b, a->items.v[i]);
	return nr;
}

static bool is_subset(const struct strset *part, const struct strset *whole)
{
	return count_shared(part, whole) == part->items.nr;
}

static bool one_holds_other(const struct strset *a, const struct strset *b)
{
	return is_subset(a, b) || is_subset(b, a);
}

static bool says_nothing_new(const struct said *own, const struct said *known)
{
	if (!is_subset(&own->lines, &known->lines) ||
	    !one_holds_other(&own->places, &known->places))
		return false;
	if (own->lines.items.nr)
		return true;
	return !known->lines.items.nr &&
	       is_subset(&own->generic, &known->generic) &&
	       !own->generic.items.nr == !known->generic.items.nr;
}

/* One test may hold several cases, of which more or fewer fail. */
static bool tests_say_the_same(const struct said *a, const struct said *b)
{
	return !a->lines.items.nr == !b->lines.items.nr &&
	       one_holds_other(&a->lines, &b->lines) &&
	       one_holds_other(&a->places, &b->places) &&
	       (a->lines.items.nr ||
		!a->places.items.nr == !b->places.items.nr);
}

/* The name under which `test` fails in `run`, or NULL. */
static const char *name_in(const struct known_failure *failure,
			   const struct probe_result *run, const char *test)
{
	const struct strvec *failed = &run->tests.failed;
	struct strvec names = STRVEC_INIT;
	const char *found = NULL;

	strvec_push(&names, test);
	names_add_renamed(&names, failure->hunted);
	for (size_t i = 0; !found && i < names.nr * failed->nr; i++) {
		if (!strcmp(names.v[i / failed->nr], failed->v[i % failed->nr]))
			found = failed->v[i % failed->nr];
	}
	strvec_release(&names);
	return found;
}

/* The first hunted tests that fail in a run, which owns the names. */
struct tests {
	const char *name[MOST_TESTS];
	size_t nr;
};

static struct tests hunted_in(const struct known_failure *failure,
			      const struct probe_result *run)
{
	const struct strvec *failed = &run->tests.failed;
	struct tests tests = { .nr = 0 };

	for (size_t i = 0; i < failed->nr && tests.nr < MOST_TESTS; i++) {
		if (strvec_contains(&failure->hunted->names, failed->v[i]))
			tests.name[tests.nr++] = failed->v[i];
	}
	return tests;
}

static bool test_matches(const struct known_failure *failure,
			 const struct probe_result *known,
			 const struct probe_result *run, const char *test)
{
	const char *known_name = name_in(failure, known, test);
	struct said *own = said_temp(), *theirs = said_temp();
	bool alone = each_fails_one(known, run);

	if (!known_name)
		return false;
	if (read_test(theirs, failure, known, known_name))
		return read_test(own, failure, run, test) &&
		       tests_say_the_same(own, theirs);
	return is_subset(&read_company(own, failure, run, alone)->lines,
			 &read_company(theirs, failure, known, alone)->lines);
}

static bool lines_match(const struct known_failure *failure,
			const struct probe_result *known_run,
			const struct probe_result *run)
{
	const struct said *own = read_run(failure, run),
			  *known = read_run(failure, known_run);
	const struct strvec *ours = &own->lines.items,
			    *theirs = &known->lines.items;

	/* Earlier lines vary with the input, or where a long list was cut. */
	bool by_last = failure->input ||
		       run->failure_lines.nr >= LIMIT_FAILURE_LINES ||
		       known_run->failure_lines.nr >= LIMIT_FAILURE_LINES;

	/* Some runners exit with the number of failures. */
	if ((by_last || !ours->nr) && !failures_end_alike(run, known_run))
		return false;
	if (!by_last || !theirs->nr)
		return says_nothing_new(own, known);
	if (ours->nr &&
	    !strcmp(ours->v[ours->nr - 1], theirs->v[theirs->nr - 1]))
		return true;
	return failure->input &&
	       differs_only_in_quoted_input(known->last, own->last,
					    failure->input);
}

static uint64_t signal_of(const struct probe_result *run)
{
	uint64_t status = probe_result_status(run);

	return status > EXIT_SIGNAL(0) ? status : 0;
}

static bool are_comparable(const struct probe_result *a,
			   const struct probe_result *b)
{
	return a->judged_by == JUDGED_BY_STATUS &&
	       b->judged_by == JUDGED_BY_STATUS && runs_end_in_one_step(a, b);
}

static bool goes_by_name(const struct known_failure *failure,
			 const struct probe_result *run)
{
	return failure->by_name && !failure->input && run->tests.failed.nr;
}

static bool runs_match(const struct known_failure *failure,
		       const struct probe_result *known,
		       const struct probe_result *run)
{
	struct tests tests;

	if (!are_comparable(known, run))
		return known->signature == run->signature;
	if (!goes_by_name(failure, known))
		return signal_of(known) == signal_of(run) &&
		       (known->tests.state == TESTS_NOT_LOADED) ==
			       (run->tests.state == TESTS_NOT_LOADED) &&
		       lines_match(failure, known, run);
	if (!failure->hunted)
		return true;
	tests = hunted_in(failure, run);
	while (tests.nr &&
	       !test_matches(failure, known, run, tests.name[tests.nr - 1]))
		tests.nr--;
	return tests.nr;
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

/* All that the hunted tests said. */
static struct said *read_failure(const struct known_failure *failure,
				 const struct probe_result *run, bool by_lines)
{
	struct tests tests = hunted_in(failure, run);
	struct said *said;
	bool speaks = false;

	if (!goes_by_name(failure, run))
		return read_run(failure, run);
	said = said_temp();
	for (size_t i = 0; i < tests.nr; i++)
		speaks |= read_test(said, failure, run, tests.name[i]);
	return speaks ? said : read_company(said, failure, run, by_lines);
}

static uint64_t hash_set(const struct strset *set)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < set->items.nr; i++)
		sum += hash_quick(set->items.v[i], strlen(set->items.v[i]));
	return sum;
}

uint64_t known_failure_signature(const struct known_failure *failure,
				 const struct probe_result *run)
{
	struct tests tests = hunted_in(failure, run);
	uint64_t hash = SIGNATURE_KNOWN + 1;
	const struct said *said;

	if (failure->nr && known_failure_matches(failure, run))
		return SIGNATURE_KNOWN;
	if (run->judged_by != JUDGED_BY_STATUS)
		return run->signature;
	said = read_failure(failure, run, each_fails_one(run, run));
	for (size_t i = 0; i < tests.nr; i++)
		hash += hash_quick(tests.name[i], strlen(tests.name[i]));
	if (!said->lines.items.nr)
		hash += hash_set(&said->generic) + probe_result_status(run);
	return hash + hash_set(&said->lines) + hash_set(&said->places);
}

bool known_failure_is_part(const struct known_failure *failure,
			   const struct probe_result *parent,
			   const struct probe_result *child)
{
	const struct strvec *failed = &parent->tests.failed;
	const struct strset *own;

	for (size_t i = 0; i < failed->nr; i++) {
		if (!strvec_contains(&child->tests.failed, failed->v[i]) &&
		    !strvec_contains(&failure->hunted->flaky, failed->v[i]))
			return false;
	}
	if (goes_by_name(failure, parent) &&
	    !test_results_are_guessed(&parent->tests))
		return true;
	own = &read_run(failure, parent)->lines;
	return is_subset(own, &read_run(failure, child)->lines) &&
	       (own->items.nr || goes_by_name(failure, parent));
}

/* Whether `parent` has those lines of `child` that are `known`. */
static bool has_known_lines(const struct strset *parent,
			    const struct strset *child,
			    const struct strset *known)
{
	for (size_t i = 0; i < child->items.nr; i++) {
		if (strset_contains(known, child->items.v[i]) &&
		    !strset_contains(parent, child->items.v[i]))
			return false;
	}
	return count_shared(child, known) || is_subset(child, parent);
}

/* Make's closing words are those of any failure. */
static bool tells_something(const struct said *said)
{
	return said->lines.items.nr > 1 ||
	       (said->lines.items.nr && !strstr(said->last, ": *** "));
}

/* Whether both say the same, but for the target that make names. */
static bool differ_only_in_target(const struct strset *a,
				  const struct strset *b)
{
	size_t nr = a->items.nr, at = 0;

	if (nr < 2 || nr != b->items.nr || count_shared(a, b) != nr - 1)
		return false;
	while (strset_contains(b, a->items.v[at]))
		at++;
	return after_prefix(a->items.v[at], "make ");
}

/* As in "TypeError: <message>", where the message says enough by itself. */
static bool differ_only_in_class(const char *a, const char *b)
{
	a = a ? strstr(a, "Error: ") : NULL;
	b = b ? strstr(b, "Error: ") : NULL;
	return a && b && strlen(a) >= TELLING_LENGTH && !strcmp(a, b);
}

static enum relation relate_words(const struct known_failure *failure,
				  const struct probe_result *parent,
				  const struct probe_result *child)
{
	bool alone = each_fails_one(parent, child);
	const struct said *own = read_failure(failure, parent, alone);
	const struct said *theirs = read_failure(failure, child, alone);
	const struct said *known = read_failure(failure, failure->run, alone);
	size_t places = count_shared(&own->places, &theirs->places);
	bool has_places = places == theirs->places.items.nr;
	bool no_other_place = places == own->places.items.nr;
	bool has_lines =
		has_known_lines(&own->lines, &theirs->lines, &known->lines) &&
		(goes_by_name(failure, child) || tells_something(theirs));

	if (own->lines.items.nr && !has_lines && no_other_place &&
	    is_subset(&own->lines, &theirs->lines) &&
	    (goes_by_name(failure, parent) || tells_something(own)))
		return RELATION_LACKS_IT;
	if ((has_lines && (has_places || places)) ||
	    (places && has_places && no_other_place && !theirs->has_cases) ||
	    differ_only_in_class(own->last, theirs->last))
		return RELATION_HAS_IT;
	if ((has_lines && theirs->lines.items.nr) ||
	    differ_only_in_target(&own->lines, &theirs->lines))
		return RELATION_OTHER_PLACE;
	return RELATION_NONE;
}

enum relation known_failure_relate(const struct known_failure *failure,
				   const struct probe_result *parent,
				   const struct probe_result *child)
{
	struct tests tests = hunted_in(failure, child);
	unsigned others = 0; /* the outcomes of those that do not fail there */

	if (!failure->nr || !are_comparable(parent, child))
		return RELATION_NONE;
	for (size_t i = 0; i < tests.nr; i++) {
		if (!name_in(failure, parent, tests.name[i]))
			others |= test_results_outcome(
				&parent->tests, tests.name[i], &child->tests);
	}
	if (!others)
		return relate_words(failure, parent, child);
	if (others & TEST_PASSED ||
	    (others & TEST_DID_NOT_FAIL &&
	     known_failure_is_part(failure, parent, child)))
		return RELATION_LACKS_IT;
	return RELATION_NONE;
}

bool known_failure_same_words(const struct known_failure *failure,
			      const struct probe_result *a, const char *a_test,
			      const struct probe_result *b, const char *b_test)
{
	struct said *x = said_temp(), *y = said_temp();

	return read_test(x, failure, a, a_test) &&
	       read_test(y, failure, b, b_test) && tests_say_the_same(x, y);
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

	/* A repeat prints less. */
	if (run->repeat || before > MOST_REMEMBERED)
		return false;
	/* A run may be good although other tests fail. */
	for (size_t i = 0; i < run->tests.failed.nr; i++)
		add_key(&failure->passing, "", run->tests.failed.v[i]);
	for (size_t i = 0; !run->deciding_step && i < run->failure_lines.nr;
	     i++) {
		const char *line = run->failure_lines.v[i];
		struct line_gist gist;

		line_gist_init(&gist, line, strlen(line));
		strset_add(&failure->passing, gist.words.buf);
		add_key(&failure->passing, gist.words.buf, gist.values.buf);
		line_gist_release(&gist);
	}
	return failure->passing.items.nr > before;
}

/* How many values `key` has had, if this one is new; else 0. */
static int count_new(struct strset *watched, const char *key, const char *value)
{
	char count[] = "#1";

	if (!add_key(watched, key, value))
		return 0;
	while (!add_key(watched, key, count))
		count[1]++;
	return count[1] - '0';
}

static bool watch_place(struct known_failure *failure, const char *place,
			const char *words)
{
	return place && *words && !has_key(&failure->varying, "at", place) &&
	       count_new(&failure->watched, place, words) >= MANY_MESSAGES &&
	       add_key(&failure->varying, "at", place);
}

/*
 * The numbers of a line are no evidence if they differ between two runs on the
 * same `files`, or if they take many values. `alone` says that the run has no
 * other line with those words.
 */
static bool watch_values(struct known_failure *failure, const char *key,
			 const char *files, const char *values, bool alone)
{
	struct strset *watched = &failure->watched;
	const char *there = tempfmt("%s\nat %s", key, files);
	bool ran_before = !add_key(watched, there, "");
	bool varies = add_key(watched, there, values) && ran_before;

	varies |= alone && count_new(watched, key, values) >= MANY_VALUES;
	if (varies)
		strset_add(&failure->varying, key);
	return varies;
}

/* Its numbers take many values, but are no measurement. */
static bool numbers_a_planned_test(const char *line)
{
	return line_only_numbers_a_test(line) && strstr(line, " of ");
}

static bool watch_lines(struct known_failure *failure, const char *files,
			const struct probe_result *run, const char *test,
			const struct strvec *lines)
{
	struct line_gist *gist = xcalloc(lines->nr, sizeof(*gist));
	bool learnt = false;

	for (size_t i = 0; i < lines->nr; i++)
		line_gist_init(&gist[i], lines->v[i], strlen(lines->v[i]));
	for (size_t i = 0; i < lines->nr; i++) {
		const char *key = tempfmt(KEY, test, gist[i].words.buf);
		struct strbuf *values = strbuf_temp();
		size_t alike = 0;

		for (size_t k = 0; k < lines->nr; k++) {
			if (!strbuf_equal(&gist[k].words, &gist[i].words))
				continue;
			strbuf_addf(values, "=%s", gist[k].values.buf);
			alike++;
		}
		if (gist[i].values.len &&
		    !strset_contains(&failure->varying, key))
			learnt |= watch_values(
				failure, key, files, values->buf,
				alike == 1 &&
					!numbers_a_planned_test(lines->v[i]));
		learnt |= watch_place(
			failure,
			probe_result_place_text(run, gist[i].place.buf),
			gist[i].words.buf);
	}
	for (size_t i = 0; i < lines->nr; i++)
		line_gist_release(&gist[i]);
	free(gist);
	return learnt;
}

bool known_failure_watch(struct known_failure *failure,
			 const struct probe_entry *entry)
{
	const struct probe_result *run = &entry->result;
	const struct probe_start *start = &entry->start;
	struct tests tests = hunted_in(failure, run);
	bool learnt;
	char *files;

	if (failure->watched.items.nr > MOST_REMEMBERED)
		return false;
	files = xstrfmt("%s %s %d %d", start->commit.hex, start->tests_of.hex,
			start->with_build_files, start->clean);
	learnt = !start->selected.nr &&
		 watch_lines(failure, files, run, "", &run->failure_lines);
	for (size_t i = 0; i < tests.nr; i++) {
		struct strvec lines = STRVEC_INIT;

		test_results_said(&run->tests, tests.name[i], &lines);
		learnt |= watch_lines(failure, files, run, tests.name[i],
				      &lines);
		strvec_release(&lines);
	}
	free(files);
	return learnt;
}

const char *known_failure_own_line(const struct known_failure *failure,
				   const struct probe_result *run)
{
	return read_run(failure, run)->last;
}

void known_failure_release(struct known_failure *failure)
{
	for (size_t i = 0; i < failure->nr; i++)
		probe_result_release(&failure->run[i]);
	free(failure->run);
	strset_release(&failure->passing);
	strset_release(&failure->varying);
	strset_release(&failure->watched);
	memset(failure, 0, sizeof(*failure));
}
