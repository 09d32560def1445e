#ifndef RECIPE_RECIPE_H
#define RECIPE_RECIPE_H

#include "base/hash.h"
#include "recipe/step.h"
#include "store/recipe-source.h"

void recipe_source_release(struct recipe_source *source);

/* Where the copy of the file at `path` is kept. The caller frees it. */
char *recipe_copy_path(const char *copy_dir, const char *path);

/* How checkouts affect a file of the recipe. */
enum recipe_file_state {
	RECIPE_FILE_OWN, /* no checkout changes it */
	RECIPE_FILE_TRACKED, /* the user's version, which a checkout changes */
	RECIPE_FILE_DISPLACED, /* a checkout has changed it: prefer the copy */
};

/* What reading a recipe needs from the rest of the program. */
struct recipe_host {
	/*
	 * The recipe, its script and its patches are copied here. If the
	 * original is missing or displaced, we read the copy and tell the user.
	 * With NULL, only the originals are used.
	 */
	const char *copy_dir;

	/* For a worker: read only the copies, quietly, and write none. */
	bool copies_only;

	/* If these are NULL, no file is tracked and no revision exists. */
	enum recipe_file_state (*file_state)(const char *path, void *data);

	/*
	 * Append the user's version of a file that a checkout replaced before
	 * we copied it. Returns false if there is none.
	 */
	bool (*recall)(const char *path, struct strbuf *text, void *data);

	/* As commit_is_ancestor(). */
	int (*is_ancestor)(const struct oid *ancestor,
			   const struct oid *descendant, void *data);

	/* As commit_lookup(); `*nearest` may get a name, to be freed. */
	int (*resolve)(const char *name, struct oid *oid, char **nearest,
		       void *data);
	void *data;
};

enum recipe_clean {
	CLEAN_RESET,
	CLEAN_CLEAN
};

/* The values of the "set" steps. Paths are as written, or NULL. */
struct recipe_settings {
	enum recipe_clean clean;
	char *cwd, *logs, *status_md;
	const char *color; /* "auto", "always" or "never" */
	bool no_submodules;
};

/* One step as written; recipe_step() makes it ready to run. */
struct recipe_line {
	enum verb verb;
	size_t line;
	char *text; /* what follows the options */
	char *whole; /* verb, options and text: it changes if the step does */

	/* Private to lib/recipe/. */
	struct strvec options; /* "<name>" or "<name>=<raw value>" */
	char *command;
	struct strvec words; /* raw; or for a verb that takes a command, argv */
	char *body; /* of "file" */
	char *patch; /* what "fixup" applies, once that is known */
};

/* A recipe that is a script. Zeroes are none. */
struct recipe_script {
	char *text; /* as it was at the start */
	size_t len;
	size_t word; /* its place in the command, after the interpreter */

	/* Whoever knows the user's work tree sets these after loading. */
	char *path; /* from the top; NULL if it lies outside the tree */
	bool tracked;
};

/* Zeroes are an empty recipe. */
struct recipe {
	char *name; /* for messages: its file, "-e" or "command line" */
	char *dir; /* $BISECTX_RECIPE_DIR */
	struct recipe_line *line;
	size_t nr, alloc;

	struct recipe_script script;
	struct recipe_settings settings;
	struct strvec required; /* the names of "env --require" */
	struct strvec files; /* absolute: the recipe, its script and patches */
	struct digest fingerprint; /* of the steps, patches and script */

	/* The host outlives the recipe, for values that hold variables. */
	const struct recipe_host *host;

	bool is_command; /* a command or a script, not steps */
	bool cwd_tracked; /* it was typed in `settings.cwd`, which git tracks */

	/* These paths are taken from that commit before the first step. */
	struct strvec keep;
	struct oid keep_from;
	struct oid changes; /* as in struct recipe_source */
	struct digest own_fingerprint; /* without those */

	bool asks; /* a person is the judge */
	bool edits; /* it has a "fixup" or a "replace", or keeps paths */
	bool compares_output, bad_when_pass; /* some step does */
	bool has_artifacts; /* a "build" has --artifact or --fetch */
	bool judges_time; /* "measure" of wall time, or --max-time */
	bool has_open_measure; /* "measure" without a limit */
	bool has_shared_serial; /* a --serial without $BISECTX_WORKER */
};

/*
 * Read and check the whole recipe. Returns 0, or -1 after messages that give
 * file, line and the nearest valid word. Call recipe_release() either way.
 */
int recipe_load(struct recipe *recipe, const struct recipe_source *source,
		const struct recipe_host *host);

/* Give it other `changes` than its source had; they may be unset. */
void recipe_set_changes(struct recipe *recipe, const struct oid *changes);

bool recipe_has_verb(const struct recipe *recipe, enum verb verb);

/* Report each "env --require" variable that is unset or empty; -1 if any. */
int recipe_check_required(const struct recipe *recipe);

/* The value of a variable, or NULL if it is unset. */
typedef const char *recipe_variable_fn(const char *name, void *data);

/*
 * Make step `index` ready to run. Returns 0; or -1, with one line appended to
 * `why`, if a variable is unset or gives a bad value. Call step_release()
 * either way.
 *
 * With `guards_only`, fill in only the guards, and `cwd` if a guard is a
 * command. A step that its guards exclude may thus use unset variables.
 */
int recipe_step(const struct recipe *recipe, size_t index, bool guards_only,
		recipe_variable_fn *variable, void *data, struct step *step,
		struct strbuf *why);

void recipe_release(struct recipe *recipe);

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

#endif /* RECIPE_RECIPE_H */
