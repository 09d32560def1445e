#include "base/compat.h"
#include "base/text.h"
#include "base/hash.h"
#include "judge/failure-lines.h"
#include "judge/failure.h"
#include "judge/hunted.h"
#include "judge/quoted-input.h"
#include "judge/verdict.h"
#include "store/line-gist.h"

/* More than these are chance, and would only cost time. */
#define MOST_KNOWN_RUNS 16
#define MOST_REMEMBERED 5000
#define MOST_TESTS 32

/* A line with this many different values is a measurement, not as many bugs. */
#define MANY_VALUES 4

#define TELLING_LENGTH 30

/* What a run, or one test in it, said; without what is no evidence. */
struct said {
	struct strset lines; /* that tell one failure from another */
	struct strset generic; /* that any failure could have */
	struct strset
		places; /* the text of each line of source that it names */
	const char *last; /* the last of `lines`, or else of `generic` */
};

static void said_release(struct said *said)
{
	strset_release(&said->lines);
	strset_release(&said->generic);
	strset_release(&said->places);
}

/* A line is known by its test, which may be "", and its words. */
static char *line_key(const char *test, const char *words)
{
	return xstrfmt("%s\n%s", test, words);
}

static bool has_key(const struct strset *set, const char *first,
		    const char *second)
{
	char *key = line_key(first, second);
	bool found = strset_contains(set, key);

	free(key);
	return found;
}

