#include "base/compat.h"
#include "base/file.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

/* Save what the user has done in a worktree of ours while a search stood. */

static int rescue_subrepo(struct subrepo *subrepo, void *data)
{
	const struct timespec *last_used = data;
	struct work_status status = { 0 };
	struct strvec paths = STRVEC_INIT;
	int ret = work_status_read(&subrepo->dir, &status);

	if (!ret)
		ret = save_changes_and_restore(subrepo, &status);
	if (!ret && !*subrepo->prefix)
		ret = warn_of_new_commits(subrepo, &status);
	if (!ret)
		ret = index_list_not_ignored(&subrepo->dir, &paths);
	for (size_t i = 0; !ret && i < paths.nr; i++) {
		char *path = subrepo_path(subrepo, paths.v[i]);
		struct stat st = files_stat(subrepo->tree, path);

		if (time_is_before(last_used, &st.st_ctim))
			ret = files_rescue(subrepo->tree, path, path,
					   "is new in the search's worktree");
		free(path);
	}
	strvec_release(&paths);
	work_status_release(&status);
	return ret;
}

/* The time of the undo journal is when a worker was last known to be here. */
void tree_note_activity(const struct tree *tree)
{
	if (tree_is_ours(tree))
		(void)utimensat(AT_FDCWD, tree->state->journal.path, NULL, 0);
}

int rescue_work(struct tree *tree, void *unused UNUSED)
{
	struct timespec last_used =
		files_stat(tree, tree->state->journal.path).st_mtim;

	if (tree_recover(tree) < 0)
		return -1;
	return subrepo_each(tree, rescue_subrepo, &last_used);
}
