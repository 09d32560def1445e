#include "base/compat.h"
#include "git/orphans.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

int tree_open(struct tree *tree, struct repo *repo, const char *top,
	      const char *state_dir)
{
	memset(tree, 0, sizeof(*tree));
	tree->repo = repo;
	tree->top = xstrdup(repo ? repo->top : top);
	tree->state_dir = path_absolute(state_dir);
	tree->state = xcalloc(1, sizeof(*tree->state));
	if (!tree->state_dir)
		return error_errno("cannot find '%s'", state_dir);
	return undo_load(tree);
}

void tree_release(struct tree *tree)
{
	if (tree->state) {
		undo_release(tree);
		arena_clear(tree);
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

int restore_moved_files(struct tree *tree)
{
	if (undo_each(tree, UNDO_SUBMODULE, aside_put_back, NULL) < 0 ||
	    times_restore(tree) < 0 || line_endings_restore(tree) < 0 ||
	    modes_restore(tree) < 0 || autostash_pop(tree, false) < 0 ||
	    undo_each(tree, UNDO_ASIDE, aside_put_back, NULL) < 0 ||
	    set_aside_return_all(tree) < 0)
		return -1;
	return undo_drop_kinds(tree, UNDO_HEAD, UNDO_CLONE);
}

int tree_recover(struct tree *tree)
{
	if (tree->state->recovered)
		return 0;
	repo_stop_writer(tree->repo);
	if (orphans_end(tree->state_dir) < 0 || edit_undo(tree, 0) < 0)
		return -1;
	if (tree_is_claimed(tree) ? tree_settle_blockers(tree, 0, false) < 0 ||
					    recover_checkouts(tree) < 0 ||
					    autostash_pop(tree, true) < 0 :
				    restore_moved_files(tree) < 0)
		return -1;
	if (changes_copy_finish(tree) < 0)
		return -1;
	tree->state->recovered = true;
	return 0;
}

struct claim {
	bool autostash;
	bool resuming;
	const struct work_status *top; /* the superproject's HEAD and branch */
};

/* If the user checks out a branch between two commands, we return to that. */
static int save_original_head(struct tree *tree, const char *prefix,
			      const struct work_status *status,
			      const struct oid *wanted)
{
	struct undo *earlier = undo_find(tree, UNDO_HEAD, prefix);
	struct undo home = { .kind = UNDO_HEAD, .path = prefix };

	if (earlier && !status->branch)
		return 0;
	if (earlier)
		home = *earlier;
	home.name = status->branch;
	home.commit = status->head;
	if (wanted)
		home.other = *wanted;
	return undo_add(tree, &home) ? 0 : -1;
}

static int claim_subrepo(struct subrepo *subrepo, void *data)
{
	struct claim *claim = data;
	bool is_top = !*subrepo->prefix, is_users;
	const struct work_status *status;
	int ret;

	if (subrepo_read_status(subrepo) < 0)
		return -1;
	status = subrepo->status;
	if (is_top)
		claim->top = status;
	is_users = !claim->resuming || claim->top->branch;
	if (!oid_is_set(&status->head)) {
		ret = error("the branch in '%s' has no commits yet",
			    subrepo->dir.repo->top);
		hint("check out a branch that has some");
	} else if (!status->changes.nr || (!is_users && !status->branch)) {
		ret = save_changes_and_restore(subrepo);
	} else if (claim->autostash || (subrepo->tree->lays_changes &&
					!claim->resuming && is_top)) {
		ret = autostash_push(subrepo);
	} else {
		ret = refuse_changes(subrepo);
	}
	if (ret < 0 || warn_of_new_commits(subrepo) < 0)
		return -1;
	/*
	 * After a crash, a submodule can still be on its branch while the
	 * superproject is at a commit of the search.
	 */
	if (is_top || (claim->resuming && !status->branch))
		return 0;
	return save_original_head(subrepo->tree, subrepo->prefix, status,
				  is_users ? &subrepo->wanted : NULL);
}

/* Note what the user has, which a worktree of ours has none of. */
static int note_users_files(struct tree *tree, bool resuming)
{
	struct file_list files;

	if (file_list_read(tree, &files) < 0 ||
	    (!resuming && (modes_remember(tree, &files) ||
			   line_endings_remember(tree, &files))))
		return -1;
	return products_watch(tree, &files);
}

int tree_claim(struct tree *tree, bool autostash)
{
	struct claim claim = { autostash, tree_is_claimed(tree) };

	if (tree_recover(tree) < 0)
		return -1;
	/* The superproject's HEAD comes last: it marks the tree as claimed. */
	tree->state->active = !subrepo_each(tree, claim_subrepo, &claim) &&
			      (tree_is_ours(tree) ||
			       !note_users_files(tree, claim.resuming)) &&
			      !save_original_head(tree, "", claim.top, NULL);
	if (tree->state->active)
		return 0;
	(void)(claim.resuming ? autostash_pop(tree, true) :
				restore_moved_files(tree));
	return -1;
}

int tree_begin_probe(struct tree *tree)
{
	struct undo *original = undo_find(tree, UNDO_HEAD, "");

	arena_clear(tree);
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

	if (subrepo_read_status(subrepo) < 0)
		return -1;
	if (subrepo->status->branch ||
	    (!*subrepo->prefix &&
	     !oid_equal(&subrepo->status->head, &state->probe_head))) {
		state->head_moved = true;
		memset(&state->detached, 0, sizeof(state->detached));
	}
	return state->head_moved ? 0 : save_changes_and_restore(subrepo);
}

int tree_end_probe(struct tree *tree)
{
	if (edit_undo(tree, 0) < 0)
		return -1;
	return tree->state->active ?
		       subrepo_each(tree, restore_after_probe, NULL) :
		       0;
}

int tree_watch_group(struct tree *tree, struct process *process)
{
	process->own_group = true;
	return orphans_watch(tree->state_dir, process);
}

int tree_forget_group(struct tree *tree, pid_t group)
{
	return orphans_forget_group(tree->state_dir, group);
}

/* The time of the undo journal is when a worker was last known to be here. */
void tree_note_activity(const struct tree *tree)
{
	if (tree_is_ours(tree))
		(void)utimensat(AT_FDCWD, tree->state->journal.path, NULL, 0);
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
