/* Make a step of a line: its options, its operand, and its verb's defaults. */

#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/serial.h"
#include "base/text.h"
#include "base/units.h"
#include "recipe/recipe-internal.h"

static bool has_option(const struct parser *parser, const char *name)
{
	return recipe_line_option(parser->line, name);
}

/* Have the step free `text`, which may be NULL. */
static const char *own(struct parser *parser, char *text)
{
	if (text)
		strvec_take(&parser->step->strings, text);
	return text;
}

static void misuse(struct parser *parser, const char *what)
{
	const struct verb_spec *verb = &verb_specs[parser->line->verb];

	parser_error(parser, "'%s' %s", verb->name, what);
	parser_hint(parser, tempfmt("usage: %s %s", verb->name, verb->usage));
}

/*
 * Refuse a command that the shell cannot parse: its status would otherwise pass
 * for a failing test. We expand nothing in one, so check it only at load time.
 */
static void check_shell_syntax(struct parser *parser, const char *command)
{
	struct process sh = PROCESS_INIT;
	struct strbuf *err = strbuf_temp();

	strvec_pushl(&sh.args, SHELL_PATH, "-n", "-c", "--", command, NULL);
	if (!parser->why && process_capture(&sh, NULL, NULL, err) > 0 &&
	    !sh.signal)
		parser_error(parser, "the shell cannot read the command: %.*s",
			     (int)strcspn(err->buf, "\n"), err->buf);
	process_release(&sh);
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

static bool read_codes(const char *text, bool *codes)
{
	while (*text) {
		long first = take_code(&text), last = first;

		if (*text == '-') {
			text++;
			last = take_code(&text);
		}
		if (first < 0 || last < first || (*text && *text++ != ','))
			return false;
		while (first <= last)
			codes[first++] = true;
	}
	return true;
}

/* Compile a pattern for the option `name`; NULL after reporting. */
static struct pattern *compile_pattern(struct parser *parser, const char *name,
				       const char *text)
{
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(text, &why);

	if (!pattern)
		parser_error(parser, "bad pattern '%.100s' for '--%s': %s",
			     text, name, why.buf);
	strbuf_release(&why);
	return pattern;
}

static bool resolve(struct parser *parser, const char *name, struct oid *oid)
{
	const struct recipe_host *host = parser->recipe->host;
	char *nearest = NULL;
	int found = host->resolve ?
			    host->resolve(name, oid, &nearest, host->data) :
			    0;

	if (!host->resolve)
		parser_error(parser, "revision '%.100s' needs a repository",
			     name);
	else if (found < 0)
		parser_error(parser, "cannot look up revision '%.100s'", name);
	else if (!found)
		parser_unknown(parser, "unknown revision", name, nearest);
	free(nearest);
	return found > 0;
}

static bool read_range(struct parser *parser, const char *text)
{
	const struct recipe_host *host = parser->recipe->host;
	const char *dots = strstr(text, ".."), *from;
	struct step *step = parser->step;
	bool closed;

	if (!dots || dots[2] == '.' || !strcmp(text, ".."))
		return false;
	step->has_range = true;
	from = own(parser, xstrndup(text, (size_t)(dots - text)));
	closed = *from && resolve(parser, from, &step->range_from);
	closed &= dots[2] && resolve(parser, dots + 2, &step->range_to);
	/* Is it backwards? This runs git, so ask only at load time. */
	if (closed && !parser->why && host->is_ancestor &&
	    !oid_equal(&step->range_from, &step->range_to) &&
	    host->is_ancestor(&step->range_to, &step->range_from, host->data) >
		    0)
		parser_error(
			parser,
			"the range '%s' holds no commit; did you mean '%s..%s'?",
			text, dots + 2, from);
	return true;
}

static void read_choice(struct parser *parser, const struct step_option *option,
			const char *text, void *member)
{
	int choice = parser_choose(parser,
				   tempfmt("'--%s' value", option->name), text,
				   option->choices);

	if (option->kind == VALUE_SWITCH)
		*(bool *)member = choice > 0;
	else if (choice >= 0 && strcmp(option->choices[choice], "ignore"))
		*(enum reaction *)member = (enum reaction)choice;
	else
		*(enum reaction *)member = REACT_IGNORE;
}

/* Set the option's `member`. Returns what `text` should have been, or NULL. */
static const char *read_value(struct parser *parser,
			      const struct step_option *option,
			      const char *text, void *member)
{
	enum value_kind kind = option->kind;
	uint64_t most = option->most ? option->most : LIMIT_RUNS;
	uint64_t least = kind == VALUE_COUNT, *count = member;
	struct pattern **pattern = member;

	if (kind == VALUE_NONE) {
		*(bool *)member = true;
	} else if (kind == VALUE_LIMIT && has_option(parser, "value")) {
		if (parse_number(text, member) < 0)
			return "a number such as 12.5 or 64k";
	} else if (kind == VALUE_LIMIT || kind == VALUE_DURATION) {
		if (parse_duration(text, member) < 0 || *(double *)member <= 0)
			return "a duration above zero, such as 90, 1.5s, 200ms, 5m or 2h";
	} else if (kind == VALUE_COUNT || kind == VALUE_EXTRA) {
		if (parse_count(text, count) < 0 || *count < least ||
		    *count > most)
			return tempfmt("a whole number from %" PRIu64
				       " to %" PRIu64,
				       least, most);
	} else if (kind == VALUE_CODES) {
		if (!read_codes(text, member))
			return "exit codes up to 255, such as 2,64-78";
	} else if (kind == VALUE_PATTERN || kind == VALUE_GROUP) {
		*pattern = compile_pattern(parser, option->name, text);
		if (kind == VALUE_GROUP && *pattern &&
		    !pattern_groups(*pattern))
			return "a group in parentheses around the part to read";
	} else if (option->choices) {
		read_choice(parser, option, text, member);
	} else if (kind == VALUE_REVISION) {
		resolve(parser, text, member);
	} else if (kind == VALUE_RANGE) {
		if (!read_range(parser, text))
			return "<a>..<b>, <a>.. or ..<b>";
	} else if (kind == VALUE_NAME &&
		   (!*text || text[word_name_length(text)])) {
		return "a name of letters, digits and '_'";
	} else if (!*word_skip_blanks(text)) {
		parser_error(parser, "'--%s' is empty", option->name);
	} else if (kind == VALUE_TEXTS || kind == VALUE_COMMANDS) {
		strvec_push(member, text);
	} else {
		*(const char **)member = text;
	}
	return NULL;
}

static void read_option(struct parser *parser, const struct step_option *option,
			const char *use)
{
	bool command = option->kind == VALUE_COMMAND ||
		       option->kind == VALUE_COMMANDS;
	const char *raw = strchr(use, '='), *needed;
	const char *text = own(parser, word_expand(command ? NULL : parser,
						   raw ? raw + 1 : ""));
	void *member = (char *)parser->step + option->member;

	if (text && (needed = read_value(parser, option, text, member)))
		parser_error(parser, "'--%s' needs %s, not '%.100s'",
			     option->name, needed, text);
	else if (text && command)
		check_shell_syntax(parser, text);
}

/* Check which other options one needs, and which conflict with it. */
static void check_others(struct parser *parser,
			 const struct step_option *option)
{
	const struct strvec *uses = &parser->line->options;

	/* A service has a timeout by default. */
	if (option->needs && !has_option(parser, option->needs) &&
	    parser->line->verb != VERB_SERVICE)
		parser_error(parser, "'--%s' needs '--%s'", option->name,
			     option->needs);
	for (size_t i = 0; option->excludes && i < uses->nr; i++) {
		const char *other = step_option_find(uses->v[i])->name;

		if (text_list_has(option->excludes, other, strlen(other)))
			parser_error(
				parser,
				"'--%s' and '--%s' cannot be used together",
				option->name, other);
	}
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
		step->runs = !step->value && (step->has_max || step->has_min) ?
				     5 :
				     1;
	if (step->verb == VERB_CAPTURE && !(step->duration > 0))
		step->duration = 10;
	if (step->serial && !step->baud)
		step->baud = 115200;
}

static bool is_crash(int sig)
{
	return sig == SIGSEGV || sig == SIGABRT || sig == SIGBUS ||
	       sig == SIGFPE || sig == SIGILL || sig == SIGTRAP;
}

/* A code that is given to --skip-on or --abort-on gets no default. */
static void default_codes(const struct parser *parser, struct step *step)
{
	int last = parser->recipe->is_command ? 255 : STATUS_NOT_FOUND;

	if (!has_option(parser, "skip-on"))
		step->skip_on[EXIT_SKIP] = !step->abort_on[EXIT_SKIP];
	if (has_option(parser, "abort-on"))
		return;
	for (int code = STATUS_NOT_EXECUTABLE; code <= last; code++)
		step->abort_on[code] = !step->skip_on[code] &&
				       !is_crash(code - EXIT_SIGNAL(0));
}

/* These checks compare values, so they run only once all are known. */
static void check_values(struct parser *parser, const struct step *step)
{
	struct strvec rates = STRVEC_INIT;
	size_t code = 0;

	if (step->min_passes > step->attempts)
		parser_error(parser,
			     "impossible quorum: %" PRIu64 " passes in %s",
			     step->min_passes,
			     count_text(step->attempts, "attempt"));
	if (step->has_min && step->has_max && step->min > step->max)
		parser_error(parser,
			     "'--min' is above '--max', so nothing can pass");
	while (code <= 255 && !(step->skip_on[code] && step->abort_on[code]))
		code++;
	if (code <= 255)
		parser_error(
			parser,
			"exit code %zu is in both '--skip-on' and '--abort-on'",
			code);
	if (!step->baud)
		return;
	serial_list_bauds(&rates);
	parser_choose(parser, "baud rate", tempfmt("%" PRIu64, step->baud),
		      (const char *const *)rates.v);
	strvec_release(&rates);
}

static void read_command(struct parser *parser, struct step *step)
{
	step->command = xstrdup_or_null(parser->line->command);
	strvec_append(&step->argv, &parser->line->words);
	if (step->command)
		check_shell_syntax(parser, step->command);
	else if (!step->argv.nr && step->verb != VERB_ASK &&
		 !has_option(parser, "fetch") && !has_option(parser, "serial"))
		misuse(parser, "needs a command");
	if (step->verb == VERB_CHECK && !has_option(parser, "as"))
		misuse(parser, "needs '--as'");
	if (step->verb == VERB_CAPTURE && !has_option(parser, "fail-pattern") &&
	    !has_option(parser, "pass-pattern"))
		misuse(parser, "needs '--fail-pattern' or '--pass-pattern'");
}

/* The part of `path` below the directory that `variable` names. */
static const char *read_path(struct parser *parser, const char *path,
			     const char *variable, const char *place)
{
	const char *dir = parser_variable(parser, variable);
	const char *rest = dir ? path_inside(path, dir) : NULL;

	if (!path_stays_inside(rest ? rest : path)) {
		parser_error(parser, "'%.200s' is not a path inside %s", path,
			     place);
		parser_hint(parser,
			    "give it relative to that, without '..' or '.git'");
	}
	return rest ? rest : path;
}

/*
 * At load time, the caller reads the patch that `step->patch` names. If the
 * name depends on a variable, an earlier step may create the patch, so it is
 * used in place.
 */
static void read_patch_name(struct parser *parser, const char *name)
{
	const char *path = own(parser, path_join(parser->recipe->dir, name));
	struct input patch;

	parser->step->patch = path;
	if (parser->why) {
		input_read(parser, path, true, &patch);
		input_release(&patch);
	}
}

static void check_groups(struct parser *parser, const char *new)
{
	size_t groups = pattern_groups(parser->step->regex);

	for (; (new = strchr(new, '\\')) && new[1]; new += 2) {
		if (isdigit((unsigned char)new[1]) &&
		    (size_t)(new[1] - '0') > groups)
			parser_error(
				parser,
				"the replacement uses \\%c, but the pattern has %s",
				new[1], count_text(groups, "group"));
	}
}

/* The names of "env" hold no variables, so they are known at load time. */
static const char *read_env_word(struct parser *parser, const char *raw)
{
	const char *word = own(parser, word_expand(NULL, raw));
	int len = (int)word_name_length(word);

	if (parser->step->require) {
		if (!len || word[len])
			parser_error(parser,
				     "'%.100s' is not the name of a variable",
				     raw);
	} else if (!len || word[len] != '=') {
		parser_error(parser, "'%.100s' is not <name>=<value>", raw);
		parser_hint(parser, "quote a value that has spaces");
	} else if ((strstr(raw, "$(") || strchr(raw, '`')) &&
		   !strpbrk(raw, "'\\")) {
		parser_error(parser, "'env' runs no commands");
		parser_hint(
			parser,
			tempfmt("use 'check --as=%.*s <command>', or single quotes",
				len, word));
	}
	return word;
}

/* Check word `i`, and add it to the step; as "" if it is not known yet. */
static void read_word(struct parser *parser, struct step *step, size_t i)
{
	const char *raw = parser->line->words.v[i];
	const char *word = own(parser, word_expand(parser, raw));

	if (step->verb == VERB_ENV) {
		const char *unexpanded = read_env_word(parser, raw);

		word = word ? word : unexpanded;
	} else if (!word) {
		word = "";
	} else if (step->verb == VERB_FILE) {
		word = read_path(parser, word, "BISECTX_TMP", "$BISECTX_TMP");
	} else if (step->source == FIXUP_FROM ||
		   (step->verb == VERB_REPLACE && !i)) {
		word = read_path(parser, word, "BISECTX_TOP", "the work tree");
	} else if (step->verb == VERB_FIXUP) {
		read_patch_name(parser, word);
	} else if (step->verb == VERB_REPLACE && i == 1 && !*word) {
		parser_error(parser, "the text to replace is empty");
	} else if (step->is_regex && i == 1) {
		step->regex = compile_pattern(parser, "regex", word);
	} else if (step->regex) {
		check_groups(parser, word);
	}
	strvec_push(&step->words, word);
}

static void read_words(struct parser *parser, struct step *step)
{
	size_t least = verb_specs[step->verb].least_words;
	size_t most = verb_specs[step->verb].most_words;
	size_t nr = parser->line->words.nr;

	step->body = parser->line->body;
	if ((step->patch = parser->line->patch))
		return;
	if (has_option(parser, "from")) {
		step->source = FIXUP_FROM;
		most = SIZE_MAX;
	} else if (has_option(parser, "revert") ||
		   has_option(parser, "cherry-pick")) {
		step->source = has_option(parser, "revert") ? FIXUP_REVERT :
							      FIXUP_CHERRY_PICK;
		least = most = 0;
	}
	if (nr < least)
		misuse(parser, "needs more words");
	else if (nr > most)
		misuse(parser, "has too many words; quote one that has spaces");
	for (size_t i = 0; nr >= least && nr <= most && i < nr; i++)
		read_word(parser, step, i);
}

void step_make(struct parser *parser, const struct recipe_line *line,
	       bool guards_only, struct step *step)
{
	*step = (struct step){ line->verb, line->line, line->text };
	parser->line = line;
	parser->step = step;
	parser->partial = false;
	if (verb_judges(step->verb))
		step->on_timeout = REACT_SKIP;
	if (step->verb == VERB_REPLACE)
		step->if_missing = REACT_SKIP;
	for (size_t i = 0; i < line->options.nr; i++) {
		const struct step_option *o =
			step_option_find(line->options.v[i]);

		if (!guards_only || step_option_is_guard(o) ||
		    (!strcmp(o->name, "cwd") && (has_option(parser, "if") ||
						 has_option(parser, "unless"))))
			read_option(parser, o, line->options.v[i]);
		check_others(parser, o);
	}
	if (guards_only)
		return;
	step->has_max = has_option(parser, "max");
	step->has_min = has_option(parser, "min");
	default_amounts(step);
	if (verb_judges(step->verb))
		default_codes(parser, step);
	if (!parser->partial)
		check_values(parser, step);
	if (verb_takes_command(step->verb))
		read_command(parser, step);
	else
		read_words(parser, step);
}

int recipe_step(const struct recipe *recipe, size_t index, bool guards_only,
		recipe_variable_fn *variable, void *data, struct step *step,
		struct strbuf *why)
{
	struct parser parser = { recipe, .variable = variable, data, why };
	const struct recipe_line *line = &recipe->line[index];

	/* A "set" step was applied at load time, so do not expand it again. */
	step_make(&parser, line, guards_only || line->verb == VERB_SET, step);
	return parser.errors ? -1 : 0;
}

void step_release(struct step *step)
{
	free(step->command);
	strvec_release(&step->argv);
	strvec_release(&step->words);
	strvec_release(&step->touches);
	strvec_release(&step->if_commands);
	strvec_release(&step->unless_commands);
	strvec_release(&step->artifacts);
	strvec_release(&step->strings);
	pattern_free(step->ready_pattern);
	pattern_free(step->name_pattern);
	pattern_free(step->fail_pattern);
	pattern_free(step->pass_pattern);
	pattern_free(step->value);
	pattern_free(step->regex);
	memset(step, 0, sizeof(*step));
}
