#include "base/compat.h"
#include "base/strbuf.h"
#include "recipe/grammar.h"

const struct verb_spec verb_specs[VERB_COUNT] = {
	[VERB_BUILD] = { "build", "<command>" },
	[VERB_RUN] = { "run", "<command>" },
	[VERB_SERVICE] = { "service", "<command>" },
	[VERB_TEST] = { "test", "<command>" },
	[VERB_HAMMER] = { "hammer", "<command>" },
	[VERB_MEASURE] = { "measure", "<command>" },
	[VERB_CAPTURE] = { "capture",
			   "<command> | --serial=<device> [<command>]" },
	[VERB_ASK] = { "ask", "[<command>]" },
	[VERB_CHECK] = { "check", "--as=<name> <command>" },
	[VERB_GOOD] = { "good", "[<reason>]", 0, SIZE_MAX },
	[VERB_BAD] = { "bad", "[<reason>]", 0, SIZE_MAX },
	[VERB_SKIP] = { "skip", "[<reason>]", 0, SIZE_MAX },
	[VERB_ABORT] = { "abort", "[<reason>]", 0, SIZE_MAX },
	[VERB_FIXUP] = { "fixup",
			 "<patch> | --cherry-pick=<rev> | --revert=<rev> | --from=<rev> <path>...",
			 1, 1 },
	[VERB_REPLACE] = { "replace", "<path> <old> <new>", 3, 3 },
	[VERB_FILE] = { "file", "<name> <<END", 1, 1 },
	[VERB_REVERT] = { "revert", "[--last]" },
	[VERB_ENV] = { "env", "<name>=<value>... | --require <name>...", 1,
		       SIZE_MAX },
	[VERB_ALWAYS] = { "always", "<command>" },
	[VERB_SET] = { "set", "<key> <value>", 2, 2 },
};

const char *const setting_names[] = {
	"clean", "cwd", "logs", "status-md", "color", "submodules", NULL,
};

#define ON(verb) (UINT32_C(1) << VERB_##verb)
#define ANY_STEP ((ON(COUNT) - 1) & ~ON(SET))
#define SETUP (ON(BUILD) | ON(RUN))
#define TESTS (ON(TEST) | ON(HAMMER))
#define LISTENERS (TESTS | ON(CAPTURE))
#define ANY_COMMAND \
	(SETUP | LISTENERS | ON(SERVICE) | ON(MEASURE) | ON(CHECK) | ON(ALWAYS))
#define JUDGES (LISTENERS | ON(MEASURE) | ON(ASK) | ON(GOOD) | ON(BAD))

#define AT(member) offsetof(struct step, member)

/* The first two are in the order of enum reaction, and so is "bad". */
static const char *const or_bad[] = { "abort", "skip", "bad", NULL };
static const char *const or_ignore[] = { "abort", "skip", "ignore", NULL };
static const char *const fail_or_pass[] = { "fail", "pass", NULL };

