#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/list-files.h"
#include "worktree/subrepo.h"

static void add_untracked(const struct tree *tree, const char *path,
			  struct strvec *untracked)
{
	struct strvec names = STRVEC_INIT;
	char *full = path_join(tree->top, path);
	struct stat st;

	strvec_push(untracked, path);
	/* A directory that we cannot read stands for all that it holds. */
	if (!lstat(full, &st) && S_ISDIR(st.st_mode) &&
	    !dir_list(full, &names) && !strvec_contains(&names, ".git")) {
		for (size_t i = 0; i < names.nr; i++) {
			char *child = path_join(path, names.v[i]);

			add_untracked(tree, child, untracked);
			free(child);
		}
	}
	strvec_release(&names);
	free(full);
}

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
			add_untracked(subrepo->tree, path, &files->untracked);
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

int file_list_touch_tracked(struct tree *tree, const struct file_list *files)
{
	struct timespec when;
	int ret = files_next_time(tree, &when);

	for (size_t i = 0; !ret && i < files->tracked.nr; i++) {
		const struct index_entry *entry = &files->tracked.v[i];

		/*
		 * Git would take a touched skip-worktree or assume-unchanged
		 * file for modified.
		 */
		if (!entry->unwatched)
			ret = files_touch(tree, entry->path, &when);
	}
	return ret;
}
