#include "base/compat.h"
#include "probe/substitute.h"

static bool wants_more(const struct substitution *how, uint64_t made)
{
	return !how->most || made < how->most;
}

static uint64_t substitute_literal(const struct substitution *how,
				   const struct strbuf *text,
				   struct strbuf *out)
{
	size_t len = strlen(how->old), done = 0, at = 0;
	uint64_t made = 0;

	while (len && len <= text->len - at && wants_more(how, made)) {
		if (memcmp(text->buf + at, how->old, len)) {
			at++;
			continue;
		}
		strbuf_add(out, text->buf + done, at - done);
		strbuf_addstr(out, how->new_text);
		done = at += len;
		made++;
	}
	strbuf_add(out, text->buf + done, text->len - done);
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

static void substitute_line(const struct substitution *how, const char *line,
			    size_t len, struct strbuf *out, uint64_t *made)
{
	struct pattern_span span[PATTERN_SPANS], *match;
	char *copy = xstrndup(line, len);
	size_t done = 0, nr;

	/* The matcher would stop at a NUL, so show it \001 instead. */
	for (char *at = copy; (at += strlen(at)) < copy + len;)
		*at = '\001';
	nr = pattern_find_all(how->regex, copy, len, &match);
	for (size_t i = 0; i < nr && wants_more(how, *made); i++, ++*made) {
		span[0] = match[i];
		pattern_find_groups(how->regex, copy, len, span);
		strbuf_add(out, line + done, span[0].start - done);
		add_new_text(how->new_text, line, span, out);
		done = span[0].end;
	}
	strbuf_add(out, line + done, len - done);
	free(match);
	free(copy);
}

uint64_t substitute(const struct substitution *how, const struct strbuf *text,
		    struct strbuf *out)
{
	const char *line = text->buf, *end = text->buf + text->len;
	uint64_t made = 0;

	if (!how->regex)
		return substitute_literal(how, text, out);
	while (line < end) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));
		const char *next = newline ? newline + 1 : end;
		size_t len = (size_t)((newline ? newline : end) - line);

		len -= len && line[len - 1] == '\r';
		substitute_line(how, line, len, out, &made);
		strbuf_add(out, line + len, (size_t)(next - line) - len);
		line = next;
	}
	return made;
}
