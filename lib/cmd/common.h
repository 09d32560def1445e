#ifndef CMD_COMMON_H
#define CMD_COMMON_H

#include "base/options.h"
#include "session/session.h"

/*
 * The options that subcommands share. Each macro starts a group of "-h", which
 * the options that follow it in a table join.
 */

struct common {
	/* Some options are its members; the command opens it. */
	struct session session;

	bool quiet;
	const char *color;

	/* The recipe. */
	const char *build;
	enum choice skip_on_build_error;
	bool compare_output;
	const char *fail_pattern, *pass_pattern, *name_pattern;
	const char *bad_when, *timeout, *on_timeout;
	struct strvec keep;

	/* Of a search; complete after common_parse(). */
	struct search_options search_options;
	enum choice flaky, select;
	const char *rebuild;
	const char *time_limit;

	const struct option *options;
	struct arguments arguments;
};

#define OPT_OUTPUT(common)                                                    \
	OPT_GROUP("Output"),                                                  \
		OPT_BOOL(0, "json", &(common)->session.json,                  \
			 "print the result as JSON"),                         \
		OPT_BOOL('q', "quiet", &(common)->quiet, "show no progress"), \
		OPT_BOOL('v', "verbose", &(common)->session.verbose,          \
			 "show the steps' output"),                           \
		OPT_OPTIONAL("color", &(common)->color, "<when>",             \
			     "use colour: always, never or auto")

#define OPT_RECIPE(common)                                                    \
	OPT_GROUP("How to build and judge a commit"),                         \
		OPT_STRINGS('e', NULL, &(common)->session.source.lines,       \
			    "<step>",                                         \
			    "a line of the recipe; may be repeated"),         \
		OPT_STRING(0, "build", &(common)->build, "<cmd>",             \
			   "build with this before the command or script"),   \
		OPT_CHOICE("skip-on-build-error",                             \
			   &(common)->skip_on_build_error,                    \
			   "skip where --build fails (default), or stop"),    \
		OPT_STRING(0, "fail-pattern", &(common)->fail_pattern,        \
			   "<pattern>",                                       \
			   "a commit is bad only if a line matches"),         \
		OPT_STRING(0, "pass-pattern", &(common)->pass_pattern,        \
			   "<pattern>",                                       \
			   "a commit is good only if a line matches"),        \
		OPT_STRING(0, "name-pattern", &(common)->name_pattern,        \
			   "<pattern>",                                       \
			   "its first group names a test that failed"),       \
		OPT_STRING(0, "bad-when", &(common)->bad_when, "(fail|pass)", \
			   "with pass, find the commit that fixed it"),       \
		OPT_BOOL(0, "compare-output", &(common)->compare_output,      \
			 "good while it prints what the good end does"),      \
		OPT_STRING(0, "timeout", &(common)->timeout, "<duration>",    \
			   "stop the command after this long"),               \
		OPT_STRING(0, "on-timeout", &(common)->on_timeout, "<what>",  \
			   "then: skip (default), bad or abort"),             \
		OPT_STRINGS(0, "keep", &(common)->keep, "<path>",             \
			    "lay today's version over every commit"),         \
		OPT_BOOL(0, "ask", &(common)->session.source.ask,             \
			 "you judge: run the command, if any, then ask"),     \
		OPT_BOOL(0, "no-cache", &(common)->session.no_cache,          \
			 "neither restore nor store artifacts")

#define OPT_SEARCH(common)                                                     \
	OPT_GROUP("How sure the result must be"),                              \
		OPT_COUNT(0, "confirm", &(common)->search_options.confirm,     \
			  "runs on the culprit and its parents (default: 5)"), \
		OPT_BOOL(0, "no-confirm",                                      \
			 &(common)->search_options.no_confirm,                 \
			 "trust one verdict a commit"),                        \
		OPT_STRING(0, "rebuild", &(common)->rebuild, "<how>",          \
			   "confirm by a rebuild: clean, in-place or none"),   \
		OPT_CHOICE("flaky", &(common)->flaky,                          \
			   "weigh many runs from the start, or never"),        \
		OPT_NUMBER("confidence", &(common)->search_options.confidence, \
			   "<p>",                                              \
			   "how sure a flaky search must be (default: 0.99)"), \
		OPT_COUNT(0, "max-runs", &(common)->search_options.max_runs,   \
			  "give up after so many runs (default: 5000)"),       \
		OPT_BOOL(0, "any-failure",                                     \
			 &(common)->search_options.any_failure,                \
			 "take all failures as one"),                          \
		OPT_HUNT(common)

#define OPT_HUNT(common)                                                     \
	OPT_STRINGS(0, "test", &(common)->search_options.tests, "<text>",    \
		    "hunt tests with this in their names; may be repeated"), \
		OPT_CHOICE("select", &(common)->select,                      \
			   "run only the hunted tests (default), or all")

#define OPT_TIME_LIMIT(common)                                           \
	OPT_STRING(0, "time-limit", &(common)->time_limit, "<duration>", \
		   "then stop, with the best result so far")

#define OPT_PLACEMENT(placement)                                               \
	OPT_GROUP("Where probes run"),                                         \
		OPT_BOOL(0, "worktree", &(placement)->worktree,                \
			 "probe in a linked worktree, and leave yours alone"), \
		OPT_COUNT('j', "jobs", &(placement)->jobs,                     \
			  "probe in so many worktrees at once"),               \
		OPT_STRING(                                                    \
			0, "launcher", &(placement)->launcher, "<cmd>",        \
			"start each probe behind this command, such as srun"), \
		OPT_BOOL(0, "autostash", &(placement)->autostash,              \
			 "put modified files aside until the end"),            \
		OPT_BOOL(0, "no-hooks", &(placement)->no_hooks,                \
			 "do not run the post-checkout hook")

/* Whether the last word is a script or a program, which owns the rest. */
bool common_ends_with_script(const struct strvec *words);

/* The same for a command whose first word is a file, which may be a script. */
bool common_file_then_script(const struct strvec *words);

/* Parse the command line, and apply the output options and the time limit. */
void common_parse(struct common *common, const char **argv,
		  const struct option *options, const char *usage);

/* A usage error if more than `most` words are left, or a command. */
void common_limit_words(const struct common *common, size_t most);

/*
 * Give the session the recipe that the command line has after the first `skip`
 * words. Returns whether there is one; if it is `required` or is given in two
 * forms, that is a usage error instead.
 */
bool common_take_recipe(struct common *common, size_t skip, bool required);

/* Open the session with these flags, and load its recipe. Returns 0 or -1. */
int common_open(struct common *common, unsigned flags);

/* Release the session and the options, and return `code`. */
int common_end(struct common *common, int code);

#endif /* CMD_COMMON_H */
