/* Follow one runner through the lines that fit its rules. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/reader-internal.h"

/* A gist is slow to make, so this limits guessed failures, and passes. */
#define MOST_GUESSES 2000

void reading_init(struct reading *reading, const struct runner *runner,
		  const struct strset *wanted)
{
	memset(reading, 0, sizeof(*reading));
	reading->runner = runner;
	reading->section = IDLE;
	strbuf_init(&reading->part);
	strbuf_init(&reading->test);
	strbuf_init(&reading->last_failed);
	for (int i = 0; i < RESULTS; i++)
		reading->tests[i].wanted = reading->waiting[i].wanted = wanted;
}

void reading_release(struct reading *reading)
{
	strbuf_release(&reading->part);
	strbuf_release(&reading->test);
	strbuf_release(&reading->last_failed);
	for (int i = 0; i < RESULTS; i++) {
		name_list_release(&reading->tests[i]);
		name_list_release(&reading->waiting[i]);
	}
	name_list_release(&reading->not_loaded);
	name_list_release(&reading->stopped);
	words_list_release(&reading->words);
	free(reading->crashed);
}

static bool ends_with_level(const struct strbuf *name, const char *level)
{
	size_t len = strlen(level);

	return has_suffix(name->buf, level) &&
	       (len == name->len || name->buf[name->len - len - 1] == '.');
}

/*
 * Some runners repeat the part in the test's name, or the test in the part's.
 */
static void add_level(struct strbuf *name, const char *joiner,
		      const char *level)
{
	const char *rest = after_prefix(level, name->buf);

	if (!*level || ends_with_level(name, level))
		return;
	if (name->len && rest && after_prefix(rest, joiner))
		level = rest;
	else if (name->len)
		strbuf_addstr(name, joiner);
	strbuf_addstr(name, level);
}

static bool is_inner(const struct reader *reader, const struct reading *reading)
{
	return reader->outer && reader->outer != reading;
}

static const char *whole_name(struct reader *reader,
			      const struct reading *reading, const char *test)
{
	const char *joiner = reading->runner->joiner;
	struct strbuf *name = &reader->name;

	strbuf_reset(name);
	if (is_inner(reader, reading))
		strbuf_addstr(name, reader->outer->part.buf);
	add_level(name, TEST_NAME_SEPARATOR, reading->part.buf);
	add_level(name,
		  joiner && reading->part.len ? joiner : TEST_NAME_SEPARATOR,
		  test);
	return name->buf;
}

static void forget_test(struct reading *reading)
{
	strbuf_reset(&reading->test);
	reading->levels = 0;
	reading->test_is_running = false;
}

/* Only before any parameters, which are in brackets. */
static void replace_dots(struct strbuf *name, const char *joiner)
{
	char *text = xstrdup(name->buf);
	const char *at = text;
	size_t len;

	strbuf_reset(name);
	for (; at[len = strcspn(at, ".[ ")] == '.'; at += len + 1)
		strbuf_addf(name, "%.*s%s", (int)len, at, joiner);
	strbuf_addstr(name, at);
	free(text);
}

static void set_test(const struct reader *reader, struct reading *reading,
		     const struct fields *fields, size_t indent)
{
	struct strbuf *test = &reading->test;
	struct level *level;

	if (fields->name_kind == 'a')
		indent = reading->levels;
	else if (fields->name_kind != 'i')
		forget_test(reading);
	while (reading->levels == MOST_LEVELS ||
	       (reading->levels &&
		reading->level[reading->levels - 1].indent >= indent))
		strbuf_setlen(test, reading->level[--reading->levels].start);
	level = &reading->level[reading->levels++];
	level->indent = indent;
	level->start = test->len;
	if (test->len && fields->name.len)
		strbuf_addstr(test, TEST_NAME_SEPARATOR);
	reader_add_name(reader, test, &fields->name);
	if (fields->name_kind == 'o')
		replace_dots(test, reading->runner->joiner);
	if (reading->runner->kind == GUESSES)
		name_reduce_to_gist(test);
}

static void fail(struct reading *reading, const char *name, bool waits)
{
	if (!*name)
		return;
	name_list_add(waits ? &reading->waiting[FAILED] :
			      &reading->tests[FAILED],
		      name);
	strbuf_reset(&reading->last_failed);
	strbuf_addstr(&reading->last_failed, name);
	reading->last_is_waiting = waits;
	reading->has_failure = true;
}

