/* Run the user's script at its own path, as it was at the start. */

#include "base/compat.h"
#include "base/file.h"
#include "git/commit.h"
#include "probe/probe-internal.h"
#include "worktree/edit-program.h"

/*
 * Whether the file at `full` must be written: 1 or 0, or -1 after a message.
 * One that git knows nothing of is the user's, or the build's, and stays.
 */
static int is_displaced(const struct probe *probe, const char *full)
{
	const struct recipe_script *script = &probe->setup.recipe->script;
	struct repo *repo = probe->setup.tree->repo;
	struct strbuf text = STRBUF_INIT;
	int displaced = 1;

	if (!file_read(full, &text)) {
		displaced = text.len != script->len ||
			    memcmp(text.buf, script->text, text.len);
		if (displaced && !script->tracked)
			displaced = commit_read_file(repo, probe->commit.hex,
						     script->path, &text);
	}
	strbuf_release(&text);
	return displaced;
}

int script_put_in_place(struct probe *probe, struct step *step)
{
	const struct recipe_script *script = &probe->setup.recipe->script;
	struct tree *tree = probe->setup.tree;
	char **word;
	int displaced;

	if (!script->path || !step->argv.nr)
		return 0;
	word = &step->argv.v[script->word];
	free(*word);
	*word = path_join(tree->top, script->path);
	displaced = is_displaced(probe, *word);
	if (displaced < 0 ||
	    (displaced && edit_write_program(tree, script->path, script->text,
					     script->len) == EDIT_FAILED))
		return probe_abort_last_error(probe);
	return 0;
}
