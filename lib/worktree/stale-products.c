/* Products of other commits that mislead a build, or block it. */

#include "base/compat.h"
#include "base/units.h"
#include "worktree/worktree-internal.h"

/*
 * Find products of sources that this commit lacks, among the files that a
 * rebuild has left alone. Where it wrote "a.so" for "a.c", "b.so" is such a
 * product if a checkout has removed "b.c". "b.mk" is not: it may be the user's.
 */

/* The most entries read under a directory before a written file turns up. */
#define MAX_UNWRITTEN 1000

/* Installed packages, and bytecode that is never loaded without its source. */
#define UNREAD_DIRS " node_modules site-packages __pycache__ "

/* What a program may load, though the rebuild made nothing else of the kind. */
#define LIBRARY_SUFFIXES " .so .dylib .dll "

struct finder {
	struct tree *tree;
	struct owners owners;
	struct strset *present,
		*lacking; /* sources, without their directories */
	struct strset *suffixes; /* of the lacking ones, from the first dot */
	struct strvec *found;
	struct strvec *siblings; /* written files of the same kinds */
};

int later_products_note_checkout(struct subrepo *subrepo,
				 const struct changes *plan)
{
	struct tree *tree = subrepo->tree;
	struct strset *known = undo_collect_paths(tree, UNDO_REMOVED,
						  arena_set(tree));
	struct strvec *names = arena_list(tree);

	for (size_t i = 0; i < plan->nr; i++) {
		const char *name = path_basename(plan->v[i].path);

		if (!plan->v[i].to.mode && !strset_contains(known, name))
			strvec_push(names, name);
	}
	if (!names->nr || !tree->state->active || tree_is_ours(tree))
		return 0;
	return UNDO_NOTE(tree, .kind = UNDO_REMOVED, .paths = *names);
}

/* Whether `product` is named after one of `sources` that has this suffix. */
static bool is_named_after(const char *product, const struct strset *sources,
			   const char *suffix)
{
	const char *name = path_basename(product);
	const char *source = tempfmt("%.*s%s", (int)strcspn(name, "."), name,
				     suffix);
	const char *short_name = after_prefix(source, "lib");

	return strset_contains(sources, source) ||
	       (short_name && strset_contains(sources, short_name));
}

static const char *suffix_of(const char *path)
{
	const char *name = path_basename(path);

	return name + strcspn(name, ".");
}

static bool is_later_product(struct finder *finder, const char *path,
			     const struct strvec *written)
{
	const char *last = strrchr(suffix_of(path), '.');

	for (size_t i = 0; i < finder->suffixes->items.nr; i++) {
		const char *suffix = finder->suffixes->items.v[i];

		if (!is_named_after(path, finder->lacking, suffix) ||
		    is_named_after(path, finder->present, suffix))
			continue;
		for (size_t j = 0; j < written->nr; j++) {
			const char *sibling = written->v[j];

			if (!strcmp(suffix_of(sibling), suffix_of(path)) &&
			    is_named_after(sibling, finder->present, suffix)) {
				strvec_push(finder->siblings, sibling);
				return true;
			}
		}
		if (last && text_list_has(LIBRARY_SUFFIXES, last, strlen(last)))
			return true;
	}
	return false;
}

/* Look at untracked `paths` that are in one directory, and below them. */
static void look_at(struct finder *finder, const struct strvec *paths,
		    size_t budget)
{
	const struct tree *tree = finder->tree;
	struct strvec *written = arena_list(tree), *old = arena_list(tree),
		      *dirs = arena_list(tree);

	for (size_t i = 0; i < paths->nr && (written->nr || i < budget); i++) {
		const char *path = paths->v[i], *name = path_basename(path);
		struct stat st = files_stat(tree, path);

		if (paths_cover(finder->owners.kept, path) ||
		    text_list_has(UNREAD_DIRS, name, strlen(name)))
			continue;
		if (S_ISDIR(st.st_mode))
			strvec_push(dirs, path);
		else if (!time_is_before(&st.st_mtim, &tree->state->renewed))
			strvec_push(written, path);
		else if (!strset_contains(finder->owners.mixed, path) &&
			 !products_is_log(name))
			strvec_push(old, path);
	}
	for (size_t i = 0; written->nr && i < old->nr; i++) {
		if (is_later_product(finder, old->v[i], written))
			strvec_push(finder->found, old->v[i]);
	}
	if (written->nr || budget == SIZE_MAX)
		budget = MAX_UNWRITTEN;
	else
		budget = dirs->nr && budget > paths->nr ?
				 (budget - paths->nr) / dirs->nr :
				 0;
	for (size_t i = 0; budget && i < dirs->nr; i++) {
		struct strvec *children = arena_list(tree);

		files_list_children(tree, dirs->v[i], children);
		look_at(finder, children, budget);
	}
}

