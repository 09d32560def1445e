#include "base/compat.h"
#include "base/text.h"
#include "regex/expression.h"

#define DIGITS "0123456789"

struct reader {
	const char *at;
	struct strbuf *posix, *why;
	unsigned depth;
	bool failed;
};

PRINTF_LIKE(2, 3)
static void fail(struct reader *reader, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	if (!reader->failed)
		strbuf_vaddf(reader->why, fmt, ap);
	va_end(ap);
	reader->failed = true;
}

static struct term *term_new(enum term_kind kind)
{
	struct term *term = xcalloc(1, sizeof(*term));

	term->kind = kind;
	term->min = term->max = 1;
	return term;
}

void expression_free(struct term *term)
{
	while (term) {
		struct term *next = term->next;

		expression_free(term->child);
		free(term);
		term = next;
	}
}

static struct term *byte_term(struct reader *reader, char byte)
{
	struct term *term = term_new(TERM_BYTE);

	if (strchr("\\^.[$()|*+?{", byte))
		strbuf_addch(reader->posix, '\\');
	strbuf_addch(reader->posix, byte);
	term->byte = byte;
	term->takes[(unsigned char)byte] = true;
	return term;
}

int expression_compile(regex_t *regex, const char *posix, struct strbuf *why)
{
	int code = regcomp(regex, posix, REG_EXTENDED);
	char cause[200];

	if (!code)
		return 0;
	regerror(code, regex, cause, sizeof(cause));
	*cause = (char)tolower((unsigned char)*cause);
	strbuf_addstr(why, cause);
	return -1;
}

/* Frees `set`. The C library says which bytes are in it. */
static struct term *set_term(struct reader *reader, char *set)
{
	struct term *term = term_new(TERM_SET);
	regex_t regex;

	if (reader->failed ||
	    expression_compile(&regex, set, reader->why) < 0) {
		reader->failed = true;
	} else {
		for (int byte = 1; byte < 256; byte++) {
			const char text[] = { (char)byte, '\0' };

			term->takes[byte] = !regexec(&regex, text, 0, NULL, 0);
		}
		regfree(&regex);
	}
	strbuf_addstr(reader->posix, set);
	free(set);
	return term;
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

static struct term *read_escape(struct reader *reader)
{
	int ch = (unsigned char)*reader->at;
	const char *class = class_of(tolower(ch));

	if (!ch) {
		fail(reader, "it ends with a backslash");
		return NULL;
	}
	reader->at++;
	if (class)
		return set_term(reader, xstrfmt("[%s%s]",
						isupper(ch) ? "^" : "", class));
	if (ch == 't')
		return byte_term(reader, '\t');
	if (strchr("bB<>", ch))
		fail(reader, "POSIX has no \\%c; use (^|\\W) or (\\W|$)", ch);
	else if (strchr("nr", ch))
		fail(reader,
		     "\\%c never matches: lines come without their ends", ch);
	else if (isalnum(ch))
		fail(reader, "POSIX has no \\%c", ch);
	return byte_term(reader, (char)ch);
}

/* Whether a '-' that is neither first nor last adjoins the next member. */
static bool is_in_range(const struct strbuf *set, const char *after)
{
	size_t first = set->buf[1] == '^' ? 2 : 1;

	return (set->len > first + 1 && has_suffix(set->buf, "-")) ||
	       (after[0] == '-' && after[1] != ']');
}

/* Copy one member of a bracket expression, and return what follows it. */
static const char *read_member(struct reader *reader, const char *at,
			       struct strbuf *set)
{
	size_t len = 1;
	uint32_t code;

	if (at[0] == '\\' && (class_of(at[1]) || at[1] == 't')) {
		if (at[1] != 't' && is_in_range(set, at + 2))
			fail(reader,
			     "\\%c cannot be an end of a range; put the '-' last",
			     at[1]);
		strbuf_addstr(set, at[1] == 't' ? "\t" : class_of(at[1]));
		return at + 2;
	}
	if (at[0] == '\\' && at[1] == '\\') {
		len = 2;
	} else if (at[0] == '\\' && at[1] && strchr("DSWnr", at[1])) {
		fail(reader, "\\%c does not work between brackets", at[1]);
	} else if (at[0] == '[' && at[1] && strchr(":.=", at[1])) {
		const char closer[] = { at[1], ']', '\0' };
		const char *end = strstr(at + 2, closer);

		len = end ? (size_t)(end + 2 - at) : strlen(at);
	} else if (utf8_decode(at, strnlen(at, 4), &code) > 1) {
		fail(reader,
		     "brackets hold single bytes; write (a|b) for other characters");
	}
	strbuf_add(set, at, len);
	return at + len;
}

static struct term *read_brackets(struct reader *reader)
{
	struct strbuf set = STRBUF_INIT;
	const char *at = reader->at;

