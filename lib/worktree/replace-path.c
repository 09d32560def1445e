#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"

#define REPLACED_DIR "artifacts"

static const char *old_path(const struct tree *tree, size_t index)
{
	return tempfmt("%s/" REPLACED_DIR "/%zu", tree->state_dir, index);
}

int replace_paths_recover(const struct tree *tree)
{
	const char *dir = path_temp(tree->state_dir, REPLACED_DIR);

	if (!rmdir(dir) || !path_exists(dir))
		return 0;
	return files_rescue(
		tree, dir, REPLACED_DIR,
		"was in an artifact's way when the last command died");
}

int replace_paths_begin(const struct tree *tree, const struct strvec *paths)
{
	int ret = replace_paths_recover(tree);

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		if (path_exists(paths->v[i]) &&
		    path_move(paths->v[i], old_path(tree, i)) < 0)
			ret = error_errno("cannot move '%s' aside",
					  paths->v[i]);
	}
	return ret;
}

static int put_back(const char *old, const char *path)
{
	if (path_remove(path) < 0)
		return -1;
	return path_exists(old) ? path_move(old, path) : 0;
}

int replace_paths_cancel(const struct tree *tree, const struct strvec *paths)
{
	int ret = 0;

	for (size_t i = paths->nr; i--;) {
		if (put_back(old_path(tree, i), paths->v[i]) < 0)
			ret = error_errno("cannot replace '%s'", paths->v[i]);
	}
	return ret;
}

/* Sorting the old files of a directory that an artifact replaces. */
struct sorting {
	struct tree *tree;
	const char *dir; /* from the top of the work tree */
	struct strset needed; /* by the commit or the recipe */
	struct owners owners;
	bool in_search; /* else nobody knows whose the other files are */
	struct undo *aside; /* holds the user's files that it replaces */
};

/* Keep the user's version: it may be their own work, not a build product. */
static int keep_user_file(struct sorting *sorting, const char *old,
			  const char *name)
{
	if (!sorting->aside) {
		struct undo *undo = undo_new(UNDO_ASIDE, sorting->dir);

		if (undo_save(sorting->tree, undo) < 0 ||
		    undo_sync(sorting->tree) < 0)
			return -1;
		sorting->aside = undo;
	}
	return path_move(old, path_temp(undo_saved_path(sorting->tree,
							sorting->aside, 0),
					path_inside(name, sorting->dir)));
}

/* Move back or delete the files in `old`; leave those of unknown origin. */
static int sort_old_files(struct sorting *sorting, const char *old,
			  const char *path, bool in_submodule)
{
	const char *name = path_inside(path, sorting->tree->top);
	bool needed = in_submodule || strset_contains(&sorting->needed, name);
	bool is_ours = sorting->in_search && !needed &&
		       owners_is_product(&sorting->owners, name);
	bool is_users = sorting->in_search && !needed && !is_ours;
	struct strvec names = STRVEC_INIT;
	int ret;

	/* A cached copy of a repository lacks the commits made since. */
	if (!is_ours && !strcmp(path_basename(old), ".git"))
		return put_back(old, path);
	if (!path_is_real_dir(old)) {
		if (is_users && path_exists(path))
			return keep_user_file(sorting, old, name);
		if (is_ours || path_exists(path))
			return path_remove(old);
		/* If its way back is blocked, it stays to be rescued. */
		if (is_users || needed)
			(void)path_move(old, path);
		return 0;
	}
	ret = dir_list(old, &names);
	in_submodule |= needed && strvec_contains(&names, ".git");
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *from = path_join(old, names.v[i]);
		char *to = path_join(path, names.v[i]);

		ret = sort_old_files(sorting, from, to, in_submodule);
		free(from);
		free(to);
	}
	strvec_release(&names);
	(void)rmdir(old);
	return ret;
}

/* Append the artifact's files that would otherwise count as the user's. */
static void list_new_files(const struct sorting *sorting, const char *path,
			   struct strvec *files)
{
	struct strvec all = STRVEC_INIT;

	strvec_push(&all, path);
	for (size_t i = 0; i < all.nr; i++) {
		const char *name = path_inside(all.v[i], sorting->tree->top);

		if (owners_is_product(&sorting->owners, name) ||
		    strset_contains(&sorting->needed, name) ||
		    !strcmp(path_basename(name), ".git"))
			continue;
		if (path_is_real_dir(all.v[i]))
			(void)dir_list_paths(all.v[i], &all);
		else
			strvec_push(files, name);
	}
	strvec_release(&all);
}

static int sort_directory(struct tree *tree, const char *old, const char *path)
{
	struct sorting sorting = { tree, path_inside(path, tree->top) };
	struct strvec new_files = STRVEC_INIT;
	const struct index_list *tracked = &sorting.owners.files.tracked;
	int ret = owners_read_files(&sorting.owners, tree);

	for (size_t i = 0; i < tracked->nr; i++)
		strset_add(&sorting.needed, tracked->v[i].path);
	sorting.in_search = tree->state->active;
	if (sorting.in_search)
		list_new_files(&sorting, path, &new_files);
	undo_collect_paths(tree, UNDO_EDIT, &sorting.needed);
	undo_collect_paths(tree, UNDO_ONCE, &sorting.needed);
	if (!ret && sort_old_files(&sorting, old, path, false) < 0)
		ret = error_errno("cannot clear away '%s'", old);
	if (!ret)
		ret = products_add(tree, &new_files);
	owners_release(&sorting.owners);
	strset_release(&sorting.needed);
	strvec_release(&new_files);
	return ret;
}

static int finish_one(struct tree *tree, const char *old, const char *path)
{
	const char *inside = path_inside(path, tree->top);

	if (!inside || !path_is_real_dir(old))
		return files_remove_all(old);
	if (sort_directory(tree, old, path) < 0)
		return -1;
	return path_exists(old) ?
		       files_rescue(tree, old, inside,
				    "held files that the artifact lacks") :
		       0;
}

int replace_paths_finish(struct tree *tree, const struct strvec *paths)
{
	int ret = 0;

	for (size_t i = paths->nr; i--;) {
		char *old = xstrdup(old_path(tree, i));

		ret |= finish_one(tree, old, paths->v[i]);
		free(old);
	}
	return ret;
}
