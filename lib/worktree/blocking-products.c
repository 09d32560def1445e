#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "worktree/worktree-internal.h"

/* Find by experiment the products that a build will not overwrite. */

struct finder {
	struct tree *tree;
	struct strset untracked, ignored;
	struct owners owners;
	bool takes_dirs;
	struct strset found;
};

static void consider(struct finder *finder, const char *path)
{
	mode_t mode = files_stat(finder->tree, path).st_mode;

	if (mode && (finder->takes_dirs || !S_ISDIR(mode)) &&
	    path_stays_inside(path) && paths_cover(&finder->untracked, path) &&
	    !paths_cover(&finder->owners.kept, path) &&
	    !strset_contains(&finder->owners.mixed, path) &&
	    !paths_cover(&finder->found, path) &&
	    (paths_cover(&finder->ignored, path) ||
	     (owners_is_product(&finder->owners, path) &&
	      products_is_built(finder->tree, path)))) {
		strset_add(&finder->found, path);
		paths_add_leading(&finder->owners.mixed, path);
	}
}

/* A build may have named the file from a directory below the top. */
static void consider_name(struct finder *finder, const char *name, bool quoted)
{
	const char *inside = path_inside(name, finder->tree->top);
	const struct strvec *untracked = &finder->owners.files.untracked;

	if (inside || after_prefix(name, "./"))
		name = inside ? inside : name + 2;
	if (!*name || *name == '/' || strstr(name, "./"))
		return;
	consider(finder, name);
	if (inside || (!quoted && !strpbrk(name, "./")))
		return;
	for (size_t i = 0; i < untracked->nr; i++) {
		if (has_suffix(untracked->v[i], tempfmt("/%s", name)))
			consider(finder, untracked->v[i]);
		else
			consider(finder, path_temp(untracked->v[i], name));
	}
}

/* In "config.h:12: error" no word is a path: the build only read that file. */
static void consider_line(struct finder *finder, const char *line)
{
	/* The second are the bytes of the curved quotes in UTF-8. */
	static const char *const separators[] = { "'\"`", "\xe2\x80\x98\x99",
						  " \t,()[]" };

	for (size_t i = 0; i < ARRAY_SIZE(separators); i++) {
		for (const char *at = line;
		     *(at += strspn(at, separators[i]));) {
			size_t len = strcspn(at, separators[i]);
			char *name = xstrndup(at, len - (at[len - 1] == ':'));

			consider_name(finder, name, *separators[i] != ' ');
			free(name);
			at += len;
		}
	}
}

int tree_move_blockers(struct tree *tree, const struct strvec *lines,
		       bool takes_dirs, struct strvec *moved)
{
	struct finder finder = { .tree = tree, .takes_dirs = takes_dirs };
	int ret = 0;

	if (!lines->nr)
		return 0;
	if (owners_read_files(&finder.owners, tree) < 0 ||
	    file_list_ignored(tree, &finder.ignored) < 0)
		ret = -1;
	paths_add_all(&finder.untracked, &finder.owners.files.untracked);
	owners_keep_needed(&finder.owners);
	for (size_t i = 0; !ret && i < lines->nr; i++)
		consider_line(&finder, lines->v[i]);
	if (!ret)
		ret = aside_move(tree, UNDO_ASIDE, ASIDE_ON_TRIAL,
				 &finder.found.items);
	strvec_append(moved, &finder.found.items);
	strset_release(&finder.found);
	owners_release(&finder.owners);
	strset_release(&finder.ignored);
	strset_release(&finder.untracked);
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

static int clear(struct tree *tree, struct undo *blocker, void *step)
{
	if (blocker->number != *(size_t *)step ||
	    !files_stat(tree, blocker->paths.v[0]).st_mode)
		return 0;
	return set_aside(tree, &blocker->paths, ASIDE_HIDDEN);
}

int tree_clear_blockers(struct tree *tree, size_t step)
{
	return undo_each(tree, UNDO_BLOCKER, clear, &step);
}
