/* The text substitution of a "replace" step. */

#include "base/compat.h"
#include "probe/probe-internal.h"

static bool wants_more(const struct step *step, uint64_t made)
{
	return !step->count || made < step->count;
}

static uint64_t substitute_literal(const struct step *step,
				   const struct strbuf *text,
				   struct strbuf *out)
{
	size_t len = strlen(step->words.v[1]);
	uint64_t made = 0;

	for (size_t at = 0; at < text->len;) {
		bool found = wants_more(step, made) &&
			     !strncmp(text->buf + at, step->words.v[1], len);

		if (found)
			strbuf_addstr(out, step->words.v[2]);
		else
			strbuf_addch(out, text->buf[at]);
		at += found ? len : 1;
		made += found;
	}
	return made;
}

static void add_new_text(const char *text, const char *line,
			 const struct pattern_span *span, struct strbuf *out)
{
	for (; *text; text++) {
		if (text[0] == '\\' && isdigit((unsigned char)text[1])) {
			const struct pattern_span *group = &span[*++text - '0'];

			strbuf_add(out, line + group->start,
				   group->end - group->start);
		} else {
			text += text[0] == '\\' && text[1] == '\\';
			strbuf_addch(out, *text);
		}
	}
}

static void substitute_line(const struct step *step, const char *line,
			    size_t len, struct strbuf *out, uint64_t *made)
{
	struct pattern_span span[PATTERN_SPANS], *match;
	char *copy = xstrndup(line, len);
	size_t done = 0, nr;

	/* The matcher would stop at a NUL, so show it \001 instead. */
	for (char *at = copy; (at += strlen(at)) < copy + len;)
		*at = '\001';
	nr = pattern_find_all(step->regex, copy, len, &match);
	for (size_t i = 0; i < nr && wants_more(step, *made); i++, ++*made) {
		span[0] = match[i];
		pattern_find_groups(step->regex, copy, len, span);
		strbuf_add(out, line + done, span[0].start - done);
		add_new_text(step->words.v[2], line, span, out);
		done = span[0].end;
	}
	strbuf_add(out, line + done, len - done);
	free(match);
	free(copy);
}

uint64_t substitute(const struct step *step, const struct strbuf *text,
		    struct strbuf *out)
{
	const char *line = text->buf, *end = text->buf + text->len;
	uint64_t made = 0;

	if (!step->regex)
		return substitute_literal(step, text, out);
	while (line < end) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));
		const char *next = newline ? newline + 1 : end;
		size_t len = (size_t)((newline ? newline : end) - line);

		len -= len && line[len - 1] == '\r';
		substitute_line(step, line, len, out, &made);
		strbuf_add(out, line + len, (size_t)(next - line) - len);
		line = next;
	}
	return made;
}
