#ifndef RUNNER_TEMPLATE_H
#define RUNNER_TEMPLATE_H

/*
 * A template is a runner's format string read backwards. It matches a whole
 * line, and unlike a pattern it needs no compiling and no regexec() to find its
 * fields, which matters when every step may print a million lines.
 *
 *	%_	any blanks		%s	any text, as little as will do
 *	%d	a number		%n	the same, and it names a test
 *	%w	a word			%i	the same, nested by indentation
 *	%%	"%"			%p	the same, and it holds tests
 *
 * The three on the left take all that they can, and give nothing back.
 */

struct field {
	const char *text; /* NULL if the template has no such field */
	size_t len;
};

struct fields {
	struct field name, part;
	bool nested; /* the name is from "%i" */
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

#endif /* RUNNER_TEMPLATE_H */
