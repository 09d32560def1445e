#include "base/compat.h"
#include "base/color.h"
#include "base/file.h"
#include "cmd/common.h"

bool common_ends_with_script(const struct strvec *words)
{
	const char *path = words->v[words->nr - 1];
	char start[2];
	struct stat st;
	bool script;
	int fd;

	/* Reading from a pipe would take those bytes from the recipe. */
	if (stat(path, &st) < 0 || !S_ISREG(st.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	script = fd >= 0 && read(fd, start, 2) == 2 && !memcmp(start, "#!", 2);
	fd_close(&fd);
	return script;
}

static void choose_search_options(struct common *common)
{
	struct search_options *options = &common->search_options;

	options->flaky = common->flaky == CHOICE_YES;
	options->no_flaky = common->flaky == CHOICE_NO;
	if (options->confirm && options->no_confirm)
		usage_error(
			common->usage,
			"'--confirm' and '--no-confirm' cannot go together");
	if (isnan(options->confidence))
		options->confidence = 0;
	else if (options->confidence < 0.5 || options->confidence >= 1)
		usage_error(
			common->usage,
			"'--confidence' takes a probability from 0.5 to below 1, such as 0.99");
}

void common_parse(struct common *common, int argc, const char **argv,
		  const struct option *options)
{
	if (!common->arguments.takes_the_rest)
		common->arguments.takes_the_rest = common_ends_with_script;
	common->search_options.confidence = NAN;
	options_parse(argc, argv, options, common->usage, &common->arguments);
	choose_search_options(common);
	if (common->color && color_set_mode(common->color) < 0)
		usage_error(common->usage,
			    "'--color' takes always, never or auto, not '%s'",
			    common->color);
	message_set_quiet(common->quiet);
}

void common_limit_words(const struct common *common, size_t most)
{
	const struct arguments *arguments = &common->arguments;

	if (arguments->words.nr > most || arguments->command.nr)
		usage_error(common->usage, "unexpected argument '%s'",
			    arguments->words.nr > most ?
				    arguments->words.v[most] :
				    arguments->command.v[0]);
}

bool common_take_recipe(const struct common *common, size_t skip, bool required,
			struct session *session)
{
	const struct strvec *words = &common->arguments.words;
	const struct strvec *command = &common->arguments.command;
	struct recipe_source *source = &session->source;
	int forms = (words->nr > skip) + (command->nr > 0) +
		    (common->lines.nr > 0);

	session->json = common->json;
	session->verbose = common->verbose;
	session->no_cache = common->no_cache;
	if (forms > 1)
		usage_error(
			common->usage,
			"give one recipe: a file, -e steps, or a command after '--'");
	if (common->build && (!forms || common->lines.nr))
		usage_error(
			common->usage,
			"'--build' goes with a command after '--', or a script");
	if (!forms && required)
		usage_error(
			common->usage,
			"missing recipe: give a file, -e steps, or a command after '--'");
	if (!forms)
		return false;

	source->dir = path_absolute(".");
	if (!source->dir)
		die("cannot name the current directory, which a checkout may have removed; go to the top of the work tree");
	if (words->nr > skip)
		source->path = path_absolute(words->v[skip]);
	for (size_t i = skip + 1; i < words->nr; i++)
		strvec_push(&source->argv, words->v[i]);
	strvec_append(&source->argv, command);
	strvec_append(&source->lines, &common->lines);
	source->build = xstrdup_or_null(common->build);
	return true;
}

void common_release(struct common *common)
{
	strvec_release(&common->lines);
	arguments_release(&common->arguments);
}
