#include "base/compat.h"
#include "base/text.h"
#include "regex/expression.h"

/* Bytes and sets in a pattern once its repeats are written out. */
#define LIMIT_SIZE 2000
#define LIMIT_DEPTH 20
#define LIMIT_REPEAT 255
/* glibc copies what follows an anchor, once for each way to get there. */
#define LIMIT_ANCHORS 6

/* Not SIZE_MAX, which strtoul() gives for a count that overflows. */
#define UNBOUNDED (SIZE_MAX - 1)
#define DIGITS "0123456789"

struct reader {
	const char *at;
	struct expression *out;
	struct strbuf *why;
	unsigned depth;
	bool failed;
};

/* What a part costs regcomp(), which writes every repeat out. */
struct cost {
	size_t size;
	size_t anchors; /* on the path through it that has most */
	bool optional; /* it can match nothing */
};

/* If it `is_so`, give up. Only the first cause is told. */
static void refuse(struct reader *reader, bool is_so, const char *cause)
{
	if (is_so && !reader->failed)
		strbuf_addstr(reader->why, cause);
	reader->failed |= is_so;
}

static void limit(struct reader *reader, size_t value, size_t most,
		  const char *what)
{
	if (value > most)
		refuse(reader, true,
		       tempfmt("%s the limit of %zu", what, most));
}

static bool compile(struct reader *reader, regex_t *regex, const char *posix)
{
	int code = reader->failed ? 0 : regcomp(regex, posix, REG_EXTENDED);
	char cause[200];

	if (code) {
		regerror(code, regex, cause, sizeof(cause));
		*cause = (char)tolower((unsigned char)*cause);
		refuse(reader, true, cause);
	}
	return !reader->failed;
}

static struct node *add_node(struct expression *out, enum node_kind kind,
			     ptrdiff_t next, ptrdiff_t other)
{
	struct node *node = ARRAY_PUSH(out->node, out->nr, out->alloc);

	*node = (struct node){ kind, next, other };
	return node;
}

static void add_byte(struct expression *out, char byte)
{
	struct node *node = add_node(out, NODE_BYTES, 1, 1);

	if (strchr("\\^.[$()|*+?{", byte))
		strbuf_addch(&out->posix, '\\');
	strbuf_addch(&out->posix, byte);
	node->byte = byte;
	node->takes[(unsigned char)byte] = true;
}

/* The C library says which bytes are in it. */
static void add_set(struct reader *reader, const char *set)
{
	struct node *node = add_node(reader->out, NODE_BYTES, 1, 1);
	regex_t regex;

	strbuf_addstr(&reader->out->posix, set);
	if (!compile(reader, &regex, set))
		return;
	for (int byte = 1; byte < 256; byte++) {
		const char text[] = { (char)byte, '\0' };

		node->takes[byte] = !regexec(&regex, text, 0, NULL, 0);
	}
	regfree(&regex);
}

/* What \d, \s and \w stand for between brackets; NULL for other letters. */
static const char *class_of(int letter)
{
	if (letter == 'd')
		return "[:digit:]";
	if (letter == 's')
		return "[:space:]";
	return letter == 'w' ? "_[:alnum:]" : NULL;
}

static void read_escape(struct reader *reader)
{
	int ch = (unsigned char)*reader->at;
	const char *class = class_of(tolower(ch));

	reader->at += !!ch;
	if (!ch)
		refuse(reader, true, "it ends with a backslash");
	else if (class)
		add_set(reader, tempfmt(isupper(ch) ? "[^%s]" : "[%s]", class));
	else if (strchr("bB<>", ch))
		refuse(reader, true,
		       tempfmt("POSIX has no \\%c; use (^|\\W) or (\\W|$)",
			       ch));
	else if (strchr("nr", ch))
		refuse(reader, true,
		       "\\n or \\r never matches: lines come without their ends");
	else if (isalnum(ch) && ch != 't')
		refuse(reader, true, tempfmt("POSIX has no \\%c", ch));
	else
		add_byte(reader->out, (char)(ch == 't' ? '\t' : ch));
}

/* Whether a '-' that is neither first nor last adjoins the next member. */
static bool is_in_range(const struct strbuf *set, const char *after)
{
	size_t first = set->buf[1] == '^' ? 2 : 1;

	return (set->len > first + 1 && has_suffix(set->buf, "-")) ||
	       (after[0] == '-' && after[1] != ']');
}

/* Copy one member of a bracket expression, and return its length. */
static size_t read_member(struct reader *reader, const char *at,
			  struct strbuf *set)
{
	int escaped = at[0] == '\\' ? at[1] : 0;
	size_t len = escaped == '\\' ? 2 : 1;
	uint32_t code;

