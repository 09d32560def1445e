#include "base/compat.h"
#include "base/hash.h"
#include "base/units.h"
#include "worktree/worktree-internal.h"

/* Clear a tree for a build that owes nothing to earlier ones. */

/* Note the files in `dir` that no build wrote. */
static void note_other_files(struct tree *tree, const char *dir)
{
	struct strvec *all = arena_list(tree);

	strvec_push(all, dir);
	for (size_t i = 0; i < all->nr; i++) {
		size_t before = all->nr;

		files_list_children(tree, all->v[i], all);
		if (all->nr == before && !products_is_built(tree, all->v[i]))
			strvec_pushl(&tree->state->due_back, dir, all->v[i],
				     NULL);
	}
}

/*
 * A directory that a build made goes as a whole, or a build such as "test -d b
 * || cmake -B b" would find it half empty. What else is in it returns later.
 */
static int clear_untracked(struct tree *tree, struct strvec *untracked)
{
	struct strvec *paths = arena_list(tree), *candidates;
	struct owners owners = owners_read(tree);

	owners_keep_needed(&owners);
	if (tree->clean_all && !tree_is_ours(tree) &&
	    !(owners.wanted = file_list_ignored(tree)))
		return -1;
	for (size_t i = 0; i < owners.wanted->items.nr; i++) {
		if (!owners_is_product(&owners, owners.wanted->items.v[i]))
			paths_add_leading(owners.mixed,
					  owners.wanted->items.v[i]);
	}
	parent_files_list(tree, untracked);
	candidates = owners_list(&owners, untracked);
	for (size_t i = 0; i < candidates->nr; i++) {
		const char *path = candidates->v[i];

		if (tree_is_ours(tree) || paths_cover(owners.wanted, path)) {
			strvec_push(paths, path);
		} else if (products_is_built(tree, path)) {
			strvec_push(paths, path);
			note_other_files(tree, path);
		}
	}
	return set_aside(tree, paths, ASIDE_HIDDEN);
}

int tree_make_fresh(struct tree *tree)
{
	bool like_new = tree_is_ours(tree) || tree->clean_all;
	struct file_list files;

	if (!tree->state->active ||
	    (tree_is_ours(tree) && !undo_find(tree, UNDO_HEAD, "")->complete))
		return 0;
	if (hand_over_outputs(tree) < 0 || file_list_read(tree, &files) < 0 ||
	    clear_untracked(tree, files.untracked) < 0 ||
	    parent_files_fill(tree) < 0 ||
	    hook_expect(tree, like_new ? NULL : &tree->state->detached) < 0)
		return -1;
	/* New times outdate the products that stay, such as those elsewhere. */
	return times_renew(tree, files.tracked);
}

/* Return those whose directory is made again. The others wait. */
static int return_other_files(struct tree *tree)
{
	struct strvec due = tree->state->due_back, waiting = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < due.nr; i += 2) {
		const char *dir = due.v[i], *path = due.v[i + 1];
		const char *aside = set_aside_product_path(tree, path);

		if (!files_stat(tree, dir).st_mode)
			strvec_pushl(&waiting, dir, path, NULL);
		else if (path_exists(aside) && files_is_free(tree, path))
			ret = files_move(tree, aside, path);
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

	if (!tree->state->active || tree_is_ours(tree))
		return 0;
	if (files_next_time(tree, &end) < 0 ||
	    UNDO_NOTE(tree, .kind = UNDO_BUILD,
		      .number = files_nanoseconds(&tree->state->build_start),
		      .until = files_nanoseconds(&end)) < 0)
		return -1;
	return return_other_files(tree);
}

/* Remember the "run --once" steps that have run, and the files they made. */

/* We store a digest of the step, as its text may hold a secret. */
bool tree_once_is_done(const struct tree *tree, const char *key)
{
	struct digest name;

	sha256_of(key, strlen(key), &name);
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

/*
 * Look only where a fresh build would take files away. Rewritten files count
 * too: an earlier, failed attempt may have made them.
 */
static int list_made(struct tree *tree, struct strvec *made)
{
	struct owners owners = owners_read(tree);
	struct file_list files;
	struct strvec *paths;

	if (file_list_read(tree, &files) < 0)
		return -1;
	if (tree->clean_all)
		paths_add_all(owners.wanted, files.untracked);
	parent_files_list(tree, files.untracked);
	paths = owners_list(&owners, files.untracked);
	for (size_t i = 0; i < paths->nr; i++) {
		struct stat st = files_stat(tree, paths->v[i]);

		if (!time_is_before(&st.st_ctim, &tree->state->once_start))
			strvec_push(made, paths->v[i]);
		files_list_children(tree, paths->v[i], paths);
	}
	return 0;
}

int tree_once_end(struct tree *tree, const char *key, bool succeeded)
{
	struct strvec *made = arena_list(tree);
	struct digest name;

	if (!succeeded)
		return 0;
	sha256_of(key, strlen(key), &name);
	if (tree_is_claimed(tree) && list_made(tree, made) < 0)
		return -1;
	return UNDO_NOTE(tree, .kind = UNDO_ONCE, .name = name.hex,
			 .paths = *made);
}
