#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"

/*
 * Each file of the user's that is set aside has an entry in the undo journal.
 * Products need none: they wait in this directory, under their own paths.
 */
#define SET_ASIDE_DIR "set-aside"

/* Larger files are taken to differ, and to be no text. */
#define MAX_READ_SIZE ((size_t)16 << 20)

/* Moving files to a place that may hold other versions of them. */
struct merge {
	struct tree *tree;
	bool returning; /* to the work tree, whose versions are the newer */
	bool products; /* else the files are the user's */
	struct strset ignored;
	bool knows_ignored;
};

/* A file that is not ours to move stays. A full disk stops the command. */
static int report_failure(const struct tree *tree, const char *path,
			  bool may_stay)
{
	if (!may_stay || errno == ENOSPC || errno == EDQUOT || errno == EIO)
		return error_errno("cannot move '%s'", path);
	if (files_first_mention(tree, path))
		warning_errno("cannot move '%s', so it stays there", path);
	return 0;
}

static bool is_ignored(struct merge *merge, const char *path)
{
	/* If git fails, nothing counts as ignored, and nothing is deleted. */
	if (!merge->knows_ignored)
		(void)file_list_ignored(merge->tree, &merge->ignored);
	merge->knows_ignored = true;
	return paths_cover(&merge->ignored, path);
}

/* Whether the older version of `path` holds nothing that anybody wrote. */
static bool is_expendable(struct merge *merge, const char *older,
			  const char *newer, const char *path)
{
	struct strbuf old = STRBUF_INIT, new = STRBUF_INIT;
	const struct tree *tree = merge->tree;
	bool is_file = S_ISREG(files_stat(tree, older).st_mode), is_text;
	bool expendable;

	if (products_is_built(tree, older) && is_ignored(merge, path))
		return true;
	if (is_file && !file_read_at_most(older, MAX_READ_SIZE, &old)) {
		is_text = !memchr(old.buf, '\0', old.len);
		expendable = (!is_text && is_ignored(merge, path)) ||
			     (S_ISREG(files_stat(tree, newer).st_mode) &&
			      !file_read_at_most(newer, old.len, &new) &&
			      strbuf_equal(&old, &new));
	} else {
		expendable = !link_read(older, &old) && is_ignored(merge, path);
	}
	strbuf_release(&old);
	strbuf_release(&new);
	return expendable;
}

/* `path` was made again: delete or rescue its older version. Sets errno. */
static int retire(struct merge *merge, const char *older, const char *newer,
		  const char *path)
{
	const char *dir, *to;

	if (merge->products && is_expendable(merge, older, newer, path))
		return path_remove(older);
	dir = files_rescue_dir(merge->tree);
	to = files_rescue_name(merge->tree, path);
	if (path_move(older, to) < 0)
		return -1;
	if (!merge->products)
		warning("'%s' cannot be put back, as its place is taken; it is saved as '%s'",
			path, to);
	else if (files_first_mention(merge->tree, dir))
		note("'%s' was made again; other versions of such files are kept in '%s'",
		     path, dir);
	return 0;
}

static int merge_path(struct merge *merge, const char *from, const char *to,
		      const char *path);

static int merge_children(struct merge *merge, const char *from, const char *to,
			  const char *path)
{
	struct strvec names = STRVEC_INIT;
	int ret = 0;

	if (dir_list(from, &names) < 0)
		ret = report_failure(merge->tree, from, merge->products);
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *source = path_join(from, names.v[i]);
		char *target = path_join(to, names.v[i]);
		char *child = path_join(path, names.v[i]);

		ret = merge_path(merge, source, target, child);
		free(child);
		free(target);
		free(source);
	}
	(void)rmdir(from);
	strvec_release(&names);
	return ret;
}

/* `from` and `to` are absolute; `path` is the file's place in the work tree. */
static int merge_path(struct merge *merge, const char *from, const char *to,
		      const char *path)
{
	const struct tree *tree = merge->tree;
	bool failed;

	(void)rmdir(to);
	if (files_is_plain_dir(tree, from) && path_is_real_dir(to) &&
	    (merge->returning || files_is_plain_dir(tree, to)))
		return merge_children(merge, from, to, path);
	if (!merge->returning)
		failed = (path_exists(to) && retire(merge, to, from, path)) ||
			 path_move(from, to);
	else if (path_exists(to) || files_blocked_at(tree, path))
		failed = retire(merge, from, to, path);
	else
		failed = path_move(from, to);
	return failed ? report_failure(tree, from, merge->products) : 0;
}

const char *set_aside_product_path(const struct tree *tree, const char *path)
{
	return tempfmt("%s/" SET_ASIDE_DIR "/%s", tree->state_dir, path);
}

