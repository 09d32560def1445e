/* Make a step of a line: read its options and its operand, and fill in
 * defaults. */

#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "recipe/recipe-internal.h"

/* Read an option's value into the member of the step that it sets. */

/* One option's value, expanded, and the member of the step that it sets. */
struct value {
	struct step_builder *builder;
	const struct step_option *option;
	const char *text;
	void *member;
};

static int refuse(const struct value *value, const char *expected)
{
	return problem_report(value->builder->problems,
			      "'--%s' needs %s, not '%.100s'",
			      value->option->name, expected, value->text);
}

static int read_duration(const struct value *value)
{
	double *seconds = value->member;

	if (parse_duration(value->text, seconds) < 0 || *seconds <= 0)
		return refuse(
			value,
			"a duration above zero, such as 90, 1.5s, 200ms, 5m or 2h");
	return 0;
}

static int read_count(const struct value *value)
{
	const struct step_option *option = value->option;
	uint64_t *count = value->member;

	if (!parse_count(value->text, count) && *count >= option->least &&
	    *count <= option->most)
		return 0;
	return refuse(value,
		      tempfmt("a whole number from %" PRIu64 " to %" PRIu64,
			      option->least, option->most));
}

/* Read an exit status and move past it; -1 if there is none. */
static long take_code(const char **text)
{
	const char *start = *text + strspn(*text, " ");
	char *end;
	long code = strtol(start, &end, 10);

	*text = end;
	return isdigit((unsigned char)*start) && code <= 255 ? code : -1;
}

static int read_codes(const struct value *value)
{
	const char *text = value->text;
	bool *codes = value->member;

	while (*text) {
		long first = take_code(&text), last = first;

		if (*text == '-') {
			text++;
			last = take_code(&text);
		}
		if (first < 0 || last < first || (*text && *text++ != ','))
			return refuse(value,
				      "exit codes up to 255, such as 2,64-78");
		while (first <= last)
			codes[first++] = true;
	}
	return 0;
}

/* Compile a pattern for `what`; NULL after reporting. */
static struct pattern *compile_pattern(struct step_builder *builder,
				       const char *what, const char *text)
{
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(text, &why);

	if (!pattern)
		problem_report(builder->problems,
			       "bad pattern '%.100s' for '--%s': %s", text,
			       what, why.buf);
	strbuf_release(&why);
	return pattern;
}

static int read_pattern(const struct value *value)
{
	struct pattern **pattern = value->member;

	*pattern = compile_pattern(value->builder, value->option->name,
				   value->text);
	return *pattern ? 0 : -1;
}

static enum reaction reaction_named(const char *name)
{
	if (!strcmp(name, "abort"))
		return REACT_ABORT;
	if (!strcmp(name, "skip"))
		return REACT_SKIP;
	return strcmp(name, "bad") ? REACT_IGNORE : REACT_BAD;
}

static int read_choice(const struct value *value)
{
	const struct step_option *option = value->option;
	int choice = problem_choose(value->builder->problems,
				    tempfmt("'--%s' value", option->name),
				    value->text, option->choices);

	if (choice < 0)
		return -1;
	if (option->kind == VALUE_SWITCH)
		*(bool *)value->member = choice;
	else
		*(enum reaction *)value->member =
			reaction_named(option->choices[choice]);
	return 0;
}

static int resolve(struct step_builder *builder, const char *name,
		   struct oid *oid)
{
	const struct recipe_host *host = builder->recipe->host;
	char *nearest = NULL;
	int found;

	if (!host->resolve)
		return problem_report(builder->problems,
				      "revision '%.100s' needs a repository",
				      name);
	found = host->resolve(name, oid, &nearest, host->data);
	if (found <= 0)
		problem_unknown(builder->problems,
				found ? "cannot look up revision" :
					"unknown revision",
				name, nearest);
	free(nearest);
	return found > 0 ? 0 : -1;
}