const struct step_option step_options[] = {
	{ "in-range", ANY_STEP, VALUE_RANGE, AT(has_range) },
	{ "touches", ANY_STEP, VALUE_TEXTS, AT(touches) },
	{ "if", ANY_STEP, VALUE_COMMANDS, AT(if_commands) },
	{ "unless", ANY_STEP, VALUE_COMMANDS, AT(unless_commands) },

	{ "cwd", ANY_COMMAND | ON(ASK), VALUE_TEXT, AT(cwd) },
	{ "timeout", ANY_COMMAND | ON(ASK), VALUE_DURATION, AT(timeout) },
	{ "on-timeout", ANY_COMMAND, VALUE_REACTION, AT(on_timeout), or_bad,
	  .needs = "timeout" },

	{ "skip-on-error", SETUP | ON(SERVICE), VALUE_NONE, AT(skip_on_error) },
	{ "retries", SETUP, VALUE_EXTRA, AT(retries) },
	{ "once", ON(RUN), VALUE_NONE, AT(once) },
	{ "artifact", ON(BUILD), VALUE_TEXTS, AT(artifacts) },
	{ "fetch", ON(BUILD), VALUE_COMMAND, AT(fetch) },
	{ "prebuilt", ON(BUILD), VALUE_COMMAND, AT(prebuilt),
	  .needs = "fetch" },
	{ "ready", ON(SERVICE), VALUE_COMMAND, AT(ready) },
	{ "ready-pattern", ON(SERVICE), VALUE_PATTERN, AT(ready_pattern) },

	{ "attempts", ON(TEST), VALUE_COUNT, AT(attempts) },
	{ "min-passes", ON(TEST), VALUE_COUNT, AT(min_passes),
	  .needs = "attempts" },
	{ "warmup", ON(TEST) | ON(MEASURE), VALUE_EXTRA, AT(warmup) },
	{ "skip-on", TESTS, VALUE_CODES, AT(skip_on) },
	{ "abort-on", TESTS, VALUE_CODES, AT(abort_on) },
	{ "max-time", TESTS, VALUE_DURATION, AT(max_time) },
	{ "passed", TESTS, VALUE_COMMAND, AT(passed),
	  .excludes = " fail-pattern pass-pattern " },
	{ "fail-pattern", LISTENERS, VALUE_PATTERN, AT(fail_pattern) },
	{ "pass-pattern", LISTENERS, VALUE_PATTERN, AT(pass_pattern) },
	{ "compare-output", ON(TEST), VALUE_NONE, AT(compare_output),
	  .excludes = " passed fail-pattern pass-pattern bad-when attempts " },
	{ "name-pattern", TESTS, VALUE_GROUP, AT(name_pattern) },
	{ "bad-when", LISTENERS, VALUE_SWITCH, AT(bad_when_pass),
	  fail_or_pass },

	{ "jobs", ON(HAMMER), VALUE_COUNT, AT(jobs), .most = LIMIT_JOBS },
	{ "for", ON(HAMMER) | ON(CAPTURE), VALUE_DURATION, AT(duration) },
	{ "runs", ON(HAMMER) | ON(MEASURE), VALUE_COUNT, AT(runs) },
	{ "value", ON(MEASURE), VALUE_GROUP, AT(value) },
	{ "cpu", ON(MEASURE), VALUE_NONE, AT(cpu), .excludes = " value " },
	{ "max", ON(MEASURE), VALUE_LIMIT, AT(max) },
	{ "min", ON(MEASURE), VALUE_LIMIT, AT(min) },
	{ "serial", ON(CAPTURE), VALUE_TEXT, AT(serial) },
	{ "baud", ON(CAPTURE), VALUE_COUNT, AT(baud), .needs = "serial" },
	{ "on-silence", ON(CAPTURE), VALUE_REACTION, AT(on_silence), or_bad },
	{ "as", ON(CHECK), VALUE_NAME, AT(as) },

	{ "cherry-pick", ON(FIXUP), VALUE_REVISION, AT(rev),
	  .excludes = " revert from " },
	{ "revert", ON(FIXUP), VALUE_REVISION, AT(rev), .excludes = " from " },
	{ "from", ON(FIXUP), VALUE_REVISION, AT(rev) },
	{ "on-conflict", ON(FIXUP), VALUE_REACTION, AT(on_conflict),
	  or_ignore },
	{ "regex", ON(REPLACE), VALUE_NONE, AT(is_regex) },
	{ "count", ON(REPLACE), VALUE_COUNT, AT(count) },
	{ "if-missing", ON(REPLACE), VALUE_REACTION, AT(if_missing),
	  or_ignore },
	{ "if-needed", ON(FIXUP) | ON(REPLACE), VALUE_NONE, AT(if_needed) },
	{ "last", ON(REVERT), VALUE_NONE, AT(last) },
	{ "require", ON(ENV), VALUE_NONE, AT(require),
	  .excludes = " in-range touches if unless " },
	{ NULL },
};

const char *verb_name(enum verb verb)
{
	return verb_specs[verb].name;
}

bool verb_judges(enum verb verb)
{
	return JUDGES >> verb & 1;
}

bool verb_takes_command(enum verb verb)
{
	return (ANY_COMMAND | ON(ASK)) >> verb & 1;
}

bool step_option_suits(const struct step_option *option, enum verb verb)
{
	return option->verbs >> verb & 1;
}

bool step_option_is_guard(const struct step_option *option)
{
	return option->verbs == ANY_STEP;
}

const char *grammar_fold(const char *name, size_t len)
{
	struct strbuf *folded = strbuf_temp();

	for (size_t i = 0; i < len; i++)
		strbuf_addch(folded, name[i] == '_' ?
					     '-' :
					     tolower((unsigned char)name[i]));
	return folded->buf;
}

enum verb verb_find(const char *name)
{
	enum verb verb = VERB_BUILD;

	while (verb < VERB_COUNT && strcmp(name, verb_name(verb)))
		verb++;
	return verb;
}

const struct step_option *step_option_find(const char *use)
{
	const char *name = grammar_fold(use, strcspn(use, "="));

	for (const struct step_option *o = step_options; o->name; o++) {
		if (!strcmp(name, o->name))
			return o;
	}
	return NULL;
}
