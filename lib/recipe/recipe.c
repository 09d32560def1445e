/* Load a recipe from a file, from lines, or from a script or a command. */

#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

struct loader {
	struct parser parser;
	struct recipe *recipe;
	const struct recipe_source *source;
	struct sha256 fingerprint;
	bool judges;

	/* The line of an "ask" without guards, which ends every probe. */
	size_t last_ask;

	/* The line of an --if-needed edit that awaits a "build" or "run". */
	size_t unneeded;

	/* The variables that may differ from worker to worker. */
	struct strvec per_worker;
};

static void add_contents(struct loader *loader, const char *data, size_t len)
{
	struct digest digest;

	sha256_of(data, len, &digest);
	sha256_addstr(&loader->fingerprint, digest.hex);
}

static void load_patch(struct loader *loader, struct recipe_line *line,
		       const char *name)
{
	char *absolute = path_absolute(name);
	const char *path = absolute ? absolute : name;
	struct input patch;

	if (!input_read(&loader->parser, path, true, &patch)) {
		line->patch = xstrdup(patch.copy ? patch.copy : path);
		strvec_push(&loader->recipe->files, path);
		add_contents(loader, patch.text.buf, patch.text.len);
	}
	input_release(&patch);
	free(absolute);
}

static void apply_setting(struct parser *parser,
			  struct recipe_settings *settings, const char *name,
			  const char *value)
{
	static const char *const cleans[] = { "reset", "clean", NULL };
	static const char *const colors[] = { "auto", "always", "never", NULL };
	static const char *const truths[] = {
		"true", "false", "yes", "no", "on", "off", NULL,
	};
	int key = parser_choose(parser, "setting", name, setting_names), choice;

	if (key >= 0 && !*value)
		parser_error(parser, "the value of '%s' is empty", name);
	else if (key == SETTING_CWD)
		xstrset(&settings->cwd, value);
	else if (key == SETTING_LOGS)
		xstrset(&settings->logs, value);
	else if (key == SETTING_STATUS_MD)
		xstrset(&settings->status_md, value);
	else if (key == SETTING_CLEAN)
		settings->clean = parser_choose(parser, "value", value,
						cleans) ?
					  CLEAN_CLEAN :
					  CLEAN_RESET;
	else if (key == SETTING_SUBMODULES)
		settings->no_submodules =
			parser_choose(parser, "value", value, truths) % 2;
	else if (key == SETTING_COLOR &&
		 (choice = parser_choose(parser, "value", value, colors)) >= 0)
		settings->color = colors[choice];
}

static bool is_per_worker(const struct loader *loader, const char *raw)
{
	const char *name;

	while ((name = word_next_variable(&raw))) {
		if (strvec_contains(&loader->per_worker, name))
			return true;
	}
	return false;
}

static void note_variables(struct loader *loader,
			   const struct recipe_line *line,
			   const struct step *step)
{
	const char *serial = recipe_line_option(line, "serial");
	struct strvec *required = &loader->recipe->required;

	if (serial && !is_per_worker(loader, serial))
		loader->recipe->has_shared_serial = true;
	if (step->as && is_per_worker(loader, line->text))
		strvec_push(&loader->per_worker, step->as);
	for (size_t i = 0; step->verb == VERB_ENV && i < step->words.nr; i++) {
		const char *word = step->words.v[i];

		if (step->require && !strvec_contains(required, word))
			strvec_push(required, word);
		else if (is_per_worker(loader, line->words.v[i]))
			strvec_take(&loader->per_worker,
				    xstrndup(word, word_name_length(word)));
	}
}

static void check_order(struct loader *loader, const struct recipe_line *line)
{
	bool ends = line->verb == VERB_ASK;

	if (loader->last_ask && line->verb != VERB_ALWAYS &&
	    line->verb != VERB_SET) {
		parser_error(
			&loader->parser,
			"this step never runs, since the 'ask' on line %zu ends the probe",
			loader->last_ask);
		parser_hint(&loader->parser,
			    "move it up, or make it an 'always'");
	}
	for (size_t i = 0; i < line->options.nr; i++)
		ends &= !step_option_is_guard(
			step_option_find(line->options.v[i]));
	if (ends)
		loader->last_ask = line->line;
	if (line->verb == VERB_BUILD || line->verb == VERB_RUN)
		loader->unneeded = 0;
	else if (recipe_line_option(line, "if-needed"))
		loader->unneeded = line->line;
	loader->judges |= verb_judges(line->verb);
}