/* Whether the range is backwards. This runs git, so ask only at load time. */
static bool is_swapped(const struct step_builder *builder)
{
	const struct recipe_host *host = builder->recipe->host;
	const struct oid *from = &builder->step->range_from;
	const struct oid *to = &builder->step->range_to;

	return !builder->problems->why && host->is_ancestor &&
	       oid_is_set(from) && oid_is_set(to) && !oid_equal(from, to) &&
	       host->is_ancestor(to, from, host->data) > 0;
}

static int read_range(const struct value *value)
{
	const char *dots = strstr(value->text, "..");
	struct step *step = value->builder->step;
	char *from;
	int ret = 0;

	if (!dots || dots[2] == '.' || !strcmp(value->text, ".."))
		return refuse(value, "<a>..<b>, <a>.. or ..<b>");
	step->has_range = true;
	from = xstrndup(value->text, (size_t)(dots - value->text));
	if (*from && resolve(value->builder, from, &step->range_from) < 0)
		ret = -1;
	if (dots[2] && resolve(value->builder, dots + 2, &step->range_to) < 0)
		ret = -1;
	if (!ret && is_swapped(value->builder))
		ret = problem_report(
			value->builder->problems,
			"the range '%s' holds no commit; did you mean '%s..%s'?",
			value->text, dots + 2, from);
	free(from);
	return ret;
}

static bool is_command(const struct step_option *option)
{
	return option->kind == VALUE_COMMAND || option->kind == VALUE_COMMANDS;
}

static int read_text(const struct value *value)
{
	enum value_kind kind = value->option->kind;
	struct step_builder *builder = value->builder;

	if (!*word_skip_blanks(value->text))
		return problem_report(builder->problems, "'--%s' is empty",
				      value->option->name);
	if (kind == VALUE_TEXT || kind == VALUE_COMMAND)
		xstrset(value->member, value->text);
	else
		strvec_push(value->member, value->text);

	/* We expand nothing in a command, so check it only at load time. */
	if (is_command(value->option) && builder->variables.incomplete)
		return mistake_in_shell_syntax(builder->problems, value->text);
	return 0;
}

static int read_value(const struct value *value)
{
	switch (value->option->kind) {
	case VALUE_NONE:
		*(bool *)value->member = true;
		return 0;
	case VALUE_DURATION:
		return read_duration(value);
	case VALUE_LIMIT: {
		if (!step_builder_has(value->builder, "value"))
			return read_duration(value);
		if (parse_number(value->text, value->member) < 0)
			return refuse(value, "a number such as 12.5 or 64k");
		return 0;
	}
	case VALUE_COUNT:
		return read_count(value);
	case VALUE_CODES:
		return read_codes(value);
	case VALUE_PATTERN:
		return read_pattern(value);
	case VALUE_REACTION:
	case VALUE_SWITCH:
		return read_choice(value);
	case VALUE_REVISION:
		return resolve(value->builder, value->text, value->member);
	case VALUE_RANGE:
		return read_range(value);
	default:
		return read_text(value);
	}
}

static void read_option(struct step_builder *builder,
			const struct option_use *use)
{
	struct value value = { builder, use->option, NULL,
			       (char *)builder->step + use->option->member };
	struct strbuf text = STRBUF_INIT;
	enum word_state state = WORD_KNOWN;

	if (is_command(use->option))
		word_unquote(&text, use->raw);
	else
		state = word_expand(&text, use->raw, &builder->variables,
				    builder->problems);
	value.text = text.buf;
	if (state != WORD_KNOWN || read_value(&value) < 0)
		builder->partial = true;
	strbuf_release(&text);
}

/* Read what follows a step's options: its command, or its words. */

