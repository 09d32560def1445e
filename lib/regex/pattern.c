#include "base/compat.h"
#include "base/strset.h"
#include "regex/expression.h"
#include "regex/pattern.h"

/*
 * Matching takes three steps, and none can replace another:
 *
 * strstr() skips to the lines that contain a literal which every match needs.
 * For a pattern such as "FAILED", that is several times faster than the
 * automaton alone (see t/perf/p1000-patterns.sh).
 *
 * The automaton decides whether a line matches, and where, in linear time and
 * bounded memory. POSIX promises neither for regexec(), and glibc gives
 * neither. A state is the set of nodes that the text so far can have reached;
 * states and their moves are worked out when the text first needs them, and all
 * are forgotten when there are too many.
 *
 * regexec() runs only on the text of a match, and only if the caller wants the
 * positions of its groups, as for "\1".
 */

/* A state is the offset of its row in `moves`. The first row is not used. */
#define ROW 256
#define MOST_STATES 256
#define NOT_KNOWN 0
#define MATCHED 1

/* A set is a string with one of these for each node. */
#define OUT '.'
#define IN 'x'

struct automaton {
	const struct node *node;
	size_t nr;
	struct strset sets; /* by row, less one */
	uint32_t moves[(MOST_STATES + 1) * ROW];
	uint32_t line_start, mid_line;
};

struct pattern {
	struct expression expression;
	char *literal; /* it may be empty */
	struct automaton *automaton;
};

/* Whether a match passes the node without taking a byte. */
static bool is_open(const struct node *node, bool at_start, bool at_end)
{
	return node->kind == NODE_FORK ||
	       (node->kind == NODE_START && at_start) ||
	       (node->kind == NODE_END && at_end);
}

/* Add a node to its place in a set, and all that it leads to without a byte. */
static void reach(const struct node *node, char *place, bool at_start,
		  bool at_end)
{
	if (*place == IN)
		return;
	*place = IN;
	if (!is_open(node, at_start, at_end))
		return;
	reach(node + node->next, place + node->next, at_start, at_end);
	reach(node + node->other, place + node->other, at_start, at_end);
}

/*
 * Start a set with the first node, since a match may start anywhere. An extra
 * character records whether we are at the start of a line.
 */
static char *new_set(const struct automaton *a, bool at_start, bool at_end)
{
	char *set = memset(xcalloc(a->nr + 2, 1), OUT, a->nr);

	set[a->nr] = at_start ? IN : OUT;
	reach(a->node, set, at_start, at_end);
	return set;
}

/* Frees `set`. */
static uint32_t state_of(struct automaton *a, char *set)
{
	uint32_t state = MATCHED;

	if (set[a->nr - 1] == OUT)
		state = (uint32_t)(strset_add(&a->sets, set) + 1) * ROW;
	free(set);
	return state;
}

static void forget_states(struct automaton *a)
{
	memset(a->moves, 0, (a->sets.items.nr + 1) * ROW * sizeof(*a->moves));
	strset_release(&a->sets);
	a->line_start = state_of(a, new_set(a, true, false));
	a->mid_line = state_of(a, new_set(a, false, false));
}

static uint32_t learn_move(struct automaton *a, uint32_t state,
			   unsigned char byte)
{
	const char *from = a->sets.items.v[state / ROW - 1];
	bool at_end = byte == '\n', at_start = at_end && from[a->nr] == IN;
	char *set = new_set(a, at_start, at_end);

	for (size_t i = 0; i < a->nr; i++) {
		const struct node *node = &a->node[i];

		if (from[i] == IN &&
		    (at_end ? node->kind == NODE_END : node->takes[byte]))
			reach(node + 1, set + i + 1, at_start, at_end);
	}
	if (at_end && set[a->nr - 1] == OUT) {
		free(set);
		return a->moves[state + byte] = a->line_start;
	}
	if (a->sets.items.nr < MOST_STATES)
		return a->moves[state + byte] = state_of(a, set);
	forget_states(a);
	return state_of(a, set);
}

static uint32_t move(struct automaton *a, uint32_t state, unsigned char byte)
{
	uint32_t next = a->moves[state + byte];

	return next == NOT_KNOWN ? learn_move(a, state, byte) : next;
}

/*
 * Scan the lines from `text` to `end`, where the last line ends. Returns a
 * pointer into the first line that matches, or to its end; or NULL.
 */
static const char *scan(struct automaton *a, const char *text, const char *end)
{
	uint32_t state = a->line_start;

	if (state == MATCHED)
		return text;
	for (; text < end; text++) {
		const uint32_t *row = a->moves + state;

		/* Most bytes start no match, and these loads need not wait. */
		while (state == a->mid_line && text + 1 < end &&
		       row[(unsigned char)*text] == state)
			text++;
		state = move(a, state, (unsigned char)*text);
		if (state == MATCHED)
			return text;
	}
	return move(a, state, '\n') == MATCHED ? end : NULL;
}

/*
 * For each node, store one more than the end of its longest match from offset
 * `at`, or 0. `later` has the same for the next offset. A node leads only to
 * later ones, except for the fork of a loop, so few passes are needed.
 */