/* Record what the rest of the program must know before any step runs. */
static void note_traits(struct recipe *recipe, const struct recipe_line *line,
			const struct step *step)
{
	bool measures = step->verb == VERB_MEASURE;

	recipe->asks |= step->verb == VERB_ASK;
	recipe->edits |= step->verb == VERB_FIXUP || step->verb == VERB_REPLACE;
	recipe->has_artifacts |= step->fetch ||
				 recipe_line_option(line, "artifact");
	recipe->judges_time |= recipe_line_option(line, "max-time") ||
			       (measures && !recipe_line_option(line, "value"));
	recipe->compares_output |= step->compare_output;
	recipe->bad_when_pass |= step->bad_when_pass;
	recipe->has_open_measure |= measures && !step->has_max &&
				    !step->has_min;
}

/* Check a line, and give it to the recipe. */
static void add_line(struct loader *loader, struct recipe_line *line)
{
	struct recipe *recipe = loader->recipe;
	struct step step;

	/* The fingerprint of a command is made of its arguments instead. */
	if (!recipe->is_command)
		sha256_addstr(&loader->fingerprint, line->whole);
	if (line->body)
		add_contents(loader, line->body, strlen(line->body));
	step_make(&loader->parser, line, false, &step);
	if (step.patch)
		load_patch(loader, line, step.patch);
	if (step.verb == VERB_SET && !loader->parser.partial)
		apply_setting(&loader->parser, &recipe->settings,
			      step.words.v[0], step.words.v[1]);
	note_variables(loader, line, &step);
	note_traits(recipe, line, &step);
	check_order(loader, line);
	step_release(&step);
	*ARRAY_PUSH(recipe->line, recipe->nr, recipe->alloc) = *line;
}

static void check_whole(struct loader *loader)
{
	const struct recipe *recipe = loader->recipe;
	struct parser *parser = &loader->parser;

	parser->number = loader->unneeded;
	if (loader->unneeded)
		parser_error(
			parser,
			"'--if-needed' waits for a later 'build' or 'run' to fail, and none follows");
	parser->number = 0;
	if (loader->source->ask && !loader->last_ask) {
		struct recipe_line line = { VERB_ASK, 1 };

		line.line += recipe->nr ? recipe->line[recipe->nr - 1].line : 0;
		recipe_line_describe(&line, "");
		add_line(loader, &line);
	}
	if (recipe->asks && recipe->has_open_measure)
		parser_error(
			parser,
			"a 'measure' needs --max or --min if 'ask' judges too");
	if (loader->judges)
		return;
	parser_error(parser, "no step gives a verdict");
	parser_hint(
		parser,
		"add a 'test', 'hammer', 'measure', 'capture', 'ask', 'good' or 'bad' step");
}

static void load_text(struct loader *loader, const char *text)
{
	struct parser *parser = &loader->parser;
	struct recipe_line line;
	bool complete = true;

	parser->next = text;
	for (int got; (got = parser_next(parser, &line));) {
		if (got > 0)
			add_line(loader, &line);
		complete &= got > 0;
		if (loader->recipe->nr > LIMIT_STEPS)
			parser_error(parser, "more steps than the limit of %d",
				     LIMIT_STEPS);
		if (loader->recipe->nr > LIMIT_STEPS ||
		    parser->errors > MOST_ERRORS_SHOWN)
			return;
	}
	/* A step that seems missing may be on a line that had an error. */
	if (complete)
		check_whole(loader);
}

static void load_build(struct loader *loader, const char *command)
{
	struct recipe_line line = { VERB_BUILD, 1 };

	if (*word_skip_blanks(command))
		line.command = xstrdup(command);
	if (loader->source->skip_on_build_error)
		strvec_push(&line.options, "skip-on-error");
	recipe_line_describe(&line, command);
	add_line(loader, &line);
}

/* The value is quoted, since the user's shell has expanded it already. */
static void add_test_option(struct loader *loader, struct recipe_line *line,
			    const char *given)
{
	const struct step_option *option = step_option_find(given);
	struct strbuf *use = strbuf_temp();

	sha256_addstr(&loader->fingerprint, given);
	if (!option || !strchr(given, '=')) {
		parser_unknown(&loader->parser, "unknown option", given, NULL);
		return;
	}
	if (option->kind != VALUE_NONE) {
		strbuf_addch(use, '=');
		text_add_shell_word(use, strchr(given, '=') + 1);
	}
	strvec_pushf(&line->options, "%s%s", option->name, use->buf);
}