	refuse(reader, class_of(escaped) && is_in_range(set, at + 2),
	       "\\d, \\s or \\w cannot be an end of a range; put the '-' last");
	refuse(reader, escaped && strchr("DSWnr", escaped),
	       "\\D, \\S, \\W, \\n and \\r do not work between brackets");
	refuse(reader, utf8_decode(at, strnlen(at, 4), &code) > 1,
	       "brackets hold single bytes; write (a|b) for other characters");
	if (class_of(escaped) || escaped == 't') {
		strbuf_addstr(set, escaped == 't' ? "\t" : class_of(escaped));
		return 2;
	}
	if (at[0] == '[' && at[1] && strchr(":.=", at[1])) {
		const char closer[] = { at[1], ']', '\0' };
		const char *end = strstr(at + 2, closer);

		len = end ? (size_t)(end + 2 - at) : strlen(at);
	}
	strbuf_add(set, at, len);
	return len;
}

static void read_brackets(struct reader *reader)
{
	struct strbuf *set = strbuf_temp();
	const char *at = reader->at;

	at += *at == '^';
	at += *at == ']';
	strbuf_addf(set, "[%.*s", (int)(at - reader->at), reader->at);
	while (*at && *at != ']')
		at += read_member(reader, at, set);
	refuse(reader, !*at, "a '[' is not closed; write \\[ to match one");
	refuse(reader, set->len > 3 && set->buf[1] == ':' && at[-1] == ':',
	       tempfmt("a class needs two pairs of brackets: [%s]]", set->buf));
	strbuf_addch(set, ']');
	reader->at = at + (*at == ']');
	add_set(reader, set->buf);
}

/* The length of the repeat at `at`, or 0. Any other "{" stands for itself. */
static size_t parse_repeat(const char *at, size_t *min, size_t *max)
{
	size_t len;

	*min = *at == '+';
	*max = *at == '?' ? 1 : UNBOUNDED;
	if (*at != '{')
		return *at && strchr("*+?", *at);
	len = 1 + strspn(at + 1, DIGITS);
	*min = *max = strtoul(at + 1, NULL, 10);
	if (at[len] == ',') {
		len++;
		*max = at[len] == '}' ? UNBOUNDED : strtoul(at + len, NULL, 10);
		len += strspn(at + len, DIGITS);
	}
	return at[len] == '}' && strspn(at, "{,") < len ? len + 1 : 0;
}

/* Write out the repeats of the nodes from `first` on. */
static void repeat_nodes(struct expression *out, size_t first, size_t min,
			 size_t copies, bool loops)
{
	size_t len = out->nr - first;
	struct node *body = xcalloc(len, sizeof(*body));

	memcpy(body, out->node + first, len * sizeof(*body));
	out->nr = first;
	for (size_t i = 0; i < copies; i++) {
		if (i >= min)
			add_node(out, NODE_FORK, 1,
				 (ptrdiff_t)((copies - i) * (len + 1) + loops));
		for (size_t j = 0; j < len; j++)
			*add_node(out, NODE_FORK, 1, 1) = body[j];
	}
	if (loops)
		add_node(out, NODE_FORK, 1, -(ptrdiff_t)len);
	free(body);
}

static void check_cost(struct reader *reader, const struct cost *cost)
{
	limit(reader, cost->size, LIMIT_SIZE,
	      "with its repeats written out, it is longer than");
	refuse(reader, cost->anchors > LIMIT_ANCHORS,
	       "it has too many '^' and '$' in a row");
}

/* Read the repeat, if any, of the atom whose nodes start at `first`. */
static void read_repeat(struct reader *reader, size_t first, struct cost *cost)
{
	size_t min, max, len = parse_repeat(reader->at, &min, &max), unused;
	size_t copies = max == UNBOUNDED ? min + 1 : max;
	bool is_alone = cost->size == 1; /* not a group */

	if (!len || reader->failed)
		return;
	refuse(reader, is_alone && cost->anchors,
	       "'^' and '$' cannot be repeated");
	refuse(reader, is_alone && reader->out->node[first].byte & 0x80,
	       "a repeat would take one byte of the character before it; put that in parentheses");
	limit(reader, max == UNBOUNDED ? min : max, LIMIT_REPEAT,
	      "a count is above");
	refuse(reader, !max || max < min, "a count allows no repeat at all");
	refuse(reader, parse_repeat(reader->at += len, &unused, &unused),
	       "two repeats in a row; POSIX has no lazy ones");
	refuse(reader, cost->optional && max > 1,
	       "it repeats a group that can match nothing");
	*cost = (struct cost){ cost->size * copies, cost->anchors * copies,
			       cost->optional || !min };
	check_cost(reader, cost);
	if (reader->failed)
		return;
	strbuf_addf(&reader->out->posix, "{%zu,%s}", min,
		    max == UNBOUNDED ? "" : tempfmt("%zu", max));
	repeat_nodes(reader->out, first, min, copies, max == UNBOUNDED);
}

