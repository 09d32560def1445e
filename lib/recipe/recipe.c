#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

struct loader {
	struct recipe *recipe;
	struct problems problems;
	struct sha256 fingerprint;
	bool judges;
	bool adds_ask; /* after the last line */

	/* The line of an "ask" without guards, which ends every probe. */
	size_t last_ask;

	/* The line of an --if-needed edit that awaits a "build" or "run". */
	size_t unneeded;

	/* The variables that may differ from worker to worker. */
	struct strvec per_worker;
};

/* Look up the only variable that no step can change. */
static const char *constant(const char *name, void *data)
{
	const struct recipe *recipe = data;

	return strcmp(name, "BISECTX_RECIPE_DIR") ? NULL : recipe->dir;
}

static const char *inherited(const char *name, void *data)
{
	const char *value = constant(name, data);

	return value ? value : getenv(name);
}

static void add_contents(struct loader *loader, const struct strbuf *contents)
{
	struct digest digest;

	sha256_of(contents->buf, contents->len, &digest);
	sha256_addstr(&loader->fingerprint, digest.hex);
}

static void load_patch(struct loader *loader, struct recipe_syntax *syntax,
		       const char *name)
{
	char *path = path_absolute(name);
	struct input patch;

	if (!input_read_patch(&patch, path ? path : name, loader->recipe->host,
			      &loader->problems)) {
		syntax->patch = xstrdup(patch.copy ? patch.copy : patch.path);
		strvec_push(&loader->recipe->files, patch.path);
		add_contents(loader, &patch.text);
	}
	input_release(&patch);
	free(path);
}

static bool is_per_worker(const struct loader *loader, const char *raw)
{
	struct strvec names = STRVEC_INIT;
	bool found = false;

	word_list_variables(raw, &names);
	for (size_t i = 0; i < names.nr; i++)
		found |= strvec_contains(&loader->per_worker, names.v[i]);
	strvec_release(&names);
	return found;
}

static void note_variables(struct loader *loader,
			   const struct recipe_line *line,
			   const struct step *step)
{
	struct strvec *required = &loader->recipe->required;

	if (step->as && is_per_worker(loader, line->text))
		strvec_push(&loader->per_worker, step->as);
	for (size_t i = 0; step->verb == VERB_ENV && i < step->words.nr; i++) {
		const char *word = step->words.v[i];

		if (step->require && !strvec_contains(required, word))
			strvec_push(required, word);
		else if (is_per_worker(loader, line->syntax->words.v[i]))
			strvec_take(&loader->per_worker,
				    xstrndup(word, word_name_length(word)));
	}
}

static bool has_guards(const struct recipe_syntax *syntax)
{
	for (size_t i = 0; i < syntax->nr; i++) {
		if (step_option_is_guard(syntax->use[i].option))
			return true;
	}
	return false;
}

static void note_ask(struct loader *loader, const struct recipe_line *line)
{
	if (loader->last_ask && line->verb != VERB_ALWAYS &&
	    line->verb != VERB_SET) {
		problem_report(
			&loader->problems,
			"this step never runs, since the 'ask' on line %zu ends the probe",
			loader->last_ask);
		problem_hint(
			&loader->problems,
			"move it up, or make it an 'always' if it cleans up");
	}
	if (line->verb != VERB_ASK)
		return;
	loader->recipe->asks = true;
	if (!has_guards(line->syntax))
		loader->last_ask = line->line;
}

/* Record what the rest of the program must know before any step runs. */
static void note_traits(struct loader *loader,
			const struct step_builder *builder)
{
	const char *serial = syntax_option(builder->line->syntax, "serial");
	const struct step *step = builder->step;
	struct recipe *recipe = loader->recipe;
	bool measures = step->verb == VERB_MEASURE;

	if (step->verb == VERB_FIXUP || step->verb == VERB_REPLACE)
		recipe->edits = true;
	if (step_builder_has(builder, "artifact") ||
	    step_builder_has(builder, "fetch"))
		recipe->has_artifacts = true;
	if (step_builder_has(builder, "max-time") ||
	    (measures && !step_builder_has(builder, "value")))
		recipe->judges_time = true;
	recipe->compares_output |= step->compare_output;
	recipe->bad_when_pass |= step->bad_when_pass;
	if (measures && !step->has_max && !step->has_min)
		recipe->has_open_measure = true;
	if (serial && !is_per_worker(loader, serial))
		recipe->has_shared_serial = true;
	if (verb_judges(step->verb))
		loader->judges = true;
	if (step->verb == VERB_BUILD || step->verb == VERB_RUN)
		loader->unneeded = 0;
	else if (step->if_needed)
		loader->unneeded = step->line;
}

