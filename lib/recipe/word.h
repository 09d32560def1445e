#ifndef RECIPE_WORD_H
#define RECIPE_WORD_H

/*
 * Words that are quoted as in the shell. A "raw" one still has its quotes, and
 * a backslash and a newline wherever its line was continued.
 */

/* Return what follows any blanks and continuations at `text`. */
const char *word_skip_blanks(const char *text);

/* The first unquoted one of `ends`, or the NUL; NULL if a quote stays open. */
const char *word_find(const char *text, const char *ends);

#define WORD_BLANKS " \t\n\v\f\r"
#define word_end(text) word_find(text, WORD_BLANKS)

/* How many bytes at `text` form the name of a variable. */
size_t word_name_length(const char *text);

/*
 * Move past the name after the next "$" or "${", whatever its quotes, and
 * return it as a temporary string; or NULL.
 */
const char *word_next_variable(const char **text);

#endif /* RECIPE_WORD_H */
