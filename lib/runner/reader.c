/* Hand each line to the runners that it may be from, and sum up. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/reader-internal.h"

/* The rules see this much of a line. */
#define LINE_START 4096

/* By each byte of a key: the runners that take such a line when IDLE. */
static uint32_t runners_by_key[2][256];

/* For the templates that have no key: texts to search all output for. */
static struct strvec literals;
static uint32_t runners_by_literal;

/* Of two texts of which one holds the other, the shorter finds both. */
static void add_literal(const char *literal)
{
	for (size_t i = 0; i < literals.nr; i++) {
		if (strstr(literal, literals.v[i]))
			return;
		if (strstr(literals.v[i], literal)) {
			xstrset(&literals.v[i], literal);
			return;
		}
	}
	strvec_push(&literals, literal);
}

static void index_rule(const struct rule *rule, uint32_t runner_bit)
{
	int key[2];

	template_key(rule->template, key);
	if (key[0] == KEY_ANY) {
		char *literal = template_longest_literal(rule->template);

		add_literal(literal);
		free(literal);
		runners_by_literal |= runner_bit;
		return;
	}
	runners_by_key[0][key[0]] |= runner_bit;
	for (int byte = 0; byte < 256; byte++) {
		if (key[1] == KEY_ANY || key[1] == byte)
			runners_by_key[1][byte] |= runner_bit;
	}
}

static void index_table(void)
{
	static bool done;

	if (runner_nr > MOST_RUNNERS)
		BUG("too many runners for one bit each");
	for (size_t i = 0; !done && i < runner_nr; i++) {
		for (const struct rule *r = runners[i].rules; r->template;
		     r++) {
			if (r->in & IDLE)
				index_rule(r, UINT32_C(1) << i);
		}
	}
	done = true;
}

static void try_runner(struct reader *reader, size_t nr, const char *line,
		       const char *end)
{
	struct reading *reading = &reader->reading[nr];
	const struct field whole = { line, (size_t)(end - line) };
	struct fields fields;

	for (const struct rule *r = runners[nr].rules; r->template; r++) {
		if (!(r->in & reading->section) ||
		    (r->template[0] != '%' && r->template[0] != *line &&
		     line < end) ||
		    !template_match(r->template, line, end, &fields))
			continue;
		reading_apply(reader, reading, r, &fields, &whole);
		reader->busy &= ~(UINT32_C(1) << nr);
		reader->busy |= (uint32_t)(reading->section != IDLE) << nr;
		return;
	}
}

static void read_line(struct reader *reader, const char *line, const char *end,
		      uint32_t candidates)
{
	int key[2];

	if (end - line > LINE_START)
		end = line + LINE_START;
	line_key(line, end, key);
	candidates |= reader->busy |
		      (runners_by_key[0][key[0]] & runners_by_key[1][key[1]]);
	reader->line++;
	for (size_t nr = 0; candidates; nr++, candidates >>= 1) {
		if (candidates & 1)
			try_runner(reader, nr, line, end);
	}
	reader->last_indent = *line == ' ' || *line == '\t' ?
				      strspn(line, " \t") :
				      0;
}

static void take_name_by_pattern(struct reader *reader, const char *text,
				 size_t len)
{
	struct pattern_span span[PATTERN_SPANS];
	char *line = xstrndup(text, len < LINE_START ? len : LINE_START);

	if (pattern_match(reader->setup.name_pattern, line, strlen(line), 0,
			  span)) {
		struct field name = { line + span[1].start,
				      span[1].end - span[1].start };

		strbuf_reset(&reader->name);
		reader_add_name(reader, &reader->name, &name);
		if (reader->name.len)
			name_list_add(&reader->by_pattern, reader->name.buf);
	}
	free(line);
}

static void look_for_pattern(struct reader *reader, const char *text,
			     size_t len)
{
	struct pattern_span line;

	while (len && pattern_find_line(reader->setup.name_pattern, text, len,
					&line)) {
		take_name_by_pattern(reader, text + line.start,
				     line.end - line.start);
		line.end += line.end < len;
		text += line.end;
		len -= line.end;
	}
}

void reader_feed(struct reader *reader, const char *lines, size_t len)
{
	const char *end = lines + len, *newline;
	uint32_t always = 0;

	for (size_t i = 0; i < literals.nr; i++) {
		if (strstr(lines, literals.v[i]))
			always = runners_by_literal;
	}
	if (reader->setup.name_pattern)
		look_for_pattern(reader, lines, len);
	while ((newline = memchr(lines, '\n', (size_t)(end - lines)))) {
		read_line(reader, lines, newline, always);
		lines = newline + 1;
	}
	read_line(reader, lines, end, always);
}

/* A runner may name only what holds a test, or name that later. */
static void want(struct strset *wanted, const char *name)
{
	strset_add(wanted, name);
	for (const char *at = name; *at; at++) {
		const char *rest = after_prefix(at, TEST_NAME_SEPARATOR);
		char *outer;

		if (!rest && !(rest = after_prefix(at, "::")))
			continue;
		outer = xstrndup(name, (size_t)(at - name));
		strset_add(wanted, outer);
		strset_add(wanted, rest);
		free(outer);
	}
}

struct reader *reader_new(const struct reader_setup *setup, const char *command)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));
	char *echo = xstrfmt("> %s", command ? command : "");

	index_table();
	reader->setup = *setup;
	strbuf_init(&reader->name);
	for (size_t i = 0; setup->wanted && i < setup->wanted->nr; i++)
		want(&reader->wanted, setup->wanted->v[i]);
	reader->by_pattern.wanted = &reader->wanted;
	reader->reading = xcalloc(runner_nr, sizeof(*reader->reading));
	for (size_t i = 0; i < runner_nr; i++)
		reading_init(&reader->reading[i], &runners[i], &reader->wanted);
	read_line(reader, echo, echo + strlen(echo), 0);
	free(echo);
	return reader;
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
