#ifndef REGEX_EXPRESSION_H
#define REGEX_EXPRESSION_H

#include <regex.h>

/*
 * Parse and check a pattern before regcomp() sees it. C libraries differ where
 * POSIX is silent, and take minutes to compile some expressions.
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
 * same groups. Returns NULL, and appends the cause to `why`, if there is no
 * such form or the pattern is past a limit.
 */
struct term *expression_parse(const char *text, struct strbuf *posix,
			      struct strbuf *why);
void expression_free(struct term *term);

/* regcomp() an extended expression; or return -1, and append the cause. */
int expression_compile(regex_t *regex, const char *posix, struct strbuf *why);

#endif /* REGEX_EXPRESSION_H */
