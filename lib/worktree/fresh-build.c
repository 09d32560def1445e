#include "base/compat.h"
#include "base/file.h"
#include "git/clone.h"
#include "worktree/files.h"
#include "worktree/products.h"
#include "worktree/worktree-internal.h"

/* Clear a tree for a build that owes nothing to earlier ones. */

static void keep_if_inside(struct owners *owners, const char *absolute)
{
	const char *path = path_inside(absolute, owners->tree->top);

	if (!path || !*path)
		return;
	strset_add(&owners->kept, path);
	paths_add_leading(&owners->mixed, path);
}

/* Leave out what the recipe and the user need where it is. */
static void keep_needed(struct owners *owners)
{
	const struct tree *tree = owners->tree;
	struct strvec worktrees = STRVEC_INIT;
	struct strset made = STRSET_INIT;
	char *here = path_absolute(".");
	const char *inside = here ? path_inside(here, tree->top) : NULL;

	/* A commit that lacks the user's directory leaves it untracked. */
	if (inside && *inside)
		paths_add_with_leading(&owners->mixed, inside);
	for (size_t i = 0; i < tree->keep.nr; i++)
		keep_if_inside(owners, tree->keep.v[i]);
	clone_list_worktrees(tree->repo, &worktrees);
	for (size_t i = 0; i < worktrees.nr; i++)
		keep_if_inside(owners, worktrees.v[i]);
	undo_collect_paths(tree, UNDO_ONCE, &made);
	undo_collect_paths(tree, UNDO_EDIT, &made);
	for (size_t i = 0; i < made.items.nr; i++)
		paths_add_with_leading(&owners->mixed, made.items.v[i]);
	strset_release(&made);
	strvec_release(&worktrees);
	free(here);
}

static int clear_untracked(struct tree *tree, struct file_list *files)
{
	struct strvec paths = STRVEC_INIT;
	struct owners owners;
	int ret = 0;

	owners_read(&owners, tree);
	keep_needed(&owners);
	if (tree->clean_all && !tree_is_ours(tree))
		ret = file_list_ignored(tree, &owners.wanted);
	for (size_t i = 0; i < owners.wanted.items.nr; i++) {
		if (!owners_is_product(&owners, owners.wanted.items.v[i]))
			paths_add_leading(&owners.mixed,
					  owners.wanted.items.v[i]);
	}
	parent_files_list(tree, &files->untracked);
	for (size_t i = 0; i < files->untracked.nr; i++)
		owners_list(&owners, files->untracked.v[i], &paths);
	if (!ret)
		ret = set_aside(tree, &paths, ASIDE_HIDDEN);
	owners_release(&owners);
	strvec_release(&paths);
	return ret;
}

static int refresh(struct subrepo *subrepo, void *unused UNUSED)
{
	return index_refresh(&subrepo->dir);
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
	if (file_list_read(tree, &files) < 0 ||
	    clear_untracked(tree, &files) < 0 || parent_files_fill(tree) < 0 ||
	    hook_expect(tree, like_new ? NULL : &tree->state->detached) < 0 ||
	    file_list_touch_tracked(tree, &files) < 0 ||
	    subrepo_each(tree, refresh, NULL) < 0)
		ret = -1;
	file_list_release(&files);
	return ret;
}
