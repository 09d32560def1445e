/* Products of other commits that mislead a build, or block it. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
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
	struct strset present, lacking; /* sources, without their directories */
	struct strset suffixes; /* of the lacking ones, from the first dot */
	struct strvec found;
	struct strvec siblings; /* written files of the same kinds */
};

int later_products_note_checkout(struct subrepo *subrepo,
				 const struct strvec *changed)
{
	struct strset known = STRSET_INIT;
	struct strvec names = STRVEC_INIT;
	int ret;

	if (!subrepo->tree->state->active || tree_is_ours(subrepo->tree))
		return 0;
	undo_collect_paths(subrepo->tree, UNDO_REMOVED, &known);
	for (size_t i = 0; i < changed->nr; i++) {
		const char *name = path_basename(changed->v[i]);

		if (!strset_contains(&known, name) &&
		    !subrepo_stat(subrepo, changed->v[i]).st_mode)
			strvec_push(&names, name);
	}
	ret = names.nr ? undo_save_paths(subrepo->tree, UNDO_REMOVED, &names) :
			 0;
	strvec_release(&names);
	strset_release(&known);
	return ret;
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

	for (size_t i = 0; i < finder->suffixes.items.nr; i++) {
		const char *suffix = finder->suffixes.items.v[i];

		if (!is_named_after(path, &finder->lacking, suffix) ||
		    is_named_after(path, &finder->present, suffix))
			continue;
		for (size_t j = 0; j < written->nr; j++) {
			const char *sibling = written->v[j];

			if (!strcmp(suffix_of(sibling), suffix_of(path)) &&
			    is_named_after(sibling, &finder->present, suffix)) {
				strvec_push(&finder->siblings, sibling);
				return true;
			}
		}
		if (last && text_list_has(LIBRARY_SUFFIXES, last, strlen(last)))
			return true;
	}
	return false;
}

/* Look at untracked `paths` that are in one directory, and below them. */
static void look_at(struct finder *finder, char *const *paths, size_t nr,
		    size_t budget)
{
	struct strvec written = STRVEC_INIT, old = STRVEC_INIT;
	struct strvec dirs = STRVEC_INIT;

	for (size_t i = 0; i < nr && (written.nr || i < budget); i++) {
		struct stat st = files_stat(finder->tree, paths[i]);
		const char *name = path_basename(paths[i]);

		if (paths_cover(&finder->owners.kept, paths[i]) ||
		    text_list_has(UNREAD_DIRS, name, strlen(name)))
			continue;
		if (S_ISDIR(st.st_mode))
			strvec_push(&dirs, paths[i]);
		else if (!time_is_before(&st.st_mtim,
					 &finder->tree->state->renewed))
			strvec_push(&written, paths[i]);
		else if (!strset_contains(&finder->owners.mixed, paths[i]) &&
			 !products_is_log(name))
			strvec_push(&old, paths[i]);
	}
	for (size_t i = 0; written.nr && i < old.nr; i++) {
		if (is_later_product(finder, old.v[i], &written))
			strvec_push(&finder->found, old.v[i]);
	}
	if (written.nr || budget == SIZE_MAX)
		budget = MAX_UNWRITTEN;
	else
		budget = dirs.nr && budget > nr ? (budget - nr) / dirs.nr : 0;
	for (size_t i = 0; budget && i < dirs.nr; i++) {
		struct strvec children = STRVEC_INIT;

		files_list_children(finder->tree, dirs.v[i], &children);
		look_at(finder, children.v, children.nr, budget);
		strvec_release(&children);
	}
	strvec_release(&dirs);
	strvec_release(&old);
	strvec_release(&written);
}

static void look_at_untracked(struct finder *finder, const struct strvec *paths)
{
	struct strvec *in_dir = xcalloc(paths->nr + 1, sizeof(*in_dir));
	struct strset dirs = STRSET_INIT;

	for (size_t i = 0; i < paths->nr; i++) {
		char *dir = path_dirname(paths->v[i]);

		strvec_push(&in_dir[strset_add(&dirs, dir)], paths->v[i]);
		free(dir);
	}
	for (size_t i = 0; i < dirs.items.nr; i++) {
		look_at(finder, in_dir[i].v, in_dir[i].nr, SIZE_MAX);
		strvec_release(&in_dir[i]);
	}
	strset_release(&dirs);
	free(in_dir);
}

static void find_later_products(struct finder *finder)
{
	const struct file_list *files = &finder->owners.files;

	for (size_t i = 0; i < files->tracked.nr; i++)
		strset_add(&finder->present,
			   path_basename(files->tracked.v[i].path));
	undo_collect_paths(finder->tree, UNDO_REMOVED, &finder->lacking);
	for (size_t i = 0; i < finder->lacking.items.nr; i++)
		strset_add(&finder->suffixes,
			   suffix_of(finder->lacking.items.v[i]));
	owners_keep_needed(&finder->owners);
	look_at_untracked(finder, &files->untracked);
	strset_release(&finder->present);
	strset_release(&finder->lacking);
	strset_release(&finder->suffixes);
}

