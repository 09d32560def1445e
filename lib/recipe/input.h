#ifndef RECIPE_INPUT_H
#define RECIPE_INPUT_H

#include "recipe/problem.h"
#include "recipe/recipe.h"

/*
 * Read a recipe, a script or a patch, and keep a copy that no checkout can
 * change. Functions return 0, or -1 after reporting.
 */
struct input {
	char *path; /* absolute */
	char *copy; /* NULL if the host keeps none */
	bool from_copy;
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

/* Whether the file is a script ("#!") rather than a recipe. */
bool script_recognise(const struct strbuf *text);

/*
 * Append the command that runs the script, or our copy if a checkout could
 * change the original. Returns 0, or -1 after reporting.
 */
int script_command(const struct input *script, struct strvec *argv,
		   struct problems *problems);

#endif /* RECIPE_INPUT_H */
