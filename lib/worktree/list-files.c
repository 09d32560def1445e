#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/submodule-walk.h"
#include "worktree/list-files.h"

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

static int survey_site(struct site *site, void *data)
{
	struct survey *survey = data;
	struct strvec others = STRVEC_INIT;
	size_t first = survey->tracked.nr;
	int ret = index_list_read(&site->dir, &survey->tracked, &others);

	for (size_t i = first; *site->prefix && i < survey->tracked.nr; i++) {
		char *inner = survey->tracked.v[i].path;

		survey->tracked.v[i].path = site_path(site, inner);
		free(inner);
	}
	for (size_t i = 0; i < others.nr; i++) {
		char *path = site_path(site, others.v[i]);

		if (!path_inside(path, TREE_OUTPUT_DIR))
			add_untracked(site->tree, path, &survey->untracked);
		free(path);
	}
	strvec_release(&others);
	return ret;
}

int survey_take(struct tree *tree, struct survey *survey)
{
	return site_each(tree, survey_site, survey);
}

void survey_release(struct survey *survey)
{
	index_list_release(&survey->tracked);
	strvec_release(&survey->untracked);
}

int survey_touch_tracked(struct tree *tree, const struct survey *survey)
{
	struct timespec when;
	int ret = files_next_time(tree, &when);

	for (size_t i = 0; !ret && i < survey->tracked.nr; i++) {
		const struct index_entry *entry = &survey->tracked.v[i];

		/* Git would never find those unchanged, nor replace them. */
		if (!entry->unwatched)
			ret = files_touch(tree, entry->path, &when);
	}
	return ret;
}
