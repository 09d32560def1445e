#ifndef EXPLAIN_SOURCE_LINE_H
#define EXPLAIN_SOURCE_LINE_H

#include "explain/hunks.h"

/*
 * The names that a line of code defines and uses. It is a guess from the words
 * around each name, by rules that most languages share.
 */

enum name_role {
	NAME_USED,
	NAME_MEMBER, /* used after "." or "->" */
	NAME_QUOTED, /* a word in a string, which may be a file's name */

	/* From here on, the line defines it. */
	NAME_LOCAL, /* a variable, a parameter, a label or a member */
	NAME_GLOBAL,
	NAME_FUNCTION
};

/* Start from zeroes, and read the lines of one side of a patch in order. */
struct source_line {
	struct token {
		struct span text;
		bool is_name; /* else it is a number or a sign, with no role */
		enum name_role role;
	} * token;
	size_t nr, alloc;

	/* The brackets and "#if"s it opens, less those it closes. */
	int nesting;

	bool in_comment; /* at its end */
};

void source_line_read(struct source_line *line, struct span text);
void source_line_release(struct source_line *line);

#endif /* EXPLAIN_SOURCE_LINE_H */
