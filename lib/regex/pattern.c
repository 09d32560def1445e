#include "base/compat.h"
#include "regex/automaton.h"
#include "regex/pattern.h"

/*
 * Matching takes three steps, and none can replace another:
 *
 * strstr() skips to the lines that contain a literal which every match needs.
 * For a pattern such as "FAILED", that is several times faster than the
 * automaton alone (see t/perf/p1000-patterns.sh).
 *
 * The automaton decides whether a line matches, and where, in linear time,
 * which regexec() does not guarantee.
 *
 * regexec() runs only on the text of a match, and only if the caller wants the
 * positions of its groups, as for "\1".
 */
struct pattern {
	struct term *term;
	char *literal; /* it may be empty */
	struct automaton *automaton;
	regex_t regex;
};

/* The longest run of bytes in an expression without alternatives. */
static char *find_literal(const struct term *choice)
{
	const struct term *t = choice->child->next ? NULL :
						     choice->child->child;
	struct strbuf *run = strbuf_temp();
	char *longest = xstrdup("");

	for (; t; t = t->next) {
		if (t->kind == TERM_BYTE && t->min)
			strbuf_addch(run, t->byte);
		if (run->len > strlen(longest))
			xstrset(&longest, run->buf);
		if (t->kind != TERM_BYTE || !t->min || t->max != 1)
			strbuf_reset(run);
	}
	return longest;
}

struct pattern *pattern_compile(const char *text, struct strbuf *why)
{
	struct pattern *pattern = xcalloc(1, sizeof(*pattern));
	struct strbuf posix = STRBUF_INIT;

	pattern->term = expression_parse(text, &posix, why);
	if (pattern->term &&
	    !expression_compile(&pattern->regex, posix.buf, why)) {
		pattern->literal = find_literal(pattern->term);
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
	free(pattern->literal);
	expression_free(pattern->term);
	free(pattern);
}

size_t pattern_groups(const struct pattern *pattern)
{
	return pattern->regex.re_nsub;
}

void pattern_matches_init(struct pattern_matches *matches,
			  const struct pattern *pattern, const char *line,
			  size_t len)
{
	*matches = (struct pattern_matches){ pattern, line, len, NULL };
	if (!automaton_scan(pattern->automaton, line, line + len))
		return;
	if (len >= UINT32_MAX)
		die("a line is too long to match a pattern in");
	matches->ends = xcalloc(len + 1, sizeof(*matches->ends));
	automaton_find_ends(pattern->automaton, line, (uint32_t)len,
			    matches->ends);
}

void pattern_matches_release(struct pattern_matches *matches)
{
	free(matches->ends);
}

bool pattern_matches_find(const struct pattern_matches *matches, size_t from,
			  struct pattern_span *match)
{
	for (; matches->ends && from <= matches->len; from++) {
		if (matches->ends[from] != NO_MATCH) {
			*match = (struct pattern_span){
				from, matches->ends[from] - 1
			};
			return true;
		}
	}
	return false;
}

void pattern_matches_groups(const struct pattern_matches *matches,
			    struct pattern_span *spans)
{
	size_t from = spans[0].start;
	char *text = xstrndup(matches->line + from, spans[0].end - from);
	regmatch_t match[PATTERN_SPANS];
	int code =
		regexec(&matches->pattern->regex, text, PATTERN_SPANS, match,
			(from ? REG_NOTBOL : 0) |
				(spans[0].end < matches->len ? REG_NOTEOL : 0));

	if (code && code != REG_NOMATCH)
		die("out of memory while matching a pattern");
	for (size_t i = 1; i < PATTERN_SPANS; i++) {
		bool took_part = !code && match[i].rm_so >= 0;

		spans[i].start = from +
				 (took_part ? (size_t)match[i].rm_so : 0);
		spans[i].end = from + (took_part ? (size_t)match[i].rm_eo : 0);
	}
	free(text);
}

bool pattern_match(const struct pattern *pattern, const char *line, size_t len,
		   size_t from, struct pattern_span *spans)
{
	struct pattern_matches matches;
	struct pattern_span whole;
	bool found;

	pattern_matches_init(&matches, pattern, line, len);
	found = pattern_matches_find(&matches, from, spans ? spans : &whole);
	if (found && spans)
		pattern_matches_groups(&matches, spans);
	pattern_matches_release(&matches);
	return found;
}

/* Return the line that contains `at`, or that ends there. */
static struct pattern_span line_around(const char *text, size_t len,
				       const char *at)
{
	const char *newline = memchr(at, '\n', (size_t)(text + len - at));

	while (at > text && at[-1] != '\n')
		at--;
	return (struct pattern_span){ (size_t)(at - text),
				      newline ? (size_t)(newline - text) :
						len };
}

bool pattern_find_line(const struct pattern *pattern, const char *text,
		       size_t len, struct pattern_span *line)
{
	const char *hit = text;

	if (!*pattern->literal) {
		if ((hit = automaton_scan(pattern->automaton, text,
					  text + len)))
			*line = line_around(text, len, hit);
		return hit;
	}
	for (; (hit = strstr(hit, pattern->literal)); hit = text + line->end) {
		*line = line_around(text, len, hit);
		if (automaton_scan(pattern->automaton, text + line->start,
				   text + line->end))
			return true;
	}
	return false;
}
