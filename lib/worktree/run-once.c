#include "base/compat.h"
#include "base/hash.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/products.h"
#include "worktree/worktree-internal.h"

/* Remember the "run --once" steps that have run, and the files they made. */

/* Store a digest of the step, as its text may hold a secret. */
static struct digest name_of(const char *key)
{
	struct digest digest;

	sha256_of(key, strlen(key), &digest);
	return digest;
}

bool tree_once_is_done(const struct tree *tree, const char *key)
{
	struct digest name = name_of(key);

	for (size_t i = 0; i < tree->state->nr; i++) {
		const struct undo *undo = tree->state->undo[i];

		if (undo->kind == UNDO_ONCE && !strcmp(undo->name, name.hex))
			return true;
	}
	return false;
}

int tree_once_begin(struct tree *tree)
{
	if (!tree_is_claimed(tree))
		return 0;
	return files_next_time(tree, &tree->state->once_start);
}

/* Rewritten files count too: an earlier, failed attempt may have made them. */
static void add_if_made(const struct tree *tree, const char *path,
			struct strvec *made)
{
	struct stat st = files_stat(tree, path);
	struct strvec children = STRVEC_INIT;

	if (!time_is_before(&st.st_ctim, &tree->state->once_start))
		strvec_push(made, path);
	files_list_children(tree, path, &children);
	for (size_t i = 0; i < children.nr; i++)
		add_if_made(tree, children.v[i], made);
	strvec_release(&children);
}

/* Look only where a fresh build would take files away. */
static int list_made(struct tree *tree, struct strvec *made)
{
	struct strvec paths = STRVEC_INIT;
	struct file_list files = { 0 };
	struct owners owners;
	int ret = file_list_read(tree, &files);

	owners_read(&owners, tree);
	if (tree->clean_all)
		paths_add_all(&owners.wanted, &files.untracked);
	parent_files_list(tree, &files.untracked);
	for (size_t i = 0; i < files.untracked.nr; i++)
		owners_list(&owners, files.untracked.v[i], &paths);
	for (size_t i = 0; i < paths.nr; i++)
		add_if_made(tree, paths.v[i], made);
	owners_release(&owners);
	file_list_release(&files);
	strvec_release(&paths);
	return ret;
}

int tree_once_end(struct tree *tree, const char *key, bool succeeded)
{
	struct strvec made = STRVEC_INIT;
	struct digest name = name_of(key);
	struct undo *once;

	if (!succeeded)
		return 0;
	if (tree_is_claimed(tree) && list_made(tree, &made) < 0) {
		strvec_release(&made);
		return -1;
	}
	once = undo_new(UNDO_ONCE, NULL);
	once->name = xstrdup(name.hex);
	once->paths = made;
	return undo_save(tree, once);
}
