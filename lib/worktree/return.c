#include "base/compat.h"
#include "base/alloc.h"
#include "base/message.h"
#include "git/change.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/checkout.h"
#include "worktree/return.h"

struct destination {
	const char *branch; /* or NULL */
	struct oid commit;
};

/* As git does: the user's changes come along, or stop the checkout. */
static int carry_changes(struct subrepo *subrepo, const char *branch,
			 const struct oid *commit)
{
	struct strbuf words = STRBUF_INIT;
	enum switch_result result = switch_to(&subrepo->dir, branch, commit,
					      &words);

	if (result == SWITCH_FAILED)
		error("cannot return to where the bisection started: %s",
		      words.buf);
	strbuf_release(&words);
	return result == SWITCH_FAILED || result == SWITCH_ERROR ? -1 : 0;
}

static int move_subrepo(struct subrepo *subrepo, void *data)
{
	const struct destination *to = data;
	const char *branch = *subrepo->prefix ? NULL : to->branch;
	const struct oid *commit = *subrepo->prefix ? &subrepo->wanted :
						      &to->commit;
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	/* Neither a bisection nor we leave HEAD on a branch; the user did. */
	if (!ret && !status.branch)
		ret = status.changes.nr ?
			      carry_changes(subrepo, branch, commit) :
			      checkout_subrepo(subrepo, branch, commit);
	work_status_release(&status);
	return ret;
}

bool tree_has_stash(const struct tree *tree)
{
	return undo_find(tree, UNDO_STASH, NULL);
}

int tree_return_to(struct tree *tree, const char *name)
{
	struct undo *home = undo_find(tree, UNDO_HOME, "");
	char *ref = xstrfmt("refs/heads/%s", name);
	struct destination to = { .branch = name };
	int ret = commit_lookup(tree->repo, ref, &to.commit);

	free(ref);
	if (!ret) {
		to.branch = NULL;
		ret = commit_lookup(tree->repo, name, &to.commit);
	}
	if (ret < 0)
		return -1;
	if (!ret) {
		warning("'%s', where the bisection started, is gone", name);
		return 0;
	}
	if (!home)
		return subrepo_each(tree, move_subrepo, &to);
	/* Stashed changes must go back onto the commit that they came from. */
	if (tree_has_stash(tree))
		return tree_finish(tree, TREE_GO_HOME) < 0 ?
			       -1 :
			       subrepo_each(tree, move_subrepo, &to);
	xstrset(&home->name, to.branch);
	home->commit = to.commit;
	return undo_save(tree, home) < 0 ? -1 : tree_finish(tree, TREE_GO_HOME);
}
