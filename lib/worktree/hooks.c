#include "base/compat.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

/* Run the post-checkout hook after each checkout, once the tree is ready. */

bool tree_runs_hooks(const struct tree *tree)
{
	return !undo_find(tree, UNDO_NO_HOOKS, NULL);
}

int tree_disable_hooks(struct tree *tree)
{
	if (!tree_runs_hooks(tree))
		return 0;
	return undo_save(tree, undo_new(UNDO_NO_HOOKS, NULL));
}

int hook_expect(struct tree *tree, const struct oid *from)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	const struct oid none = { "" };
	int exists = tree_runs_hooks(tree) ? hook_exists(tree->repo) : 0;

	tree->state->hook_is_due = true;
	tree->state->hook_from = from ? *from : none;
	if (exists <= 0 || (due && from))
		return exists < 0 ? -1 : 0;
	if (!due)
		due = undo_new(UNDO_HOOK_DUE, NULL);
	due->commit = tree->state->hook_from;
	return undo_save(tree, due);
}

static void describe_failure(struct strbuf *why, int status,
			     struct strbuf *output)
{
	const char *last_line;

	strbuf_trim(output);
	last_line = strrchr(output->buf, '\n');
	strbuf_addf(why, "the post-checkout hook failed with %s%s%s",
		    status_describe(status), output->len ? ": " : "",
		    last_line ? last_line + 1 : output->buf);
}

int tree_run_hook(struct tree *tree, struct strbuf *why)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	struct strbuf output = STRBUF_INIT;
	struct work_tree dir;
	struct oid head;
	int ret = 0;

	if (tree_runs_hooks(tree) && (due || tree->state->hook_is_due))
		ret = hook_exists(tree->repo);
	if (ret > 0) {
		orphans_watch_git(tree, tree->repo, &dir);
		dir.runs_hook = true;
		ret = commit_resolve(tree->repo, "HEAD", &head) < 0 ?
			      -1 :
			      hook_run(&dir,
				       due ? &due->commit :
					     &tree->state->hook_from,
				       &head, &output);
	}
	if (ret > 0)
		describe_failure(why, ret, &output);
	strbuf_release(&output);
	if (ret)
		return ret < 0 ? -1 : HOOK_FAILED;
	tree->state->hook_is_due = false;
	return undo_drop(tree, due);
}
