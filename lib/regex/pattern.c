#include "base/compat.h"
#include "base/strvec.h"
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
	struct strvec literals;
	struct automaton *automaton;
	regex_t regex;
};

/* Each literal costs a pass over the text. */
#define MOST_LITERALS 12

static size_t shortest(const struct strvec *literals)
{
	size_t least = 0;

	for (size_t i = 0; i < literals->nr; i++) {
		if (!i || strlen(literals->v[i]) < least)
			least = strlen(literals->v[i]);
	}
	return least;
}

/* Keep in `best` the list that is likely to occur less often; empty `other`. */
static void keep_rarer(struct strvec *best, struct strvec *other)
{
	if (shortest(other) > shortest(best)) {
		struct strvec worse = *best;

		*best = *other;
		*other = worse;
	}
	strvec_release(other);
}

/* Fill an empty list with strings such that every match contains one. */
static void find_literals(const struct term *term, struct strvec *literals);

static void sequence_literals(const struct term *sequence, struct strvec *best)
{
	struct strbuf run = STRBUF_INIT;
	struct strvec other = STRVEC_INIT;

	for (const struct term *t = sequence->child; t; t = t->next) {
		bool is_byte = t->kind == TERM_BYTE && t->min;

		if (is_byte)
			strbuf_addch(&run, t->byte);
		if (is_byte && t->max == 1 && t->next)
			continue;
		strvec_push(&other, run.buf);
		keep_rarer(best, &other);
		strbuf_reset(&run);
		find_literals(t, &other);
		keep_rarer(best, &other);
	}
	strbuf_release(&run);
}

static void find_literals(const struct term *term, struct strvec *literals)
{
	if (term->kind != TERM_CHOICE || !term->min)
		return;
	for (const struct term *t = term->child; t; t = t->next) {
		struct strvec own = STRVEC_INIT;
		bool has_some;

		sequence_literals(t, &own);
		has_some = own.nr;
		strvec_append(literals, &own);
		strvec_release(&own);
		if (!has_some || literals->nr > MOST_LITERALS) {
			strvec_release(literals);
			return;
		}
	}
}

struct pattern *pattern_compile(const char *text, struct strbuf *why)
{
	struct pattern *pattern = xcalloc(1, sizeof(*pattern));
	struct strbuf posix = STRBUF_INIT;

	pattern->term = expression_parse(text, &posix, why);
	if (pattern->term &&
	    !expression_compile(&pattern->regex, posix.buf, why)) {
		find_literals(pattern->term, &pattern->literals);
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

void pattern_matches_init(struct pattern_matches *matches,
			  const struct pattern *pattern, const char *line,
			  size_t len)
{
	*matches = (struct pattern_matches){ pattern, line, len, NULL };
	if (!automaton_scan(pattern->automaton, line, line + len, false))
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
	bool found;

	if (!spans)
		return from <= len &&
		       automaton_scan(pattern->automaton, line + from,
				      line + len, from);
	pattern_matches_init(&matches, pattern, line, len);
	found = pattern_matches_find(&matches, from, spans);
	if (found)
		pattern_matches_groups(&matches, spans);
	pattern_matches_release(&matches);
	return found;
}

/* Return the line that contains offset `at`, or that ends there. */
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
 * strstr() stops only at a NUL, so give it a copy of a few lines at a time. The
 * window starts small, so that a caller that asks for one match after another
 * does not scan all the rest each time for a literal that is absent.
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