/* Returns whether it is new. */
static bool add_key(struct strset *set, const char *first, const char *second)
{
	char *key = line_key(first, second);
	size_t before = set->items.nr;

	strset_add(set, key);
	free(key);
	return set->items.nr > before;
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

/* Fill the zeroed `said` with the lines of a run that no passing run prints. */
static void read_run(struct said *said, const struct known_failure *failure,
		     const struct probe_result *run)
{
	for (size_t i = 0; i < run->failure_lines.nr; i++)
		add_line(said, failure, run, "", run->failure_lines.v[i]);
}

/* The same for one failed test. Returns whether it said anything telling. */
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
static void read_company(struct said *said, const struct known_failure *failure,
			 const struct probe_result *run, bool by_lines)
{
	const struct strvec *failed = &run->tests.failed;

	if (test_results_are_guessed(&run->tests) || by_lines)
		read_run(said, failure, run);
	for (size_t i = 0; i < failed->nr; i++) {
		if (!strvec_contains(&failure->hunted->names, failed->v[i]) &&
		    !strvec_contains(&failure->hunted->flaky, failed->v[i]) &&
		    !has_key(&failure->passing, "", failed->v[i]))
			add_key(&said->lines, "", failed->v[i]);
	}
}

/* If so, the lines about errors are that test's own. */
static bool each_fails_one(const struct probe_result *a,
			   const struct probe_result *b)
{
	return a->tests.failed.nr == 1 && b->tests.failed.nr == 1;
}

static bool is_subset(const struct strset *part, const struct strset *whole)
{
	for (size_t i = 0; i < part->items.nr; i++) {
		if (!strset_contains(whole, part->items.v[i]))
			return false;
	}
	return true;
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

/* The first hunted tests that fail in `run`. */
static void list_hunted(const struct known_failure *failure,
			const struct probe_result *run, struct strvec *tests)
{
	names_filter(&run->tests.failed, &failure->hunted->names, true, tests);
	while (tests->nr > MOST_TESTS) {
		free(tests->v[--tests->nr]);
		tests->v[tests->nr] = NULL;
	}
}

static bool test_matches(const struct known_failure *failure,
			 const struct probe_result *known,
			 const struct probe_result *run, const char *test)
{
	const char *known_name = name_in(failure, known, test);
	struct said own = { .last = NULL }, theirs = { .last = NULL };
	bool same = false;

	if (known_name && read_test(&theirs, failure, known, known_name)) {
		read_test(&own, failure, run, test);
		same = tests_say_the_same(&own, &theirs);
	} else if (known_name) {
		bool alone = each_fails_one(known, run);

		read_company(&theirs, failure, known, alone);
		read_company(&own, failure, run, alone);
		same = is_subset(&own.lines, &theirs.lines);
	}
	said_release(&own);
	said_release(&theirs);
	return same;
}

static bool last_lines_match(const struct said *own, const struct said *known,
			     const struct strbuf *input)
{
	const struct strvec *ours = &own->lines.items,
			    *theirs = &known->lines.items;

	if (!theirs->nr)
		return says_nothing_new(own, known);
	return (ours->nr &&
		!strcmp(ours->v[ours->nr - 1], theirs->v[theirs->nr - 1])) ||
	       (input &&
		differs_only_in_quoted_input(known->last, own->last, input));
}

static bool lines_match(const struct known_failure *failure,
			const struct probe_result *known_run,
			const struct probe_result *run)
{
	struct said own = { .last = NULL }, known = { .last = NULL };
	bool same;

	read_run(&own, failure, run);
	read_run(&known, failure, known_run);
	/*
	 * Earlier lines vary with the input, or with where a long list was cut.
	 */
	if (failure->input || run->failure_lines.nr >= LIMIT_FAILURE_LINES ||
	    known_run->failure_lines.nr >= LIMIT_FAILURE_LINES)
		same = failures_end_alike(run, known_run) &&
		       last_lines_match(&own, &known, failure->input);
	else /* Some runners exit with the number of failures. */
		same = (own.lines.items.nr ||
			failures_end_alike(run, known_run)) &&
		       says_nothing_new(&own, &known);
	said_release(&own);
	said_release(&known);
	return same;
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
	struct strvec tests = STRVEC_INIT;
	bool same = !failure->hunted;

	if (!are_comparable(known, run))
		return known->signature == run->signature;
	if (!goes_by_name(failure, known))
		return signal_of(known) == signal_of(run) &&
		       (known->tests.state == TESTS_NOT_LOADED) ==
			       (run->tests.state == TESTS_NOT_LOADED) &&
		       lines_match(failure, known, run);
	if (failure->hunted)
		list_hunted(failure, run, &tests);
	for (size_t i = 0; !same && i < tests.nr; i++)
		same = test_matches(failure, known, run, tests.v[i]);
	strvec_release(&tests);
	return same;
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

/* Fill the zeroed `said` with all that the hunted tests said. */
static void read_failure(struct said *said, const struct known_failure *failure,
			 const struct probe_result *run, bool by_lines)
{
	struct strvec tests = STRVEC_INIT;
	bool speaks = false;

	if (!goes_by_name(failure, run)) {
		read_run(said, failure, run);
		return;
	}
	list_hunted(failure, run, &tests);
	for (size_t i = 0; i < tests.nr; i++)
		speaks |= read_test(said, failure, run, tests.v[i]);
	if (!speaks)
		read_company(said, failure, run, by_lines);
	strvec_release(&tests);
}

static uint64_t hash_set(const struct strvec *items)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < items->nr; i++)
		sum += hash_quick(items->v[i], strlen(items->v[i]));
	return sum;
}

uint64_t known_failure_signature(const struct known_failure *failure,
				 const struct probe_result *run)
{
	struct said said = { .last = NULL };
	struct strvec tests = STRVEC_INIT;
	uint64_t hash;

	if (failure->nr && known_failure_matches(failure, run))
		return SIGNATURE_KNOWN;
	if (run->judged_by != JUDGED_BY_STATUS)
		return run->signature;
	read_failure(&said, failure, run, each_fails_one(run, run));
	list_hunted(failure, run, &tests);
	hash = hash_set(&said.lines.items) + hash_set(&said.places.items) +
	       hash_set(&tests);
	if (!said.lines.items.nr)
		hash += hash_set(&said.generic.items) +
			probe_result_status(run);
	said_release(&said);
	strvec_release(&tests);
	return hash + SIGNATURE_KNOWN + 1;
}

bool known_failure_is_part(const struct known_failure *failure,
			   const struct probe_result *parent,
			   const struct probe_result *child)
{
	struct said own = { .last = NULL }, theirs = { .last = NULL };
	struct strvec gone = STRVEC_INIT;
	bool is_part;

	names_filter(&parent->tests.failed, &child->tests.failed, false, &gone);
	names_narrow(&gone, &failure->hunted->flaky, false);
	if (!goes_by_name(failure, parent) ||
	    test_results_are_guessed(&parent->tests)) {
		read_run(&own, failure, parent);
		read_run(&theirs, failure, child);
	}
	is_part = !gone.nr && is_subset(&own.lines, &theirs.lines) &&
		  (own.lines.items.nr || goes_by_name(failure, parent));
	said_release(&own);
	said_release(&theirs);
	strvec_release(&gone);
	return is_part;
}

/* Whether `parent` has those lines of `child` that the known failure has. */
static bool has_known_lines(const struct known_failure *failure,
			    const struct said *parent, const struct said *child,
			    bool by_lines)
{
	struct said known = { .last = NULL };
	size_t shared = 0, lacked = 0;

	read_failure(&known, failure, failure->run, by_lines);
	for (size_t i = 0; i < child->lines.items.nr; i++) {
		const char *line = child->lines.items.v[i];

		shared += strset_contains(&known.lines, line);
		lacked += strset_contains(&known.lines, line) &&
			  !strset_contains(&parent->lines, line);
	}
	said_release(&known);
	return shared ? !lacked : is_subset(&child->lines, &parent->lines);
}

static bool share_any(const struct strset *a, const struct strset *b)
{
	for (size_t i = 0; i < a->items.nr; i++) {
		if (strset_contains(b, a->items.v[i]))
			return true;
	}
	return false;
}

/* Make's closing words are those of any failure. */
static bool tells_something(const struct said *said)
{
	return said->lines.items.nr > 1 ||
	       (said->lines.items.nr && !strstr(said->last, ": *** "));
}

/* Whether both say the same, but for the target that make names. */
static bool differ_only_in_target(const struct said *a, const struct said *b)
{
	struct strvec own = STRVEC_INIT;
	bool same;

	names_filter(&a->lines.items, &b->lines.items, false, &own);
	same = own.nr == 1 && after_prefix(own.v[0], "make ") &&
	       a->lines.items.nr > 1 && a->lines.items.nr == b->lines.items.nr;
	strvec_release(&own);
	return same;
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
	struct said own = { .last = NULL }, theirs = { .last = NULL };
	enum relation relation = RELATION_NONE;
	bool has_places, has_lines, alone = each_fails_one(parent, child);

	read_failure(&own, failure, parent, alone);
	read_failure(&theirs, failure, child, alone);
	has_places = is_subset(&theirs.places, &own.places);
	has_lines = has_known_lines(failure, &own, &theirs, alone) &&
		    (goes_by_name(failure, child) || tells_something(&theirs));
	if (own.lines.items.nr && !has_lines &&
	    is_subset(&own.lines, &theirs.lines) &&
	    is_subset(&own.places, &theirs.places) &&
	    (goes_by_name(failure, parent) || tells_something(&own)))
		relation = RELATION_LACKS_IT;
	else if ((has_lines &&
		  (has_places || share_any(&own.places, &theirs.places))) ||
		 (has_places && theirs.places.items.nr &&
		  is_subset(&own.places, &theirs.places)) ||
		 differ_only_in_class(own.last, theirs.last))
		relation = RELATION_HAS_IT;
	else if ((has_lines && theirs.lines.items.nr) ||
		 differ_only_in_target(&own, &theirs))
		relation = RELATION_OTHER_PLACE;
	said_release(&own);
	said_release(&theirs);
	return relation;
}

enum relation known_failure_relate(const struct known_failure *failure,
				   const struct probe_result *parent,
				   const struct probe_result *child)
{
	struct strvec tests = STRVEC_INIT, others = STRVEC_INIT;
	enum relation relation = RELATION_NONE;

	if (!failure->nr || !are_comparable(parent, child))
		return RELATION_NONE;
	list_hunted(failure, child, &tests);
	for (size_t i = 0; i < tests.nr; i++) {
		if (!name_in(failure, parent, tests.v[i]))
			strvec_push(&others, tests.v[i]);
	}
	if (!others.nr)
		relation = relate_words(failure, parent, child);
	else if (judge_any_is(TEST_PASSED, parent, &others, child) ||
		 (judge_any_is(TEST_DID_NOT_FAIL, parent, &others, child) &&
		  known_failure_is_part(failure, parent, child)))
		relation = RELATION_LACKS_IT;
	strvec_release(&tests);
	strvec_release(&others);
	return relation;
}

bool known_failure_same_words(const struct known_failure *failure,
			      const struct probe_result *a, const char *a_test,
			      const struct probe_result *b, const char *b_test)
{
	struct said x = { .last = NULL }, y = { .last = NULL };
	bool same = read_test(&x, failure, a, a_test) &&
		    read_test(&y, failure, b, b_test) &&
		    tests_say_the_same(&x, &y);

	said_release(&x);
	said_release(&y);
	return same;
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

/*
 * The numbers of a line are no evidence if they differ between two runs on the
 * same `files`, or if they take many values. `alone` says that the run has no
 * other line with those words.
 */
static bool watch_values(struct known_failure *failure, const char *key,
			 const char *files, const char *values, bool alone)
{
	struct strset *watched = &failure->watched;
	char *there = xstrfmt("%s\nat %s", key, files), count[] = "#1";
	bool ran_before = !add_key(watched, there, "");
	bool varies = add_key(watched, there, values) && ran_before;

	if (alone && add_key(watched, key, values)) {
		while (!add_key(watched, key, count))
			count[1]++;
		varies |= count[1] - '0' >= MANY_VALUES;
	}
	free(there);
	if (varies)
		strset_add(&failure->varying, key);
	return varies;
}

static bool watch_lines(struct known_failure *failure, const char *files,
			const char *test, const struct strvec *lines)
{
	struct line_gist *gist = xcalloc(lines->nr, sizeof(*gist));
	bool learnt = false;

	for (size_t i = 0; i < lines->nr; i++)
		line_gist_init(&gist[i], lines->v[i], strlen(lines->v[i]));
	for (size_t i = 0; i < lines->nr; i++) {
		char *key = line_key(test, gist[i].words.buf);
		struct strbuf values = STRBUF_INIT;
		size_t alike = 0;

		for (size_t k = 0; k < lines->nr; k++) {
			if (!strbuf_equal(&gist[k].words, &gist[i].words))
				continue;
			strbuf_addf(&values, "=%s", gist[k].values.buf);
			alike++;
		}
		if (gist[i].values.len &&
		    !strset_contains(&failure->varying, key))
			learnt |= watch_values(
				failure, key, files, values.buf,
				alike == 1 &&
					!line_only_numbers_a_test(lines->v[i]));
		strbuf_release(&values);
		free(key);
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
	struct strvec tests = STRVEC_INIT;
	bool learnt;
	char *files;

	if (failure->watched.items.nr > MOST_REMEMBERED)
		return false;
	files = xstrfmt("%s %s %d %d", start->commit.hex, start->tests_of.hex,
			start->with_build_files, start->clean);
	learnt = !start->selected.nr &&
		 watch_lines(failure, files, "", &run->failure_lines);
	list_hunted(failure, run, &tests);
	for (size_t i = 0; i < tests.nr; i++) {
		struct strvec lines = STRVEC_INIT;

		test_results_said(&run->tests, tests.v[i], &lines);
		learnt |= watch_lines(failure, files, tests.v[i], &lines);
		strvec_release(&lines);
	}
	strvec_release(&tests);
	free(files);
	return learnt;
}

const char *known_failure_own_line(const struct known_failure *failure,
				   const struct probe_result *run)
{
	struct said said = { .last = NULL };

	read_run(&said, failure, run);
	said_release(&said);
	return said.last;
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
