#ifndef RECIPE_WORD_H
#define RECIPE_WORD_H

#include "recipe/problem.h"
#include "recipe/recipe.h"

/*
 * Words that are quoted as in the shell. A "raw" one still has its quotes, and
 * a backslash and a newline wherever its line was continued.
 */

/* Return what follows any blanks and continuations at `text`. */
const char *word_skip_blanks(const char *text);

/* Return the end of the raw word at `text`; NULL if a quote stays open. */
const char *word_end(const char *text);

/* How many bytes at `text` form the name of a variable. */
size_t word_name_length(const char *text);
bool word_is_name(const char *text);

/* Append the name after each "$" or "${" in `text`, whatever its quotes. */
void word_list_variables(const char *text, struct strvec *names);

/* Append a raw word without its quotes, leaving each "$" as it is. */
void word_unquote(struct strbuf *out, const char *raw);

struct variables {
	recipe_variable_fn *get;
	void *data;
	bool incomplete; /* at load time: an unset one may be set later */
};

enum word_state {
	WORD_BAD = -1, /* reported */
	WORD_KNOWN,
	WORD_OPEN /* it names a variable that is not known yet */
};

/* Append a raw word without its quotes, and with its variables expanded. */
enum word_state word_expand(struct strbuf *out, const char *raw,
			    const struct variables *variables,
			    struct problems *problems);

/* Append raw text as one line, for people to read. */
void word_add_joined(struct strbuf *out, const char *raw);

#endif /* RECIPE_WORD_H */
