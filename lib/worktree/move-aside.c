#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

int aside_take_away(const struct tree *tree, const struct undo *undo)
{
	char *saved = undo_saved_path(tree, undo, 0);
	int ret = files_move(tree, undo->path, saved);

	free(saved);
	return ret;
}

static void hide(const struct tree *tree, const struct undo *undo)
{
	char *path = path_join(tree->top, undo->path);
	char *saved = undo_saved_path(tree, undo, 0);

	if (path_move(path, saved) < 0)
		warning_errno("cannot move '%s', so it stays there", path);
	free(saved);
	free(path);
}

int aside_move(struct tree *tree, enum undo_kind kind, uint64_t number,
	       const struct strvec *paths)
{
	const struct tree_state *state = tree->state;
	size_t first = state->nr;
	int ret = 0;

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		struct undo *undo = undo_new(kind, paths->v[i]);

		undo->number = number;
		ret = undo_save(tree, undo);
	}
	if (!ret && paths->nr)
		ret = undo_sync(tree);
	for (size_t i = first; !ret && i < state->nr; i++) {
		if (kind == UNDO_ASIDE && number == ASIDE_HIDDEN)
			hide(tree, state->undo[i]);
		else
			ret = aside_take_away(tree, state->undo[i]);
	}
	return ret;
}

bool aside_is_away(const struct tree *tree, const struct undo *undo)
{
	char *saved = undo_saved_path(tree, undo, 0);
	bool away = path_exists(saved);

	free(saved);
	return away;
}

static int put_back(const struct tree *tree, const char *saved,
		    const char *path);

static int merge_back(const struct tree *tree, const char *saved,
		      const char *path)
{
	struct strvec names = STRVEC_INIT;
	int ret = dir_list(saved, &names);

	if (ret < 0)
		error_errno("cannot read '%s'", saved);
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *from = path_join(saved, names.v[i]);
		char *to = path_join(path, names.v[i]);

		ret = put_back(tree, from, to);
		free(from);
		free(to);
	}
	strvec_release(&names);
	return ret < 0 ? -1 : files_remove(tree, saved);
}

static int put_back(const struct tree *tree, const char *saved,
		    const char *path)
{
	if (files_is_plain_dir(tree, path) && files_remove(tree, path) < 0)
		return -1;
	if (S_ISDIR(files_stat(tree, path).st_mode) &&
	    files_is_plain_dir(tree, saved))
		return merge_back(tree, saved, path);
	if (files_stat(tree, path).st_mode || files_blocked_at(tree, path))
		return files_rescue(
			tree, saved, path,
			"cannot be put back, as its place is taken");
	return files_move(tree, saved, path);
}

int aside_put_back(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	char *saved = undo_saved_path(tree, undo, 0);
	struct timespec now;
	int ret = 0;

	/* What was built from the tracked file must not look newer. */
	if (undo->kind == UNDO_ASIDE && undo->number == ASIDE_IN_THE_WAY &&
	    S_ISREG(files_stat(tree, saved).st_mode) &&
	    (files_next_time(tree, &now) < 0 ||
	     files_touch(tree, saved, &now) < 0))
		ret = -1;
	if (!ret && path_exists(saved))
		ret = put_back(tree, saved, undo->path);
	free(saved);
	return ret < 0 ? -1 : undo_drop(tree, undo);
}
