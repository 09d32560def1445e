#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"

#define MENDED_DIR "mended"

static const char *waiting_path(const struct tree *tree, const char *path)
{
	return tempfmt("%s/" MENDED_DIR "/%s", tree->state_dir, path);
}

static int take(const struct tree *tree, const char *path)
{
	return files_move(tree, path, waiting_path(tree, path));
}

static bool is_file(const struct tree *tree, const char *path)
{
	return S_ISREG(files_stat(tree, path).st_mode);
}

int mended_recover(struct tree *tree, const struct strvec *kept)
{
	struct strvec changed = STRVEC_INIT, taken = STRVEC_INIT;
	int ret = 0;

	if (tree_is_claimed(tree))
		ret = edit_list_overwritten(tree, kept, &changed);
	for (size_t i = 0; !ret && i < changed.nr; i++) {
		if (is_file(tree, changed.v[i]) &&
		    !(ret = take(tree, changed.v[i])))
			strvec_push(&taken, changed.v[i]);
	}
	if (!ret)
		ret = tree_recover(tree);
	for (size_t i = 0; !ret && i < taken.nr; i++)
		ret = files_move(tree, waiting_path(tree, taken.v[i]),
				 taken.v[i]);
	strvec_release(&taken);
	strvec_release(&changed);
	return ret;
}

static int take_modified(struct subrepo *subrepo, const struct strvec *kept)
{
	const struct changes *changes = &subrepo->status.changes;
	struct changes mended = { 0 };
	struct strset paths = STRSET_INIT;
	int ret = 0;

	paths_add_all(&paths, kept);
	for (size_t i = 0; !ret && i < changes->nr; i++) {
		const char *path = changes->v[i].path;

		if (!paths_cover(&paths, path) || !is_file(subrepo->tree, path))
			continue;
		changes_push(&mended, &changes->v[i]);
		ret = take(subrepo->tree, path);
	}
	if (!ret && mended.nr)
		ret = restore_tracked_paths(subrepo, &mended);
	changes_release(&mended);
	strset_release(&paths);
	return ret;
}

/* Those that this commit lacks, and that the search's end would replace. */
static int take_untracked(struct subrepo *subrepo, const char *kept)
{
	struct tree *tree = subrepo->tree;
	const struct oid *home = &undo_find(tree, UNDO_HEAD, "")->commit;
	struct strvec files = STRVEC_INIT;
	int ret = work_list_files(&subrepo->dir, kept, false, &files);

	for (size_t i = 0; !ret && i < files.nr; i++) {
		ret = undo_find(tree, UNDO_STASHED, files.v[i]) ?
			      1 :
			      changes_tree_has(&subrepo->dir, home, files.v[i]);
		if (ret > 0)
			ret = take(tree, files.v[i]);
	}
	strvec_release(&files);
	return ret;
}

int mended_take(struct tree *tree, const struct strvec *kept)
{
	struct subrepo subrepo;
	int ret;

	if (!kept->nr || !tree_is_claimed(tree))
		return 0;
	ret = subrepo_open(&subrepo, tree, "");
	if (!ret)
		ret = subrepo_read_status(&subrepo);
	/* On a branch the user has left the search, and the changes are its. */
	if (!ret && !subrepo.status.branch)
		ret = take_modified(&subrepo, kept);
	for (size_t i = 0; !ret && !subrepo.status.branch && i < kept->nr; i++)
		ret = take_untracked(&subrepo, kept->v[i]);
	subrepo_close(&subrepo);
	return ret;
}

static int put_back(struct tree *tree, const char *from, const char *path)
{
	const char *full = path_temp(tree->top, path);

	if (path_exists(full) &&
	    repo_path_state(tree->repo, full) != PATH_UNMODIFIED &&
	    files_rescue(
		    tree, path, path,
		    "from before the search gives way to the one that you mended") <
		    0)
		return -1;
	return files_renew(tree, from) < 0 ? -1 : files_move(tree, from, path);
}

static int put_back_all(struct tree *tree, const char *from, const char *base)
{
	struct strvec paths = STRVEC_INIT;
	int ret = 0;

	if (!path_is_real_dir(from))
		return put_back(tree, from, path_inside(from, base));
	if (dir_list_paths(from, &paths) < 0)
		ret = error_errno("cannot read '%s'", from);
	for (size_t i = 0; !ret && i < paths.nr; i++)
		ret = put_back_all(tree, paths.v[i], base);
	(void)rmdir(from);
	strvec_release(&paths);
	return ret;
}

int mended_put_back(struct tree *tree)
{
	char *dir = path_join(tree->state_dir, MENDED_DIR);
	int ret = 0;

	if (!tree_is_claimed(tree) && path_is_real_dir(dir)) {
		ret = put_back_all(tree, dir, dir);
		files_remove_state_dirs(tree);
	}
	free(dir);
	return ret;
}