static void read_command(struct step_builder *builder)
{
	const struct recipe_syntax *syntax = builder->line->syntax;

	builder->step->command = xstrdup_or_null(syntax->command);
	strvec_append(&builder->step->argv, &syntax->argv);
	if (syntax->command && builder->variables.incomplete)
		mistake_in_shell_syntax(builder->problems, syntax->command);
	if (!syntax->command && !syntax->argv.nr &&
	    builder->step->verb != VERB_ASK &&
	    !step_builder_has(builder, "fetch") &&
	    !step_builder_has(builder, "serial"))
		step_builder_misuse(builder, "needs a command");
}

/* Add the next word to the step. Returns NULL if its value is not known yet. */
static const char *next_word(struct step_builder *builder)
{
	struct strvec *words = &builder->step->words;
	struct strbuf word = STRBUF_INIT;
	enum word_state state =
		word_expand(&word, builder->line->syntax->words.v[words->nr],
			    &builder->variables, builder->problems);

	strvec_take(words, strbuf_detach(&word));
	return state == WORD_KNOWN ? words->v[words->nr - 1] : NULL;
}

static int expect_words(struct step_builder *builder, size_t least, size_t most)
{
	size_t nr = builder->line->syntax->words.nr;

	if (nr < least)
		return step_builder_misuse(builder, "needs more words");
	if (nr <= most)
		return 0;
	step_builder_misuse(builder, "has too many words");
	if (most)
		problem_hint(builder->problems, "quote a word that has spaces");
	return -1;
}

/* Read the next word as a path below the directory that `variable` names. */
static void next_path(struct step_builder *builder, const char *variable,
		      const char *place)
{
	const struct variables *variables = &builder->variables;
	const char *dir = variables->get(variable, variables->data);
	const char *path = next_word(builder), *rest;
	struct strvec *words = &builder->step->words;

	if (!path)
		return;
	rest = dir ? path_inside(path, dir) : NULL;
	if (!path_stays_inside(rest ? rest : path)) {
		problem_report(builder->problems,
			       "'%.200s' is not a path inside %s", path, place);
		problem_hint(
			builder->problems,
			"give it relative to that, without '..' or '.git'");
	} else if (rest) {
		memmove(words->v[words->nr - 1], rest, strlen(rest) + 1);
	}
}

static void read_reason(struct step_builder *builder)
{
	const struct strvec *raw = &builder->line->syntax->words;
	struct strbuf reason = STRBUF_INIT;

	for (size_t i = 0; i < raw->nr; i++) {
		if (i)
			strbuf_addch(&reason, ' ');
		word_expand(&reason, raw->v[i], &builder->variables,
			    builder->problems);
	}
	if (reason.len)
		strvec_push(&builder->step->words, reason.buf);
	strbuf_release(&reason);
}

/*
 * At load time, the caller reads the patch that `step->patch` names. If the
 * name depends on a variable, an earlier step may create the patch, so it is
 * used in place.
 */
static void read_patch_name(struct step_builder *builder)
{
	const char *copy = builder->line->syntax->patch, *name;
	struct step *step = builder->step;

	if (copy) {
		step->patch = xstrdup(copy);
		return;
	}
	name = next_word(builder);
	if (name)
		step->patch = path_join(builder->recipe->dir, name);
	strvec_release(&step->words);
	if (step->patch && !builder->variables.incomplete)
		input_check_patch(step->patch, builder->problems);
}

static void read_fixup(struct step_builder *builder)
{
	struct step *step = builder->step;

	if (step_builder_has(builder, "from")) {
		step->source = FIXUP_FROM;
		expect_words(builder, 1, SIZE_MAX);
		while (step->words.nr < builder->line->syntax->words.nr)
			next_path(builder, "BISECTX_TOP", "the work tree");
	} else if (step_builder_has(builder, "cherry-pick")) {
		step->source = FIXUP_CHERRY_PICK;
		expect_words(builder, 0, 0);
	} else if (step_builder_has(builder, "revert")) {
		step->source = FIXUP_REVERT;
		expect_words(builder, 0, 0);
	} else if (!expect_words(builder, 1, 1)) {
		read_patch_name(builder);
	}
}

