#include "base/compat.h"
#include "base/file.h"
#include "base/message.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/replace-path.h"
#include "worktree/undo-journal.h"

#define SWAP_DIR "artifacts"

static char *old_path(const struct tree *tree, size_t index)
{
	return xstrfmt("%s/" SWAP_DIR "/%zu", tree->state_dir, index);
}

int replace_paths_recover(const struct tree *tree)
{
	char *dir = path_join(tree->state_dir, SWAP_DIR);
	int ret = 0;

	if (rmdir(dir) < 0 && path_exists(dir))
		ret = files_rescue(
			tree, dir, SWAP_DIR,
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

enum ground {
	GROUND_SURVEYED,
	GROUND_SUBMODULE, /* all of it stays */
	GROUND_UNSEEN /* behind a link, or in a repository of the user's */
};

struct sieve {
	struct tree *tree;
	struct strset needed; /* by the commit or the recipe */
	struct strset theirs;
	bool rest_is_ours; /* else nobody knows whose the other files are */
	enum ground ground; /* of the directory as a whole */
	bool first; /* so files of theirs may still hold their work */
	bool replaced_theirs;
};

/* It is a product of their own last build, or else a file that they wrote. */
static int replace_theirs(struct sieve *sieve, const char *old,
			  const char *name)
{
	sieve->replaced_theirs = true;
	return leftover_discard(sieve->tree, old, name);
}

/* Leave in `old` only what is missing from `path` and is in doubt. */
static int sift(struct sieve *sieve, const char *old, const char *path,
		enum ground ground)
{
	const char *name = path_inside(path, sieve->tree->top);
	bool theirs = strset_contains(&sieve->theirs, name);
	bool needed = ground == GROUND_SUBMODULE ||
		      strset_contains(&sieve->needed, name);
	bool may_be_theirs = theirs || ground == GROUND_UNSEEN;
	bool is_ours = sieve->rest_is_ours && !may_be_theirs && !needed;
	struct strvec names = STRVEC_INIT;
	int ret;

	/* A cached copy of a repository lacks the commits made since. */
	if (!is_ours && !strcmp(path_basename(old), ".git"))
		return put_back(old, path);
	if (!path_is_real_dir(old)) {
		if (may_be_theirs && sieve->first && path_exists(path))
			return replace_theirs(sieve, old, name);
		if (is_ours || path_exists(path))
			return path_remove(old);
		/* If its way back is blocked, it stays to be rescued. */
		if (theirs || needed)
			(void)path_move(old, path);
		return 0;
	}
	ret = dir_list(old, &names);
	if ((theirs || needed) && strvec_contains(&names, ".git"))
		ground = needed ? GROUND_SUBMODULE : GROUND_UNSEEN;
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *from = path_join(old, names.v[i]);
		char *to = path_join(path, names.v[i]);

		ret = sift(sieve, from, to, ground);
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

static int fill_sieve(struct sieve *sieve, const char *dir)
{
	struct tree *tree = sieve->tree;
	struct file_list files = { 0 };
	int ret = tree->repo ? file_list_read(tree, &files) : 0;

	for (size_t i = 0; i < files.tracked.nr; i++)
		strset_add(&sieve->needed, files.tracked.v[i].path);
	undo_collect_paths(tree, UNDO_EDIT, &sieve->needed);
	undo_collect_paths(tree, UNDO_ONCE, &sieve->needed);
	if (tree->state->active && undo_find(tree, UNDO_THEIRS, NULL)) {
		undo_collect_paths(tree, UNDO_THEIRS, &sieve->theirs);
		sieve->rest_is_ours = true;
		if (!file_list_reaches(&files, dir))
			sieve->ground = GROUND_UNSEEN;
		sieve->first = !strvec_contains(&tree->state->told, dir);
	}
	if (sieve->first)
		strvec_push(&tree->state->told, dir);
	file_list_release(&files);
	return ret;
}

static int finish_one(struct tree *tree, const char *old, const char *path)
{
	const char *inside = path_inside(path, tree->top);
	bool is_mixed = inside && path_is_real_dir(old);
	struct sieve sieve = { .tree = tree };
	int ret = is_mixed ? fill_sieve(&sieve, inside) : 0;

	if (!ret && (is_mixed ? sift(&sieve, old, path, sieve.ground) :
				path_remove(old)))
		ret = error_errno("cannot clear away '%s'", old);
	if (sieve.replaced_theirs)
		note("the artifact '%s' replaces files that were there before; they are kept in '%s' until the next search",
		     inside, LEFTOVERS_DIR);
	strset_release(&sieve.needed);
	strset_release(&sieve.theirs);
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