static void find_ends(const struct automaton *a, const char *line, size_t len,
		      size_t at, const size_t *later, size_t *ends)
{
	for (size_t i = 0; i + 1 < a->nr; i++)
		ends[i] =
			at < len && a->node[i].takes[(unsigned char)line[at]] ?
				later[i + 1] :
				0;
	ends[a->nr - 1] = at + 1;
	for (bool again = true; again;) {
		again = false;
		for (size_t i = a->nr; i--;) {
			const struct node *node = &a->node[i];
			size_t *end = &ends[i], next = end[node->next];
			size_t other = end[node->other];
			size_t longest = next > other ? next : other;

			if (longest > *end && is_open(node, !at, at == len)) {
				*end = longest;
				again = true;
			}
		}
	}
}

/* The longest run of bytes that no fork leads past. */
static char *find_literal(const struct node *node)
{
	const struct node *needed_from = node;
	struct strbuf *run = strbuf_temp();
	char *longest = xstrdup("");

	for (; node->kind != NODE_GOAL; node++) {
		if (node->byte && node >= needed_from)
			strbuf_addch(run, node->byte);
		else
			strbuf_reset(run);
		if (run->len > strlen(longest))
			xstrset(&longest, run->buf);
		if (node + node->other > needed_from)
			needed_from = node + node->other;
	}
	return longest;
}

struct pattern *pattern_compile(const char *text, struct strbuf *why)
{
	struct pattern *pattern = xmalloc(sizeof(*pattern));

	if (expression_parse(&pattern->expression, text, why) < 0) {
		free(pattern);
		return NULL;
	}
	pattern->literal = find_literal(pattern->expression.node);
	pattern->automaton = xcalloc(1, sizeof(*pattern->automaton));
	pattern->automaton->node = pattern->expression.node;
	pattern->automaton->nr = pattern->expression.nr;
	forget_states(pattern->automaton);
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	expression_release(&pattern->expression);
	strset_release(&pattern->automaton->sets);
	free(pattern->automaton);
	free(pattern->literal);
	free(pattern);
}

size_t pattern_groups(const struct pattern *pattern)
{
	return pattern->expression.regex.re_nsub;
}

size_t pattern_find_all(const struct pattern *pattern, const char *line,
			size_t len, struct pattern_span **matches)
{
	struct automaton *a = pattern->automaton;
	size_t nr = 0, alloc = 0, *ends, *rows;

	*matches = NULL;
	if (!scan(a, line, line + len))
		return 0;
	ends = xcalloc(len + 1, sizeof(*ends));
	rows = xcalloc(a->nr, 2 * sizeof(*rows));
	for (size_t at = len + 1; at--;) {
		size_t *row = rows + at % 2 * a->nr;

		find_ends(a, line, len, at, rows + (at + 1) % 2 * a->nr, row);
		ends[at] = *row;
	}
	for (size_t at = 0, done = 0; at <= len; at++) {
		/* As in sed, ignore an empty match right after a match. */
		if (at < done || ends[at] <= at + (nr && at == done))
			continue;
		done = ends[at] - 1;
		*ARRAY_PUSH(*matches, nr,
			    alloc) = (struct pattern_span){ at, done };
	}
	free(rows);
	free(ends);
	return nr;
}

void pattern_find_groups(const struct pattern *pattern, const char *line,
			 size_t len, struct pattern_span *spans)
{
	size_t from = spans[0].start;
	char *text = xstrndup(line + from, spans[0].end - from);
	int flags = (from ? REG_NOTBOL : 0) |
		    (spans[0].end < len ? REG_NOTEOL : 0);
	regmatch_t match[PATTERN_SPANS];
	int code = regexec(&pattern->expression.regex, text, PATTERN_SPANS,
			   match, flags);

	if (code && code != REG_NOMATCH)
		die("out of memory while matching a pattern");
	for (size_t i = 1; i < PATTERN_SPANS; i++) {
		if (code || match[i].rm_so < 0)
			match[i].rm_so = match[i].rm_eo = 0;
		spans[i].start = from + (size_t)match[i].rm_so;
		spans[i].end = from + (size_t)match[i].rm_eo;
	}
	free(text);
}

bool pattern_match(const struct pattern *pattern, const char *line, size_t len,
		   struct pattern_span *spans)
{
	struct pattern_span *matches;

	if (!pattern_find_all(pattern, line, len, &matches))
		return false;
	spans[0] = matches[0];
	pattern_find_groups(pattern, line, len, spans);
	free(matches);
	return true;
}

/* Return the line that contains `at`, or that ends there. */
static struct pattern_span line_around(const char *text, const char *at)
{
	size_t start = (size_t)(at - text), end = start + strcspn(at, "\n");

	while (start && text[start - 1] != '\n')
		start--;
	return (struct pattern_span){ start, end };
}

bool pattern_find_line(const struct pattern *pattern, const char *text,
		       size_t len, struct pattern_span *line)
{
	const char *hit = text;

	if (!*pattern->literal) {
		if ((hit = scan(pattern->automaton, text, text + len)))
			*line = line_around(text, hit);
		return hit;
	}
	for (; (hit = strstr(hit, pattern->literal)); hit = text + line->end) {
		*line = line_around(text, hit);
		if (scan(pattern->automaton, text + line->start,
			 text + line->end))
			return true;
	}
	return false;
}
