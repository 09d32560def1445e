/*
 * The files that the steps must find in the tree: the user's script as it was
 * at the start, the command's directory, and the files that we laid.
 */

#include "base/compat.h"
#include "base/file.h"
#include "git/change.h"
#include "git/commit.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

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

/* Ignored files can keep a directory in being that the commit does not have. */
static int has_directory(const struct probe *probe, const char *cwd)
{
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct oid head;

	for (size_t i = 0; i < probe->laid.nr; i++) {
		if (path_inside(probe->laid.v[i], cwd) ||
		    path_inside(cwd, probe->laid.v[i]))
			return 1;
	}
	return commit_resolve(dir.repo, "HEAD", &head) < 0 ?
		       -1 :
		       changes_tree_has(&dir, &head, cwd);
}

int script_require_directory(struct probe *probe)
{
	const struct recipe *recipe = probe->setup.recipe;
	const char *cwd = recipe->settings.cwd;
	const char *full;
	int has;

	if (!recipe->is_command || !cwd)
		return 0;
	has = recipe->cwd_tracked ? has_directory(probe, cwd) : 1;
	if (has < 0)
		return probe_abort_last_error(probe);
	if (!has)
		return verdict_advise(
			probe, VERDICT_SKIP,
			tempfmt("this commit has no directory '%s', where the command was typed",
				cwd),
			"to test such commits too, type at the top a command that finds its own way");
	/* A worktree lacks an untracked one, such as a build's. */
	full = path_temp(probe->setup.tree->top, cwd);
	if (dir_create(full) < 0)
		return probe_abort_errno(probe, "make", full, NULL);
	return 0;
}

void script_check_laid_files(struct probe *probe, const struct step *step)
{
	struct pending_verdict *pending = &probe->pending;
	struct strvec changed = STRVEC_INIT;

	if (pending->decided && pending->verdict != VERDICT_GOOD &&
	    !(pending->verdict == VERDICT_BAD && step->bad_when_pass))
		return;
	if (edit_list_overwritten(probe->setup.tree, &probe->laid, &changed) <
	    0) {
		probe_abort_last_error(probe);
	} else if (changed.nr) {
		pending_verdict_release(pending);
		verdict_advise(
			probe, VERDICT_SKIP,
			tempfmt("a step changed '%s', which we laid over this commit, so the test may not have seen it",
				changed.v[0]),
			"take out any 'git reset', 'checkout', 'stash' or 'clean': we restore tracked files after each probe;\n"
			"if a build writes that file, bring along what it is made from instead");
	}
	strvec_release(&changed);
}