	strbuf_addch(&set, '[');
	if (*at == '^')
		strbuf_addch(&set, *at++);
	if (*at == ']')
		strbuf_addch(&set, *at++);
	while (*at && *at != ']')
		at = read_member(reader, at, &set);
	if (!*at)
		fail(reader, "a '[' is not closed; write \\[ to match one");
	else if (set.len > 3 && set.buf[1] == ':' && at[-1] == ':')
		fail(reader, "a class needs two pairs of brackets: [%s]]",
		     set.buf);
	strbuf_addch(&set, ']');
	reader->at = at + (*at == ']');
	return set_term(reader, strbuf_detach(&set));
}

/* The length of the repeat at `at`, or 0. Any other "{" stands for itself. */
static size_t repeat_length(const char *at)
{
	size_t len, digits;

	if (*at != '{')
		return *at && strchr("*+?", *at);
	digits = strspn(at + 1, DIGITS);
	len = 1 + digits;
	if (at[len] == ',') {
		digits += strspn(at + len + 1, DIGITS);
		len = 2 + digits;
	}
	return digits && at[len] == '}' ? len + 1 : 0;
}

static unsigned read_bound(struct reader *reader, const char *digits)
{
	unsigned long bound = strtoul(digits, NULL, 10);

	if (bound <= LIMIT_PATTERN_REPEAT)
		return (unsigned)bound;
	fail(reader, "a count is above the limit of %d", LIMIT_PATTERN_REPEAT);
	return 1;
}

static void read_interval(struct reader *reader, struct term *term)
{
	const char *comma = reader->at + strcspn(reader->at, ",}");

	term->min = term->max = read_bound(reader, reader->at + 1);
	if (*comma == ',' && comma[1] == '}') {
		term->max = TERM_UNBOUNDED;
		strbuf_addf(reader->posix, "{%u,}", term->min);
		return;
	}
	if (*comma == ',')
		term->max = read_bound(reader, comma + 1);
	if (!term->max || term->max < term->min)
		fail(reader, "a count allows no repeat at all");
	strbuf_addf(reader->posix, "{%u,%u}", term->min, term->max);
}

static void read_repeat(struct reader *reader, struct term *term)
{
	size_t len = repeat_length(reader->at);
	char sign = *reader->at;

	if (!len)
		return;
	if (term->kind == TERM_START || term->kind == TERM_END)
		fail(reader, "'^' and '$' cannot be repeated");
	if (term->byte & 0x80)
		fail(reader,
		     "a repeat would take one byte of the character before it; put that in parentheses");
	if (sign == '{') {
		read_interval(reader, term);
	} else {
		term->min = sign == '+';
		term->max = sign == '?' ? 1 : TERM_UNBOUNDED;
		strbuf_addch(reader->posix, sign);
	}
	reader->at += len;
	if (repeat_length(reader->at))
		fail(reader, "two repeats in a row; POSIX has no lazy ones");
}

static struct term *read_choice(struct reader *reader);

static struct term *read_group(struct reader *reader)
{
	struct term *group;

	if (*reader->at == '?')
		fail(reader,
		     "POSIX has no '(?'; use plain parentheses, and [Aa] for either case");
	if (++reader->depth > LIMIT_PATTERN_DEPTH)
		fail(reader, "its groups nest deeper than the limit of %d",
		     LIMIT_PATTERN_DEPTH);
	if (reader->failed)
		return NULL;
	strbuf_addch(reader->posix, '(');
	group = read_choice(reader);
	if (*reader->at == ')')
		reader->at++;
	else
		fail(reader, "a '(' is not closed; write \\( to match one");
	strbuf_addch(reader->posix, ')');
	reader->depth--;
	return group;
}

static struct term *read_atom(struct reader *reader)
{
	char ch = *reader->at;

