#ifndef RUNNER_SELECT_H
#define RUNNER_SELECT_H

#include "base/strvec.h"

/*
 * Change a test command so that it runs only some tests, says by name which
 * pass, and takes no result from a cache. No I/O is done.
 */

/* The file beside the runners' scripts that lists the tests, one a line. */
#define SELECTED_FILE "selected"

struct test_command {
	struct strvec words; /* empty unless it is one plain command */
	bool is_shell; /* the words are still quoted for the shell */
	bool runs_binary; /* its first word is a compiled program in the tree */
	bool is_hunting;
	const char *stage; /* the `last_stage` of the hunted tests, or NULL */
	const char *dir; /* for our scripts and SELECTED_FILE */

	/* The user's value of a variable, or NULL. */
	const char *(*variable)(const char *name, void *data);
	void *data;

	/* What it needs besides its words. */
	struct strvec env; /* "NAME=value" */
	struct strvec scripts; /* pairs of a name in `dir` and a text */
};

/* `list` has runners, as in struct test_results. */
bool test_command_can_select(const struct test_command *command,
			     const char *list, bool only_to_load);
void test_command_select(struct test_command *command, const char *list,
			 const struct strvec *tests);

/* Ask for what every run needs, whichever runner the command will start. */
void test_command_prepare(struct test_command *command);

void test_command_release(struct test_command *command);

/* For `programs`: whatever has `runs_binary`. */
#define ANY_BINARY " * "

/* Those of a test's name by which a runner selects it. */
enum levels {
	LAST_LEVEL,
	FIRST_LEVEL,
	LEVELS_IN_FILE, /* all but the first */
	ALL_LEVELS
};

/* One way to tell one runner. The rest is private to lib/runner/. */
struct selector {
	/*
	 * `alone` selects the tests, and `by_name` has their passes told. Both
	 * are words with blanks between them, in which
	 *
	 *	%n	is the `levels` of each test's name, with `joiner`
	 *		between; without a joiner, the word is repeated
	 *	%p	is the first level of each; the word is repeated
	 *	%f	is the path of the script
	 */
	const char *alone, *by_name;
	const char *by_inner_name; /* for tests within one of its own */
	enum levels levels;
	void (*convert)(char **level); /* or NULL */
	const char *escapes; /* these bytes of "%n" get a backslash */
	const char *before_path; /* "%p" starts after the last of these */
	const char *joiner;

	/* These bytes in a test, or options of the user, rule out `alone`. */
	const char *unfit, *own_options;

	/*
	 * The words go into this variable, each through `quote` if that is set.
	 * They follow the user's value and `separator`, or without one replace
	 * it.
	 */
	const char *variable, *separator;
	void (*quote)(struct strbuf *out, const char *word);

	/* Or they are arguments of one of these programs, with that word. */
	const char *programs, *subcommand;
	bool before_others; /* they go right after the subcommand */
	bool through_npm; /* a script of package.json may run the program */

	/* Arguments that mean all tests; "%p" takes their place. */
	const char *everything;

	/* Unless the user gave one of these, it gets those that `stage` quotes.
	 */
	const char *targets;

	const char *script_name, *script;
	const char *script_path; /* a variable that must list its directory */

	bool once_hunting; /* in `every_run`: not before tests are hunted */
	bool loads_files; /* a file as a test is loaded, and then passes */
	bool encloses; /* other runners name the tests within its own */
	const struct selector *otherwise; /* if this way is not open */
};

/* select-table.c: what test_command_prepare() adds. It ends without `alone`. */
extern const struct selector every_run[];

#endif /* RUNNER_SELECT_H */
