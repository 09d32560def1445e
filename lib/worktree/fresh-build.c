#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/units.h"
#include "worktree/worktree-internal.h"

/* Clear a tree for a build that owes nothing to earlier ones. */

/* Note the files in `dir` that no build wrote. */
static void note_other_files(struct tree *tree, const char *dir)
{
	struct strvec all = STRVEC_INIT;

	strvec_push(&all, dir);
	for (size_t i = 0; i < all.nr; i++) {
		size_t before = all.nr;

		files_list_children(tree, all.v[i], &all);
		if (all.nr == before && !products_is_built(tree, all.v[i]))
			strvec_pushl(&tree->state->due_back, dir, all.v[i],
				     NULL);
	}
	strvec_release(&all);
}

/*
 * A directory that a build made goes as a whole, or a build such as "test -d b
 * || cmake -B b" would find it half empty. What else is in it returns later.
 */
static int clear_untracked(struct tree *tree, struct owners *owners)
{
	const struct strvec *wanted = &owners->wanted.items;
	struct strvec candidates = STRVEC_INIT, paths = STRVEC_INIT;
	int ret;

	owners_keep_needed(owners);
	if (tree->clean_all && !tree_is_ours(tree) &&
	    file_list_ignored(tree, &owners->wanted) < 0)
		return -1;
	for (size_t i = 0; i < wanted->nr; i++) {
		if (!owners_is_product(owners, wanted->v[i]))
			paths_add_leading(&owners->mixed, wanted->v[i]);
	}
	parent_files_list(tree, &owners->files.untracked);
	owners_list(owners, &owners->files.untracked, &candidates);
	for (size_t i = 0; i < candidates.nr; i++) {
		const char *path = candidates.v[i];

		if (tree_is_ours(tree) || paths_cover(&owners->wanted, path)) {
			strvec_push(&paths, path);
		} else if (products_is_built(tree, path)) {
			strvec_push(&paths, path);
			note_other_files(tree, path);
		}
	}
	ret = set_aside(tree, &paths, ASIDE_HIDDEN);
	strvec_release(&candidates);
	strvec_release(&paths);
	return ret;
}

int tree_make_fresh(struct tree *tree)
{
	bool like_new = tree_is_ours(tree) || tree->clean_all;
	struct owners owners = { 0 };
	int ret = 0;

	if (!tree->state->active ||
	    (tree_is_ours(tree) && !undo_find(tree, UNDO_HEAD, "")->complete))
		return 0;
	/* New times outdate the products that stay, such as those elsewhere. */
	if (hand_over_outputs(tree, NULL) < 0 ||
	    owners_read_files(&owners, tree) < 0 ||
	    clear_untracked(tree, &owners) < 0 || parent_files_fill(tree) < 0 ||
	    hook_expect(tree, like_new ? NULL : &tree->state->detached) < 0 ||
	    times_renew(tree, &owners.files.tracked) < 0)
		ret = -1;
	owners_release(&owners);
	return ret;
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
	struct strvec paths = STRVEC_INIT;
	struct owners owners;
	int ret = owners_read_files(&owners, tree);

	if (tree->clean_all)
		paths_add_all(&owners.wanted, &owners.files.untracked);
	parent_files_list(tree, &owners.files.untracked);
	owners_list(&owners, &owners.files.untracked, &paths);
	for (size_t i = 0; !ret && i < paths.nr; i++) {
		struct stat st = files_stat(tree, paths.v[i]);

		if (!time_is_before(&st.st_ctim, &tree->state->once_start))
			strvec_push(made, paths.v[i]);
		files_list_children(tree, paths.v[i], &paths);
	}
	owners_release(&owners);
	strvec_release(&paths);
	return ret;
}

int tree_once_end(struct tree *tree, const char *key, bool succeeded)
{
	struct strvec made = STRVEC_INIT;
	struct digest name;
	struct undo *once;

	if (!succeeded)
		return 0;
	if (tree_is_claimed(tree) && list_made(tree, &made) < 0)
		return -1;
	sha256_of(key, strlen(key), &name);
	once = undo_new(UNDO_ONCE, NULL);
	once->name = xstrdup(name.hex);
	once->paths = made;
	return undo_save(tree, once);
}