	if (repeat_length(reader->at++))
		fail(reader,
		     "'%c' has nothing to repeat; write \\%c to match one", ch,
		     ch);
	switch (ch) {
	case '(':
		return read_group(reader);
	case '[':
		return read_brackets(reader);
	case '\\':
		return read_escape(reader);
	case '.':
		return set_term(reader, xstrdup("."));
	case '^':
	case '$':
		strbuf_addch(reader->posix, ch);
		return term_new(ch == '^' ? TERM_START : TERM_END);
	default:
		return byte_term(reader, ch);
	}
}

static struct term *read_sequence(struct reader *reader)
{
	struct term *sequence = term_new(TERM_SEQUENCE);
	struct term **tail = &sequence->child;

	while (!reader->failed && *reader->at && *reader->at != '|' &&
	       (*reader->at != ')' || !reader->depth)) {
		*tail = read_atom(reader);
		if (!*tail)
			break;
		read_repeat(reader, *tail);
		tail = &(*tail)->next;
	}
	if (!sequence->child && (*reader->at || !reader->depth))
		fail(reader,
		     "an empty group or alternative matches everything; write \\( or \\| to match the sign");
	return sequence;
}

static struct term *read_choice(struct reader *reader)
{
	struct term *choice = term_new(TERM_CHOICE);
	struct term *last = read_sequence(reader);

	choice->child = last;
	while (!reader->failed && *reader->at == '|') {
		strbuf_addch(reader->posix, *reader->at++);
		last->next = read_sequence(reader);
		last = last->next;
	}
	return choice;
}

/* What a term costs regcomp(), which writes every repeat out. */
struct cost {
	size_t size;
	size_t anchors; /* on the path through it that has most */
	bool optional; /* it can match nothing */
};

/* glibc copies what follows an anchor, once for each way to get there. */
#define MOST_ANCHORS 6

static int add_repeats(const struct term *term, struct cost *cost,
		       struct strbuf *why)
{
	size_t copies = term->max == TERM_UNBOUNDED ? term->min + 1 : term->max;

	cost->size *= copies;
	cost->anchors *= copies;
	if (cost->optional && term->max > 1)
		strbuf_addstr(why, "it repeats a group that can match nothing");
	else if (cost->size > LIMIT_PATTERN_SIZE)
		strbuf_addf(
			why,
			"with its repeats written out, it is longer than the limit of %d",
			LIMIT_PATTERN_SIZE);
	else if (cost->anchors > MOST_ANCHORS)
		strbuf_addstr(why, "it has too many '^' and '$' in a row");
	else
		return 0;
	return -1;
}

/* Return -1, and append the cause, if regcomp() might be slow on `term`. */
static int cost_of(const struct term *term, struct cost *cost,
		   struct strbuf *why)
{
	cost->size = 1;
	cost->anchors = term->kind == TERM_START || term->kind == TERM_END;
	cost->optional = cost->anchors || term->kind == TERM_SEQUENCE;

	for (const struct term *t = term->child; t; t = t->next) {
		struct cost part;

		if (cost_of(t, &part, why) < 0)
			return -1;
		part.optional = part.optional || !t->min;
		cost->size += part.size;
		if (term->kind == TERM_SEQUENCE) {
			cost->anchors += part.anchors;
			cost->optional = cost->optional && part.optional;
		} else {
			if (part.anchors > cost->anchors)
				cost->anchors = part.anchors;
			cost->optional = cost->optional || part.optional;
		}
	}
	return add_repeats(term, cost, why);
}

struct term *expression_parse(const char *text, struct strbuf *posix,
			      struct strbuf *why)
{
	struct reader reader = { text, posix, why };
	struct cost cost;
	struct term *term;

	if (!*text)
		fail(&reader, "it is empty");
	if (strlen(text) > LIMIT_PATTERN_SIZE)
		fail(&reader, "it is longer than the limit of %d",
		     LIMIT_PATTERN_SIZE);
	if (strchr(text, '\n'))
		fail(&reader, "it holds a newline, but is matched on one line");
	term = read_choice(&reader);
	if (!reader.failed && !cost_of(term, &cost, why))
		return term;
	expression_free(term);
	return NULL;
}
