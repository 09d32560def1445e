#include "base/compat.h"
#include "base/alloc.h"
#include "base/message.h"
#include "regex/automaton.h"
#include "regex/pattern.h"

/*
 * Three tools, fastest first: strstr() for the literals that a match must hold,
 * the automaton for whether a line matches, and regexec() for where.
 */
struct pattern {
	struct term *term;
	struct strvec literals;
	struct automaton *automaton;
	regex_t regex;
};

struct pattern *pattern_compile(const char *text, struct strbuf *why)
{
	struct pattern *pattern = xcalloc(1, sizeof(*pattern));
	struct strbuf posix = STRBUF_INIT;

	pattern->term = expression_parse(text, &posix, why);
	if (pattern->term &&
	    !expression_compile(&pattern->regex, posix.buf, why)) {
		expression_literals(pattern->term, &pattern->literals);
		pattern->automaton = automaton_new(pattern->term);
	} else {
		expression_free(pattern->term);
		free(pattern);
		pattern = NULL;
	}
	strbuf_release(&posix);
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	regfree(&pattern->regex);
	automaton_free(pattern->automaton);
	strvec_release(&pattern->literals);
	expression_free(pattern->term);
	free(pattern);
}

size_t pattern_groups(const struct pattern *pattern)
{
	return pattern->regex.re_nsub;
}

bool pattern_match(const struct pattern *pattern, const char *line, size_t len,
		   size_t from, struct pattern_span *spans)
{
	regmatch_t match[PATTERN_SPANS];
	int code;

	if (from > len ||
	    !automaton_scan(pattern->automaton, line + from, line + len, from))
		return false;
	if (!spans)
		return true;
	code = regexec(&pattern->regex, line + from, PATTERN_SPANS, match,
		       from ? REG_NOTBOL : 0);
	if (code && code != REG_NOMATCH)
		die("out of memory while matching a pattern");
	for (size_t i = 0; !code && i < PATTERN_SPANS; i++) {
		bool took_part = match[i].rm_so >= 0;

		spans[i].start = from +
				 (took_part ? (size_t)match[i].rm_so : 0);
		spans[i].end = from + (took_part ? (size_t)match[i].rm_eo : 0);
	}
	return !code;
}

/* The line that `at` is in, or is the end of. */
static struct pattern_span line_around(const char *text, size_t len, size_t at)
{
	const char *newline = memchr(text + at, '\n', len - at);
	struct pattern_span line = { at,
				     newline ? (size_t)(newline - text) : len };

	while (line.start && text[line.start - 1] != '\n')
		line.start--;
	return line;
}

static bool find_with_literal(const struct pattern *pattern,
			      const struct strbuf *lines, const char *literal,
			      struct pattern_span *line)
{
	const char *text = lines->buf, *hit;

	for (hit = strstr(text, literal); hit;
	     hit = strstr(text + line->end, literal)) {
		*line = line_around(text, lines->len, (size_t)(hit - text));
		if (automaton_scan(pattern->automaton, text + line->start,
				   text + line->end, false))
			return true;
	}
	return false;
}

/* Each match cuts `lines` short, since only an earlier one can replace it. */
static bool find_in_window(const struct pattern *pattern, struct strbuf *lines,
			   struct pattern_span *first)
{
	struct pattern_span line;
	bool found = false;

	for (size_t i = 0; i < pattern->literals.nr; i++) {
		if (find_with_literal(pattern, lines, pattern->literals.v[i],
				      &line)) {
			*first = line;
			found = true;
			strbuf_setlen(lines, line.start);
		}
	}
	return found;
}

/*
 * strstr() stops only at a NUL, so it gets copies of a few lines at a time. Few
 * at first: a caller that asks for match after match must not pay each time for
 * a literal that is nowhere in the rest.
 */
static bool find_by_literals(const struct pattern *pattern, const char *text,
			     size_t len, struct pattern_span *line)
{
	struct strbuf window = STRBUF_INIT;
	size_t start = 0, size = 128;
	bool found = false;

	while (!found && start < len) {
		size_t end = len;

		if (len - start > size)
			end = line_around(text, len, start + size).end;
		strbuf_reset(&window);
		strbuf_add(&window, text + start, end - start);
		found = find_in_window(pattern, &window, line);
		if (found) {
			line->start += start;
			line->end += start;
		}
		start = end + 1;
		if (size < 16384)
			size *= 2;
	}
	strbuf_release(&window);
	return found;
}

bool pattern_find_line(const struct pattern *pattern, const char *text,
		       size_t len, struct pattern_span *line)
{
	const char *hit;

	if (pattern->literals.nr)
		return find_by_literals(pattern, text, len, line);
	hit = automaton_scan(pattern->automaton, text, text + len, false);
	if (hit)
		*line = line_around(text, len, (size_t)(hit - text));
	return hit;
}