/*
 * Load a recipe that is given as a command. `line` may have the words that run
 * a `script`; the arguments that the user typed follow those.
 */
static void load_command(struct loader *loader, struct recipe_line *line,
			 const char *script)
{
	const struct recipe_source *source = loader->source;
	struct recipe *recipe = loader->recipe;
	struct strbuf shown = STRBUF_INIT;

	if (source->build)
		load_build(loader, source->build);
	recipe->is_command = true;
	if (source->subdir) {
		recipe->settings.cwd = xstrdup(source->subdir);
		recipe->cwd_tracked = source->subdir_tracked;
		sha256_addstr(&loader->fingerprint, source->subdir);
	}
	if (script)
		text_add_shell_word(&shown, path_basename(script));
	strbuf_addstr(&shown, script && source->argv.nr ? " " : "");
	text_add_shell_words(&shown, &source->argv);
	for (size_t i = 0; i < source->argv.nr; i++) {
		sha256_addstr(&loader->fingerprint, "argument");
		sha256_addstr(&loader->fingerprint, source->argv.v[i]);
	}
	if (source->ask)
		sha256_addstr(&loader->fingerprint, verb_name(VERB_ASK));
	line->verb = source->ask ? VERB_ASK : VERB_TEST;
	line->line = recipe->nr + 1;
	strvec_append(&line->words, &source->argv);
	for (size_t i = 0; i < source->test_options.nr; i++)
		add_test_option(loader, line, source->test_options.v[i]);
	recipe_line_describe(line, shown.buf);
	add_line(loader, line);
	strbuf_release(&shown);
}

/* With the interpreter named, the script need not be executable. */
static int load_script(struct loader *loader, const struct input *input)
{
	const char *path = loader->source->path, *text = input->text.buf;
	const char *first = after_prefix(text, "#!");
	struct recipe_script *script = &loader->recipe->script;
	struct strbuf *argument = strbuf_temp();
	struct recipe_line line = { VERB_TEST };
	size_t len;

	if (after_prefix(text, BYTE_ORDER_MARK))
		return parser_error(
			&loader->parser,
			"the script starts with a byte order mark; save it without");
	if (text[strcspn(text, "\r\n")] == '\r')
		return parser_error(
			&loader->parser,
			"the script has CRLF line ends; save it with LF");
	first = first ? first + strspn(first, " \t") : SHELL_PATH;
	if (!(len = strcspn(first, " \t\n")))
		return parser_error(&loader->parser,
				    "no program follows the '#!'");

	/* As for the kernel, all that follows the program is one argument. */
	strvec_take(&line.words, xstrndup(first, len));
	strbuf_add(argument, first + len, strcspn(first + len, "\n"));
	strbuf_trim(argument);
	if (argument->len)
		strvec_push(&line.words, argument->buf);
	script->word = line.words.nr;
	strvec_push(&line.words,
		    input->copy && access(path, R_OK) < 0 ? input->copy : path);
	script->text = xstrndup(text, script->len = input->text.len);
	script->tracked = input->from_copy || input->state != RECIPE_FILE_OWN;
	add_contents(loader, text, script->len);
	load_command(loader, &line, path);
	return 0;
}

static void load_recipe_file(struct loader *loader, struct strbuf *text)
{
	const struct recipe_source *source = loader->source;
	const struct strvec *options = &source->test_options;
	struct parser *parser = &loader->parser;

	typography_drop_bom(text);
	if (typography_is_wide(text)) {
		parser_error(parser, "the file is in UTF-16; save it as UTF-8");
	} else if (strlen(text->buf) < text->len) {
		parser_error(parser, "the file is binary: it has a NUL byte");
		parser_hint(parser, "to run a program, put '--' before it");
	} else if (source->argv.nr) {
		parser_error(parser,
			     "a recipe takes no arguments, such as '%s'",
			     source->argv.v[0]);
		parser_hint(
			parser,
			"a script needs '#!' on its first line, or to be executable");
	} else if (source->build || options->nr) {
		const char *option = source->build ? "build" : options->v[0];

		parser_error(parser, "'--%.*s' does not go with a recipe",
			     (int)strcspn(option, "="), option);
		parser_hint(parser, "say it in the recipe's steps instead");
	} else {
		/* Accept a file whose lines end with CR alone. */
		if (!strchr(text->buf, '\n'))
			for (char *cr = text->buf; (cr = strchr(cr, '\r'));)
				*cr = '\n';
		load_text(loader, text->buf);
	}
}

