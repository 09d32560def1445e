#include "base/compat.h"
#include "worktree/worktree-internal.h"

#define REPLACED_DIR "artifacts"

static const char *old_path(const struct tree *tree, size_t index)
{
	return arena_take(tree, xstrfmt("%s/" REPLACED_DIR "/%zu",
					tree->state_dir, index));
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
	struct owners owners;
	struct strset *needed; /* by the commit or the recipe */
	bool in_search; /* else nobody knows whose the other files are */
	struct undo *aside; /* holds the user's files that it replaces */
};

/* Keep the user's version: it may be their own work, not a build product. */
static int keep_user_file(struct sorting *sorting, const char *old,
			  const char *name)
{
	const struct undo entry = { .kind = UNDO_ASIDE, .path = sorting->dir };
	struct tree *tree = sorting->tree;

	if (!sorting->aside &&
	    (!(sorting->aside = undo_add(tree, &entry)) || undo_sync(tree) < 0))
		return -1;
	return path_move(old,
			 path_temp(undo_saved_path(tree, sorting->aside, 0),
				   path_inside(name, sorting->dir)));
}

/* Move back or delete the files in `old`; leave those of unknown origin. */
static int sort_old_files(struct sorting *sorting, const char *old,
			  const char *path, bool in_submodule)
{
	const char *name = path_inside(path, sorting->tree->top);
	bool needed = in_submodule || strset_contains(sorting->needed, name);
	bool is_ours = sorting->in_search && !needed &&
		       owners_is_product(&sorting->owners, name);
	bool is_users = sorting->in_search && !needed && !is_ours;
	struct strvec *names;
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
	ret = dir_list(old, names = arena_list(sorting->tree));
	in_submodule |= needed && strvec_contains(names, ".git");
	for (size_t i = 0; !ret && i < names->nr; i++)
		ret = sort_old_files(
			sorting, arena_join(sorting->tree, old, names->v[i]),
			arena_join(sorting->tree, path, names->v[i]),
			in_submodule);
	(void)rmdir(old);
	return ret;
}

/* The artifact's files that would otherwise count as the user's. */
static struct strvec *list_new_files(const struct sorting *sorting,
				     const char *path)
{
	struct strvec *all = arena_list(sorting->tree),
		      *files = arena_list(sorting->tree);

	strvec_push(all, path);
	for (size_t i = 0; sorting->in_search && i < all->nr; i++) {
		const char *name = path_inside(all->v[i], sorting->tree->top);

		if (owners_is_product(&sorting->owners, name) ||
		    strset_contains(sorting->needed, name) ||
		    !strcmp(path_basename(name), ".git"))
			continue;
		if (path_is_real_dir(all->v[i]))
			(void)dir_list_paths(all->v[i], all);
		else
			strvec_push(files, name);
	}
	return files;
}

static int finish_one(struct tree *tree, const char *old, const char *path)
{
	struct sorting sorting = { tree, path_inside(path, tree->top),
				   owners_read(tree),
				   .in_search = tree->state->active };
	const struct strvec *new_files;
	struct file_list files;

	if (!sorting.dir || !path_is_real_dir(old))
		return files_remove_all(old);
	if (file_list_read(tree, &files) < 0)
		return -1;
	sorting.needed = paths_of(tree, files.tracked);
	new_files = list_new_files(&sorting, path);
	undo_collect_paths(tree, UNDO_EDIT, sorting.needed);
	undo_collect_paths(tree, UNDO_ONCE, sorting.needed);
	if (sort_old_files(&sorting, old, path, false) < 0)
		return error_errno("cannot clear away '%s'", old);
	if (new_files->nr &&
	    UNDO_NOTE(tree, .kind = UNDO_PRODUCTS, .paths = *new_files) < 0)
		return -1;
	if (!path_exists(old))
		return 0;
	return files_rescue(tree, old, sorting.dir,
			    "held files that the artifact lacks");
}

int replace_paths_finish(struct tree *tree, const struct strvec *paths)
{
	int ret = 0;

	for (size_t i = paths->nr; i--;)
		ret |= finish_one(tree, old_path(tree, i), paths->v[i]);
	return ret;
}
