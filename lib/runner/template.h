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
 *	%=	the number that "%d" took last
 *	%c	the number of the test that the runner has come to
 *	%t	the number of tests that it means to run
 *	%k	the number of tests that it says have passed
 *
 * These take any text, and as little as will do:
 *
 *	%s	nothing of interest
 *	%u	numbers that add up to "%t", unless some tests were not run
 *	%p	the name of a part, which holds tests
 *	%P	the same, together with the start of the line
 *	%q	the same, without any "project:" or "suite / " before it
 *	%f	the file of the last failure, which no later line may name
 *	%n	the name of a test
 *	%N	the same, together with the start of the line
 *	%b	the same, which after a "[" ends only with a "]"
 *	%o	as "%b", with dots for the runner's joiner
 *	%i	the same, within the earlier names that were indented less
 *	%a	the same, within the current name
 *	%r	the same, being the last part of a failure that has said nothing
 *	%m	the piece of the line that a test says, if it is not all
 *
 * "%M" takes nothing, and says that this piece is the rest of the line.
 * "%%" is a percent sign.
 */

struct field {
	const char *text; /* NULL if the template has no such field */
	size_t len;
};

struct fields {
	struct field name, part, file, message;
	char name_kind; /* the letter of its field */
	uint64_t reached, planned, passed; /* from "%c", "%t" and "%k", or 0 */
	uint64_t number; /* from the last "%d" */
	uint64_t sum; /* from "%u" */
};

/* Match the line from `line` to `end`. */
bool template_match(const char *template, const char *line, const char *end,
		    struct fields *fields);

#endif /* RUNNER_TEMPLATE_H */
