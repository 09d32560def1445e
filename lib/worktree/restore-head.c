#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/move-aside.h"
#include "worktree/autostash.h"
#include "worktree/checkout.h"
#include "worktree/restore-head.h"
#include "worktree/line-endings.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/modes.h"
#include "worktree/save-changes.h"
#include "worktree/submodule.h"

struct claim {
	bool autostash;
	bool resuming;
	struct work_status top; /* of the outermost site */
};

bool tree_is_claimed(const struct tree *tree)
{
	return undo_find(tree, UNDO_HOME, "") != NULL;
}

/* A branch that the user checks out between two commands is the new home. */
static int note_home(struct tree *tree, const char *prefix,
		     const struct work_status *status, const struct oid *wanted)
{
	struct undo *home = undo_find(tree, UNDO_HOME, prefix);

	if (home && !status->branch)
		return 0;
	if (!home)
		home = undo_new(UNDO_HOME, prefix);
	xstrset(&home->name, status->branch);
	home->commit = status->head;
	if (wanted)
		home->other = *wanted;
	return undo_save(tree, home);
}

static int clear_changes(struct subrepo *subrepo,
			 const struct work_status *status,
			 const struct claim *claim)
{
	if (!oid_is_set(&status->head)) {
		error("the branch in '%s' has no commits yet",
		      subrepo->dir.repo->top);
		hint("check out a branch that has some");
		return -1;
	}
	if (!status->changes.nr)
		return 0;
	if (claim->resuming && !status->branch && !claim->top.branch)
		return save_changes_and_restore(subrepo, status);
	return claim->autostash ? autostash_push(subrepo, status) :
				  refuse_changes(subrepo, status);
}

/* The user may have committed on a HEAD that we had detached. */
static int warn_of_new_commits(const struct subrepo *subrepo,
			       const struct work_status *status)
{
	const struct undo *home = undo_find(subrepo->tree, UNDO_HOME, "");
	int stray;

	if (!home || status->branch ||
	    oid_equal(&status->head, &subrepo->tree->state->detached))
		return 0;
	stray = switch_would_strand(&subrepo->dir, &home->commit);
	if (stray > 0) {
		warning("leaving commit %.*s behind, which is on no branch",
			OID_SHORT, status->head.hex);
		hint("to keep it, run 'git branch <name> %.*s'", OID_SHORT,
		     status->head.hex);
	}
	return stray < 0 ? -1 : 0;
}

static int claim_subrepo(struct subrepo *subrepo, void *data)
{
	struct claim *claim = data;
	struct work_status inner = { 0 };
	struct work_status *status = *subrepo->prefix ? &inner : &claim->top;
	int ret = work_status_read(&subrepo->dir, status);

	if (!ret)
		ret = clear_changes(subrepo, status, claim);
	if (!ret && !*subrepo->prefix)
		ret = warn_of_new_commits(subrepo, status);
	/* A crash can leave it on its branch under a commit of the search. */
	if (!ret && *subrepo->prefix && (!claim->resuming || status->branch))
		ret = note_home(subrepo->tree, subrepo->prefix, status,
				!claim->resuming || claim->top.branch ?
					&subrepo->wanted :
					NULL);
	work_status_release(&inner);
	return ret;
}

/* A command that claims the tree twice spares what it moved there itself. */
static int remove_old_leftovers(const struct tree *tree, bool resuming)
{
	static bool has_claimed;
	char *dir = path_join(tree->top, LEFTOVERS_DIR);
	int ret = resuming || has_claimed ? 0 : files_remove_all(dir);

	has_claimed = true;
	free(dir);
	return ret;
}

/* The outermost home comes last: until it is saved, there is no claim. */
static int take(struct tree *tree, struct claim *claim)
{
	struct file_list files = { 0 };
	int ret = subrepo_each(tree, claim_subrepo, claim);

	if (!ret)
		ret = file_list_read(tree, &files);
	if (!ret)
		ret = remove_old_leftovers(tree, claim->resuming);
	if (!ret && !claim->resuming &&
	    (modes_remember(tree, &files) ||
	     line_endings_remember(tree, &files)))
		ret = -1;
	if (!ret)
		ret = leftover_watch(tree, &files);
	file_list_release(&files);
	return ret < 0 ? -1 : note_home(tree, "", &claim->top, NULL);
}