static void set_choice(struct recipe_settings *settings, enum setting key,
		       const char *value, struct problems *problems)
{
	static const char *const cleans[] = { "reset", "clean", NULL };
	static const char *const colors[] = { "auto", "always", "never", NULL };
	static const char *const truths[] = {
		"true", "false", "yes", "no", "on", "off", NULL,
	};
	int choice = problem_choose(problems, "value", value,
				    key == SETTING_CLEAN ? cleans :
				    key == SETTING_COLOR ? colors :
							   truths);

	if (choice < 0)
		return;
	if (key == SETTING_CLEAN)
		settings->clean = choice ? CLEAN_CLEAN : CLEAN_RESET;
	else if (key == SETTING_COLOR)
		xstrset(&settings->color, colors[choice]);
	else
		settings->no_submodules = choice % 2;
}

static void set(struct recipe_settings *settings, enum setting key,
		const char *value, struct problems *problems)
{
	if (!*value)
		problem_report(problems, "the value of '%s' is empty",
			       setting_names[key]);
	else if (key == SETTING_CWD)
		xstrset(&settings->cwd, value);
	else if (key == SETTING_LOGS)
		xstrset(&settings->logs, value);
	else if (key == SETTING_STATUS_MD)
		xstrset(&settings->status_md, value);
	else
		set_choice(settings, key, value, problems);
}

/* Apply a "set" step, given its raw key and value, or report why not. */
static void settings_apply(struct recipe_settings *settings,
			   const char *raw_key, const char *raw_value,
			   const struct variables *variables,
			   struct problems *problems)
{
	struct strbuf name = STRBUF_INIT, value = STRBUF_INIT;
	int key;

	word_unquote(&name, raw_key);
	key = problem_choose(problems, "setting", name.buf, setting_names);
	if (key >= 0 &&
	    word_expand(&value, raw_value, variables, problems) == WORD_KNOWN)
		set(settings, (enum setting)key, value.buf, problems);
	strbuf_release(&name);
	strbuf_release(&value);
}

/* Check a line, and give it to the recipe. */
static void add_line(struct loader *loader, const struct recipe_line *line)
{
	struct recipe *recipe = loader->recipe;
	const struct strvec *words = &line->syntax->words;
	struct variables environment = { inherited, recipe };
	struct step step;
	struct step_builder builder = {
		.recipe = recipe,
		.line = line,
		.variables = { constant, recipe, true },
		.problems = &loader->problems,
		.step = &step,
	};

	step_builder_run(&builder);
	if (step.patch)
		load_patch(loader, line->syntax, step.patch);
	if (step.verb == VERB_SET && words->nr == 2)
		settings_apply(&recipe->settings, words->v[0], words->v[1],
			       &environment, &loader->problems);
	note_variables(loader, line, &step);
	note_traits(loader, &builder);
	note_ask(loader, line);
	step_release(&step);
	*ARRAY_PUSH(recipe->line, recipe->nr, recipe->alloc) = *line;
}

static void check_whole(struct loader *loader)
{
	struct problems *problems = &loader->problems;

	problems->line = loader->unneeded;
	if (loader->unneeded)
		problem_report(
			problems,
			"'--if-needed' waits for a later 'build' or 'run' to fail, and none follows");
	problems->line = 0;
	if (loader->adds_ask && !loader->last_ask) {
		const struct recipe *recipe = loader->recipe;
		struct recipe_line line;

		recipe_line_init(
			&line, VERB_ASK,
			recipe->nr ? recipe->line[recipe->nr - 1].line + 1 : 1);
		recipe_line_describe(&line, "");
		sha256_addstr(&loader->fingerprint, line.whole);
		add_line(loader, &line);
	}
	if (loader->recipe->asks && loader->recipe->has_open_measure)
		problem_report(
			problems,
			"a 'measure' needs --max or --min if 'ask' judges too");
	if (loader->judges)
		return;
	problem_report(problems, "no step gives a verdict");
	problem_hint(
		problems,
		"add a 'test', 'hammer', 'measure', 'capture', 'ask', 'good' or 'bad' step");
}