static void check_groups(struct step_builder *builder, const char *new)
{
	size_t groups = pattern_groups(builder->step->regex);

	for (; (new = strchr(new, '\\')) && new[1]; new += 2) {
		if (isdigit((unsigned char)new[1]) &&
		    (size_t)(new[1] - '0') > groups)
			problem_report(
				builder->problems,
				"the replacement uses \\%c, but the pattern has %zu group%s",
				new[1], groups, plural(groups));
	}
}

static void read_replace(struct step_builder *builder)
{
	struct step *step = builder->step;
	const char *old, *new;

	if (expect_words(builder, 3, 3) < 0)
		return;
	next_path(builder, "BISECTX_TOP", "the work tree");
	old = next_word(builder);
	new = next_word(builder);
	if (old && !*old)
		problem_report(builder->problems,
			       "the text to replace is empty");
	else if (old && step->is_regex)
		step->regex = compile_pattern(builder, "regex", old);
	if (new && step->regex)
		check_groups(builder, new);
}

static void read_file(struct step_builder *builder)
{
	builder->step->body = builder->line->syntax->body.buf;
	builder->step->body_len = builder->line->syntax->body.len;
	if (!expect_words(builder, 1, 1))
		next_path(builder, "BISECTX_TMP", "$BISECTX_TMP");
}

static void read_env_word(struct step_builder *builder, const char *raw)
{
	const char *word = next_word(builder);
	const char *name = word ? word : raw + (*raw == '"');
	size_t len = word_name_length(name);

	if (builder->step->require) {
		if (!word || !word_is_name(word))
			problem_report(builder->problems,
				       "'%.100s' is not the name of a variable",
				       raw);
	} else if (!len || name[len] != '=') {
		problem_report(builder->problems,
			       "'%.100s' is not <name>=<value>", raw);
		problem_hint(builder->problems,
			     "quote a value that has spaces");
	} else if ((strstr(raw, "$(") || strchr(raw, '`')) &&
		   !strpbrk(raw, "'\\")) {
		problem_report(builder->problems, "'env' runs no commands");
		problem_hint(
			builder->problems,
			"use 'check --as=%.*s <command>', or single quotes",
			(int)len, name);
	}
}

static void read_operand(struct step_builder *builder)
{
	switch (builder->step->verb) {
	case VERB_GOOD:
	case VERB_BAD:
	case VERB_SKIP:
	case VERB_ABORT:
		read_reason(builder);
		break;
	case VERB_FIXUP:
		read_fixup(builder);
		break;
	case VERB_REPLACE:
		read_replace(builder);
		break;
	case VERB_FILE:
		read_file(builder);
		break;
	case VERB_REVERT:
		expect_words(builder, 0, 0);
		break;
	case VERB_ENV: {
		const struct strvec *raw = &builder->line->syntax->words;

		expect_words(builder, 1, SIZE_MAX);
		for (size_t i = 0; i < raw->nr; i++)
			read_env_word(builder, raw->v[i]);
	} break;
	case VERB_SET:
		expect_words(builder, 2, 2);
		break;
	default:
		read_command(builder);
	}
}

static void start_step(struct step_builder *builder)
{
	memset(builder->step, 0, sizeof(*builder->step));
	builder->step->verb = builder->line->verb;
	builder->step->line = builder->line->line;
	builder->step->text = builder->line->text;
}

static bool guards_need(const struct step_builder *builder,
			const struct step_option *option)
{
	if (!strcmp(option->name, "cwd"))
		return step_builder_has(builder, "if") ||
		       step_builder_has(builder, "unless");
	return step_option_is_guard(option);
}

static void read_options(struct step_builder *builder, bool guards_only)
{
	const struct recipe_syntax *syntax = builder->line->syntax;

	for (const struct step_option *o = step_options; o->name; o++) {
		for (size_t i = 0; i < syntax->nr; i++) {
			if (syntax->use[i].option == o &&
			    (!guards_only || guards_need(builder, o)))
				read_option(builder, &syntax->use[i]);
		}
	}
}