static void load_file(struct loader *loader, const char *path, const char *dir)
{
	const char *relative = dir ? path_inside(path, dir) : NULL;
	struct input input;

	loader->recipe->name = xstrdup(relative && *relative ? relative : path);
	loader->recipe->dir = path_dirname(path);
	strvec_push(&loader->recipe->files, path);
	if (!input_read(&loader->parser, path, false, &input)) {
		if (script_classify(&input.text, input.executable) ==
		    FORM_SCRIPT)
			load_script(loader, &input);
		else
			load_recipe_file(loader, &input.text);
	}
	input_release(&input);
}

static void load_arguments(struct loader *loader,
			   const struct recipe_source *source)
{
	struct recipe_line line = { VERB_TEST };
	struct strbuf text = STRBUF_INIT;

	loader->recipe->name = xstrdup(source->lines.nr ? "-e" :
							  "command line");
	loader->recipe->dir = xstrdup(source->dir ? source->dir : ".");
	strvec_join(&source->lines, '\n', &text);
	if (source->lines.nr)
		load_text(loader, text.buf);
	else
		load_command(loader, &line, NULL);
	strbuf_release(&text);
}

void recipe_set_changes(struct recipe *recipe, const struct oid *changes)
{
	const char *both = tempfmt("%s %s", recipe->own_fingerprint.hex,
				   changes->hex);

	recipe->changes = *changes;
	recipe->fingerprint = recipe->own_fingerprint;
	if (oid_is_set(changes))
		sha256_of(both, strlen(both), &recipe->fingerprint);
}

int recipe_load(struct recipe *recipe, const struct recipe_source *source,
		const struct recipe_host *host)
{
	struct loader loader = { { recipe }, recipe, source };

	*recipe = (struct recipe){ .host = host, .edits = source->keep.nr };
	sha256_init(&loader.fingerprint);
	strvec_push(&loader.per_worker, "BISECTX_WORKER");
	if (source->path)
		load_file(&loader, source->path, source->dir);
	else
		load_arguments(&loader, source);
	if (loader.parser.errors > MOST_ERRORS_SHOWN)
		hint("there are more errors after these");
	if (source->keep.nr) {
		recipe->keep_from = source->keep_from;
		strvec_append(&recipe->keep, &source->keep);
		sha256_addstr(&loader.fingerprint, source->keep_from.hex);
	}
	for (size_t i = 0; i < source->keep.nr; i++)
		sha256_addstr(&loader.fingerprint, source->keep.v[i]);
	sha256_finish(&loader.fingerprint, &recipe->own_fingerprint);
	recipe_set_changes(recipe, &source->changes);
	strvec_release(&loader.per_worker);
	return loader.parser.errors ? -1 : 0;
}

int recipe_check_required(const struct recipe *recipe)
{
	int ret = 0;

	for (size_t i = 0; i < recipe->required.nr; i++) {
		const char *name = recipe->required.v[i];
		const char *value = getenv(name);

		if (!value || !*value)
			ret = error(
				"%s requires the variable '%s', which is %s",
				recipe->name, name,
				value ? "empty" : "not set");
	}
	if (ret < 0)
		hint("export what is missing, and run the same command again");
	return ret;
}

void recipe_release(struct recipe *recipe)
{
	for (size_t i = 0; i < recipe->nr; i++)
		recipe_line_release(&recipe->line[i]);
	free(recipe->line);
	free(recipe->name);
	free(recipe->dir);
	free(recipe->script.text);
	free(recipe->script.path);
	free(recipe->settings.cwd);
	free(recipe->settings.logs);
	free(recipe->settings.status_md);
	strvec_release(&recipe->required);
	strvec_release(&recipe->files);
	strvec_release(&recipe->keep);
	memset(recipe, 0, sizeof(*recipe));
}

void recipe_source_release(struct recipe_source *source)
{
	free(source->path);
	strvec_release(&source->lines);
	free(source->build);
	strvec_release(&source->argv);
	strvec_release(&source->test_options);
	strvec_release(&source->keep);
	free(source->dir);
	free(source->subdir);
	memset(source, 0, sizeof(*source));
}

bool recipe_has_verb(const struct recipe *recipe, enum verb verb)
{
	for (size_t i = 0; i < recipe->nr; i++) {
		if (recipe->line[i].verb == verb)
			return true;
	}
	return false;
}
