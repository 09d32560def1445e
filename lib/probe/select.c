/* Tell a verdict step's runner which tests are hunted, and which to run. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "probe/select.h"
#include "recipe/word.h"
#include "runner/select.h"

bool step_is_judged_by_status(const struct step *step)
{
	return (step->verb == VERB_TEST || step->verb == VERB_HAMMER) &&
	       !step->passed && !step->fail_pattern && !step->pass_pattern &&
	       !step->bad_when_pass && !step->compare_output;
}

/* Fewer tests would take less time, and so change a verdict on that. */
static bool may_select(const struct step *step)
{
	return step_is_judged_by_status(step) && !(step->max_time > 0);
}

/* It gets no words if it is more than one plain command, or has a comment. */
static void read_words(struct test_command *command, const struct step *step)
{
	const char *at = step->command, *end;

	strvec_append(&command->words, &step->argv);
	command->is_shell = at != NULL;
	for (; at && *(at = word_skip_blanks(at)); at = end) {
		end = word_find(at, WORD_BLANKS ";&|<>()`");
		if (!end || end == at || *at == '#' ||
		    end[strspn(end, " \t")] == '\n') {
			strvec_release(&command->words);
			return;
		}
		strvec_take(&command->words, xstrndup(at, (size_t)(end - at)));
	}
}

static void write_words(const struct test_command *command, struct step *step)
{
	struct strbuf text = STRBUF_INIT;

	if (!command->is_shell) {
		strvec_release(&step->argv);
		strvec_append(&step->argv, &command->words);
	} else if (command->words.nr) {
		strvec_join(&command->words, ' ', &text);
		strbuf_setlen(&text, text.len - 1);
		xstrset(&step->command, text.buf);
	}
	strbuf_release(&text);
}

/* The program, if the command starts with a relative path; or NULL. */
static const char *own_program(const struct test_command *command)
{
	const char *word = command->words.nr ? command->words.v[0] : "";

	return *word != '/' && strchr(word, '/') ? word : NULL;
}

static bool is_binary(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct strbuf *start = strbuf_temp();
	bool binary = fd >= 0 && fd_read_some(fd, start) > 0 &&
		      script_classify(start, true) == FORM_PROGRAM;

	fd_close(&fd);
	return binary;
}

static const char *any_value(const char *name UNUSED, void *data UNUSED)
{
	return "1";
}

bool selection_is_possible(const struct recipe *recipe,
			   const struct test_results *witness)
{
	struct strbuf why = STRBUF_INIT;
	bool possible = false;

	/* A package that dies outside its tests has none to select. */
	if (witness->failed.nr == 1 && witness->has_unlisted_failure &&
	    strvec_contains(&witness->unfinished, witness->failed.v[0]))
		return false;
	for (size_t i = 0; !possible && !recipe->asks && i < recipe->nr; i++) {
		struct test_command command = { .is_shell = false };
		struct step step;

		if (!verb_judges(recipe->line[i].verb))
			continue;
		(void)recipe_step(recipe, i, false, any_value, NULL, &step,
				  &why);
		read_words(&command, &step);
		command.runs_binary = own_program(&command) &&
				      !recipe->script.text;
		possible = may_select(&step) &&
			   test_command_can_select(
				   &command, witness->runner,
				   test_results_only_fail_to_load(witness));
		test_command_release(&command);
		step_release(&step);
	}
	strbuf_release(&why);
	return possible;
}

int selection_list_hunted(struct probe *probe)
{
	struct strbuf *list = strbuf_temp();

	if (!probe->tests.hunted.nr)
		return 0;
	strvec_join(&probe->tests.hunted, '\n', list);
	strvec_pushf(&probe->env, "BISECTX_TESTS=%s/.bisectx-tests",
		     probe->tmp);
	return probe_write_file(probe, ".bisectx-tests", list->buf, 0600);
}

/* Append the file of "go env -w", after a newline. */
static void read_go_settings(struct probe *probe, struct strbuf *text)
{
	static const char *const places[][2] = {
		{ "GOENV", "" },
		{ "XDG_CONFIG_HOME", "/go/env" },
		{ "HOME", "/Library/Application Support/go/env" },
		{ "HOME", "/.config/go/env" },
	};

	strbuf_addch(text, '\n');
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *start = variable_get(places[i][0], probe);

		if (start && *start &&
		    (!file_read(tempfmt("%s%s", start, places[i][1]), text) ||
		     strcmp(places[i][0], "HOME")))
			return;
	}
}

/*
 * Setting $GOFLAGS hides the flags of "go env -w", so ours start from those. It
 * also changes a makefile's variable of that name, so in that case Go gets our
 * flags in a copy of its settings.
 */
static void tell_runners(struct probe *probe, const struct step *step,
			 struct test_command *command)
{
	const char *exported = variable_get("GOFLAGS", probe), *flags;
	struct strbuf settings = STRBUF_INIT, *makefile = strbuf_temp();
	bool by_file = !exported &&
		       !file_read(path_temp(step->cwd, "Makefile"), makefile) &&
		       strstr(makefile->buf, "GOFLAGS");

	read_go_settings(probe, &settings);
	flags = strstr(settings.buf, "\nGOFLAGS=");
	if (flags && !(exported && *exported))
		strvec_take(&command->env,
			    xstrndup(flags + 1, strcspn(flags + 1, "\n")));
	test_command_prepare(command);
	if (may_select(step))
		test_command_select(command, probe->tests.runner,
				    &probe->tests.selected);
	for (size_t i = 0; i < command->env.nr; i++) {
		if (by_file && after_prefix(command->env.v[i], "GOFLAGS="))
			strbuf_addf(&settings, "\n%s\n", command->env.v[i]);
		else
			strvec_push(&probe->env, command->env.v[i]);
	}
	if (by_file) {
		strvec_pushl(&command->scripts, "go.env", settings.buf, NULL);
		strvec_pushf(&probe->env, "GOENV=%s/go.env", command->dir);
	}
	strbuf_release(&settings);
}

int selection_apply(struct probe *probe, struct step *step)
{
	char *dir = path_join(probe->tmp, ".bisectx-select");
	struct test_command command = { .is_hunting = probe->tests.hunted.nr,
					.stage = probe->tests.stage,
					.dir = dir,
					.variable = variable_get,
					.data = probe };
	int ret = 0;

	if (step_is_judged_by_status(step)) {
		read_words(&command, step);
		command.runs_binary =
			probe->tests.selected.nr && own_program(&command) &&
			is_binary(path_temp(step->cwd, own_program(&command)));
		tell_runners(probe, step, &command);
		write_words(&command, step);
	}
	for (size_t i = 0; !ret && i < command.scripts.nr; i += 2)
		ret = probe_write_file(probe,
				       path_temp(dir, command.scripts.v[i]),
				       command.scripts.v[i + 1], 0600);
	test_command_release(&command);
	free(dir);
	return ret;
}
