#ifndef RECIPE_MISTAKE_H
#define RECIPE_MISTAKE_H

#include "recipe/syntax.h"

/*
 * Report common mistakes in a line, and suggest what was meant. Names must have
 * gone through grammar_fold().
 */

/* Report an unknown verb or option; return -1. `line` starts with the verb. */
int mistake_verb(struct problems *problems, const char *name, const char *line);
int mistake_option(struct problems *problems, enum verb verb, const char *name);

/* Refuse a command that starts like an option, or like test(1)'s operands. */
int mistake_in_command(struct problems *problems, enum verb verb,
		       const char *command);

/*
 * Refuse a command that the shell cannot parse: its status would otherwise pass
 * for a failing test. Runs "sh -n". Returns 0, or -1 after reporting.
 */
int mistake_in_shell_syntax(struct problems *problems, const char *command);

#endif /* RECIPE_MISTAKE_H */
