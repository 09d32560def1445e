#include "base/compat.h"
#include "git/orphans.h"
#include "worktree/worktree-internal.h"

static const char *waiting_path(const struct tree *tree, const char *path)
{
	return arena_take(tree, xstrfmt("%s/mended/%s", tree->state_dir, path));
}

static int take(const struct tree *tree, const char *path)
{
	return files_move(tree, path, waiting_path(tree, path));
}

int mended_recover(struct tree *tree, const struct strvec *kept)
{
	struct strvec *changed = arena_list(tree), *taken = arena_list(tree);

	/* This comes first: our next git removes the trace of a killed one. */
	if (orphans_end(tree->state_dir) < 0 ||
	    (tree_is_claimed(tree) &&
	     edit_list_overwritten(tree, kept, changed) < 0))
		return -1;
	for (size_t i = 0; i < changed->nr; i++) {
		if (!S_ISREG(files_stat(tree, changed->v[i]).st_mode))
			continue;
		if (take(tree, changed->v[i]) < 0)
			return -1;
		strvec_push(taken, changed->v[i]);
	}
	if (tree_recover(tree) < 0)
		return -1;
	for (size_t i = 0; i < taken->nr; i++) {
		if (files_move(tree, waiting_path(tree, taken->v[i]),
			       taken->v[i]) < 0)
			return -1;
	}
	return 0;
}

/* Those that this commit lacks, and that the search's end would replace. */
static int take_untracked(struct subrepo *top, const char *kept)
{
	struct tree *tree = top->tree;
	const struct oid *home = &undo_find(tree, UNDO_HEAD, "")->commit;
	struct strvec *files = arena_list(tree);
	int ret = work_list_files(&top->dir, kept, false, files);

	for (size_t i = 0; !ret && i < files->nr; i++) {
		if (undo_find(tree, UNDO_STASHED, files->v[i]) ||
		    (ret = changes_tree_has(&top->dir, home, files->v[i])) > 0)
			ret = take(tree, files->v[i]);
	}
	return ret;
}

int mended_take(struct tree *tree, const struct strvec *kept)
{
	const struct strset *paths = paths_set(tree, kept);
	struct changes *mended = arena_changes(tree);
	struct subrepo top;
	int ret;

	if (!kept->nr || !tree_is_claimed(tree))
		return 0;
	top = subrepo_top(tree);
	/* On a branch the user has left the search, and the changes are its. */
	if ((ret = subrepo_read_status(&top)) < 0 || top.status->branch)
		return ret;
	for (size_t i = 0; i < top.status->changes.nr; i++) {
		const struct change *change = &top.status->changes.v[i];

		if (!paths_cover(paths, change->path) ||
		    !S_ISREG(files_stat(tree, change->path).st_mode))
			continue;
		changes_push(mended, change);
		if (take(tree, change->path) < 0)
			return -1;
	}
	ret = restore_tracked_paths(&top, mended);
	for (size_t i = 0; !ret && i < kept->nr; i++)
		ret = take_untracked(&top, kept->v[i]);
	return ret;
}

int mended_put_back(struct tree *tree)
{
	const char *dir = arena_join(tree, tree->state_dir, "mended");
	const struct strvec *all = files_walk(tree, dir);

	if (tree_is_claimed(tree) || !path_is_real_dir(dir))
		return 0;
	for (size_t i = 1; i < all->nr; i++) {
		const char *from = all->v[i], *path = path_inside(from, dir);
		const char *full = path_temp(tree->top, path);

		if (path_is_real_dir(from))
			continue;
		if (path_exists(full) &&
		    repo_path_state(tree->repo, full) != PATH_UNMODIFIED &&
		    files_rescue(
			    tree, path, path,
			    "from before the search gives way to the one that you mended") <
			    0)
			return -1;
		if (files_renew(tree, from) < 0 ||
		    files_move(tree, from, path) < 0)
			return -1;
	}
	files_remove_empty(tree, dir);
	files_remove_state_dirs(tree);
	return 0;
}
