/* Hand each line to the runners that it may be from. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/reader-internal.h"

/* The rules see this much of a line. */
#define LINE_START 4096

static void read_line(struct reader *reader, const char *text, size_t len,
		      uint32_t candidates)
{
	const struct field line = { text, len < LINE_START ? len : LINE_START };

	candidates |= reader->busy |
		      table_runners_of_line(text, text + line.len);
	reader->line++;
	for (size_t nr = 0; candidates; nr++, candidates >>= 1) {
		struct reading *reading = &reader->reading[nr];
		const struct rule *rule;
		struct fields fields;

		if (!(candidates & 1) ||
		    !(rule = table_find_rule(nr, reading->section, &line,
					     &fields)))
			continue;
		reading_apply(reader, reading, rule, &fields, &line);
		reader->busy &= ~(UINT32_C(1) << nr);
		reader->busy |= (uint32_t)(reading->section != IDLE) << nr;
	}
	reader->last_indent = *text == ' ' || *text == '\t' ?
				      strspn(text, " \t") :
				      0;
}

static void look_for_pattern(struct reader *reader, const char *text,
			     size_t len)
{
	const struct pattern *pattern = reader->setup.name_pattern;
	struct pattern_span line, span[PATTERN_SPANS];

	while (len && pattern_find_line(pattern, text, len, &line)) {
		size_t size = line.end - line.start;

		text += line.start;
		strbuf_reset(&reader->name);
		if (pattern_match(pattern, text,
				  size < LINE_START ? size : LINE_START, span))
			reader_add_name(
				reader, &reader->name,
				&(struct field){ text + span[1].start,
						 span[1].end - span[1].start });
		if (reader->name.len)
			name_list_add(&reader->by_pattern, reader->name.buf);
		text += size + (line.end < len);
		len -= line.end + (line.end < len);
	}
}

void reader_feed(struct reader *reader, const char *lines, size_t len)
{
	const char *end = lines + len, *newline;
	uint32_t always = table_runners_of_text(lines, end);

	if (reader->setup.name_pattern)
		look_for_pattern(reader, lines, len);
	while ((newline = memchr(lines, '\n', (size_t)(end - lines)))) {
		read_line(reader, lines, (size_t)(newline - lines), always);
		lines = newline + 1;
	}
	read_line(reader, lines, (size_t)(end - lines), always);
}

/* A runner may name only what holds a test, or name that later. */
static void want(struct strset *wanted, const char *name)
{
	strset_add(wanted, name);
	for (const char *at = name; *at; at++) {
		const char *rest = after_prefix(at, TEST_NAME_SEPARATOR);

		if (!rest && !(rest = after_prefix(at, "::")))
			continue;
		strset_add(wanted, tempfmt("%.*s", (int)(at - name), name));
		strset_add(wanted, rest);
	}
}

struct reader *reader_new(const struct reader_setup *setup, const char *command)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));
	char *echo = xstrfmt("> %s", command ? command : "");

	table_prepare();
	reader->setup = *setup;
	strbuf_init(&reader->name);
	for (size_t i = 0; setup->wanted && i < setup->wanted->nr; i++)
		want(&reader->wanted, setup->wanted->v[i]);
	reader->by_pattern.wanted = &reader->wanted;
	reader->reading = xcalloc(runner_nr, sizeof(*reader->reading));
	for (size_t i = 0; i < runner_nr; i++) {
		struct reading *reading = &reader->reading[i];

		*reading = (struct reading){ &runners[i], IDLE,
					     .part = STRBUF_INIT,
					     .test = STRBUF_INIT,
					     .last_failed = STRBUF_INIT };
		for (int j = 0; j < RESULTS; j++)
			reading->tests[j].wanted = reading->waiting[j].wanted =
				&reader->wanted;
	}
	read_line(reader, echo, strlen(echo), 0);
	free(echo);
	return reader;
}

static void reading_release(struct reading *reading)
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
	free(reading->stage);
	strset_release(&reading->numbered);
	free(reading->origin);
}

void reader_free(struct reader *reader)
{
	if (!reader)
		return;
	for (size_t i = 0; i < runner_nr; i++)
		reading_release(&reader->reading[i]);
	free(reader->reading);
	name_list_release(&reader->by_pattern);
	strset_release(&reader->wanted);
	strbuf_release(&reader->name);
	free(reader);
}