int tree_set_aside_later_products(struct tree *tree)
{
	struct finder finder = { .tree = tree };
	const struct strvec *found = &finder.found;
	bool loadable = false;
	struct timespec now;
	int ret;

	if (!undo_find(tree, UNDO_REMOVED, NULL))
		return 0;
	ret = owners_read_files(&finder.owners, tree);
	if (!ret)
		find_later_products(&finder);
	/* An object that nothing links does not explain another verdict. */
	for (size_t i = 0; i < found->nr; i++)
		loadable |= !has_suffix(found->v[i], ".o") &&
			    !has_suffix(found->v[i], ".d");
	if (loadable)
		ret = undo_save(tree, undo_new(UNDO_LATER_PRODUCTS, NULL));
	if (!ret && found->nr && !(ret = set_aside(tree, found, ASIDE_HIDDEN)))
		ret = files_next_time(tree, &now);
	/* What was linked from all files of a kind must be linked again. */
	for (size_t i = 0; !ret && i < finder.siblings.nr; i++)
		ret = files_touch(tree, finder.siblings.v[i], &now);
	if (!ret)
		ret = found->nr > 0;
	owners_release(&finder.owners);
	strvec_release(&finder.found);
	strvec_release(&finder.siblings);
	return ret;
}

/* Find by experiment the products that a build will not overwrite. */

struct blocker_search {
	struct tree *tree;
	struct strset untracked, ignored;
	struct owners owners;
	bool takes_dirs;
	struct strset found;
};

static void consider(struct blocker_search *search, const char *path)
{
	mode_t mode = files_stat(search->tree, path).st_mode;

	if (mode && (search->takes_dirs || !S_ISDIR(mode)) &&
	    path_stays_inside(path) && paths_cover(&search->untracked, path) &&
	    !paths_cover(&search->owners.kept, path) &&
	    !strset_contains(&search->owners.mixed, path) &&
	    !paths_cover(&search->found, path) &&
	    (paths_cover(&search->ignored, path) ||
	     (owners_is_product(&search->owners, path) &&
	      products_is_built(search->tree, path)))) {
		strset_add(&search->found, path);
		paths_add_leading(&search->owners.mixed, path);
	}
}

/* A build may have named the file from a directory below the top. */
static void consider_name(struct blocker_search *search, const char *name,
			  bool quoted)
{
	const char *inside = path_inside(name, search->tree->top);
	const struct strvec *untracked = &search->owners.files.untracked;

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
	struct blocker_search search = { .tree = tree,
					 .takes_dirs = takes_dirs };
	int ret = 0;

	if (!lines->nr)
		return 0;
	if (owners_read_files(&search.owners, tree) < 0 ||
	    file_list_ignored(tree, &search.ignored) < 0)
		ret = -1;
	paths_add_all(&search.untracked, &search.owners.files.untracked);
	owners_keep_needed(&search.owners);
	for (size_t i = 0; !ret && i < lines->nr; i++)
		consider_line(&search, lines->v[i]);
	if (!ret)
		ret = aside_move(tree, UNDO_ASIDE, ASIDE_ON_TRIAL,
				 &search.found.items);
	strvec_append(moved, &search.found.items);
	strset_release(&search.found);
	owners_release(&search.owners);
	strset_release(&search.ignored);
	strset_release(&search.untracked);
	return ret;
}

struct trial {
	size_t step;
	bool helped;
	int blockers;
};

static int record_blocker(struct tree *tree, struct undo *aside, size_t step)
{
	struct undo *blocker = undo_new(UNDO_BLOCKER, NULL);
	struct owners owners;
	bool is_product;

	owners_read(&owners, tree);
	is_product = owners_is_product(&owners, aside->path);
	owners_release(&owners);
	blocker->number = step;
	strvec_push(&blocker->paths, aside->path);
	if (undo_save(tree, blocker) < 0)
		return -1;
	if (is_product)
		return set_aside_as_product(tree, aside);
	aside->number = ASIDE_HIDDEN;
	aside->complete = true;
	if (!undo_save(tree, aside))
		return 0;
	/* The next command will put it back, and it is no product then. */
	aside->complete = false;
	return -1;
}

static int settle(struct tree *tree, struct undo *aside, void *data)
{
	const struct strvec path = { &aside->path, 1, 1 };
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
	if (remade && set_aside_products(tree, &path) < 0)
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
