#include "base/compat.h"
#include "base/color.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/common.h"
#include "git/commit.h"
#include "session/recipe-setup.h"
#include "store/paths.h"

/* Enough to tell by; a program can be far larger than any recipe. */
#define START_BYTES ((size_t)64 << 10)

/* The options that have been parsed so far. */
static const struct common *parsing;

/* Returns whether `path` is a regular file that can be read. */
static bool read_start(const char *path, struct strbuf *text, bool *executable)
{
	struct stat st;
	bool ok;
	int fd;

	/* Reading from a pipe would take those bytes from the recipe. */
	if (stat(path, &st) < 0 || !S_ISREG(st.st_mode))
		return false;
	*executable = st.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	ok = fd >= 0 && (!fd_read_all(fd, text, START_BYTES) || errno == EFBIG);
	fd_close(&fd);
	return ok;
}

/* Read our copy of a missing file, or the file where the bisection began. */
static bool read_missing(const char *word, struct strbuf *text,
			 bool *executable)
{
	char *path = path_absolute(word);
	bool found = false;
	struct repo repo;

	if (!repo_open(&repo, NULL) && path) {
		char *state_dir = state_dir_path(&repo);
		char *copy = recipe_copy_path(
			path_temp(state_dir, RECIPE_COPIES_NAME), path);
		char *start = repo_read_file(&repo, "BISECT_START");
		const char *inside = path_inside(path, repo.top);

		found = read_start(copy, text, executable);
		if (!found && inside && start && *start) {
			start[strcspn(start, "\n")] = '\0';
			found = commit_read_file(&repo, start, inside, text) >
				0;
			*executable = true;
		}
		free(start);
		free(copy);
		free(state_dir);
	}
	repo_release(&repo);
	free(path);
	return found;
}

/*
 * What the first word of a recipe names, before a session is open. FORM_PROGRAM
 * is also a command on PATH, and a missing file if there is a `build` to make
 * it. A file that a checkout has removed is judged as it was when the search
 * started.
 */
static enum file_form recipe_word_form(const char *word, bool build)
{
	bool command = script_is_command(word), executable = false;
	bool exists = path_exists(word);
	struct strbuf text = STRBUF_INIT;
	enum file_form form = FORM_RECIPE;

	if (exists ? read_start(word, &text, &executable) :
		     read_missing(word, &text, &executable)) {
		form = script_classify(&text, executable || command);
		/* As in a shell, a bare name means the command on PATH. */
		if (command && form == FORM_SCRIPT &&
		    !after_prefix(text.buf, "#!"))
			form = FORM_PROGRAM;
	} else if (command || (build && !exists && strchr(word, '/'))) {
		form = FORM_PROGRAM;
	}
	strbuf_release(&text);
	return form;
}

bool common_ends_with_script(const struct strvec *words)
{
	return recipe_word_form(words->v[words->nr - 1], parsing->build) !=
	       FORM_RECIPE;
}

bool common_file_then_script(const struct strvec *words)
{
	return words->nr > 1 && common_ends_with_script(words);
}

static void choose_search_options(struct common *common)
{
	struct search_options *options = &common->search_options;

	if (common->rebuild)
		options->rebuild = REBUILD_CLEAN +
				   option_choose("--rebuild", common->rebuild,
						 rebuild_names + REBUILD_CLEAN);
	options->flaky = common->flaky == CHOICE_YES;
	options->no_flaky = common->flaky == CHOICE_NO;
	options->no_skip_on_build_error = common->skip_on_build_error ==
					  CHOICE_NO;
	options->select = common->select == CHOICE_YES;
	options->no_select = common->select == CHOICE_NO;
	options_refuse_both(options->tests.nr, "--test", options->any_failure,
			    "--any-failure");
	options_refuse_both(options->confirm, "--confirm", options->no_confirm,
			    "--no-confirm");
	if (isnan(options->confidence))
		options->confidence = 0;
	else if (options->confidence < 0.5 || options->confidence >= 1)
		usage_error(
			"'--confidence' takes a probability from 0.5 to below 1, such as 0.99");
}