static bool has_waiting(const struct reading *reading)
{
	for (int i = 0; i < RESULTS; i++) {
		if (reading->waiting[i].nr || reading->waiting[i].cutoff)
			return true;
	}
	return false;
}

static void give_part_to_waiting(struct reader *reader, struct reading *reading)
{
	const char *part = whole_name(reader, reading, "");
	char *prefix = xstrfmt("%s%s", part, *part ? TEST_NAME_SEPARATOR : "");

	for (int i = 0; i < RESULTS; i++)
		name_list_move(&reading->tests[i], &reading->waiting[i],
			       prefix);
	words_list_prefix(&reading->words, prefix);
	if (reading->last_is_waiting) {
		char *name = xstrfmt("%s%s", prefix, reading->last_failed.buf);

		fail(reading, name, false);
		free(name);
	}
	free(prefix);
}

static void leave_unfinished(struct reader *reader, struct reading *reading,
			     unsigned meaning)
{
	const char *name = "";

	if (meaning & (PART_NOT_LOADED | PART_STOPS))
		name = whole_name(reader, reading, "");
	else if (is_inner(reader, reading))
		name = reader->outer->part.buf;
	if (!*name)
		reading->cut_short = true;
	else if (meaning & PART_NOT_LOADED)
		name_list_add(&reading->not_loaded, name);
	else
		name_list_add(&reading->stopped, name);
	reading->said |= meaning;
}

static void note_crash(struct reader *reader, struct reading *reading)
{
	if (reading->test_is_running)
		fail(reading, whole_name(reader, reading, reading->test.buf),
		     false);
	if (reading->last_failed.len)
		xstrset(&reading->crashed, reading->last_failed.buf);
}

static void take_summary(struct reader *reader, struct reading *reading,
			 bool maybe_empty)
{
	if (reading->reached < reading->planned)
		leave_unfinished(reader, reading, STOPS);
	if (!maybe_empty || reading->has_result) {
		reading->said |= reading->lists ? RAN : RAN | LISTS_SOME;
		reading->summaries += !is_inner(reader, reading);
	} else {
		reading->said |= EMPTY;
	}
	reading->has_result = reading->lists = false;
	reading->passes = 0;
	reading->started = reading->reached = reading->planned = 0;
	reading->section = IDLE;
}

/*
 * A start alone may be any program's words. If another runner came to its end
 * meanwhile, a test printed them.
 */
static bool owes_summary(const struct reader *reader,
			 const struct reading *reading)
{
	return reading->started > reader->last_summary &&
	       (reading->last_line > reading->started ||
		reading->said & (RAN | FAILS));
}

void reading_break_off(struct reader *reader, struct reading *reading)
{
	if (has_waiting(reading)) {
		strbuf_reset(&reading->part);
		give_part_to_waiting(reader, reading);
	}
	if (owes_summary(reader, reading)) {
		if (reading->test_is_running)
			note_crash(reader, reading);
		leave_unfinished(reader, reading, STOPS);
	} else if (reading->planned && reading->reached) {
		take_summary(reader, reading, true);
	}
	reading->started = 0;
	forget_test(reading);
}

static void end_inner_runners(struct reader *reader)
{
	for (size_t i = 0; i < runner_nr; i++) {
		struct reading *inner = &reader->reading[i];

		if (inner == reader->outer || !inner->last_line)
			continue;
		reading_break_off(reader, inner);
		strbuf_reset(&inner->part);
		inner->section = IDLE;
		reader->busy &= ~(UINT32_C(1) << i);
	}
	reader->outer = NULL;
}

static void set_part(struct reader *reader, struct reading *reading,
		     const struct field *part)
{
	if (reader->outer == reading)
		end_inner_runners(reader);
	strbuf_reset(&reading->part);
	if (!part)
		return;
	reader_add_name(reader, &reading->part, part);
	if (has_waiting(reading))
		give_part_to_waiting(reader, reading);
}

static void take_result(struct reader *reader, struct reading *reading,
			unsigned meaning)
{
	bool waits = meaning & IN_NEXT_PART;
	struct name_list *lists = waits ? reading->waiting : reading->tests;
	const char *name = waits ? reading->test.buf :
				   whole_name(reader, reading,
					      reading->test.buf);

	if (meaning & FAILS) {
		fail(reading, name, waits);
		if (meaning & RENAMES)
			words_list_rename(&reading->words, name);
	} else if (*name) {
		name_list_add(&lists[meaning & PASSES ? PASSED : SKIPPED],
			      name);
		words_list_remove(
			&reading->words,
			whole_name(reader, reading, reading->test.buf));
	}
	reading->passes += !!(meaning & PASSES);
	reading->has_result |= meaning & (FAILS | PASSES);
	reading->test_is_running = false;
}

