/* Follow one runner through the lines that fit its rules. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"

void reading_init(struct reading *reading, const struct runner *runner)
{
	memset(reading, 0, sizeof(*reading));
	reading->runner = runner;
	reading->section = IDLE;
	strbuf_init(&reading->part);
	strbuf_init(&reading->test);
	strbuf_init(&reading->last_failed);
}

void reading_release(struct reading *reading)
{
	strbuf_release(&reading->part);
	strbuf_release(&reading->test);
	strbuf_release(&reading->last_failed);
	name_list_release(&reading->failed);
	name_list_release(&reading->passed);
	name_list_release(&reading->unfinished);
	name_list_release(&reading->waiting);
	free(reading->crashed);
}

/* The length of the memory address at `text`, as in "<Foo 0x7f12...>", or 0. */
static size_t address_length(const char *text)
{
	const char *digits = after_prefix(text, "0x");
	size_t nr = digits ? strspn(digits, "0123456789abcdefABCDEF") : 0;

	return nr >= 10 && nr <= 16 && strspn(digits, "fF0") < nr ? nr + 2 : 0;
}

/* Cut the text from `start` on to the limit, and end it with a hash of all. */
static void shorten(struct strbuf *out, size_t start)
{
	size_t len = out->len - start, end;
	uint64_t hash;

	if (len <= LIMIT_TEST_NAME_BYTES)
		return;
	hash = hash_quick(out->buf + start, len);
	end = start + LIMIT_TEST_NAME_BYTES - strlen("...12345678");
	while (end > start && (out->buf[end] & 0xc0) == 0x80)
		end--;
	strbuf_setlen(out, end);
	strbuf_addf(out, "...%08" PRIx32, (uint32_t)hash);
}

void reader_add_name(const struct reader *reader, struct strbuf *out,
		     const struct field *field)
{
	char *text = xstrndup(field->text, field->len);
	const char *top = reader->setup.top, *at, *rest;
	size_t start = out->len;

	if (reader->setup.secrets)
		secrets_mask(reader->setup.secrets, &text);
	for (at = text + strspn(text, " \t"); *at;) {
		size_t plain = strcspn(at + 1, "/0") + 1;

		if (top && (rest = after_prefix(at, top)) && *rest == '/') {
			at = rest + 1;
		} else if (address_length(at)) {
			strbuf_addstr(out, "0x");
			at += address_length(at);
		} else {
			strbuf_add(out, at, plain);
			at += plain;
		}
	}
	while (out->len > start &&
	       isblank((unsigned char)out->buf[out->len - 1]))
		strbuf_setlen(out, out->len - 1);
	shorten(out, start);
	free(text);
}

static void add_level(struct strbuf *name, const char *level)
{
	if (name->len && *level)
		strbuf_addstr(name, TEST_NAME_SEPARATOR);
	strbuf_addstr(name, level);
}

static bool is_inner(const struct reader *reader, const struct reading *reading)
{
	return reader->outer && reader->outer != reading;
}

/* The whole name of `test` in the current part. It lasts until the next call.
 */
static const char *whole_name(struct reader *reader,
			      const struct reading *reading, const char *test)
{
	struct strbuf *name = &reader->name;

	strbuf_reset(name);
	if (is_inner(reader, reading))
		add_level(name, reader->outer->part.buf);
	add_level(name, reading->part.buf);
	/* CTest may run each test by itself, and under the same name. */
	if (strcmp(name->buf, test))
		add_level(name, test);
	return name->buf;
}

static void forget_test(struct reading *reading)
{
	strbuf_reset(&reading->test);
	reading->levels = 0;
	reading->test_is_running = false;
}

static void set_test(const struct reader *reader, struct reading *reading,
		     const struct fields *fields, size_t indent)
{
	struct level *level;

	if (!fields->nested)
		forget_test(reading);
	while (reading->levels == MOST_LEVELS ||
	       (reading->levels &&
		reading->level[reading->levels - 1].indent >= indent))
		strbuf_setlen(&reading->test,
			      reading->level[--reading->levels].start);
	level = &reading->level[reading->levels++];
	level->indent = indent;
	level->start = reading->test.len;
	if (reading->test.len)
		strbuf_addstr(&reading->test, TEST_NAME_SEPARATOR);
	reader_add_name(reader, &reading->test, &fields->name);
}

static void fail(struct reading *reading, const char *name, bool waits)
{
	if (!*name)
		return;
	name_list_add(waits ? &reading->waiting : &reading->failed, name);
	strbuf_reset(&reading->last_failed);
	strbuf_addstr(&reading->last_failed, name);
	reading->last_is_waiting = waits;
	reading->has_failure = true;
}

