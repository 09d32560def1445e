#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/products.h"
#include "worktree/worktree-internal.h"

/* Clear a tree for a build that owes nothing to earlier ones. */

/* Note the files at or under `path`, in `dir`, that no build wrote. */
static void note_other_files(struct tree *tree, const char *dir,
			     const char *path)
{
	struct strvec children = STRVEC_INIT;

	files_list_children(tree, path, &children);
	for (size_t i = 0; i < children.nr; i++)
		note_other_files(tree, dir, children.v[i]);
	if (!children.nr && !products_is_built(tree, path))
		strvec_pushl(&tree->state->due_back, dir, path, NULL);
	strvec_release(&children);
}

/*
 * A directory that a build made goes as a whole, or a build such as "test -d b
 * || cmake -B b" would find it half empty. What else is in it returns later.
 */
static void list_built(struct tree *tree, const struct owners *owners,
		       const struct strvec *candidates, struct strvec *paths)
{
	for (size_t i = 0; i < candidates->nr; i++) {
		const char *path = candidates->v[i];

		if (tree_is_ours(tree) || paths_cover(&owners->wanted, path)) {
			strvec_push(paths, path);
		} else if (products_is_built(tree, path)) {
			strvec_push(paths, path);
			note_other_files(tree, path, path);
		}
	}
}

static int clear_untracked(struct tree *tree, struct file_list *files)
{
	struct strvec candidates = STRVEC_INIT, paths = STRVEC_INIT;
	struct owners owners;
	int ret = 0;

	owners_read(&owners, tree);
	owners_keep_needed(&owners);
	if (tree->clean_all && !tree_is_ours(tree))
		ret = file_list_ignored(tree, &owners.wanted);
	for (size_t i = 0; i < owners.wanted.items.nr; i++) {
		if (!owners_is_product(&owners, owners.wanted.items.v[i]))
			paths_add_leading(&owners.mixed,
					  owners.wanted.items.v[i]);
	}
	parent_files_list(tree, &files->untracked);
	for (size_t i = 0; i < files->untracked.nr; i++)
		owners_list(&owners, files->untracked.v[i], &candidates);
	list_built(tree, &owners, &candidates, &paths);
	if (!ret)
		ret = set_aside(tree, &paths, ASIDE_HIDDEN);
	owners_release(&owners);
	strvec_release(&candidates);
	strvec_release(&paths);
	return ret;
}

int tree_make_fresh(struct tree *tree)
{
	bool like_new = tree_is_ours(tree) || tree->clean_all;
	struct file_list files = { 0 };
	int ret = 0;

	if (!tree->state->active ||
	    (tree_is_ours(tree) && !undo_find(tree, UNDO_HEAD, "")->complete))
		return 0;
	/* New times outdate the products that stay, such as those elsewhere. */
	if (hand_over_outputs(tree, NULL) < 0 ||
	    file_list_read(tree, &files) < 0 ||
	    clear_untracked(tree, &files) < 0 || parent_files_fill(tree) < 0 ||
	    hook_expect(tree, like_new ? NULL : &tree->state->detached) < 0 ||
	    times_renew(tree, &files.tracked) < 0)
		ret = -1;
	file_list_release(&files);
	return ret;
}

/* Return those whose directory is made again. The others wait. */
static int return_other_files(struct tree *tree)
{
	struct strvec due = tree->state->due_back, waiting = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < due.nr; i += 2) {
		const char *dir = due.v[i], *path = due.v[i + 1];
		char *aside = set_aside_product_path(tree, path);

		if (!files_stat(tree, dir).st_mode)
			strvec_pushl(&waiting, dir, path, NULL);
		else if (path_exists(aside) &&
			 !files_stat(tree, path).st_mode &&
			 !files_blocked_at(tree, path))
			ret = files_move(tree, aside, path);
		free(aside);
	}
	tree->state->due_back = waiting;
	strvec_release(&due);
	return ret;
}

int tree_begin_build(struct tree *tree)
{
	if (!tree->state->active || tree_is_ours(tree))
		return 0;
	return files_next_time(tree, &tree->state->build_start);
}

int tree_end_build(struct tree *tree)
{
	struct timespec end;
	struct undo *build;

	if (!tree->state->active || tree_is_ours(tree))
		return 0;
	if (files_next_time(tree, &end) < 0)
		return -1;
	build = undo_new(UNDO_BUILD, NULL);
	build->number = files_nanoseconds(&tree->state->build_start);
	build->until = files_nanoseconds(&end);
	return undo_save(tree, build) < 0 ? -1 : return_other_files(tree);
}
