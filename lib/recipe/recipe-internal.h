#ifndef RECIPE_RECIPE_INTERNAL_H
#define RECIPE_RECIPE_INTERNAL_H

#include "recipe/grammar.h"
#include "recipe/problem.h"
#include "recipe/recipe.h"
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

/* What the files of lib/recipe/ share. */

/*
 * Turns a recipe line into a step. The same code checks the line when the
 * recipe loads, and builds the step when it runs. At load time, a value that
 * depends on a variable is left out and is not checked.
 */
struct step_builder {
	const struct recipe *recipe;
	const struct recipe_line *line;
	struct variables variables;
	struct problems *problems;
	struct step *step;

	/* An option's value was left out, because it is unknown yet or bad. */
	bool partial;
};

/* Fill in the whole step, which need not be initialised. */
void step_builder_run(struct step_builder *builder);

/* Its last part: check which options need each other, and which conflict. */
void step_builder_check_options(struct step_builder *builder);

/* Whether the line has that option. */
bool step_builder_has(const struct step_builder *builder, const char *option);

/* Report a line whose operand does not fit its verb. Returns -1. */
int step_builder_misuse(struct step_builder *builder, const char *what);

/*
 * Read a recipe, a script or a patch, and keep a copy that no checkout can
 * change. Functions return 0, or -1 after reporting.
 */
struct input {
	char *path; /* absolute */
	char *copy; /* NULL if the host keeps none */
	bool from_copy, executable;
	enum recipe_file_state state;
	struct strbuf text;
};

/* Read a recipe or a script. Call input_release() either way. */
int input_read_recipe(struct input *input, const char *path,
		      const struct recipe_host *host,
		      struct problems *problems);

/*
 * Read a patch, check that it is one, undo what an editor did to it, and write
 * the copy. Call input_release() either way.
 */
int input_read_patch(struct input *input, const char *path,
		     const struct recipe_host *host, struct problems *problems);

/* Check a patch that is to be used in place, without a copy. */
int input_check_patch(const char *path, struct problems *problems);

/* Write `text` to the copy, unless there is none or it came from there. */
int input_keep(const struct input *input, struct problems *problems);

void input_release(struct input *input);

/*
 * Append the script's interpreter, and its path, or that of our copy if the
 * original is gone. Returns 0, or -1 after reporting.
 */
int script_command(const struct input *script, struct strvec *argv,
		   struct problems *problems);

/*
 * Report common mistakes in a line, and suggest what was meant. Names must have
 * gone through grammar_fold().
 */

/* Report an unknown verb or option; return -1. `line` starts with the verb. */
int mistake_verb(struct problems *problems, const char *name, const char *line);
int mistake_option(struct problems *problems, enum verb verb, const char *name);

/* Whether it reads like the operands of test(1): "-f x", or "$x = y". */
bool mistake_is_expression(const char *command);

/* Refuse a command that starts like an option, or like test(1)'s operands. */
int mistake_in_command(struct problems *problems, enum verb verb,
		       const char *command);

/*
 * Refuse a command that the shell cannot parse: its status would otherwise pass
 * for a failing test. Runs "sh -n". Returns 0, or -1 after reporting.
 */
int mistake_in_shell_syntax(struct problems *problems, const char *command);

#endif /* RECIPE_RECIPE_INTERNAL_H */