static void find_later_products(struct finder *finder,
				const struct file_list *files)
{
	const struct strvec *paths = files->untracked;
	struct strvec *in_dir = xcalloc(paths->nr + 1, sizeof(*in_dir));
	struct strset *dirs = arena_set(finder->tree);

	for (size_t i = 0; i < files->tracked->nr; i++)
		strset_add(finder->present,
			   path_basename(files->tracked->v[i].path));
	undo_collect_paths(finder->tree, UNDO_REMOVED, finder->lacking);
	for (size_t i = 0; i < finder->lacking->items.nr; i++)
		strset_add(finder->suffixes,
			   suffix_of(finder->lacking->items.v[i]));
	owners_keep_needed(&finder->owners);
	for (size_t i = 0; i < paths->nr; i++) {
		const char *dir = arena_take(finder->tree,
					     path_dirname(paths->v[i]));

		strvec_push(&in_dir[strset_add(dirs, dir)], paths->v[i]);
	}
	for (size_t i = 0; i < dirs->items.nr; i++) {
		look_at(finder, &in_dir[i], SIZE_MAX);
		strvec_release(&in_dir[i]);
	}
	free(in_dir);
}

int tree_set_aside_later_products(struct tree *tree)
{
	struct finder finder = { tree,
				 owners_read(tree),
				 arena_set(tree),
				 arena_set(tree),
				 arena_set(tree),
				 arena_list(tree),
				 arena_list(tree) };
	const struct strvec *found = finder.found;
	struct file_list files;
	bool loadable = false;
	struct timespec now;

	if (!undo_find(tree, UNDO_REMOVED, NULL))
		return 0;
	if (file_list_read(tree, &files) < 0)
		return -1;
	find_later_products(&finder, &files);
	if (!found->nr)
		return 0;
	/* An object that nothing links does not explain another verdict. */
	for (size_t i = 0; i < found->nr; i++)
		loadable |= !has_suffix(found->v[i], ".o") &&
			    !has_suffix(found->v[i], ".d");
	if ((loadable && UNDO_NOTE(tree, .kind = UNDO_LATER_PRODUCTS) < 0) ||
	    set_aside(tree, found, ASIDE_HIDDEN) < 0 ||
	    files_next_time(tree, &now) < 0)
		return -1;
	/* What was linked from all files of a kind must be linked again. */
	for (size_t i = 0; i < finder.siblings->nr; i++) {
		if (files_touch(tree, finder.siblings->v[i], &now) < 0)
			return -1;
	}
	return 1;
}

/* Find by experiment the products that a build will not overwrite. */

struct blocker_search {
	struct tree *tree;
	struct owners owners;
	struct strset *found, *ignored, *untracked;
	bool takes_dirs;
};

static void consider(struct blocker_search *search, const char *path)
{
	mode_t mode = files_stat(search->tree, path).st_mode;

	if (mode && (search->takes_dirs || !S_ISDIR(mode)) &&
	    path_stays_inside(path) && paths_cover(search->untracked, path) &&
	    !paths_cover(search->owners.kept, path) &&
	    !strset_contains(search->owners.mixed, path) &&
	    !paths_cover(search->found, path) &&
	    (paths_cover(search->ignored, path) ||
	     (owners_is_product(&search->owners, path) &&
	      products_is_built(search->tree, path)))) {
		strset_add(search->found, path);
		paths_add_leading(search->owners.mixed, path);
	}
}

