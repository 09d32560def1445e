/* Keep what failed tests said, in bounded memory. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"
#include "store/line-gist.h"

#define MOST_OTHER_TESTS 50

/* What a line is to the test that it belongs to. */
enum word_kind {
	WORD_MESSAGE,
	WORD_PLACE,
	WORD_ERROR, /* a program's output that speaks of an error */
	WORD_OUTPUT, /* its other output, which counts only without those */
	WORD_KINDS
};

/* What one test said: the first and the last few lines of each kind. */
struct words {
	char *test;
	uint64_t hash; /* of `test` */
	size_t own; /* where in it the name of the test itself starts */
	bool is_wanted;
	bool is_renamed; /* `test` has become its whole name */
	struct strvec lines[WORD_KINDS];
};

/* One end of a stack is the innermost place, and the other is in the test. */
static const struct {
	size_t first, last;
} kept_lines[WORD_KINDS] = {
	[WORD_MESSAGE] = { 4, 2 },
	[WORD_PLACE] = { 1, 1 },
	[WORD_ERROR] = { 24, 8 },
	[WORD_OUTPUT] = { 0, 32 },
};

static void keep(struct words *words, enum word_kind kind, const char *line)
{
	struct strvec *lines = &words->lines[kind];
	size_t first = kept_lines[kind].first;

	if (!*line || strvec_contains(lines, line))
		return;
	if (lines->nr == first + kept_lines[kind].last) {
		free(lines->v[first]);
		memmove(lines->v + first, lines->v + first + 1,
			(lines->nr-- - first) * sizeof(*lines->v));
	}
	strvec_push(lines, line);
}

static void set_name(struct words *words, const char *name, const char *own)
{
	xstrset(&words->test, name);
	words->hash = hash_quick(name, strlen(name));
	words->own = has_suffix(name, own) ? strlen(name) - strlen(own) : 0;
}

/* The latest words under this name, or NULL. */
static struct words *find(const struct words_list *list, const char *test)
{
	uint64_t hash = list->nr ? hash_quick(test, strlen(test)) : 0;

	for (size_t i = list->nr; i--;) {
		if (list->of[i].hash == hash && !strcmp(list->of[i].test, test))
			return &list->of[i];
	}
	return NULL;
}

/* Failures are told of again in the order in which they were first named. */
void reading_recall_failure(struct reading *reading)
{
	const struct name_list *failed = &reading->tests[FAILED];

	for (size_t i = 0; i < failed->nr; i++) {
		const char *name = failed->name[i].text;
		const char *title = test_name_last_part(name);

		if (test_name_own_length(title) != reading->test.len ||
		    !after_prefix(title, reading->test.buf) ||
		    find(&reading->words, name))
			continue;
		strbuf_reset(&reading->test);
		strbuf_addstr(&reading->test, name);
		return;
	}
}

/* Returns NULL if there is no room for one more test that is not wanted. */
static struct words *add(const struct reader *reader, struct reading *reading,
			 const char *name)
{
	struct words_list *list = &reading->words;
	bool is_wanted = strset_contains(&reader->wanted, name) ||
			 strset_contains(&reader->wanted, reading->test.buf);
	struct words *words;

	/* Any number of tests may have the last part of a wanted name. */
	if (is_wanted && find(list, name))
		is_wanted = list->nr < 100 * MOST_OTHER_TESTS;
	if (!is_wanted && list->others == MOST_OTHER_TESTS)
		return NULL;
	words = ARRAY_PUSH(list->of, list->nr, list->alloc);
	set_name(words, name, reading->test.buf);
	words->is_wanted = is_wanted;
	list->others += !is_wanted;
	return words;
}

static bool is_left_out(const struct strbuf *text)
{
	const struct field line = { text->buf, text->len };
	struct fields fields;

	return table_find_rule(runner_nr, IDLE, &line, &fields) ||
	       line_reports_a_pass(text->buf);
}

