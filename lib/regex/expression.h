#ifndef REGEX_EXPRESSION_H
#define REGEX_EXPRESSION_H

#include "base/strbuf.h"
#include "base/strvec.h"

#include <regex.h>

/*
 * The front end of patterns. C libraries differ wherever POSIX is silent, and
 * some expressions take them minutes to compile, so we read each one first.
 */

/* Bytes and sets in a pattern once its repeats are written out. */
#define LIMIT_PATTERN_SIZE 2000
#define LIMIT_PATTERN_DEPTH 20
#define LIMIT_PATTERN_REPEAT 255

enum term_kind {
	TERM_BYTE,
	TERM_SET, /* "." or a bracket expression */
	TERM_START,
	TERM_END,
	TERM_SEQUENCE,
	TERM_CHOICE /* of sequences: the whole expression, or a group */
};

#define TERM_UNBOUNDED UINT_MAX

struct term {
	enum term_kind kind;
	unsigned min, max; /* how often it occurs */
	char byte;
	bool takes[256]; /* of a byte or a set */
	struct term *child, *next;
};

/*
 * Parse `text`, and append it to `posix` in a form that POSIX defines, with the
 * same groups. Returns NULL, with the cause appended to `why`, if it has none.
 */
struct term *expression_parse(const char *text, struct strbuf *posix,
			      struct strbuf *why);
void expression_free(struct term *term);

/* regcomp() an extended expression; or return -1, and append the cause. */
int expression_compile(regex_t *regex, const char *posix, struct strbuf *why);

/* Return -1, and append the cause, if regcomp() might take long over it. */
int expression_check_cost(const struct term *term, struct strbuf *why);

/* Fill an empty list with strings of which every match holds one, if any. */
void expression_literals(const struct term *term, struct strvec *literals);

#endif /* REGEX_EXPRESSION_H */