/* A build may have named the file from a directory below the top. */
static void consider_name(struct blocker_search *search, const char *name,
			  bool quoted)
{
	const char *inside = path_inside(name, search->tree->top);
	const struct strvec *untracked = &search->untracked->items;

	if (inside || after_prefix(name, "./"))
		name = inside ? inside : name + 2;
	if (!*name || *name == '/' || strstr(name, "./"))
		return;
	consider(search, name);
	if (inside || (!quoted && !strpbrk(name, "./")))
		return;
	for (size_t i = 0; i < untracked->nr; i++) {
		if (has_suffix(untracked->v[i], tempfmt("/%s", name)))
			consider(search, untracked->v[i]);
		else
			consider(search, path_temp(untracked->v[i], name));
	}
}

/* In "config.h:12: error" no word is a path: the build only read that file. */
static void consider_line(struct blocker_search *search, const char *line)
{
	/* The second are the bytes of the curved quotes in UTF-8. */
	static const char *const separators[] = { "'\"`", "\xe2\x80\x98\x99",
						  " \t,()[]" };

	for (size_t i = 0; i < ARRAY_SIZE(separators); i++) {
		for (const char *at = line;
		     *(at += strspn(at, separators[i]));) {
			size_t len = strcspn(at, separators[i]);
			char *name = xstrndup(at, len - (at[len - 1] == ':'));

			consider_name(search, name, *separators[i] != ' ');
			free(name);
			at += len;
		}
	}
}

int tree_move_blockers(struct tree *tree, const struct strvec *lines,
		       bool takes_dirs, struct strvec *moved)
{
	struct blocker_search search = { tree, owners_read(tree),
					 arena_set(tree),
					 .takes_dirs = takes_dirs };
	struct file_list files;

	if (!lines->nr)
		return 0;
	if (file_list_read(tree, &files) < 0 ||
	    !(search.ignored = file_list_ignored(tree)))
		return -1;
	search.untracked = paths_set(tree, files.untracked);
	owners_keep_needed(&search.owners);
	for (size_t i = 0; i < lines->nr; i++)
		consider_line(&search, lines->v[i]);
	strvec_append(moved, &search.found->items);
	return aside_move(tree, UNDO_ASIDE, ASIDE_ON_TRIAL,
			  &search.found->items);
}

struct trial {
	size_t step;
	bool helped;
	int blockers;
};

static int record_blocker(struct tree *tree, struct undo *aside, size_t step)
{
	const struct owners owners = owners_read(tree);
	struct strvec *path = arena_list(tree);

	strvec_push(path, aside->path);
	if (UNDO_NOTE(tree, .kind = UNDO_BLOCKER, .number = step,
		      .paths = *path) < 0)
		return -1;
	if (owners_is_product(&owners, aside->path))
		return set_aside_product(tree, undo_saved_path(tree, aside, 0),
					 aside->path) ?
			       -1 :
			       undo_drop(tree, aside);
	return UNDO_NOTE(tree, aside->id, UNDO_ASIDE, aside->path,
			 .number = ASIDE_HIDDEN, .complete = true);
}

static int settle(struct tree *tree, struct undo *aside, void *data)
{
	struct trial *trial = data;
	bool remade;

	if (aside->number != ASIDE_ON_TRIAL)
		return 0;
	remade = aside_is_away(tree, aside) &&
		 files_stat(tree, aside->path).st_mode;
	if (remade && trial->helped) {
		trial->blockers++;
		return record_blocker(tree, aside, trial->step);
	}
	if (remade && set_aside_product(tree, aside->path, aside->path) < 0)
		return -1;
	return aside_put_back(tree, aside, NULL);
}

int tree_settle_blockers(struct tree *tree, size_t step, bool helped)
{
	struct trial trial = { step, helped };

	return undo_each(tree, UNDO_ASIDE, settle, &trial) ? -1 :
							     trial.blockers;
}

static int clear_blocker(struct tree *tree, struct undo *blocker, void *step)
{
	if (blocker->number != *(size_t *)step ||
	    !files_stat(tree, blocker->paths.v[0]).st_mode)
		return 0;
	return set_aside(tree, &blocker->paths, ASIDE_HIDDEN);
}

int tree_clear_blockers(struct tree *tree, size_t step)
{
	return undo_each(tree, UNDO_BLOCKER, clear_blocker, &step);
}