static void load_text(struct loader *loader, const char *text)
{
	struct parser parser = { .next = text, .problems = &loader->problems };
	enum parse_outcome outcome;
	struct recipe_line line;
	bool complete = true;

	while ((outcome = parser_next(&parser, &line)) != PARSE_END) {
		if (outcome == PARSE_FAULT) {
			complete = false;
		} else {
			sha256_addstr(&loader->fingerprint, line.whole);
			if (line.verb == VERB_FILE)
				add_contents(loader, &line.syntax->body);
			add_line(loader, &line);
		}
		if (loader->recipe->nr > LIMIT_STEPS) {
			problem_report(&loader->problems,
				       "more steps than the limit of %d",
				       LIMIT_STEPS);
			return;
		}
		if (problems_too_many(&loader->problems))
			return;
	}
	/* A step that seems missing may be on a line that had an error. */
	if (complete)
		check_whole(loader);
}

static void load_lines(struct loader *loader, const struct strvec *lines)
{
	struct strbuf text = STRBUF_INIT;

	strvec_join(lines, '\n', &text);
	load_text(loader, text.buf);
	strbuf_release(&text);
}

/* The values are quoted, since the user's shell has expanded them already. */
static void add_test_options(struct loader *loader, struct recipe_line *line,
			     const struct strvec *options)
{
	for (size_t i = 0; i < options->nr; i++) {
		size_t len = strcspn(options->v[i], "=");
		const char *name = tempfmt("%.*s", (int)len, options->v[i]);
		const struct step_option *option = step_option_find(name);
		struct strbuf raw = STRBUF_INIT;

		if (option && options->v[i][len]) {
			if (option->kind != VALUE_NONE)
				text_add_shell_word(&raw,
						    options->v[i] + len + 1);
			syntax_add_option(line->syntax, option, raw.buf);
		} else {
			problem_unknown(&loader->problems, "unknown option",
					name, NULL);
		}
		sha256_addstr(&loader->fingerprint, options->v[i]);
		strbuf_release(&raw);
	}
}

/*
 * Load a recipe that is given as a command or a script. `argv` is what runs.
 * `source` has the arguments as the user typed them, after the name of the
 * `script` if there is one.
 */
static void load_command(struct loader *loader,
			 const struct recipe_source *source, const char *script,
			 const struct strvec *argv)
{
	struct strbuf shown = STRBUF_INIT;
	struct recipe_line line;

	if (source->build) {
		recipe_line_init(&line, VERB_BUILD, 1);
		if (*word_skip_blanks(source->build))
			line.syntax->command = xstrdup(source->build);
		if (source->skip_on_build_error)
			syntax_add_option(line.syntax,
					  step_option_find("skip-on-error"),
					  "");
		recipe_line_describe(&line, source->build);
		sha256_addstr(&loader->fingerprint, line.whole);
		add_line(loader, &line);
	}
	loader->recipe->is_command = true;
	if (source->subdir) {
		loader->recipe->settings.cwd = xstrdup(source->subdir);
		loader->recipe->cwd_tracked = source->subdir_tracked;
		sha256_addstr(&loader->fingerprint, source->subdir);
	}
	if (script)
		text_add_shell_word(&shown, path_basename(script));
	for (size_t i = 0; i < source->argv.nr; i++) {
		sha256_addstr(&loader->fingerprint, "argument");
		sha256_addstr(&loader->fingerprint, source->argv.v[i]);
		if (shown.len)
			strbuf_addch(&shown, ' ');
		text_add_shell_word(&shown, source->argv.v[i]);
	}
	if (source->ask)
		sha256_addstr(&loader->fingerprint, verb_name(VERB_ASK));
	recipe_line_init(&line, source->ask ? VERB_ASK : VERB_TEST,
			 loader->recipe->nr + 1);
	strvec_append(&line.syntax->argv, argv);
	add_test_options(loader, &line, &source->test_options);
	recipe_line_describe(&line, shown.buf);
	add_line(loader, &line);
	strbuf_release(&shown);
}

static void load_script(struct loader *loader,
			const struct recipe_source *source,
			const struct input *script)
{
	struct strvec argv = STRVEC_INIT;

	if (!script_command(script, &argv, &loader->problems)) {
		struct recipe *recipe = loader->recipe;
		struct strbuf text = STRBUF_INIT;

		strbuf_add(&text, script->text.buf, script->text.len);
		recipe->script.len = text.len;
		recipe->script.text = strbuf_detach(&text);
		recipe->script.word = argv.nr - 1;
		recipe->script.tracked = script->from_copy ||
					 script->state != RECIPE_FILE_OWN;
		strvec_append(&argv, &source->argv);
		add_contents(loader, &script->text);
		load_command(loader, source, script->path, &argv);
	}
	strvec_release(&argv);
}

