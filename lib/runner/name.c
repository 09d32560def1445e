/* Make a test's name from the output, the same in every run and work tree. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"

/* Past these, tests may share a name. */
#define MOST_NAMESAKES 20
#define MOST_NUMBERED 20000

/* What Jest puts between a suite and its test. */
#define JEST_SEPARATOR "›"

/* The length of the memory address at `text`, as in "<Foo 0x7f12...>", or 0. */
static size_t address_length(const char *text)
{
	const char *digits = after_prefix(text, "0x");
	size_t nr = digits ? strspn(digits, "0123456789abcdefABCDEF") : 0;

	return nr >= 10 && nr <= 16 && strspn(digits, "fF0") < nr ? nr + 2 : 0;
}

/* Cut the text from `start` on to `len` bytes, or a few less. */
static void cut(struct strbuf *out, size_t start, size_t len)
{
	while (len && (out->buf[start + len] & 0xc0) == 0x80)
		len--;
	strbuf_setlen(out, start + len);
}

static void add_text(const struct reader *reader, struct strbuf *out,
		     const struct field *field, bool is_name)
{
	char *text = xstrndup(field->text, field->len);
	const char *top = reader->setup.top, *at, *rest;
	size_t start = out->len;

	if (reader->setup.secrets)
		secrets_mask(reader->setup.secrets, &text);
	for (at = text + strspn(text, " \t"); *at;) {
		size_t plain = strcspn(at + 1, "/0f" JEST_SEPARATOR) + 1;

		if (!is_name && top && (rest = after_prefix(at, "file://")) &&
		    after_prefix(rest, top)) {
			at = rest;
		} else if (top && (rest = after_prefix(at, top)) &&
			   *rest == '/') {
			at = rest + 1;
		} else if (is_name &&
			   (rest = after_prefix(at, JEST_SEPARATOR))) {
			strbuf_addch(out, '>');
			at = rest;
		} else if (is_name && address_length(at)) {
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
	free(text);
}

void reader_add_name(const struct reader *reader, struct strbuf *out,
		     const struct field *field)
{
	size_t start = out->len;
	uint64_t hash;

	add_text(reader, out, field, true);
	if (out->len - start <= LIMIT_TEST_NAME_BYTES)
		return;
	hash = hash_quick(out->buf + start, out->len - start);
	cut(out, start, LIMIT_TEST_NAME_BYTES - strlen("...12345678"));
	strbuf_addf(out, "...%08" PRIx32, (uint32_t)hash);
}

void reader_get_words(const struct reader *reader, struct strbuf *out,
		      const struct field *field)
{
	strbuf_reset(out);
	add_text(reader, out, field, false);
	if (out->len > LIMIT_TEST_NAME_BYTES)
		cut(out, 0, LIMIT_TEST_NAME_BYTES);
}

/* A runner may repeat the part in a test's name, or the test in the part's. */
static void add_level(struct strbuf *name, const char *joiner,
		      const char *level)
{
	const char *rest = after_prefix(level, name->buf);
	size_t start = name->len - strlen(level);

	if (!*level || (has_suffix(name->buf, level) &&
			(!start || name->buf[start - 1] == '.')))
		return;
	if (name->len && rest && after_prefix(rest, joiner))
		level = rest;
	else if (name->len)
		strbuf_addstr(name, joiner);
	strbuf_addstr(name, level);
}

const char *reading_whole_name(struct reader *reader,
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

void reading_forget_test(struct reading *reading)
{
	strbuf_reset(&reading->test);
	reading->levels = 0;
	reading->test_is_running = reading->test_is_mute = false;
}

/* Only before any parameters, which are in brackets. */
static void replace_dots(struct strbuf *name, const char *joiner)
{
	const char *at = tempfmt("%s", name->buf);
	size_t len;

	strbuf_reset(name);
	for (; at[len = strcspn(at, ".[ ")] == '.'; at += len + 1)
		strbuf_addf(name, "%.*s%s", (int)len, at, joiner);
	strbuf_addstr(name, at);
}

void reading_set_test(const struct reader *reader, struct reading *reading,
		      const struct fields *fields, size_t indent)
{
	struct strbuf *test = &reading->test;
	struct level *level;

	if (fields->name_kind == 'a')
		indent = reading->levels;
	else if (fields->name_kind != 'i')
		reading_forget_test(reading);
	reading->test_is_suite = reading->levels &&
				 reading->level[reading->levels - 1].indent >
					 indent;
	reading->test_is_mute = false;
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
		name_guess(test);
}

void reading_number_test(struct reader *reader, struct reading *reading,
			 uint64_t origin)
{
	struct strbuf *test = &reading->test;
	size_t len = test->len;

	for (unsigned nr = 2; len && nr < MOST_NAMESAKES; nr++) {
		const char *name = reading_whole_name(reader, reading,
						      test->buf);
		size_t at = strset_find(&reading->numbered, name);

		if (at == STRSET_ABSENT && reading->origin_nr < MOST_NUMBERED) {
			strset_add(&reading->numbered, name);
			*ARRAY_PUSH(reading->origin, reading->origin_nr,
				    reading->origin_alloc) = origin;
		}
		if (at == STRSET_ABSENT || reading->origin[at] == origin)
			return;
		strbuf_setlen(test, len);
		strbuf_addf(test, TEST_NUMBER_START "%u)", nr);
	}
}