/* Returns false for a line that tells no failure from another. */
static bool sort_output(const struct field *line, enum word_kind *kind)
{
	const struct rule *r = output_rules;
	struct fields fields;

	while (r->template && !template_match(r->template, line->text,
					      line->text + line->len, &fields))
		r++;
	*kind = r->template ? WORD_ERROR : WORD_OUTPUT;
	return !r->template || r->meaning & SAYS;
}

static void take_words(struct reader *reader, struct reading *reading,
		       unsigned meaning, const struct field *text)
{
	const char *name = whole_name(reader, reading, reading->test.buf);
	struct words *words = words_list_find(&reading->words, name);
	enum word_kind kind = meaning & PLACE ? WORD_PLACE : WORD_MESSAGE;

	if (!*name || (words && meaning & FAILS && !(meaning & HEADS)))
		return;
	if (!words || meaning & HEADS)
		words = words_list_add(
			&reading->words, name,
			strset_contains(&reader->wanted, name) ||
				strset_contains(&reader->wanted,
						reading->test.buf));
	if (!words || !(meaning & (SAYS | PLACE | PRINTS)) ||
	    (meaning & PRINTS && !sort_output(text, &kind)))
		return;
	words->is_renamed |= meaning & RENAMES;
	strbuf_reset(&reader->name);
	reader_add_words(reader, &reader->name, text);
	words_keep(words, kind, reader->name.buf);
}

static void take_fields(struct reader *reader, struct reading *reading,
			const struct fields *fields, size_t indent)
{
	if (fields->part.text)
		set_part(reader, reading, &fields->part);
	if (fields->name.text)
		set_test(reader, reading, fields, indent);
	else if (fields->part.text && !reading->test_is_running)
		forget_test(reading);
	if (fields->reached)
		reading->reached = fields->reached;
	if (fields->planned)
		reading->planned = fields->planned;
}

void reading_apply(struct reader *reader, struct reading *reading,
		   const struct rule *rule, const struct fields *fields,
		   const struct field *line)
{
	unsigned meaning = rule->meaning;

	if (reading->runner->kind == GUESSES && fields->name.text &&
	    ++reading->guesses[!!(meaning & PASSES)] > MOST_GUESSES) {
		reading->cut_short |= !(meaning & PASSES);
		return;
	}
	if (meaning & STARTS)
		reading_break_off(reader, reading);
	if (meaning & STARTS || (meaning & OPENS && reading->section == IDLE)) {
		reading->started = reader->line;
		reading->section = TESTING;
	}
	if (meaning & RENAMES) {
		name_list_release(&reading->waiting[FAILED]);
		reading->last_is_waiting = false;
	}
	/* A result may have been lost in a test's own output. */
	if (meaning & (BEGINS | ENDS) && reading->test_is_running)
		meaning |= LISTS_SOME;
	take_fields(reader, reading, fields, strspn(line->text, " \t"));
	if (meaning & ENCLOSES && !reader->outer)
		reader->outer = reading;
	if (meaning & (FAILS | PASSES | IS_SKIPPED))
		take_result(reader, reading, meaning);
	if (meaning & (SAYS | PLACE | PRINTS | HEADS))
		take_words(reader, reading, meaning,
			   fields->message.text ? &fields->message : line);
	reading->test_is_running |= meaning & BEGINS;
	reading->lists |= meaning & (LISTS | PASSES);
	if (reading->passes < fields->passed)
		meaning |= LISTS_SOME;
	if (meaning & CRASHES)
		note_crash(reader, reading);
	if (meaning & (PART_NOT_LOADED | PART_STOPS | NOT_LOADED | STOPS))
		leave_unfinished(reader, reading, meaning);
	if (meaning & (LEAVES_PART | ENDS)) {
		set_part(reader, reading, NULL);
		forget_test(reading);
	}
	if (meaning & ENDS)
		take_summary(reader, reading, meaning & EMPTY);
	if (meaning & (RAN | ENDS) && reading->runner->kind == RUNS_TESTS &&
	    !reader->outer)
		reader->last_summary = reader->line;
	if (meaning & (NOT_LOADED | STOPS))
		reading->started = 0;
	reading->said |= meaning;
	reading->last_line = reader->line;
	if (rule->next)
		reading->section = rule->next;
}
