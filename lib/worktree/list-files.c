#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/list-files.h"
#include "worktree/subrepo.h"

static int list_repo_files(struct subrepo *subrepo, void *data)
{
	struct file_list *files = data;
	struct strvec others = STRVEC_INIT;
	size_t first = files->tracked.nr;
	int ret = index_list_read(&subrepo->dir, &files->tracked, &others);

	for (size_t i = first; *subrepo->prefix && i < files->tracked.nr; i++) {
		char *inner = files->tracked.v[i].path;

		files->tracked.v[i].path = subrepo_path(subrepo, inner);
		free(inner);
	}
	for (size_t i = 0; i < others.nr; i++) {
		char *path = subrepo_path(subrepo, others.v[i]);

		if (!path_inside(path, TREE_OUTPUT_DIR))
			strvec_push(&files->untracked, path);
		free(path);
	}
	strvec_release(&others);
	return ret;
}

int file_list_read(struct tree *tree, struct file_list *files)
{
	return subrepo_each(tree, list_repo_files, files);
}

void file_list_release(struct file_list *files)
{
	index_list_release(&files->tracked);
	strvec_release(&files->untracked);
}

void file_list_untracked_at(const struct tree *tree,
			    const struct file_list *files,
			    const struct strset *paths, struct strvec *found)
{
	struct strset untracked = STRSET_INIT;

	paths_add_all(&untracked, &files->untracked);
	for (size_t i = 0; i < files->untracked.nr; i++) {
		if (paths_cover(paths, files->untracked.v[i]))
			strvec_push(found, files->untracked.v[i]);
	}
	for (size_t i = 0; i < paths->items.nr; i++) {
		const char *path = paths->items.v[i];
		char *dir = path_dirname(path);

		if (paths_cover(&untracked, dir) && !paths_cover(paths, dir) &&
		    files_stat(tree, path).st_mode)
			strvec_push(found, path);
		free(dir);
	}
	strset_release(&untracked);
}

static int add_ignored(struct subrepo *subrepo, void *set)
{
	struct strvec ignored = STRVEC_INIT;
	int ret = index_list_ignored(&subrepo->dir, &ignored);

	for (size_t i = 0; i < ignored.nr; i++)
		subrepo_add_path(subrepo, set, ignored.v[i]);
	strvec_release(&ignored);
	return ret;
}

int file_list_ignored(struct tree *tree, struct strset *ignored)
{
	return subrepo_each(tree, add_ignored, ignored);
}
