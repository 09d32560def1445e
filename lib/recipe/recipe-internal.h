#ifndef RECIPE_RECIPE_INTERNAL_H
#define RECIPE_RECIPE_INTERNAL_H

#include "recipe/grammar.h"
#include "recipe/recipe.h"
#include "recipe/word.h"

/*
 * What the files of lib/recipe/ share. A function that returns -1 has reported
 * an error.
 */

/*
 * The same code checks a line when the recipe loads, and makes its step when it
 * runs. At load time each error is printed with its file and line, and a value
 * that depends on a variable is left out and is not checked.
 */
struct parser {
	const struct recipe *recipe;
	size_t number; /* of the line; 0 for the recipe as a whole */
	size_t errors;

	/* NULL at load time. The first error is appended to `why`. */
	recipe_variable_fn *variable;
	void *data;
	struct strbuf *why;

	/* The text that is still to be read, which has no NUL. */
	const char *next;
	size_t lines; /* read so far */
	bool crlf; /* of the latest line */

	/* The step that is being made. */
	const struct recipe_line *line;
	struct step *step;
	bool partial; /* a value was left out, since it is unknown yet or bad */
};

/* problem.c: report an error, and add a hint to it. */
#define MOST_ERRORS_SHOWN 20
PRINTF_LIKE(2, 3)
int parser_error(struct parser *parser, const char *fmt, ...);
int parser_hint(const struct parser *parser, const char *text);

/* Report "<what> '<word>'", with `nearest` unless that is NULL. */
int parser_unknown(struct parser *parser, const char *what, const char *word,
		   const char *nearest);

/*
 * Return the index of `word` in the NULL-terminated `choices`, ignoring case;
 * or -1 after reporting it as an unknown `what`.
 */
int parser_choose(struct parser *parser, const char *what, const char *word,
		  const char *const *choices);

/*
 * word.c: a raw word without its quotes and, unless `parser` is NULL, with its
 * variables expanded; to be freed. NULL if it is bad, or is not known yet.
 */
char *word_expand(struct parser *parser, const char *raw);

/* The value of a variable, or NULL. */
const char *parser_variable(const struct parser *parser, const char *name);

/* syntax.c: read the next step into `line`. Returns 1, 0 at the end, or -1. */
int parser_next(struct parser *parser, struct recipe_line *line);

/* The raw value of an option's first use, or NULL; "" if it takes none. */
const char *recipe_line_option(const struct recipe_line *line,
			       const char *name);

/* Fill in `text` and `whole`, given the raw text that follows the options. */
void recipe_line_describe(struct recipe_line *line, const char *operand);
void recipe_line_release(struct recipe_line *line);

/* step.c: fill in a step, which need not be initialised; see recipe_step(). */
void step_make(struct parser *parser, const struct recipe_line *line,
	       bool guards_only, struct step *step);

/* input.c: a recipe, script or patch, and a copy that no checkout changes. */
struct input {
	char *copy; /* NULL if none is kept */
	bool from_copy, executable;
	enum recipe_file_state state;
	struct strbuf text;
};

/*
 * Read the file at an absolute path, and write its copy, but not once the
 * recipe runs. A patch is checked, and what an editor did to it is undone. Call
 * input_release() either way.
 */
int input_read(struct parser *parser, const char *path, bool is_patch,
	       struct input *input);
void input_release(struct input *input);

/* script.c: the verb that `word` is a typo of, unless a shell would know it. */
const char *script_nearest_verb(const char *word);

/* Whether it reads like the operands of test(1): "-f x", or "$x = y". */
bool script_is_expression(const char *command);

#endif /* RECIPE_RECIPE_INTERNAL_H */
