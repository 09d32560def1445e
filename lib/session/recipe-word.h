#ifndef SESSION_RECIPE_WORD_H
#define SESSION_RECIPE_WORD_H

#include "recipe/recipe.h"

/*
 * What the first word of a recipe on the command line names. These work before
 * a session is open, and print nothing that a session would not.
 */

/*
 * FORM_PROGRAM is also a command on PATH, and a missing file if there is a
 * `build` to make it. A file that a checkout has removed is judged as it was
 * when the search started.
 */
enum file_form recipe_word_form(const char *word, bool build);

/* A program's name as a shell needs it. The caller frees it. */
char *recipe_word_program(const char *word);

#endif /* SESSION_RECIPE_WORD_H */
