#ifndef RECIPE_STEP_H
#define RECIPE_STEP_H

#include "base/oid.h"
#include "base/strvec.h"
#include "base/verdict.h"
#include "regex/pattern.h"

enum verb {
	VERB_BUILD,
	VERB_RUN,
	VERB_SERVICE,
	VERB_TEST,
	VERB_HAMMER,
	VERB_MEASURE,
	VERB_CAPTURE,
	VERB_ASK,
	VERB_CHECK,
	VERB_GOOD,
	VERB_BAD,
	VERB_SKIP,
	VERB_ABORT,
	VERB_FIXUP,
	VERB_REPLACE,
	VERB_FILE,
	VERB_REVERT,
	VERB_ENV,
	VERB_ALWAYS,
	VERB_SET,
	VERB_COUNT
};

const char *verb_name(enum verb verb);

/* Whether a step with this verb gives a verdict. */
bool verb_judges(enum verb verb);

/* Whether a command follows its options, and not words. */
bool verb_takes_command(enum verb verb);

/* What a step does when something goes wrong. */
enum reaction {
	REACT_ABORT,
	REACT_SKIP,
	REACT_BAD,
	REACT_IGNORE
};

enum fixup_source {
	FIXUP_PATCH,
	FIXUP_CHERRY_PICK,
	FIXUP_REVERT,
	FIXUP_FROM
};

/*
 * A step that is ready to run: its variables are expanded, its values parsed,
 * its revisions resolved and its verb's defaults filled in. Members are named
 * after their options, and are zero or NULL if they do not apply.
 */
struct step {
	enum verb verb;
	size_t line;
	const char *text; /* what follows the options, as written */

	char *command; /* for "sh -c" */
	struct strvec argv; /* instead of it: the "-- <cmd> <arg>..." form */

	/*
	 * The operands of a verb that takes no command: a verdict's reason; the
	 * paths of "fixup --from"; path, old and new of "replace"; the name of
	 * a "file"; "name=value" or names for "env".
	 */
	struct strvec words;
	const char *body; /* of "file" */

	bool has_range;
	struct oid range_from, range_to; /* either may be unset */
	struct strvec touches, if_commands, unless_commands; /* all must hold */

	const char *cwd;
	double timeout;
	enum reaction on_timeout;
	bool skip_on_error, once;
	uint64_t retries;

	struct strvec artifacts;
	const char *fetch, *prebuilt;

	const char *ready;
	struct pattern *ready_pattern;

	uint64_t attempts, min_passes, warmup;
	bool skip_on[256], abort_on[256]; /* by exit status */
	double max_time;
	const char *passed;
	struct pattern *fail_pattern, *pass_pattern, *name_pattern;
	bool bad_when_pass, compare_output;

	uint64_t jobs; /* 0 for all cores */
	uint64_t runs;
	double duration; /* --for */

	struct pattern *value;
	bool cpu;
	bool has_max, has_min;
	double max, min;

	const char *serial;
	uint64_t baud;
	enum reaction on_silence;

	const char *as;

	enum fixup_source source;
	const char *patch; /* the absolute path of our copy */
	struct oid rev;
	enum reaction on_conflict;

	bool is_regex;
	struct pattern *regex; /* words[1], compiled, under --regex */
	uint64_t count; /* 0 for all */
	enum reaction if_missing;

	bool if_needed, last, require;

	struct strvec strings; /* that its other members point to */
};

void step_release(struct step *step);

#endif /* RECIPE_STEP_H */
