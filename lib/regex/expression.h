#ifndef REGEX_EXPRESSION_H
#define REGEX_EXPRESSION_H

#include "base/strbuf.h"

#include <regex.h>

/*
 * Parse and check a pattern before regcomp() sees it. C libraries differ where
 * POSIX is silent, and take minutes to compile some expressions.
 */

enum node_kind {
	NODE_BYTES, /* a byte, "." or a bracket expression */
	NODE_START,
	NODE_END,
	NODE_FORK, /* it takes no byte, and leads to `other` too */
	NODE_GOAL /* the last node, where a match ends */
};

struct node {
	enum node_kind kind;
	ptrdiff_t next, other; /* counted from this node */
	char byte; /* if it takes only that one */
	bool takes[256];
};

struct expression {
	struct node *node; /* a graph, which a match enters at the first */
	size_t nr, alloc;
	struct strbuf posix; /* in a form that POSIX defines, with its groups */
	regex_t regex; /* of that */
};

/*
 * Returns 0; or -1, with nothing to release and the cause appended to `why`, if
 * `text` has no such form or is past a limit.
 */
int expression_parse(struct expression *expression, const char *text,
		     struct strbuf *why);
void expression_release(struct expression *expression);

#endif /* REGEX_EXPRESSION_H */