int tree_claim(struct tree *tree, bool autostash)
{
	struct claim claim = { .autostash = autostash };
	int ret = tree_recover(tree);

	claim.resuming = tree_is_claimed(tree);
	if (ret < 0)
		return -1;
	ret = take(tree, &claim);
	if (ret < 0 && claim.resuming)
		(void)autostash_recover(tree);
	else if (ret < 0)
		(void)restore_moved_files(tree);
	tree->state->active = !ret;
	work_status_release(&claim.top);
	return ret;
}

static int go_to(struct subrepo *subrepo, const struct undo *home)
{
	char *ref = home->name ? xstrfmt("refs/heads/%s", home->name) : NULL;
	struct oid tip;
	int found = ref ? commit_lookup(subrepo->dir.repo, ref, &tip) : 0;

	free(ref);
	if (found < 0)
		return -1;
	if (found)
		return checkout_subrepo(subrepo, home->name, &tip);
	if (home->name)
		warning("the branch '%s' is gone, so HEAD is detached where it was",
			home->name);
	return checkout_subrepo(subrepo, NULL, &home->commit);
}

/*
 * We leave HEAD on no branch, so a site that is on one is the user's again. So
 * are the changes in its submodules, which are detached as a rule.
 */
static int settle(struct subrepo *subrepo, void *theirs)
{
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	if (status.branch || (status.changes.nr && strvec_contains(theirs, "")))
		strvec_push(theirs, subrepo->prefix);
	else if (!ret)
		ret = save_changes_and_restore(subrepo, &status);
	if (!ret && !*subrepo->prefix)
		ret = warn_of_new_commits(subrepo, &status);
	work_status_release(&status);
	return ret;
}

static int go_home(struct subrepo *subrepo, void *theirs)
{
	const struct undo *home = undo_find(subrepo->tree, UNDO_HOME,
					    subrepo->prefix);

	if (strvec_contains(theirs, subrepo->prefix))
		return index_refresh(&subrepo->dir) ?
			       -1 :
			       submodules_supply(subrepo);
	if (home &&
	    (!*subrepo->prefix || oid_equal(&home->other, &subrepo->wanted)))
		return go_to(subrepo, home);
	return checkout_subrepo(subrepo, NULL, &subrepo->wanted);
}

/* Touching comes before the checkout, which then tells the index of it. */
static int clear_products(struct tree *tree, enum tree_return where)
{
	bool probed = undo_find(tree, UNDO_HOME, "")->complete;
	bool in_the_way = undo_find(tree, UNDO_ASIDE, NULL);
	struct file_list files = { 0 };
	int ret;

	if (where == TREE_STAY && !in_the_way)
		return 0;
	ret = file_list_read(tree, &files);
	if (!ret)
		ret = leftover_watch(tree, &files);
	if (!ret)
		ret = leftover_sweep(tree, &files, "");
	if (!ret && probed && where == TREE_GO_HOME)
		ret = file_list_touch_tracked(tree, &files);
	file_list_release(&files);
	return ret;
}

int restore_head(struct tree *tree, enum tree_return where)
{
	struct strvec theirs = STRVEC_INIT;
	bool leaving = where == TREE_GO_HOME;
	int ret = recover_checkouts(tree);

	if (!ret && leaving)
		ret = subrepo_each(tree, settle, &theirs);
	if (!ret)
		ret = clear_products(tree, where);
	if (!ret && leaving &&
	    (subrepo_each(tree, go_home, &theirs) < 0 ||
	     submodules_discard_copies(tree) < 0))
		ret = -1;
	strvec_release(&theirs);
	tree->state->active = false;
	return ret < 0 ? -1 : undo_drop(tree, undo_find(tree, UNDO_HOME, ""));
}

int restore_moved_files(struct tree *tree)
{
	static const enum undo_kind spent[] = { UNDO_THEIRS, UNDO_OURS,
						UNDO_DOUBTFUL, UNDO_HOME,
						UNDO_CLONE };

	for (size_t i = 0; i < ARRAY_SIZE(spent); i++) {
		if (undo_drop_all(tree, spent[i]) < 0)
			return -1;
	}
	if (undo_each(tree, UNDO_PARKED, aside_put_back, NULL) < 0 ||
	    line_endings_restore(tree) < 0 || modes_restore(tree) < 0 ||
	    autostash_pop_all(tree) < 0)
		return -1;
	return undo_each(tree, UNDO_ASIDE, aside_put_back, NULL);
}