static int check_plain_text(struct strbuf *text, struct problems *problems)
{
	if (typography_is_wide(text)) {
		problem_report(problems, "the file is in UTF-16");
		problem_hint(problems, "save it as UTF-8");
		return -1;
	}
	if (strlen(text->buf) < text->len) {
		problem_report(problems,
			       "the file is binary: it has a NUL byte");
		problem_hint(
			problems,
			"to run a program as the test, put '--' before it");
		return -1;
	}
	/* Accept a file whose lines end with CR alone. */
	if (!strchr(text->buf, '\n')) {
		for (char *cr = text->buf; (cr = strchr(cr, '\r')); cr++)
			*cr = '\n';
	}
	return 0;
}

static void load_recipe_file(struct loader *loader,
			     const struct recipe_source *source,
			     struct strbuf *text)
{
	struct problems *problems = &loader->problems;

	if (check_plain_text(text, problems) < 0)
		return;
	if (source->argv.nr) {
		problem_report(problems,
			       "a recipe takes no arguments, such as '%s'",
			       source->argv.v[0]);
		problem_hint(
			problems,
			"a script needs '#!' on its first line, or to be executable");
	} else if (source->build) {
		problem_report(problems, "'--build' does not go with a recipe");
		problem_hint(problems, "add a 'build' step to it instead");
	} else if (source->test_options.nr) {
		const char *option = source->test_options.v[0];

		problem_report(problems, "'--%.*s' does not go with a recipe",
			       (int)strcspn(option, "="), option);
		problem_hint(problems,
			     "give it to the recipe's 'test' step instead");
	} else {
		load_text(loader, text->buf);
	}
}

static void load_file(struct loader *loader, const struct recipe_source *source)
{
	struct problems *problems = &loader->problems;
	struct input input;

	strvec_push(&loader->recipe->files, source->path);
	if (!input_read_recipe(&input, source->path, loader->recipe->host,
			       problems) &&
	    !input_keep(&input, problems)) {
		if (script_classify(&input.text, input.executable) ==
		    FORM_SCRIPT) {
			load_script(loader, source, &input);
		} else {
			typography_drop_bom(&input.text);
			load_recipe_file(loader, source, &input.text);
		}
	}
	input_release(&input);
}

static void name_recipe(struct recipe *recipe,
			const struct recipe_source *source)
{
	const char *relative = NULL;

	if (!source->path) {
		recipe->name = xstrdup(source->lines.nr ? "-e" :
							  "command line");
		recipe->dir = xstrdup(source->dir ? source->dir : ".");
		return;
	}
	if (source->dir)
		relative = path_inside(source->path, source->dir);
	recipe->name = xstrdup(relative && *relative ? relative : source->path);
	recipe->dir = path_dirname(source->path);
}

static void load_kept_paths(struct loader *loader,
			    const struct recipe_source *source)
{
	struct recipe *recipe = loader->recipe;

	if (!source->keep.nr)
		return;
	recipe->edits = true;
	recipe->keep_from = source->keep_from;
	strvec_append(&recipe->keep, &source->keep);
	sha256_addstr(&loader->fingerprint, source->keep_from.hex);
	for (size_t i = 0; i < source->keep.nr; i++)
		sha256_addstr(&loader->fingerprint, source->keep.v[i]);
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
	struct loader loader = { .recipe = recipe, .adds_ask = source->ask };

	memset(recipe, 0, sizeof(*recipe));
	recipe->host = host;
	name_recipe(recipe, source);
	loader.problems.name = recipe->name;
	sha256_init(&loader.fingerprint);
	strvec_push(&loader.per_worker, "BISECTX_WORKER");

	if (source->path)
		load_file(&loader, source);
	else if (source->lines.nr)
		load_lines(&loader, &source->lines);
	else
		load_command(&loader, source, NULL, &source->argv);

	load_kept_paths(&loader, source);
	sha256_finish(&loader.fingerprint, &recipe->own_fingerprint);
	recipe_set_changes(recipe, &source->changes);
	strvec_release(&loader.per_worker);
	return loader.problems.nr ? -1 : 0;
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
	free(recipe->settings.color);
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
