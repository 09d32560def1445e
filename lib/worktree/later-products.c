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

static int find(struct finder *finder)
{
	const struct file_list *files = &finder->owners.files;
	int ret = owners_read_files(&finder->owners, finder->tree);

	for (size_t i = 0; i < files->tracked.nr; i++)
		strset_add(&finder->present,
			   path_basename(files->tracked.v[i].path));
	undo_collect_paths(finder->tree, UNDO_REMOVED, &finder->lacking);
	for (size_t i = 0; i < finder->lacking.items.nr; i++)
		strset_add(&finder->suffixes,
			   suffix_of(finder->lacking.items.v[i]));
	owners_keep_needed(&finder->owners);
	look_at_untracked(finder, &files->untracked);
	return ret;
}

/* An object that nothing links does not explain another verdict. */
static int note_if_loadable(struct tree *tree, const struct strvec *found)
{
	for (size_t i = 0; i < found->nr; i++) {
		if (!has_suffix(found->v[i], ".o") &&
		    !has_suffix(found->v[i], ".d"))
			return undo_save(tree,
					 undo_new(UNDO_LATER_PRODUCTS, NULL));
	}
	return 0;
}

int tree_set_aside_later_products(struct tree *tree)
{
	struct finder finder = { .tree = tree };
	struct timespec now;
	int ret = undo_find(tree, UNDO_REMOVED, NULL) ? find(&finder) : 0;

	if (!ret)
		ret = note_if_loadable(tree, &finder.found);
	if (!ret && finder.found.nr)
		ret = set_aside(tree, &finder.found, ASIDE_HIDDEN) ?
			      -1 :
			      files_next_time(tree, &now);
	/* What was linked from all files of a kind must be linked again. */
	for (size_t i = 0; !ret && i < finder.siblings.nr; i++)
		ret = files_touch(tree, finder.siblings.v[i], &now);
	if (!ret)
		ret = finder.found.nr > 0;
	owners_release(&finder.owners);
	strset_release(&finder.present);
	strset_release(&finder.lacking);
	strset_release(&finder.suffixes);
	strvec_release(&finder.found);
	strvec_release(&finder.siblings);
	return ret;
}