void common_parse(struct common *common, const char **argv,
		  const struct option *options, const char *usage)
{
	static const char *const colors[] = { "always", "never", "auto", NULL };
	struct time_limit *limit = &common->session.time_limit;

	for (const struct option *o = options; o->type; o++) {
		if (o->value == &common->build &&
		    !common->arguments.takes_the_rest)
			common->arguments.takes_the_rest =
				common_ends_with_script;
	}
	common->options = options;
	common->search_options.confidence = NAN;
	parsing = common;
	options_parse(argv, options, usage, &common->arguments);
	parsing = NULL;
	choose_search_options(common);
	if (common->color && *common->color)
		option_choose("--color", common->color, colors);
	color_set_mode(common->color);
	message_set_quiet(common->quiet);
	limit->start = clock_now();
	if (common->time_limit &&
	    (parse_duration(common->time_limit, &limit->seconds) < 0 ||
	     limit->seconds <= 0))
		usage_error(
			"'--time-limit' takes a time such as 90s, 10m or 2h, not '%s'",
			common->time_limit);
}

void common_limit_words(const struct common *common, size_t most)
{
	const struct arguments *arguments = &common->arguments;

	if (arguments->words.nr > most || arguments->command.nr)
		usage_error("unexpected argument '%s'",
			    arguments->words.nr > most ?
				    arguments->words.v[most] :
				    arguments->command.v[0]);
}

static char *absolute(const char *path)
{
	char *whole = path_absolute(path);

	if (!whole)
		die("cannot name the current directory, which a checkout may have removed; go to the top of the work tree");
	return whole;
}

/* Take a script, a program or a recipe, and its arguments. */
static void take_file(const struct common *common, char **words,
		      struct recipe_source *source)
{
	const char *word = *words++;

	/* Alone, "." is a directory by mistake, and not the shell's command. */
	if ((!*words && !strcmp(word, ".")) ||
	    recipe_word_form(word, common->build) != FORM_PROGRAM)
		source->path = absolute(word);
	else if (strchr(word, '/') || script_is_command(word))
		strvec_push(&source->argv, word);
	else
		strvec_pushf(&source->argv, "./%s", word);
	while (*words)
		strvec_push(&source->argv, *words++);
}

/* Take the options that stand for those of a recipe's steps. */
static void take_step_options(const struct common *common, bool has_command,
			      struct recipe_source *source)
{
	const struct {
		const char *name, *value;
	} given[] = {
		{ "fail-pattern", common->fail_pattern },
		{ "pass-pattern", common->pass_pattern },
		{ "name-pattern", common->name_pattern },
		{ "bad-when", common->bad_when },
		{ "compare-output", common->compare_output ? "" : NULL },
		{ "timeout", common->timeout },
		{ "on-timeout", common->on_timeout },
	};

	for (size_t i = 0; i < ARRAY_SIZE(given); i++) {
		if (!given[i].value)
			continue;
		if (source->ask && strcmp(given[i].name, "timeout"))
			usage_error(
				"'--%s' cannot go with '--ask', since you are the judge",
				given[i].name);
		if (!has_command)
			usage_error(
				"'--%s' goes with a command or a script; in a recipe, give it to the 'test' step",
				given[i].name);
		strvec_pushf(&source->test_options, "%s=%s", given[i].name,
			     given[i].value);
	}
	source->skip_on_build_error = common->skip_on_build_error == CHOICE_YES;
	if (source->skip_on_build_error && !common->build)
		usage_error(
			"'--skip-on-build-error' goes with '--build'; in a recipe, write 'build --skip-on-error'");
}

bool common_take_recipe(struct common *common, size_t skip, bool required)
{
	const struct strvec *words = &common->arguments.words;
	const struct strvec *command = &common->arguments.command;
	struct recipe_source *source = &common->session.source;
	int forms = (words->nr > skip) + (command->nr > 0) +
		    (source->lines.nr > 0);

	if (forms > 1)
		usage_error(
			"give one recipe: a file, -e steps, or a command after '--'");
	if (common->build && ((!forms && !source->ask) || source->lines.nr))
		usage_error(
			"'--build' goes with a command after '--', or a script");
	forms += source->ask;
	if (!forms && required)
		usage_error(
			"missing recipe: give a file, -e steps, or a command after '--'");
	take_step_options(common, forms && !source->lines.nr, source);
	for (size_t i = 0; i < common->keep.nr; i++) {
		if (!*common->keep.v[i])
			usage_error("'--keep' is empty");
		strvec_take(&source->keep, absolute(common->keep.v[i]));
	}
	if (!forms)
		return false;

	source->dir = absolute(".");
	source->typed = true;
	if (words->nr > skip)
		take_file(common, words->v + skip, source);
	strvec_append(&source->argv, command);
	source->build = xstrdup_or_null(common->build);
	return true;
}

int common_open(struct common *common, unsigned flags)
{
	if (session_open(&common->session, flags) < 0)
		return -1;
	return setup_recipe(&common->session);
}

int common_end(struct common *common, int code)
{
	session_release(&common->session);
	options_release(common->options, &common->arguments);
	return code;
}
