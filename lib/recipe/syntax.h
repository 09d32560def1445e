#ifndef RECIPE_SYNTAX_H
#define RECIPE_SYNTAX_H

#include "recipe/grammar.h"
#include "recipe/word.h"

/* Parse a recipe's text into steps, with their values still quoted ("raw"). */

struct option_use {
	const struct step_option *option;
	char *raw; /* "" if it takes no value */
};

struct recipe_syntax {
	struct option_use *use;
	size_t nr, alloc;

	/* At most one of these three. */
	char *command;
	struct strvec argv;
	struct strvec words;

	struct strbuf body; /* of "file" */
	char *patch; /* what "fixup" applies, once that is known */
};

/* The raw value of the first use of an option, or NULL. */
const char *syntax_option(const struct recipe_syntax *syntax, const char *name);
void syntax_add_option(struct recipe_syntax *syntax,
		       const struct step_option *option, const char *raw);

/* Start a line that has no options and no operand yet. */
void recipe_line_init(struct recipe_line *line, enum verb verb, size_t number);

/* Fill in `text` and `whole`, given the raw text that follows the options. */
void recipe_line_describe(struct recipe_line *line, const char *operand);
void recipe_line_release(struct recipe_line *line);

/* Reads steps from a text, which has no NUL and must outlive the parser. */
struct parser {
	const char *next;
	size_t lines; /* read so far */
	bool crlf; /* of the latest line */
	struct problems *problems;
};

enum parse_outcome {
	PARSE_END,
	PARSE_STEP, /* `line` is filled in, and the caller's to release */
	PARSE_FAULT /* reported; go on with the next */
};

enum parse_outcome parser_next(struct parser *parser, struct recipe_line *line);

#endif /* RECIPE_SYNTAX_H */
