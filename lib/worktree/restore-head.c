#include "base/compat.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

/* End a search: restore HEAD, then the files that were moved aside. */

static int go_to(struct subrepo *subrepo, const struct undo *original)
{
	struct oid tip;
	int found = 0;

	if (original->name)
		found = commit_lookup(subrepo->dir.repo,
				      tempfmt("refs/heads/%s", original->name),
				      &tip);
	if (found < 0)
		return -1;
	if (found)
		return checkout_subrepo(subrepo, original->name, &tip);
	found = commit_lookup(subrepo->dir.repo, original->commit.hex, &tip);
	if (!found)
		warning("%.*s, where the search started, is gone, so HEAD stays where it is",
			OID_SHORT, original->commit.hex);
	if (found <= 0)
		return found;
	if (original->name)
		warning("the branch '%s' is gone, so HEAD is detached where it was",
			original->name);
	return checkout_subrepo(subrepo, NULL, &original->commit);
}

/*
 * We always detach HEAD, so a subrepo that is on a branch is the user's again.
 * If the superproject is, so are the changes in its submodules.
 */
static int save_or_keep_changes(struct subrepo *subrepo, void *user_subrepos)
{
	if (subrepo_read_status(subrepo) < 0)
		return -1;
	if (subrepo->status.branch ||
	    (subrepo->status.changes.nr && strvec_contains(user_subrepos, "")))
		strvec_push(user_subrepos, subrepo->prefix);
	else if (save_changes_and_restore(subrepo) < 0)
		return -1;
	return warn_of_new_commits(subrepo);
}

static int check_out_original(struct subrepo *subrepo, void *user_subrepos)
{
	const struct undo *original = undo_find(subrepo->tree, UNDO_HEAD,
						subrepo->prefix);

	if (strvec_contains(user_subrepos, subrepo->prefix))
		return submodules_populate(subrepo);
	if (original && (!*subrepo->prefix ||
			 oid_equal(&original->other, &subrepo->wanted)))
		return go_to(subrepo, original);
	return checkout_subrepo(subrepo, NULL, &subrepo->wanted);
}

/* A rebase detaches HEAD too, but what it has is none of ours to undo. */
static int refuse_if_user_is_busy(struct tree *tree)
{
	struct work_tree dir = { .repo = tree->repo };
	int detached;

	if (tree->state->active)
		return 0;
	detached = switch_is_detached(&dir);
	return detached > 0 ? repo_require_idle(tree->repo) : detached;
}

static int run_last_hook(struct tree *tree)
{
	struct strbuf why = STRBUF_INIT;
	int ret = tree_run_hook(tree, &why);

	if (ret == HOOK_FAILED)
		warning("%s", why.buf);
	strbuf_release(&why);
	return ret < 0 ? -1 : 0;
}

/* Put HEAD where it is to be. The tree is then no longer claimed. */
static int restore_head(struct tree *tree, enum tree_return where)
{
	struct strvec user_subrepos = STRVEC_INIT;
	bool leaving = where == TREE_GO_HOME;
	int ret = leaving ? refuse_if_user_is_busy(tree) : 0;

	tree->state->active = false;
	if (!ret)
		ret = recover_checkouts(tree);
	if (!ret && leaving &&
	    (subrepo_each(tree, save_or_keep_changes, &user_subrepos) < 0 ||
	     subrepo_each(tree, check_out_original, &user_subrepos) < 0 ||
	     submodules_discard_copies(tree) < 0))
		ret = -1;
	if (!ret && leaving && !strvec_contains(&user_subrepos, ""))
		ret = run_last_hook(tree);
	if (!ret)
		ret = set_aside_make_room(tree);
	strvec_release(&user_subrepos);
	return ret < 0 ? -1 : undo_drop(tree, undo_find(tree, UNDO_HEAD, ""));
}

int tree_finish(struct tree *tree, enum tree_return where)
{
	if (tree_recover(tree) < 0 || edit_undo(tree, 0) < 0 ||
	    changes_copy_finish(tree) < 0 ||
	    linked_worktree_remove_all(tree) < 0)
		return -1;
	if (tree_is_claimed(tree) && restore_head(tree, where) < 0) {
		(void)products_unwatch(tree);
		return -1;
	}
	if (restore_moved_files(tree) < 0 ||
	    undo_drop_all(tree, UNDO_ONCE) < 0 ||
	    undo_drop_all(tree, UNDO_HOOK_DUE) < 0 ||
	    undo_drop_all(tree, UNDO_NO_HOOKS) < 0 ||
	    (!tree->state->nr && journal_remove(&tree->state->journal) < 0))
		return -1;
	files_remove_state_dirs(tree);
	/* The warning may have scrolled away, and the changes may be the
	 * user's. */
	if (tree->state->saved_changes)
		hint("tracked files changed during the search; the patches are in '%s'",
		     files_rescue_dir(tree));
	tree->state->saved_changes = false;
	return 0;
}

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

	if (subrepo_read_status(subrepo) < 0)
		return -1;
	/* Neither a bisection nor we leave HEAD on a branch; the user did. */
	if (subrepo->status.branch)
		return 0;
	if (subrepo->status.changes.nr)
		return carry_changes(subrepo, branch, commit);
	return checkout_subrepo(subrepo, branch, commit);
}

static int move_all(struct tree *tree, struct destination *to)
{
	if (refuse_if_user_is_busy(tree) < 0 ||
	    subrepo_each(tree, move_subrepo, to) < 0)
		return -1;
	return run_last_hook(tree);
}

int tree_return_to(struct tree *tree, const char *name)
{
	struct undo *original = undo_find(tree, UNDO_HEAD, "");
	struct destination to = { .branch = name };
	int ret = commit_lookup(tree->repo, tempfmt("refs/heads/%s", name),
				&to.commit);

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
	if (!original)
		return move_all(tree, &to);
	/* Stashed changes must go back onto the commit that they came from. */
	if (tree_has_stash(tree))
		return tree_finish(tree, TREE_GO_HOME) < 0 ?
			       -1 :
			       move_all(tree, &to);
	xstrset(&original->name, to.branch);
	original->commit = to.commit;
	return undo_save(tree, original) < 0 ? -1 :
					       tree_finish(tree, TREE_GO_HOME);
}
