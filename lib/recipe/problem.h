#ifndef RECIPE_PROBLEM_H
#define RECIPE_PROBLEM_H

#include "base/strvec.h"

/*
 * Collects the errors in a recipe. While the recipe loads, each is printed with
 * its file and line. While it runs, nothing is printed, and the first error is
 * appended to `why`.
 */
struct problems {
	const char *name;
	size_t line; /* 0 for the recipe as a whole */
	struct strbuf *why;
	size_t nr;
};

/* Report an error, and return -1. */
PRINTF_LIKE(2, 3)
int problem_report(struct problems *problems, const char *fmt, ...);

/* Add a hint to the error just reported. */
PRINTF_LIKE(2, 3)
void problem_hint(const struct problems *problems, const char *fmt, ...);

/* Report "<what> '<word>'", with `nearest` unless that is NULL. Returns -1. */
int problem_unknown(struct problems *problems, const char *what,
		    const char *word, const char *nearest);

/*
 * Return the index of `word` in the NULL-terminated `choices`, ignoring case;
 * or -1 after reporting it as an unknown `what`.
 */
int problem_choose(struct problems *problems, const char *what,
		   const char *word, const char *const *choices);

/* Whether there have been too many errors to print any more. */
bool problems_too_many(const struct problems *problems);

#endif /* RECIPE_PROBLEM_H */