/* `saved`, unless NULL, is where the only path is instead of the work tree. */
static int merge_products(struct tree *tree, const struct strvec *paths,
			  const char *saved, bool returning)
{
	struct merge merge = { tree, returning, .products = true };
	int ret = 0;

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		char *aside =
			xstrdup(set_aside_product_path(tree, paths->v[i]));
		char *place = path_join(tree->top, saved ? saved : paths->v[i]);

		if (returning)
			ret = merge_path(&merge, aside, place, paths->v[i]);
		else if (tree_is_ours(tree))
			files_remove_or_warn(place);
		else
			ret = merge_path(&merge, place, aside, paths->v[i]);
		free(place);
		free(aside);
	}
	strset_release(&merge.ignored);
	return ret;
}

int set_aside_products(struct tree *tree, const struct strvec *paths)
{
	return merge_products(tree, paths, NULL, false);
}

int set_aside_as_product(struct tree *tree, struct undo *undo)
{
	char *saved = xstrdup(undo_saved_path(tree, undo, 0));
	const struct strvec paths = { &undo->path, 1, 1 };
	int ret = merge_products(tree, &paths, saved, false);

	free(saved);
	return ret < 0 ? -1 : undo_drop(tree, undo);
}

int set_aside_return_all(struct tree *tree)
{
	struct strvec names = STRVEC_INIT;
	int ret = 0;

	if (!dir_list(set_aside_product_path(tree, ""), &names))
		ret = merge_products(tree, &names, NULL, true);
	(void)rmdir(set_aside_product_path(tree, ""));
	strvec_release(&names);
	return ret;
}

int aside_take_away(const struct tree *tree, const struct undo *undo)
{
	const char *path = path_temp(tree->top, undo->path);
	bool may_stay = undo->kind == UNDO_ASIDE &&
			undo->number != ASIDE_IN_THE_WAY;

	if (path_move(path, undo_saved_path(tree, undo, 0)) < 0)
		return report_failure(tree, path, may_stay);
	return 0;
}

int aside_move(struct tree *tree, enum undo_kind kind, uint64_t number,
	       const struct strvec *paths)
{
	const struct tree_state *state = tree->state;
	size_t first = state->nr;
	int ret = 0;

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		struct undo *undo = undo_new(kind, paths->v[i]);

		undo->number = number;
		undo->complete = kind == UNDO_ASIDE && number != ASIDE_ON_TRIAL;
		ret = undo_save(tree, undo);
	}
	if (!ret && paths->nr)
		ret = undo_sync(tree);
	for (size_t i = first; !ret && i < state->nr; i++)
		ret = aside_take_away(tree, state->undo[i]);
	return ret;
}

int aside_put_back(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	struct merge merge = { tree, .returning = true };
	char *saved = xstrdup(undo_saved_path(tree, undo, 0));
	char *place = path_join(tree->top, undo->path);
	int ret = 0;

	/* What was built from the tracked file must not look newer. */
	if (undo->kind == UNDO_ASIDE && undo->number == ASIDE_IN_THE_WAY &&
	    S_ISREG(files_stat(tree, saved).st_mode))
		ret = files_renew(tree, saved);
	if (!ret && path_exists(saved))
		ret = merge_path(&merge, saved, place, undo->path);
	files_forget_bytecode(tree, undo->path);
	free(place);
	free(saved);
	return ret < 0 ? -1 : undo_drop(tree, undo);
}

int set_aside(struct tree *tree, const struct strvec *paths,
	      enum aside_reason reason)
{
	struct strvec products = STRVEC_INIT, users = STRVEC_INIT;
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
	ret = set_aside_products(tree, &products);
	if (!ret)
		ret = aside_move(tree, UNDO_ASIDE, reason, &users);
	owners_release(&owners);
	strvec_release(&users);
	strvec_release(&products);
	return ret;
}

int set_aside_make_room(struct tree *tree)
{
	struct strvec taken = STRVEC_INIT, products = STRVEC_INIT;
	struct strset places = STRSET_INIT;
	struct owners owners;
	int ret;

	for (size_t i = 0; i < tree->state->nr; i++) {
		if (tree->state->undo[i]->kind == UNDO_ASIDE)
			strset_add(&places, tree->state->undo[i]->path);
	}
	if (!places.items.nr)
		return 0;
	ret = owners_read_files(&owners, tree);
	file_list_untracked_at(tree, &owners.files, &places, &taken);
	owners_list(&owners, &taken, &products);
	if (!ret)
		ret = set_aside_products(tree, &products);
	owners_release(&owners);
	strset_release(&places);
	strvec_release(&products);
	strvec_release(&taken);
	return ret;
}
