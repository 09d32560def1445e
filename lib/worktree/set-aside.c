#include "base/compat.h"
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
	const struct strset *ignored; /* read when it is first needed */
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
	if (!merge->ignored &&
	    !(merge->ignored = file_list_ignored(merge->tree)))
		merge->ignored = arena_set(merge->tree);
	return paths_cover(merge->ignored, path);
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

/* `from` and `to` are absolute; `path` is the file's place in the work tree. */
static int merge_path(struct merge *merge, const char *from, const char *to,
		      const char *path)
{
	const struct tree *tree = merge->tree;
	int ret;

	(void)rmdir(to);
	if (files_is_plain_dir(tree, from) && path_is_real_dir(to) &&
	    (merge->returning || files_is_plain_dir(tree, to))) {
		struct strvec *names = arena_list(tree);

		ret = dir_list(from, names);
		for (size_t i = 0; i < names->nr; i++) {
			const char *name = names->v[i];

			if (merge_path(merge, arena_join(tree, from, name),
				       arena_join(tree, to, name),
				       arena_join(tree, path, name)) < 0)
				return -1;
		}
		if (!ret)
			(void)rmdir(from);
	} else if (!merge->returning) {
		ret = (path_exists(to) && retire(merge, to, from, path)) ||
		      path_move(from, to);
	} else if (path_exists(to) || files_blocked_at(tree, path)) {
		ret = retire(merge, from, to, path);
	} else {
		ret = path_move(from, to);
	}
	return ret ? report_failure(tree, from, merge->products) : 0;
}

const char *set_aside_product_path(const struct tree *tree, const char *path)
{
	return arena_take(tree, xstrfmt("%s/" SET_ASIDE_DIR "/%s",
					tree->state_dir, path));
}

static int take_product(struct merge *merge, const char *from, const char *path)
{
	const struct tree *tree = merge->tree;

	from = arena_join(tree, tree->top, from);
	if (!tree_is_ours(tree))
		return merge_path(merge, from,
				  set_aside_product_path(tree, path), path);
	files_remove_or_warn(from);
	return 0;
}

int set_aside_product(struct tree *tree, const char *from, const char *path)
{
	return take_product(&(struct merge){ tree, .products = true }, from,
			    path);
}

int set_aside_return_all(struct tree *tree)
{
	struct merge merge = { tree, .returning = true, .products = true };
	const char *dir = set_aside_product_path(tree, "");
	struct strvec *names = arena_list(tree);

	(void)dir_list(dir, names);
	for (size_t i = 0; i < names->nr; i++) {
		const char *name = names->v[i];

		if (merge_path(&merge, set_aside_product_path(tree, name),
			       arena_join(tree, tree->top, name), name) < 0)
			return -1;
	}
	(void)rmdir(dir);
	return 0;
}

static int take_away(const struct tree *tree, const struct undo *undo)
{
	const char *path = path_temp(tree->top, undo->path);
	bool may_stay = undo->kind == UNDO_ASIDE &&
			undo->number != ASIDE_IN_THE_WAY;

	if (path_move(path, undo_saved_path(tree, undo, 0)) < 0)
		return report_failure(tree, path, may_stay);
	return 0;
}

int aside_move_one(struct tree *tree, const struct undo *entry)
{
	const struct undo *undo = undo_add(tree, entry);

	return !undo || undo_sync(tree) < 0 ? -1 : take_away(tree, undo);
}

int aside_move(struct tree *tree, enum undo_kind kind, uint64_t number,
	       const struct strvec *paths)
{
	bool complete = kind == UNDO_ASIDE && number != ASIDE_ON_TRIAL;
	size_t first = tree->state->nr;
	int ret = 0;

	for (size_t i = 0; !ret && i < paths->nr; i++)
		ret = UNDO_NOTE(tree, .kind = kind, .path = paths->v[i],
				.number = number, .complete = complete);
	if (!ret && paths->nr)
		ret = undo_sync(tree);
	for (size_t i = first; !ret && i < tree->state->nr; i++)
		ret = take_away(tree, tree->state->undo[i]);
	return ret;
}

int aside_put_back(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	struct merge merge = { tree, .returning = true };
	const char *saved = undo_saved_path(tree, undo, 0);

	/* What was built from the tracked file must not look newer. */
	if (undo->kind == UNDO_ASIDE && undo->number == ASIDE_IN_THE_WAY &&
	    S_ISREG(files_stat(tree, saved).st_mode) &&
	    files_renew(tree, saved) < 0)
		return -1;
	if (path_exists(saved) &&
	    merge_path(&merge, saved, arena_join(tree, tree->top, undo->path),
		       undo->path) < 0)
		return -1;
	files_forget_bytecode(tree, undo->path);
	return undo_drop(tree, undo);
}

int set_aside(struct tree *tree, const struct strvec *paths,
	      enum aside_reason reason)
{
	struct merge merge = { tree, .products = true };
	const struct owners owners = owners_read(tree);
	struct strvec *users = arena_list(tree);

	for (size_t i = 0; i < paths->nr; i++) {
		const char *path = paths->v[i];

		if (!tree_is_ours(tree) &&
		    (!owners_is_product(&owners, path) ||
		     strset_contains(owners.mixed, path)))
			strvec_push(users, path);
		else if (take_product(&merge, path, path) < 0)
			return -1;
	}
	return aside_move(tree, UNDO_ASIDE, reason, users);
}

int set_aside_make_room(struct tree *tree)
{
	const struct owners owners = owners_read(tree);
	struct strset *places = arena_set(tree);
	struct file_list files;

	for (size_t i = 0; i < tree->state->nr; i++) {
		if (tree->state->undo[i]->kind == UNDO_ASIDE)
			strset_add(places, tree->state->undo[i]->path);
	}
	if (!places->items.nr)
		return 0;
	if (file_list_read(tree, &files) < 0)
		return -1;
	return set_aside(tree,
			 owners_list(&owners, file_list_untracked_at(
						      tree, &files, places)),
			 ASIDE_HIDDEN);
}
