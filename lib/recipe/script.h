#ifndef RECIPE_SCRIPT_H
#define RECIPE_SCRIPT_H

#include "base/strvec.h"

/* Tell a script, as "git bisect run" takes it, from a recipe. */

/* A recipe that is a script. Zeroes are none. */
struct recipe_script {
	char *text; /* as it was at the start */
	size_t len;
	size_t word; /* its place in the command, after the interpreter */

	/* Whoever knows the user's work tree sets these after loading. */
	char *path; /* from the top; NULL if it lies outside the tree */
	bool tracked;
};

enum file_form {
	FORM_RECIPE,
	FORM_SCRIPT,
	FORM_PROGRAM, /* a binary */
};

/*
 * What a file is, given at least its start. Without "#!", only an executable
 * file can be a script, and only if it cannot be a recipe, even with a typo.
 */
enum file_form script_classify(const struct strbuf *text, bool executable);

/* Whether the shell runs `word` as a built-in, or finds it on PATH. */
bool script_is_command(const char *word);

#endif /* RECIPE_SCRIPT_H */