static void give_part_to_waiting(struct reader *reader, struct reading *reading)
{
	const char *part = whole_name(reader, reading, "");
	char *prefix = xstrfmt("%s%s", part, *part ? TEST_NAME_SEPARATOR : "");

	name_list_move(&reading->failed, &reading->waiting, prefix);
	if (reading->last_is_waiting) {
		char *name = xstrfmt("%s%s", prefix, reading->last_failed.buf);

		fail(reading, name, false);
		free(name);
	}
	free(prefix);
}

/* Note that some tests had no chance: those of the part, or else any. */
static void leave_unfinished(struct reader *reader, struct reading *reading,
			     bool only_part)
{
	const char *name = only_part ? whole_name(reader, reading, "") :
			   is_inner(reader, reading) ? reader->outer->part.buf :
						       "";

	if (*name)
		name_list_add(&reading->unfinished, name);
	else
		reading->cut_short = true;
}

static void note_crash(struct reader *reader, struct reading *reading)
{
	if (reading->test_is_running)
		fail(reading, whole_name(reader, reading, reading->test.buf),
		     false);
	if (reading->last_failed.len)
		xstrset(&reading->crashed, reading->last_failed.buf);
}

void reading_break_off(struct reader *reader, struct reading *reading)
{
	if (reading->last_is_waiting) {
		strbuf_reset(&reading->part);
		give_part_to_waiting(reader, reading);
	}
	/* If another runner came to its end meanwhile, a test printed that. */
	if (reading->started > reader->last_summary) {
		if (reading->test_is_running)
			note_crash(reader, reading);
		reading->said |= STOPS;
		leave_unfinished(reader, reading, false);
	}
	reading->started = 0;
	forget_test(reading);
}

static void end_inner_runners(struct reader *reader)
{
	for (size_t i = 0; i < runner_nr; i++) {
		struct reading *inner = &reader->reading[i];

		if (inner->runner->kind == RUNS_PROGRAMS || !inner->said)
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
	if (reading->runner->kind == RUNS_PROGRAMS && !reader->outer)
		reader->outer = reading;
	if (reading->last_is_waiting)
		give_part_to_waiting(reader, reading);
}

static void take_result(struct reader *reader, struct reading *reading,
			unsigned meaning)
{
	const char *test = reading->test.buf;

	if (meaning & FAILS_IN_NEXT_PART)
		fail(reading, test, true);
	else if (meaning & FAILS && (*test || !(meaning & CRASHES)))
		fail(reading, whole_name(reader, reading, test), false);
	else if (meaning & PASSES)
		name_list_add(&reading->passed,
			      whole_name(reader, reading, test));
	if (meaning & (FAILS | FAILS_IN_NEXT_PART | PASSES | IS_OVER))
		reading->test_is_running = false;
	if (meaning & BEGINS)
		reading->test_is_running = true;
}

static void take_summary(struct reader *reader, struct reading *reading,
			 unsigned meaning)
{
	if (!(meaning & EMPTY))
		reading->said |= RAN;
	if (!(meaning & EMPTY) && !is_inner(reader, reading))
		reading->summaries++;
	if (reading->runner->kind != WATCHES)
		reader->last_summary = reader->line;
	reading->started = 0;
	reading->section = IDLE;
}

void reading_apply(struct reader *reader, struct reading *reading,
		   const struct rule *rule, const struct fields *fields,
		   size_t indent)
{
	unsigned meaning = rule->meaning;

	if (meaning & STARTS) {
		reading_break_off(reader, reading);
		reading->started = reader->line;
	}
	if (fields->part.text)
		set_part(reader, reading, &fields->part);
	if (fields->name.text)
		set_test(reader, reading, fields, indent);
	else if (fields->part.text && !reading->test_is_running)
		forget_test(reading);
	take_result(reader, reading, meaning);
	if (meaning & CRASHES)
		note_crash(reader, reading);
	if (meaning & (PART_NOT_LOADED | PART_STOPS | NOT_LOADED | STOPS))
		leave_unfinished(reader, reading,
				 meaning & (PART_NOT_LOADED | PART_STOPS));
	if (meaning & (LEAVES_PART | ENDS)) {
		set_part(reader, reading, NULL);
		forget_test(reading);
	}
	if (meaning & ENDS)
		take_summary(reader, reading, meaning);
	if (meaning & (NOT_LOADED | STOPS))
		reading->started = 0;
	reading->said |= meaning;
	if (rule->next)
		reading->section = rule->next;
}
