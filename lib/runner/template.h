#ifndef RUNNER_TEMPLATE_H
#define RUNNER_TEMPLATE_H

/*
 * A template is a runner's format string read backwards. It matches a whole
 * line, and unlike a pattern it needs no compiling and no regexec() to find its
 * fields, which matters when every step may print a million lines.
 *
 * These take all that they can, and give nothing back:
 *
 *	%_	any blanks, or none
 *	%w	a word
 *	%d	a number
 *	%c	the number of the test that the runner has come to
 *	%t	the number of tests that it means to run
 *	%k	the number of tests that it says have passed
 *
 * These take any text, and as little as will do:
 *
 *	%s	nothing of interest
 *	%p	the name of a part, which holds tests
 *	%n	the name of a test
 *	%N	the same, together with the start of the line
 *	%o	the same, with dots for the runner's joiner
 *	%b	the same, which does not end within brackets
 *	%i	the same, within the earlier names that were indented less
 *	%a	the same, within the current name
 *	%m	the piece of the line that a test says, if it is not all
 *
 * "%%" is a percent sign.
 */

struct field {
	const char *text; /* NULL if the template has no such field */
	size_t len;
};

struct fields {
	struct field name, part, message;
	char name_kind; /* the letter of its field */
	uint64_t reached, planned, passed; /* from "%c", "%t" and "%k", or 0 */
};

/* Match the line from `line` to `end`. */
bool template_match(const char *template, const char *line, const char *end,
		    struct fields *fields);

/*
 * The key of a line is its first two bytes after any blanks and digits. These
 * give the key of a line, and the key that a template demands.
 */
#define KEY_ANY (-1)
void line_key(const char *line, const char *end, int key[2]);
void template_key(const char *template, int key[2]);

/* The longest text that each matching line holds. The caller frees it. */
char *template_longest_literal(const char *template);

#endif /* RUNNER_TEMPLATE_H */
