#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/clone.h"
#include "worktree/worktree-internal.h"

/* Add the places that the user's files have left since the command began. */
static void add_vacated(const struct tree *tree, struct strset *products)
{
	bool begun = false;

	for (size_t i = 0; i < tree->state->nr; i++) {
		const struct undo *undo = tree->state->undo[i];

		begun |= undo->kind == UNDO_USER_FILES;
		if (begun && undo->kind == UNDO_ASIDE && undo->complete &&
		    aside_is_away(tree, undo))
			strset_add(products, undo->path);
	}
}

void owners_read(struct owners *owners, const struct tree *tree)
{
	memset(owners, 0, sizeof(*owners));
	owners->tree = tree;
	owners->rest_are_products = tree_is_ours(tree) ||
				    undo_find(tree, UNDO_USER_FILES, NULL);
	undo_collect_paths(tree, UNDO_USER_FILES, &owners->users);
	undo_collect_paths(tree, UNDO_PRODUCTS, &owners->products);
	add_vacated(tree, &owners->products);
	for (size_t i = 0; i < owners->users.items.nr; i++)
		paths_add_leading(&owners->mixed, owners->users.items.v[i]);
	for (size_t i = 0; i < owners->products.items.nr; i++) {
		const char *path = owners->products.items.v[i];

		if (!owners->rest_are_products ||
		    paths_cover(&owners->users, path))
			paths_add_leading(&owners->mixed, path);
	}
}

int owners_read_files(struct owners *owners, struct tree *tree)
{
	owners_read(owners, tree);
	return tree->repo ? file_list_read(tree, &owners->files) : 0;
}

static void keep_if_inside(struct owners *owners, const char *absolute)
{
	const char *path = path_inside(absolute, owners->tree->top);

	if (!path || !*path)
		return;
	strset_add(&owners->kept, path);
	paths_add_leading(&owners->mixed, path);
}

void owners_keep_needed(struct owners *owners)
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

void owners_release(struct owners *owners)
{
	file_list_release(&owners->files);
	strset_release(&owners->users);
	strset_release(&owners->products);
	strset_release(&owners->wanted);
	strset_release(&owners->kept);
	strset_release(&owners->mixed);
}

bool owners_is_product(const struct owners *owners, const char *path)
{
	return paths_cover(&owners->products, path) ||
	       (owners->rest_are_products &&
		!paths_cover(&owners->users, path));
}

void owners_list(const struct owners *owners, const struct strvec *paths,
		 struct strvec *products)
{
	for (size_t i = 0; i < paths->nr; i++) {
		const char *path = paths->v[i];
		struct strvec children = STRVEC_INIT;

		if (paths_cover(&owners->kept, path))
			continue;
		if (strset_contains(&owners->mixed, path))
			files_list_children(owners->tree, path, &children);
		else if (owners_is_product(owners, path) ||
			 paths_cover(&owners->wanted, path))
			strvec_push(products, path);
		owners_list(owners, &children, products);
		strvec_release(&children);
	}
}

bool products_is_log(const char *path)
{
	return has_suffix(path, ".log");
}

static bool changed_in_build(const struct tree *tree, const struct stat *st)
{
	return undo_covers_time(tree, UNDO_BUILD,
				files_nanoseconds(&st->st_mtim)) ||
	       undo_covers_time(tree, UNDO_BUILD,
				files_nanoseconds(&st->st_ctim));
}

bool products_is_built(const struct tree *tree, const char *path)
{
	struct stat st = files_stat(tree, path);
	struct strvec children = STRVEC_INIT;
	bool built;

	if (undo_find(tree, UNDO_BUILD, NULL))
		files_list_children(tree, path, &children);
	built = !children.nr && !products_is_log(path) &&
		changed_in_build(tree, &st);
	for (size_t i = 0; !built && i < children.nr; i++) {
		st = files_stat(tree, children.v[i]);
		built = changed_in_build(tree, &st) &&
			products_is_built(tree, children.v[i]);
	}
	strvec_release(&children);
	return built;
}

void tree_list_changed(const struct tree *tree, time_t since,
		       struct strvec *paths)
{
	struct strset users = STRSET_INIT;
	struct strvec files = STRVEC_INIT;

	undo_collect_paths(tree, UNDO_USER_FILES, &users);
	strvec_append(&files, &users.items);
	/* A build directory has its settings at its top. */
	for (size_t i = 0; i < users.items.nr; i++) {
		if (strcmp(users.items.v[i], TREE_OUTPUT_DIR) != 0)
			files_list_children(tree, users.items.v[i], &files);
	}
	for (size_t i = 0; i < files.nr; i++) {
		struct stat st = files_stat(tree, files.v[i]);

		if (S_ISREG(st.st_mode) && st.st_mtime >= since)
			strvec_push(paths, files.v[i]);
	}
	strset_release(&users);
	strvec_release(&files);
}

int products_add(struct tree *tree, const struct strvec *paths)
{
	return paths->nr ? undo_save_paths(tree, UNDO_PRODUCTS, paths) : 0;
}

int products_exempt(struct tree *tree, const struct strvec *paths)
{
	if (!paths->nr || !undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	return undo_save_paths(tree, UNDO_USER_FILES, paths);
}

int products_watch(struct tree *tree, const struct file_list *files)
{
	bool follows_submodules = !tree->no_submodules &&
				  files_stat(tree, ".gitmodules").st_mode;
	struct strvec paths = STRVEC_INIT;
	int ret;

	/* After a crash, the list from before it still holds. */
	if (undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	strvec_append(&paths, &files->untracked);
	/* Such a submodule stays, untracked, at a commit that lacks it. */
	for (size_t i = 0; !follows_submodules && i < files->tracked.nr; i++) {
		if (files->tracked.v[i].version.mode == MODE_GITLINK)
			strvec_push(&paths, files->tracked.v[i].path);
	}
	ret = undo_save_paths(tree, UNDO_USER_FILES, &paths);
	strvec_release(&paths);
	return ret;
}

static int drop_if_earlier(struct tree *tree, struct undo *undo, void *id)
{
	return undo->id <= *(uint64_t *)id ? undo_drop(tree, undo) : 0;
}

int products_unwatch(struct tree *tree)
{
	uint64_t last_id = tree->state->last_id;
	struct strvec products = STRVEC_INIT;
	struct owners owners;
	int ret;

	if (!undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	ret = owners_read_files(&owners, tree);
	owners_list(&owners, &owners.files.untracked, &products);
	if (ret < 0 || products_add(tree, &products) < 0 ||
	    undo_each(tree, UNDO_PRODUCTS, drop_if_earlier, &last_id) < 0 ||
	    undo_drop_all(tree, UNDO_USER_FILES) < 0)
		ret = -1;
	owners_release(&owners);
	strvec_release(&products);
	return ret;
}
