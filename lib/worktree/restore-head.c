/* End a search: restore HEAD, then the files that were moved aside. */

#include "base/compat.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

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
	if (subrepo->status->branch ||
	    (subrepo->status->changes.nr && strvec_contains(user_subrepos, "")))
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
	struct subrepo top = subrepo_top(tree);

	if (tree->state->active)
		return 0;
	if (subrepo_read_status(&top) < 0)
		return -1;
	return top.status->branch ? 0 : repo_require_idle(tree->repo);
}

static int run_last_hook(struct tree *tree)
{
	struct strbuf *why = arena_text(tree);
	int ret = tree_run_hook(tree, why);

	if (ret == HOOK_FAILED)
		warning("%s", why->buf);
	return ret < 0 ? -1 : 0;
}

/* Put HEAD where it is to be. The tree is then no longer claimed. */
static int restore_head(struct tree *tree, enum tree_return where)
{
	struct strvec *user_subrepos = arena_list(tree);
	bool leaving = where == TREE_GO_HOME;
	int ret = leaving ? refuse_if_user_is_busy(tree) : 0;

	tree->state->active = false;
	if (ret < 0 || recover_checkouts(tree) < 0)
		return -1;
	if (leaving &&
	    (subrepo_each(tree, save_or_keep_changes, user_subrepos) < 0 ||
	     subrepo_each(tree, check_out_original, user_subrepos) < 0 ||
	     submodules_discard_copies(tree) < 0 ||
	     (!strvec_contains(user_subrepos, "") && run_last_hook(tree) < 0)))
		return -1;
	if (set_aside_make_room(tree) < 0)
		return -1;
	return undo_drop(tree, undo_find(tree, UNDO_HEAD, ""));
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
	    undo_drop_kinds(tree, UNDO_ONCE, UNDO_NO_HOOKS) < 0 ||
	    (!tree->state->nr && journal_remove(&tree->state->journal) < 0))
		return -1;
	files_remove_state_dirs(tree);
	/* The changes may be the user's, and the warning has scrolled away. */
	if (tree->state->saved_changes)
		hint("tracked files changed during the search; the patches are in '%s'",
		     files_rescue_dir(tree));
	tree->state->saved_changes = false;
	return 0;
}

/* As git does: the user's changes come along, or stop the checkout. */
static int carry_changes(struct subrepo *subrepo, const char *branch,
			 const struct oid *commit)
{
	struct strbuf *words = arena_text(subrepo->tree);
	enum switch_result result = switch_to(&subrepo->dir, branch, commit,
					      words);

	if (result == SWITCH_FAILED)
		result = error(
			"cannot return to where the bisection started: %s",
			words->buf);
	return result == SWITCH_ERROR ? -1 : 0;
}

static int move_subrepo(struct subrepo *subrepo, void *data)
{
	const struct undo *home = data;
	const char *branch = *subrepo->prefix ? NULL : home->name;
	const struct oid *commit = *subrepo->prefix ? &subrepo->wanted :
						      &home->commit;

	if (subrepo_read_status(subrepo) < 0)
		return -1;
	/* Neither a bisection nor we leave HEAD on a branch; the user did. */
	if (subrepo->status->branch)
		return 0;
	if (subrepo->status->changes.nr)
		return carry_changes(subrepo, branch, commit);
	return checkout_subrepo(subrepo, branch, commit);
}

int tree_return_to(struct tree *tree, const char *name)
{
	const struct undo *original = undo_find(tree, UNDO_HEAD, "");
	struct undo home = { .kind = UNDO_HEAD, .name = name };
	int found = commit_lookup(tree->repo, tempfmt("refs/heads/%s", name),
				  &home.commit);

	if (!found) {
		home.name = NULL;
		found = commit_lookup(tree->repo, name, &home.commit);
	}
	if (!found)
		warning("'%s', where the bisection started, is gone", name);
	if (found <= 0)
		return found;
	/* Stashed changes must go back onto the commit that they came from. */
	if (original && !tree_has_stash(tree)) {
		home.id = original->id;
		return undo_add(tree, &home) ? tree_finish(tree, TREE_GO_HOME) :
					       -1;
	}
	if ((original && tree_finish(tree, TREE_GO_HOME) < 0) ||
	    refuse_if_user_is_busy(tree) < 0 ||
	    subrepo_each(tree, move_subrepo, &home) < 0)
		return -1;
	return run_last_hook(tree);
}
