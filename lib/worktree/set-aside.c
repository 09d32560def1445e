#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/products.h"
#include "worktree/worktree-internal.h"

/*
 * Products wait in one directory, under their own paths, until the search ends.
 * Each move is a rename, so that directory needs no entry in the undo journal.
 */
#define SET_ASIDE_DIR "set-aside"

/* Larger files are taken to differ. */
#define MAX_COMPARED_SIZE ((size_t)16 << 20)

struct merge {
	struct tree *tree;
	char *dir;
	bool returning; /* from `dir` to the work tree */
	struct strset ignored;
	bool knows_ignored;
};

static bool is_ignored(struct merge *merge, const char *path)
{
	/* If git fails, nothing counts as ignored, and nothing is deleted. */
	if (!merge->knows_ignored)
		(void)file_list_ignored(merge->tree, &merge->ignored);
	merge->knows_ignored = true;
	return paths_cover(&merge->ignored, path);
}

static bool are_equal(const struct tree *tree, const char *a, const char *b)
{
	struct strbuf first = STRBUF_INIT, second = STRBUF_INIT;
	bool equal = S_ISREG(files_stat(tree, a).st_mode) &&
		     S_ISREG(files_stat(tree, b).st_mode) &&
		     !file_read_at_most(a, MAX_COMPARED_SIZE, &first) &&
		     !file_read_at_most(b, MAX_COMPARED_SIZE, &second) &&
		     strbuf_equal(&first, &second);

	strbuf_release(&first);
	strbuf_release(&second);
	return equal;
}

/* `path` was made again. Unless it is ignored, both may be the user's work. */
static int retire(struct merge *merge, const char *older, const char *newer,
		  const char *path)
{
	char *dir, *to;
	int ret;

	if (is_ignored(merge, path) || are_equal(merge->tree, older, newer))
		return path_remove(older);
	dir = files_rescue_dir(merge->tree);
	to = files_unused_name(merge->tree, dir, path);
	ret = path_move(older, to);
	if (!ret && files_first_mention(merge->tree, dir))
		note("'%s' was made again, and git does not ignore it; other versions of such files are kept in '%s'",
		     path, dir);
	free(to);
	free(dir);
	return ret;
}

/* Move `path` one way or the other. One that cannot be moved stays. */
static void merge_path(struct merge *merge, const char *path)
{
	const struct tree *tree = merge->tree;
	char *older = path_join(merge->dir, path);
	char *newer = path_join(tree->top, path);
	const char *from = merge->returning ? older : newer;
	const char *to = merge->returning ? newer : older;
	struct strvec children = STRVEC_INIT;
	bool failed = false;

	if (files_is_plain_dir(tree, from) && path_is_real_dir(to) &&
	    (merge->returning || files_is_plain_dir(tree, to))) {
		failed = dir_list(from, &children);
		for (size_t i = 0; i < children.nr; i++) {
			char *child = path_join(path, children.v[i]);

			merge_path(merge, child);
			free(child);
		}
		(void)rmdir(from);
	} else if (path_exists(to)) {
		failed = retire(merge, older, newer, path) ||
			 (!merge->returning && path_move(from, to));
	} else {
		failed = path_move(from, to);
	}
	if (failed && files_first_mention(tree, from))
		warning_errno("cannot move '%s', so it stays there", from);
	strvec_release(&children);
	free(newer);
	free(older);
}

static void merge_all(struct tree *tree, const struct strvec *paths,
		      bool returning)
{
	struct merge merge = { .tree = tree, .returning = returning };

	merge.dir = path_join(tree->state_dir, SET_ASIDE_DIR);
	for (size_t i = 0; i < paths->nr; i++)
		merge_path(&merge, paths->v[i]);
	(void)rmdir(merge.dir);
	strset_release(&merge.ignored);
	free(merge.dir);
}

void set_aside_products(struct tree *tree, const struct strvec *paths)
{
	if (!tree_is_ours(tree)) {
		merge_all(tree, paths, false);
		return;
	}
	for (size_t i = 0; i < paths->nr; i++) {
		char *path = path_join(tree->top, paths->v[i]);

		files_remove_or_warn(path);
		free(path);
	}
}

void set_aside_return_all(struct tree *tree)
{
	char *dir = path_join(tree->state_dir, SET_ASIDE_DIR);
	struct strvec names = STRVEC_INIT;

	if (!dir_list(dir, &names))
		merge_all(tree, &names, true);
	strvec_release(&names);
	free(dir);
}

int set_aside(struct tree *tree, const struct strvec *paths,
	      enum aside_reason reason)
{
	struct strvec products = STRVEC_INIT, users = STRVEC_INIT;
	struct strvec vacated = STRVEC_INIT;
	struct owners owners;
	int ret;

	owners_read(&owners, tree);
	for (size_t i = 0; i < paths->nr; i++) {
		bool is_product =
			tree_is_ours(tree) ||
			(owners_is_product(&owners, paths->v[i]) &&
			 !strset_contains(&owners.mixed, paths->v[i]));

		strvec_push(is_product ? &products : &users, paths->v[i]);
	}
	set_aside_products(tree, &products);
	ret = aside_move(tree, UNDO_ASIDE, reason, &users);
	for (size_t i = 0; i < users.nr; i++) {
		if (!files_stat(tree, users.v[i]).st_mode)
			strvec_push(&vacated, users.v[i]);
	}
	if (!ret)
		ret = products_add(tree, &vacated);
	strvec_release(&vacated);
	owners_release(&owners);
	strvec_release(&users);
	strvec_release(&products);
	return ret;
}

int set_aside_make_room(struct tree *tree)
{
	struct strvec taken = STRVEC_INIT, products = STRVEC_INIT;
	struct strset places = STRSET_INIT;
	struct file_list files = { 0 };
	struct owners owners;
	int ret;

	for (size_t i = 0; i < tree->state->nr; i++) {
		if (tree->state->undo[i]->kind == UNDO_ASIDE)
			strset_add(&places, tree->state->undo[i]->path);
	}
	ret = places.items.nr ? file_list_read(tree, &files) : 0;
	owners_read(&owners, tree);
	file_list_untracked_at(tree, &files, &places, &taken);
	for (size_t i = 0; i < taken.nr; i++)
		owners_list(&owners, taken.v[i], &products);
	set_aside_products(tree, &products);
	owners_release(&owners);
	file_list_release(&files);
	strset_release(&places);
	strvec_release(&products);
	strvec_release(&taken);
	return ret;
}
