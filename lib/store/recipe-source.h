#ifndef STORE_RECIPE_SOURCE_H
#define STORE_RECIPE_SOURCE_H

#include "base/oid.h"
#include "base/strvec.h"

/* A recipe as the command line gives it. Exactly one form is filled in. */
struct recipe_source {
	/* A recipe file, or a script with its arguments in `argv`. Absolute. */
	char *path;

	struct strvec lines; /* -e */

	char *build; /* --build, beside a command or a script */
	struct strvec argv; /* the command after "--" */

	/* For a command or a script: "<name>=<value>" of the "test" verb. */
	struct strvec test_options;
	bool skip_on_build_error;

	/*
	 * --keep. The paths are absolute until `keep_from` is set, and then
	 * relative to the top.
	 */
	struct strvec keep;
	struct oid keep_from;

	/* It has the user's uncommitted changes, against its first parent. */
	struct oid changes;

	bool ask; /* --ask, beside any form or none */

	char *dir; /* the user's directory, for the forms without a file */

	/* Where the command form runs, from the top; NULL for the top. */
	char *subdir;
	bool subdir_tracked;
	bool typed; /* just now, so those two are yet to be chosen */
};

#endif /* STORE_RECIPE_SOURCE_H */
