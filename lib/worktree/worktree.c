#include "base/compat.h"
#include "base/file.h"
#include "git/commit.h"
#include "git/scratch-commit.h"
#include "worktree/files.h"
#include "worktree/products.h"
#include "worktree/worktree-internal.h"

int tree_open(struct tree *tree, struct repo *repo, const char *top,
	      const char *state_dir)
{
	memset(tree, 0, sizeof(*tree));
	tree->repo = repo;
	tree->top = xstrdup(repo ? repo->top : top);
	tree->state_dir = path_absolute(state_dir);
	tree->state = xcalloc(1, sizeof(*tree->state));
	tree->state->fifo = -1;
	if (!tree->state_dir)
		return error_errno("cannot find '%s'", state_dir);
	return undo_load(tree);
}

void tree_release(struct tree *tree)
{
	if (tree->state) {
		undo_release(tree);
		fd_close(&tree->state->fifo);
		strvec_release(&tree->state->due_back);
		strvec_release(&tree->state->reported);
		strvec_release(&tree->state->worktrees);
	}
	free(tree->state);
	free(tree->state_dir);
	free(tree->top);
	strvec_release(&tree->keep);
	strvec_release(&tree->steps);
	memset(tree, 0, sizeof(*tree));
}

struct claim {
	bool autostash;
	bool resuming;
	struct work_status top; /* of the superproject */
};

/* If the user checks out a branch between two commands, we return to that. */
static int save_original_head(struct tree *tree, const char *prefix,
			      const struct work_status *status,
			      const struct oid *wanted)
{
	struct undo *original = undo_find(tree, UNDO_HEAD, prefix);

	if (original && !status->branch)
		return 0;
	if (!original)
		original = undo_new(UNDO_HEAD, prefix);
	xstrset(&original->name, status->branch);
	original->commit = status->head;
	if (wanted)
		original->other = *wanted;
	return undo_save(tree, original);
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
	/*
	 * After a crash, a submodule can still be on its branch while the
	 * superproject is at a commit of the search.
	 */
	if (!ret && *subrepo->prefix && (!claim->resuming || status->branch))
		ret = save_original_head(subrepo->tree, subrepo->prefix, status,
					 !claim->resuming || claim->top.branch ?
						 &subrepo->wanted :
						 NULL);
	work_status_release(&inner);
	return ret;
}

/* Note what the user has, which a worktree of ours has none of. */
static int note_users_files(struct tree *tree, bool resuming)
{
	struct file_list files = { 0 };
	int ret = file_list_read(tree, &files);

	if (!ret && !resuming &&
	    (modes_remember(tree, &files) ||
	     line_endings_remember(tree, &files)))
		ret = -1;
	if (!ret)
		ret = products_watch(tree, &files);
	file_list_release(&files);
	return ret;
}

/* Save the superproject's HEAD last: that entry marks the tree as claimed. */
static int claim_all(struct tree *tree, struct claim *claim)
{
	if (subrepo_each(tree, claim_subrepo, claim) < 0 ||
	    (!tree_is_ours(tree) &&
	     note_users_files(tree, claim->resuming) < 0))
		return -1;
	return save_original_head(tree, "", &claim->top, NULL);
}

int tree_claim(struct tree *tree, bool autostash)
{
	struct claim claim = { .autostash = autostash };
	int ret = tree_recover(tree);

	claim.resuming = tree_is_claimed(tree);
	if (ret < 0)
		return -1;
	ret = claim_all(tree, &claim);
	if (ret < 0 && claim.resuming)
		(void)autostash_recover(tree);
	else if (ret < 0)
		(void)restore_moved_files(tree);
	tree->state->active = !ret;
	work_status_release(&claim.top);
	return ret;
}

int tree_begin_probe(struct tree *tree)
{
	struct undo *original = undo_find(tree, UNDO_HEAD, "");

	if (!tree->state->active)
		return 0;
	if (commit_resolve(tree->repo, "HEAD", &tree->state->probe_head) < 0)
		return -1;
	if (!tree_is_ours(tree) && !tree->state->first_probe.tv_sec &&
	    files_now(tree, &tree->state->first_probe) < 0)
		return -1;
	if (original->complete)
		return 0;
	original->complete = true;
	return undo_save(tree, original);
}

static int restore_after_probe(struct subrepo *subrepo, void *unused UNUSED)
{
	struct tree_state *state = subrepo->tree->state;
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	if (!ret &&
	    (status.branch || (!*subrepo->prefix &&
			       !oid_equal(&status.head, &state->probe_head)))) {
		state->head_moved = true;
		memset(&state->detached, 0, sizeof(state->detached));
	}
	if (!ret && !state->head_moved)
		ret = save_changes_and_restore(subrepo, &status);
	work_status_release(&status);
	return ret;
}

int tree_end_probe(struct tree *tree)
{
	if (edit_undo(tree, 0) < 0)
		return -1;
	return tree->state->active ?
		       subrepo_each(tree, restore_after_probe, NULL) :
		       0;
}

int tree_pause(struct tree *tree)
{
	if (edit_undo(tree, 0) < 0 ||
	    (tree->state->recovered &&
	     (changes_copy_finish(tree) < 0 || products_unwatch(tree) < 0)) ||
	    (tree->state->active && times_restore(tree) < 0))
		return -1;
	if (tree->state->active)
		tree_note_activity(tree);
	tree->state->active = false;
	files_remove_state_dirs(tree);
	return 0;
}

void tree_describe_absent(const struct tree *tree, struct strvec *lines)
{
	const struct undo *stash = undo_find(tree, UNDO_STASH, NULL);
	const struct undo *aside = undo_find(tree, UNDO_ASIDE, NULL);

	if (stash)
		strvec_pushf(lines,
			     "your changes are stashed as " STASH_REF_PREFIX
			     "%s; 'git bisectx reset' brings them back",
			     stash->commit.hex);
	if (aside && aside_is_away(tree, aside))
		strvec_pushf(
			lines,
			"untracked files such as '%s' are moved aside; 'git bisectx reset' brings them back",
			aside->path);
}
