#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "git/commit.h"
#include "git/lock-files.h"
#include "worktree/autostash.h"
#include "worktree/checkout.h"
#include "worktree/restore-head.h"
#include "worktree/edit.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/linked-worktree.h"
#include "worktree/save-changes.h"
#include "worktree/orphans.h"

int tree_open(struct tree *tree, struct repo *repo, const char *top,
	      const char *state_dir)
{
	memset(tree, 0, sizeof(*tree));
	tree->repo = repo;
	tree->top = xstrdup(repo ? repo->top : top);
	tree->state_dir = path_absolute(state_dir);
	tree->state = xcalloc(1, sizeof(*tree->state));
	tree->state->lifeline = -1;
	if (!tree->state_dir)
		return error_errno("cannot find '%s'", state_dir);
	return undo_load(tree);
}

void tree_release(struct tree *tree)
{
	if (tree->state) {
		undo_release(tree);
		fd_close(&tree->state->lifeline);
		strvec_release(&tree->state->told);
	}
	free(tree->state);
	free(tree->state_dir);
	free(tree->top);
	strvec_release(&tree->keep);
	memset(tree, 0, sizeof(*tree));
}

static int recover_claim(struct tree *tree, const struct timespec *last_seen)
{
	if (!tree_is_claimed(tree))
		return restore_moved_files(tree);
	if (recover_checkouts(tree) < 0 || autostash_recover(tree) < 0)
		return -1;
	return leftover_recover(tree, last_seen);
}

int tree_recover(struct tree *tree)
{
	struct timespec last_seen;

	if (tree->state->recovered)
		return 0;
	if (tree->repo)
		locks_recover(tree->repo);
	last_seen = orphans_last_activity(tree);
	if (orphans_end(tree->state_dir) < 0 || edit_undo(tree, 0) < 0 ||
	    recover_claim(tree, &last_seen) < 0)
		return -1;
	tree->state->recovered = true;
	return 0;
}

static int refresh(struct subrepo *subrepo, void *unused UNUSED)
{
	return index_refresh(&subrepo->dir);
}

int tree_make_fresh(struct tree *tree)
{
	struct file_list files = { 0 };
	int ret = 0;

	if (tree->state->active && (file_list_read(tree, &files) < 0 ||
				    leftover_sweep(tree, &files, "") < 0 ||
				    leftover_hide_suspects(tree) < 0 ||
				    file_list_touch_tracked(tree, &files) < 0 ||
				    subrepo_each(tree, refresh, NULL) < 0))
		ret = -1;
	file_list_release(&files);
	return ret;
}

int tree_begin_probe(struct tree *tree)
{
	struct undo *home = undo_find(tree, UNDO_HOME, "");

	if (!tree->state->active)
		return 0;
	if (commit_resolve(tree->repo, "HEAD", &tree->state->probe_head) < 0)
		return -1;
	if (home->complete)
		return 0;
	home->complete = true;
	return undo_save(tree, home);
}

static int settle_after_probe(struct subrepo *subrepo, void *unused UNUSED)
{
	struct tree_state *state = subrepo->tree->state;
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	if (!ret &&
	    (status.branch || (!*subrepo->prefix &&
			       !oid_equal(&status.head, &state->probe_head)))) {
		state->intruded = true;
		memset(&state->detached, 0, sizeof(state->detached));
	}
	if (!ret && !state->intruded)
		ret = save_changes_and_restore(subrepo, &status);
	work_status_release(&status);
	return ret;
}

int tree_end_probe(struct tree *tree)
{
	if (edit_undo(tree, 0) < 0)
		return -1;
	return tree->state->active ?
		       subrepo_each(tree, settle_after_probe, NULL) :
		       0;
}

/* Only empty ones go, so nothing that is still needed can. */
static void remove_own_dirs(const struct tree *tree)
{
	static const char *const names[] = { "running/next", "running",
					     "saved" };

	files_remove_scratch(tree);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		char *path = path_join(tree->state_dir, names[i]);

		(void)remove(path);
		free(path);
	}
}

int tree_pause(struct tree *tree)
{
	if (edit_undo(tree, 0) < 0 ||
	    (tree->state->recovered && leftover_unwatch(tree) < 0))
		return -1;
	tree->state->active = false;
	remove_own_dirs(tree);
	return 0;
}

int tree_finish(struct tree *tree, enum tree_return where)
{
	if (tree_recover(tree) < 0 || edit_undo(tree, 0) < 0 ||
	    linked_worktree_remove_all(tree) < 0)
		return -1;
	if (tree_is_claimed(tree) && restore_head(tree, where) < 0) {
		(void)leftover_unwatch(tree);
		return -1;
	}
	if (restore_moved_files(tree) < 0 ||
	    undo_drop_all(tree, UNDO_ONCE) < 0 ||
	    (!tree->state->nr && journal_remove(&tree->state->journal) < 0))
		return -1;
	remove_own_dirs(tree);
	return 0;
}

int tree_create_ignored_dir(const char *path)
{
	static const char rule[] = "*\n";
	char *ignore = path_join(path, ".gitignore");
	struct stat st;
	int ret = dir_create(path);

	/* A crash or a full disk can have left it empty. */
	if (!ret && (lstat(ignore, &st) < 0 || !st.st_size))
		ret = file_write(ignore, rule, strlen(rule), 0666);
	free(ignore);
	return ret;
}
