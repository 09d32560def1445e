#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/replace-path.h"
#include "worktree/undo-journal.h"

#define REPLACED_DIR "artifacts"

static char *old_path(const struct tree *tree, size_t index)
{
	return xstrfmt("%s/" REPLACED_DIR "/%zu", tree->state_dir, index);
}

int replace_paths_recover(const struct tree *tree)
{
	char *dir = path_join(tree->state_dir, REPLACED_DIR);
	int ret = 0;

	if (rmdir(dir) < 0 && path_exists(dir))
		ret = files_rescue(
			tree, dir, REPLACED_DIR,
			"was in an artifact's way when the last command died");
	free(dir);
	return ret;
}

int replace_paths_begin(const struct tree *tree, const struct strvec *paths)
{
	int ret = replace_paths_recover(tree);

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		char *old = old_path(tree, i);

		if (path_exists(paths->v[i]) && path_move(paths->v[i], old) < 0)
			ret = error_errno("cannot move '%s' aside",
					  paths->v[i]);
		free(old);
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
		char *old = old_path(tree, i);

		if (put_back(old, paths->v[i]) < 0)
			ret = error_errno("cannot replace '%s'", paths->v[i]);
		free(old);
	}
	return ret;
}

enum location {
	IN_FILE_LIST,
	IN_SUBMODULE, /* all of it stays */
	OUTSIDE_FILE_LIST /* behind a link, or in a repository of the user's */
};

/* Who owns the files in a directory that an artifact replaces. */
struct owners {
	struct tree *tree;
	struct strset needed; /* by the commit or the recipe */
	struct strset user_files;
	bool rest_is_ours; /* else nobody knows whose the other files are */
	enum location location; /* of the directory as a whole */
	bool first; /* time: the user's files may hold their work */
	bool replaced_user_file;
};

/* Keep the user's version: it may be their own work, not a build product. */
static int replace_user_file(struct owners *owners, const char *old,
			     const char *name)
{
	owners->replaced_user_file = true;
	return leftover_discard(owners->tree, old, name);
}

/* Move back or delete the files in `old`; leave those of unknown origin. */
static int sort_old_files(struct owners *owners, const char *old,
			  const char *path, enum location location)
{
	const char *name = path_inside(path, owners->tree->top);
	bool is_users = strset_contains(&owners->user_files, name);
	bool needed = location == IN_SUBMODULE ||
		      strset_contains(&owners->needed, name);
	bool may_be_users = is_users || location == OUTSIDE_FILE_LIST;
	bool is_ours = owners->rest_is_ours && !may_be_users && !needed;
	struct strvec names = STRVEC_INIT;
	int ret;

	/* A cached copy of a repository lacks the commits made since. */
	if (!is_ours && !strcmp(path_basename(old), ".git"))
		return put_back(old, path);
	if (!path_is_real_dir(old)) {
		if (may_be_users && owners->first && path_exists(path))
			return replace_user_file(owners, old, name);
		if (is_ours || path_exists(path))
			return path_remove(old);
		/* If its way back is blocked, it stays to be rescued. */
		if (is_users || needed)
			(void)path_move(old, path);
		return 0;
	}
	ret = dir_list(old, &names);
	if ((is_users || needed) && strvec_contains(&names, ".git"))
		location = needed ? IN_SUBMODULE : OUTSIDE_FILE_LIST;
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *from = path_join(old, names.v[i]);
		char *to = path_join(path, names.v[i]);

		ret = sort_old_files(owners, from, to, location);
		free(from);
		free(to);
	}
	strvec_release(&names);
	(void)rmdir(old);
	return ret;
}

static bool file_list_reaches(const struct file_list *files, const char *dir)
{
	for (size_t i = 0; i < files->untracked.nr; i++) {
		if (path_inside(files->untracked.v[i], dir))
			return true;
	}
	for (size_t i = 0; i < files->tracked.nr; i++) {
		if (path_inside(files->tracked.v[i].path, dir))
			return true;
	}
	return false;
}

static int read_owners(struct owners *owners, const char *dir)
{
	struct tree *tree = owners->tree;
	struct file_list files = { 0 };
	int ret = tree->repo ? file_list_read(tree, &files) : 0;

	for (size_t i = 0; i < files.tracked.nr; i++)
		strset_add(&owners->needed, files.tracked.v[i].path);
	undo_collect_paths(tree, UNDO_EDIT, &owners->needed);
	undo_collect_paths(tree, UNDO_ONCE, &owners->needed);
	if (tree->state->active && undo_find(tree, UNDO_USER_FILES, NULL)) {
		undo_collect_paths(tree, UNDO_USER_FILES, &owners->user_files);
		owners->rest_is_ours = true;
		if (!file_list_reaches(&files, dir))
			owners->location = OUTSIDE_FILE_LIST;
		owners->first = !strvec_contains(&tree->state->reported, dir);
	}
	if (owners->first)
		strvec_push(&tree->state->reported, dir);
	file_list_release(&files);
	return ret;
}

static int finish_one(struct tree *tree, const char *old, const char *path)
{
	const char *inside = path_inside(path, tree->top);
	bool is_mixed = inside && path_is_real_dir(old);
	struct owners owners = { .tree = tree };
	int ret = is_mixed ? read_owners(&owners, inside) : 0;

	if (!ret &&
	    (is_mixed ? sort_old_files(&owners, old, path, owners.location) :
			path_remove(old)))
		ret = error_errno("cannot clear away '%s'", old);
	if (owners.replaced_user_file)
		note("the artifact '%s' replaces files that were there before; they are kept in '%s' until the next search",
		     inside, LEFTOVERS_DIR);
	strset_release(&owners.needed);
	strset_release(&owners.user_files);
	if (ret < 0 || !path_exists(old))
		return ret;
	return files_rescue(tree, old, inside,
			    "held files that the artifact lacks");
}

int replace_paths_finish(struct tree *tree, const struct strvec *paths)
{
	int ret = 0;

	for (size_t i = paths->nr; i--;) {
		char *old = old_path(tree, i);

		ret |= finish_one(tree, old, paths->v[i]);
		free(old);
	}
	return ret;
}
