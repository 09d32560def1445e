#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/artifact.h"
#include "recipe/word.h"
#include "worktree/edit.h"

/* All that may shape what a build makes, so that the cache misleads nobody. */

/* With CC=clang in the environment, "$CC main.c" is another build. */
static void add_named_variables(struct sha256 *sha, const char *command)
{
	struct strvec names = STRVEC_INIT;

	word_list_variables(command, &names);
	for (size_t i = 0; i < names.nr; i++) {
		const char *name = names.v[i], *value = getenv(name);

		if (value && strcmp(name, "PWD") &&
		    !after_prefix(name, "BISECTX_")) {
			sha256_addstr(sha, name);
			sha256_addstr(sha, value);
		}
	}
	strvec_release(&names);
}

/* Append the file if it is a script; others may be the step's output. */
static void read_script(const char *path, struct strbuf *text)
{
	const size_t largest = 1 << 20;
	struct stat st;

	if (stat(path, &st) < 0 || !S_ISREG(st.st_mode) ||
	    file_read_at_most(path, largest, text) < 0 ||
	    (!after_prefix(text->buf, "#!") && !has_suffix(path, ".sh")))
		strbuf_reset(text);
}

/* The commit says nothing of an untracked script, or one outside the tree. */
static void add_named_scripts(struct probe *probe,
			      const struct artifacts *artifacts,
			      const char *dir, const char *command)
{
	static const char separators[] = " \t\n;&|()<>`";

	while (*(command += strspn(command, separators))) {
		struct strbuf word = STRBUF_INIT, text = STRBUF_INIT;
		const char *beside;
		char *path, *tidied;
		bool made = false;

		for (; *command && !strchr(separators, *command); command++) {
			if (!strchr("'\"{}", *command))
				strbuf_addch(&word, *command);
		}
		beside = after_prefix(word.buf, "$BISECTX_RECIPE_DIR/");
		path = path_join(beside ? probe->setup.recipe->dir : dir,
				 beside ? beside : word.buf);
		tidied = path_absolute(path);
		for (size_t i = 0; tidied && i < artifacts->paths.nr; i++)
			made |= path_inside(tidied, artifacts->paths.v[i]) !=
				NULL;
		if (!made)
			read_script(path, &text);
		sha256_add(&probe->inputs, text.buf, text.len);
		strbuf_release(&word);
		strbuf_release(&text);
		free(path);
		free(tidied);
	}
}

static void add_to_inputs(struct probe *probe, const struct step *step,
			  const struct artifacts *artifacts)
{
	char *dir = step_directory(probe, step);
	const char *below = path_inside(dir, probe->setup.tree->top);
	const char *const commands[] = { step->command, step->fetch };

	sha256_addstr(&probe->inputs, below ? below : dir);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const char *command = commands[i] ? commands[i] : "";

		sha256_addstr(&probe->inputs, command);
		add_named_variables(&probe->inputs, command);
		if (probe->use_cache && probe->setup.recipe->has_artifacts)
			add_named_scripts(probe, artifacts, dir, command);
	}
	/* An edit that is undone by now may have shaped an earlier build. */
	if (probe->use_cache)
		edit_digest(probe->setup.tree, &probe->inputs);
	free(dir);
}

void artifacts_make_key(struct artifacts *artifacts, struct probe *probe,
			const struct step *step)
{
	struct sha256 sha;

	add_to_inputs(probe, step, artifacts);
	sha = probe->inputs;
	sha256_addstr(&sha, probe->commit.hex);
	if (probe->setup.tree->no_submodules)
		sha256_addstr(&sha, "set submodules false");
	for (size_t i = 0; i < artifacts->names.nr; i++)
		sha256_addstr(&sha, artifacts->names.v[i]);
	sha256_finish(&sha, &artifacts->key);
}