void reading_take_words(struct reader *reader, struct reading *reading,
			unsigned meaning, const struct field *text)
{
	const char *name = reading_whole_name(reader, reading,
					      reading->test.buf);
	struct words *words = find(&reading->words, name);
	enum word_kind kind = meaning & PLACE ? WORD_PLACE : WORD_MESSAGE;
	struct strbuf *line = &reader->name;

	if (!*name ||
	    (meaning & RENAMES && words && words->lines[WORD_MESSAGE].nr))
		return;
	if (!words || meaning & IS_NEW)
		words = add(reader, reading, name);
	if (!words || !(meaning & (SAYS | PLACE | PRINTS)))
		return;
	words->is_renamed |= meaning & RENAMES;
	reader_get_words(reader, line, text);
	if (meaning & PRINTS)
		kind = line_speaks_of_error(line->buf) ? WORD_ERROR :
							 WORD_OUTPUT;
	/* After the first error, no other output counts. */
	if (kind == WORD_OUTPUT && words->lines[WORD_ERROR].nr)
		return;
	if (!(meaning & PRINTS) || !is_left_out(line))
		keep(words, kind, line->buf);
}

static void remove_words(struct words_list *list, struct words *words)
{
	for (int kind = 0; kind < WORD_KINDS; kind++)
		strvec_release(&words->lines[kind]);
	free(words->test);
	list->others -= !words->is_wanted;
	memmove(words, words + 1,
		(size_t)(list->of + --list->nr - words) * sizeof(*words));
}

void words_list_remove(struct words_list *list, const char *test)
{
	struct words *words = find(list, test);

	if (words)
		remove_words(list, words);
}

void words_list_release(struct words_list *list)
{
	while (list->nr)
		remove_words(list, &list->of[list->nr - 1]);
	free(list->of);
}

void words_list_rename(struct words_list *list, const char *name)
{
	for (size_t i = 0; i < list->nr; i++) {
		struct words *words = &list->of[i];
		const char *own = words->test + words->own;
		size_t start = strlen(name) - strlen(own);

		if (words->is_renamed || !has_suffix(name, own) ||
		    (start && !strchr(": ", name[start - 1])))
			continue;
		set_name(words, name, name + start);
		words->is_renamed = true;
		return;
	}
}

void words_list_end_name(const struct words_list *list, struct field *name,
			 const char *end)
{
	const char *text = tempfmt("%.*s", (int)(end - name->text), name->text);

	for (size_t i = 0; i < list->nr; i++) {
		const char *own = list->of[i].test + list->of[i].own;
		const char *at = list->of[i].is_renamed ? NULL :
							  strstr(text, own);

		if (!at || at == text || at[-1] != ':')
			continue;
		at += strlen(own);
		if (!*at || after_prefix(at, " - ")) {
			name->len = (size_t)(at - text);
			return;
		}
	}
}

/* Give empty `lines` those that count, of the first words under this name. */
static void get_lines(const struct words_list *list, const char *test,
		      struct strvec *lines)
{
	for (size_t i = 0; !lines->nr && i < list->nr; i++) {
		const struct strvec *kept = list->of[i].lines;

		if (strcmp(list->of[i].test, test))
			continue;
		strvec_append(lines, &kept[WORD_MESSAGE]);
		strvec_append(lines, &kept[WORD_PLACE]);
		strvec_append(
			lines,
			&kept[kept[WORD_ERROR].nr ? WORD_ERROR : WORD_OUTPUT]);
	}
}

/* Only what runs a program can tell how that ended. */
static void add_signal(const struct reader *reader, const char *name,
		       struct strvec *lines)
{
	const char *end = strstr(name, TEST_NAME_SEPARATOR);
	const char *program = tempfmt("%.*s", end ? (int)(end - name) : 0,
				      name);

	for (size_t i = 0; i < runner_nr; i++) {
		const struct words *words = find(&reader->reading[i].words,
						 program);

		if (words)
			strvec_append(lines, &words->lines[WORD_MESSAGE]);
	}
}

/* Of two runners that know a test, the one within the other comes later. */
void reader_give_words(const struct reader *reader, const char *name,
		       struct test_results *results)
{
	bool crashed = results->crashed && !strcmp(results->crashed, name);
	struct strvec lines = STRVEC_INIT;

	for (size_t i = runner_nr; !lines.nr && i--;) {
		const struct reading *reading = &reader->reading[i];
		bool reports = crashed && runners[i].kind == CHECKS &&
			       reading->crashed;

		if (runners[i].kind != GUESSES ||
		    test_results_are_guessed(results))
			get_lines(&reading->words,
				  reports ? reading->crashed : name, &lines);
	}
	if (crashed && !lines.nr)
		add_signal(reader, name, &lines);
	for (size_t i = 0; i < lines.nr; i++)
		strvec_pushf(&results->said, "%s%s", test_name_digest(name),
			     lines.v[i]);
	strvec_release(&lines);
}