static bool is_crash(int sig)
{
	return sig == SIGSEGV || sig == SIGABRT || sig == SIGBUS ||
	       sig == SIGFPE || sig == SIGILL || sig == SIGTRAP;
}

/* A code that is given to --skip-on or --abort-on gets no default. */
static void default_codes(struct step_builder *builder)
{
	struct step *step = builder->step;
	int last_abort = builder->line->syntax->argv.nr ? 255 :
							  STATUS_NOT_FOUND;

	if (!step_builder_has(builder, "skip-on"))
		step->skip_on[EXIT_SKIP] = !step->abort_on[EXIT_SKIP];
	if (step_builder_has(builder, "abort-on"))
		return;
	for (int code = STATUS_NOT_EXECUTABLE; code <= last_abort; code++)
		step->abort_on[code] = !step->skip_on[code] &&
				       !is_crash(code - EXIT_SIGNAL(0));
}

/* No option accepts zero for these, so zero means that it was not given. */
static void default_amounts(struct step *step)
{
	if (step->verb == VERB_SERVICE && !(step->timeout > 0))
		step->timeout = 60;
	if (step->verb == VERB_TEST && !step->attempts)
		step->attempts = 1;
	if (!step->min_passes)
		step->min_passes = step->attempts;
	if (step->verb == VERB_HAMMER && !step->runs && !(step->duration > 0))
		step->duration = 60;
	if (step->verb == VERB_MEASURE && !step->runs)
		step->runs = step->value || !(step->has_max || step->has_min) ?
				     1 :
				     5;
	if (step->verb == VERB_CAPTURE && !(step->duration > 0))
		step->duration = 10;
	if (step->serial && !step->baud)
		step->baud = 115200;
}

void step_builder_run(struct step_builder *builder)
{
	struct step *step = builder->step;

	start_step(builder);
	if (verb_judges(step->verb))
		step->on_timeout = REACT_SKIP;
	if (step->verb == VERB_REPLACE)
		step->if_missing = REACT_SKIP;
	read_options(builder, false);
	step->has_max = step_builder_has(builder, "max");
	step->has_min = step_builder_has(builder, "min");
	default_amounts(step);
	if (verb_judges(step->verb))
		default_codes(builder);
	read_operand(builder);
	step_builder_check_options(builder);
}

int recipe_step(const struct recipe *recipe, size_t index, bool guards_only,
		recipe_variable_fn *variable, void *data, struct step *step,
		struct strbuf *why)
{
	struct problems problems = { .why = why };
	struct step_builder builder = {
		.recipe = recipe,
		.line = &recipe->line[index],
		.variables = { variable, data },
		.problems = &problems,
		.step = step,
	};

	/* A "set" step was applied at load time, so do not expand it again. */
	if (guards_only || builder.line->verb == VERB_SET) {
		start_step(&builder);
		read_options(&builder, true);
	} else {
		step_builder_run(&builder);
	}
	return problems.nr ? -1 : 0;
}

void step_release(struct step *step)
{
	free(step->command);
	strvec_release(&step->argv);
	strvec_release(&step->words);
	strvec_release(&step->touches);
	strvec_release(&step->if_commands);
	strvec_release(&step->unless_commands);
	free(step->cwd);
	strvec_release(&step->artifacts);
	free(step->fetch);
	free(step->prebuilt);
	free(step->ready);
	pattern_free(step->ready_pattern);
	free(step->passed);
	pattern_free(step->name_pattern);
	pattern_free(step->fail_pattern);
	pattern_free(step->pass_pattern);
	pattern_free(step->value);
	free(step->serial);
	free(step->as);
	free(step->patch);
	pattern_free(step->regex);
	memset(step, 0, sizeof(*step));
}
