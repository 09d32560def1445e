#include "base/compat.h"
#include "git/clone.h"
#include "worktree/worktree-internal.h"

/* The places that the user's files have left since the command began. */
static struct strset *list_vacated(const struct tree *tree)
{
	struct strset *products = arena_set(tree);
	bool begun = false;

	for (size_t i = 0; i < tree->state->nr; i++) {
		const struct undo *undo = tree->state->undo[i];

		begun |= undo->kind == UNDO_USER_FILES;
		if (begun && undo->kind == UNDO_ASIDE && undo->complete &&
		    aside_is_away(tree, undo))
			strset_add(products, undo->path);
	}
	return products;
}

struct owners owners_read(const struct tree *tree)
{
	struct owners owners = {
		.tree = tree,
		.users = undo_collect_paths(tree, UNDO_USER_FILES,
					    arena_set(tree)),
		.products = undo_collect_paths(tree, UNDO_PRODUCTS,
					       list_vacated(tree)),
		.rest_are_products = tree_is_ours(tree) ||
				     undo_find(tree, UNDO_USER_FILES, NULL),
		.wanted = arena_set(tree),
		.kept = arena_set(tree),
		.mixed = arena_set(tree),
	};

	for (size_t i = 0; i < owners.users->items.nr; i++)
		paths_add_leading(owners.mixed, owners.users->items.v[i]);
	for (size_t i = 0; i < owners.products->items.nr; i++) {
		const char *path = owners.products->items.v[i];

		if (!owners.rest_are_products ||
		    paths_cover(owners.users, path))
			paths_add_leading(owners.mixed, path);
	}
	return owners;
}

static void keep_if_inside(struct owners *owners, const char *absolute)
{
	const char *path = absolute ? path_inside(absolute, owners->tree->top) :
				      NULL;

	if (!path || !*path)
		return;
	strset_add(owners->kept, path);
	paths_add_leading(owners->mixed, path);
}

void owners_keep_needed(struct owners *owners)
{
	const struct tree *tree = owners->tree;
	struct strvec *git_dirs = arena_list(tree);
	struct strset *made = undo_collect_paths(tree, UNDO_ONCE,
						 arena_set(tree));
	const char *here = arena_take(tree, path_absolute("."));

	/* A commit that lacks the user's directory leaves it untracked. */
	if (here && (here = path_inside(here, tree->top)) && *here)
		strset_add(made, here);
	undo_collect_paths(tree, UNDO_EDIT, made);
	for (size_t i = 0; i < made->items.nr; i++)
		paths_add_with_leading(owners->mixed, made->items.v[i]);
	for (size_t i = 0; i < tree->keep.nr; i++)
		keep_if_inside(owners, tree->keep.v[i]);
	(void)dir_list_paths(clone_registry(tree->repo), git_dirs);
	for (size_t i = 0; i < git_dirs->nr; i++)
		keep_if_inside(
			owners,
			arena_take(tree, clone_worktree_path(git_dirs->v[i])));
}

bool owners_is_product(const struct owners *owners, const char *path)
{
	return paths_cover(owners->products, path) ||
	       (owners->rest_are_products && !paths_cover(owners->users, path));
}

struct strvec *owners_list(const struct owners *owners,
			   const struct strvec *paths)
{
	struct strvec *all = arena_list(owners->tree);
	struct strvec *products = arena_list(owners->tree);

	strvec_append(all, paths);
	for (size_t i = 0; i < all->nr; i++) {
		const char *path = all->v[i];

		if (paths_cover(owners->kept, path))
			continue;
		if (strset_contains(owners->mixed, path))
			files_list_children(owners->tree, path, all);
		else if (owners_is_product(owners, path) ||
			 paths_cover(owners->wanted, path))
			strvec_push(products, path);
	}
	return products;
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
	const struct strvec *users = &owners_read(tree).users->items;
	struct strvec *files = arena_list(tree);

	strvec_append(files, users);
	/* A build directory has its settings at its top. */
	for (size_t i = 0; i < users->nr; i++) {
		if (strcmp(users->v[i], TREE_OUTPUT_DIR) != 0)
			files_list_children(tree, users->v[i], files);
	}
	for (size_t i = 0; i < files->nr; i++) {
		struct stat st = files_stat(tree, files->v[i]);

		if (S_ISREG(st.st_mode) && st.st_mtime >= since)
			strvec_push(paths, files->v[i]);
	}
}

int products_watch(struct tree *tree, const struct file_list *files)
{
	bool follows_submodules = !tree->no_submodules &&
				  files_stat(tree, ".gitmodules").st_mode;

	/* After a crash, the list from before it still holds. */
	if (undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	/* Such a submodule stays, untracked, at a commit that lacks it. */
	for (size_t i = 0; !follows_submodules && i < files->tracked->nr; i++) {
		if (files->tracked->v[i].to.mode == MODE_GITLINK)
			strvec_push(files->untracked,
				    files->tracked->v[i].path);
	}
	return UNDO_NOTE(tree, .kind = UNDO_USER_FILES,
			 .paths = *files->untracked);
}

static int drop_if_earlier(struct tree *tree, struct undo *undo, void *id)
{
	return undo->id <= *(uint64_t *)id ? undo_drop(tree, undo) : 0;
}

int products_unwatch(struct tree *tree)
{
	const struct owners owners = owners_read(tree);
	uint64_t last_id = tree->state->last_id;
	struct file_list files;

	if (!undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	if (file_list_read(tree, &files) < 0 ||
	    UNDO_NOTE(tree, .kind = UNDO_PRODUCTS,
		      .paths = *owners_list(&owners, files.untracked)) < 0 ||
	    undo_each(tree, UNDO_PRODUCTS, drop_if_earlier, &last_id) < 0)
		return -1;
	return undo_drop_kinds(tree, UNDO_USER_FILES, UNDO_USER_FILES);
}