static struct cost read_choice(struct reader *reader);

static struct cost read_group(struct reader *reader)
{
	struct cost cost;

	refuse(reader, *reader->at == '?',
	       "POSIX has no '(?'; use plain parentheses, and [Aa] for either case");
	limit(reader, ++reader->depth, LIMIT_DEPTH,
	      "its groups nest deeper than");
	strbuf_addch(&reader->out->posix, '(');
	cost = read_choice(reader);
	refuse(reader, *reader->at != ')',
	       "a '(' is not closed; write \\( to match one");
	reader->at += *reader->at == ')';
	strbuf_addch(&reader->out->posix, ')');
	reader->depth--;
	cost.size++;
	return cost;
}

static struct cost read_atom(struct reader *reader)
{
	char ch = *reader->at;
	bool is_anchor = ch == '^' || ch == '$';
	size_t unused;

	if (parse_repeat(reader->at++, &unused, &unused))
		refuse(reader, true,
		       tempfmt("'%c' has nothing to repeat; write \\%c to match one",
			       ch, ch));
	if (ch == '(')
		return read_group(reader);
	if (ch == '[') {
		read_brackets(reader);
	} else if (ch == '\\') {
		read_escape(reader);
	} else if (ch == '.') {
		add_set(reader, ".");
	} else if (is_anchor) {
		strbuf_addch(&reader->out->posix, ch);
		add_node(reader->out, ch == '^' ? NODE_START : NODE_END, 1, 1);
	} else {
		add_byte(reader->out, ch);
	}
	return (struct cost){ 1, is_anchor, is_anchor };
}

static struct cost read_sequence(struct reader *reader)
{
	struct cost cost = { 1, 0, true };

	while (!reader->failed && *reader->at && *reader->at != '|' &&
	       (*reader->at != ')' || !reader->depth)) {
		size_t first = reader->out->nr;
		struct cost atom = read_atom(reader);

		read_repeat(reader, first, &atom);
		cost.size += atom.size;
		cost.anchors += atom.anchors;
		cost.optional &= atom.optional;
		check_cost(reader, &cost);
	}
	refuse(reader, cost.size == 1 && (*reader->at || !reader->depth),
	       "an empty group or alternative matches everything; write \\( or \\| to match the sign");
	return cost;
}

/* A fork leads into the first alternative or past it; another past the rest. */
static struct cost read_choice(struct reader *reader)
{
	struct expression *out = reader->out;
	size_t first = out->nr, last;
	struct cost cost = read_sequence(reader), rest;

	if (reader->failed || *reader->at != '|')
		return cost;
	strbuf_addch(&out->posix, *reader->at++);
	repeat_nodes(out, first, 0, 1, false);
	out->node[first].other++;
	last = out->nr;
	add_node(out, NODE_FORK, 1, 1);
	rest = read_choice(reader);
	out->node[last].next = out->node[last].other =
		(ptrdiff_t)(out->nr - last);
	cost.size += rest.size;
	cost.anchors = rest.anchors > cost.anchors ? rest.anchors :
						     cost.anchors;
	cost.optional |= rest.optional;
	check_cost(reader, &cost);
	return cost;
}

int expression_parse(struct expression *expression, const char *text,
		     struct strbuf *why)
{
	struct reader reader = { text, expression, why };

	*expression = (struct expression){ .posix = STRBUF_INIT };
	refuse(&reader, !*text, "it is empty");
	limit(&reader, strlen(text), LIMIT_SIZE, "it is longer than");
	refuse(&reader, strchr(text, '\n'),
	       "it holds a newline, but is matched on one line");
	read_choice(&reader);
	add_node(expression, NODE_GOAL, 0, 0);
	if (compile(&reader, &expression->regex, expression->posix.buf))
		return 0;
	free(expression->node);
	strbuf_release(&expression->posix);
	return -1;
}

void expression_release(struct expression *expression)
{
	regfree(&expression->regex);
	free(expression->node);
	strbuf_release(&expression->posix);
}
