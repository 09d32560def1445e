#include "base/compat.h"
#include "base/file.h"
#include "git/clone.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

static int move_submodule_aside(struct tree *tree, const char *path)
{
	struct undo *undo = undo_new(UNDO_SUBMODULE, path);
	struct owners owners;
	int ret = owners_read_files(&owners, tree);

	for (size_t i = 0; i < owners.files.untracked.nr; i++) {
		const char *inner = owners.files.untracked.v[i];

		if (path_inside(inner, undo->path) &&
		    !owners_is_product(&owners, inner))
			strvec_push(&undo->paths, inner);
	}
	if (undo_save(tree, undo) < 0 || ret < 0 || undo_sync(tree) < 0 ||
	    aside_take_away(tree, undo) < 0)
		ret = -1;
	owners_release(&owners);
	return ret;
}

/* Remove a directory all at once, so that no crash leaves half of it. */
static int discard(const struct tree *tree, const char *path)
{
	int ret = files_clear_scratch(tree);

	if (!ret)
		ret = files_move(tree, path, tree->state->scratch);
	files_remove_scratch(tree);
	return ret;
}

int submodules_move_aside(struct subrepo *subrepo, const struct oid *from,
			  const struct oid *to)
{
	struct changes changes = { 0 };
	int ret;

	if (!subrepo_has_submodules(subrepo) || oid_equal(from, to))
		return 0;
	ret = changes_between(&subrepo->dir, from, to, NULL, &changes);
	for (size_t i = 0; !ret && i < changes.nr; i++) {
		const char *path = subrepo_path(subrepo, changes.v[i].path);

		if (changes.v[i].from.mode != MODE_GITLINK ||
		    changes.v[i].to.mode == MODE_GITLINK ||
		    !subrepo_exists(subrepo->tree, path))
			continue;
		/* In a worktree of ours it is cloned again, without products.
		 */
		ret = tree_is_ours(subrepo->tree) ?
			      discard(subrepo->tree, path) :
			      move_submodule_aside(subrepo->tree, path);
	}
	changes_release(&changes);
	return ret;
}

/* Set `*source` to `dir`, if it is unset and that is a repository. */
static void try_source(char **source, const char *dir)
{
	if (!*source && path_is_dir(path_temp(dir, "objects")))
		*source = xstrdup(dir);
}

/* Each work tree of a repository has its own clones of the submodules. */
static char *find_source(const struct subrepo *subrepo, const char *name,
			 const char *path)
{
	const char *common = subrepo->dir.repo->common_dir;
	char *source = NULL;
	struct strvec others = STRVEC_INIT;

	try_source(&source, tempfmt("%s/modules/%s", common, name));
	try_source(&source, tempfmt("%s/../%s/.git", common, path));
	(void)dir_list_paths(path_temp(common, "worktrees"), &others);
	for (size_t i = 0; i < others.nr; i++)
		try_source(&source,
			   tempfmt("%s/modules/%s", others.v[i], name));
	strvec_release(&others);
	return source;
}

static int check_out_copy(struct tree *tree, const char *top,
			  const struct oid *commit)
{
	struct strbuf words = STRBUF_INIT;
	struct work_tree dir;
	struct repo repo;
	int ret = repo_require(&repo, top);

	orphans_watch_git(tree, &repo, &dir);
	dir.needs_filters = true;
	if (!ret)
		ret = clone_fetch_missing(&dir, commit);
	if (!ret && switch_to(&dir, NULL, commit, &words) != SWITCH_DONE)
		ret = error("cannot check out a submodule: %s", words.buf);
	repo_release(&repo);
	strbuf_release(&words);
	return ret;
}

/* Clone into the scratch directory, so that the submodule appears at once. */
static int copy_in(struct subrepo *subrepo, const char *source,
		   const char *path, const struct oid *commit)
{
	struct tree *tree = subrepo->tree;
	const char *draft = tree->state->scratch;
	struct undo *undo = undo_new(UNDO_CLONE, path);

	undo->name = xstrdup(source);
	if (undo_save(tree, undo) < 0 || files_clear_scratch(tree) < 0 ||
	    clone_shared(&subrepo->dir, source, draft) < 0 ||
	    check_out_copy(tree, draft, commit) < 0)
		return -1;
	return files_move(tree, draft, path);
}

/* The repository that `subrepo` is a copy of, or NULL. */
static const char *original_of(const struct subrepo *subrepo)
{
	int len = (int)strlen(subrepo->prefix);
	const char *path = tempfmt("%.*s", len ? len - 1 : 0, subrepo->prefix);
	const struct undo *clone = undo_find(subrepo->tree, UNDO_CLONE, path);

	return clone ? clone->name : NULL;
}

/* The names of a subrepo's submodules, read when they are first needed. */
struct names {
	bool known;
	struct strvec initialised, present;
};

/* The user may have it under the name that it has in another commit. */
static char *find_renamed(const struct subrepo *subrepo,
			  const struct index_entry *entry,
			  const struct names *names)
{
	char *source = NULL;

	for (size_t i = 0; !source && i < names->initialised.nr; i++) {
		const char *name = names->initialised.v[i];

		if (!strvec_contains(&names->present, name))
			source = find_source(subrepo, name, name);
		if (source && !clone_source_has(source, &entry->version.oid))
			xstrset(&source, NULL);
	}
	return source;
}

/* The user could not choose to leave out one that their own commit lacks. */
static void warn_if_unknown(const struct subrepo *subrepo, const char *name,
			    const char *path)
{
	struct tree *tree = subrepo->tree;
	const struct undo *original = undo_find(tree, UNDO_HEAD, "");
	struct strbuf text = STRBUF_INIT;

	if (original && !*subrepo->prefix && !tree_is_ours(tree) &&
	    commit_read_file(tree->repo, original->commit.hex, ".gitmodules",
			     &text) >= 0 &&
	    !strstr(text.buf, tempfmt("\"%s\"", name)) &&
	    files_first_mention(tree, path)) {
		warning("the submodule '%s' is in other commits only, and stays empty",
			path);
		hint("if the build needs it, begin with 'git submodule update --init'");
	}
	strbuf_release(&text);
}

static int copy_if_initialised(struct subrepo *subrepo, const char *path,
			       const struct index_entry *entry,
			       struct names *names)
{
	char *name = clone_submodule_name(&subrepo->dir, entry->path);
	const char *original = original_of(subrepo);
	char *source = NULL;
	int ret = 0;

	if (!name)
		return 0;
	if (!original && !names->known)
		clone_list_submodules(&subrepo->dir, &names->initialised,
				      &names->present);
	names->known = true;
	if (original)
		try_source(&source, tempfmt("%s/modules/%s", original, name));
	else if (strvec_contains(&names->initialised, name))
		source = find_source(subrepo, name, entry->path);
	else if (!(source = find_renamed(subrepo, entry, names)))
		warn_if_unknown(subrepo, name, path);
	if (source)
		ret = copy_in(subrepo, source, path, &entry->version.oid);
	free(source);
	free(name);
	return ret;
}

static bool is_empty_dir(const struct tree *tree, const char *path)
{
	struct strvec names = STRVEC_INIT;
	bool empty = !dir_list(path_temp(tree->top, path), &names) && !names.nr;

	strvec_release(&names);
	return empty;
}

static int populate(struct subrepo *subrepo, const struct index_entry *entry,
		    struct names *names)
{
	struct tree *tree = subrepo->tree;
	char *path = xstrdup(subrepo_path(subrepo, entry->path));
	struct undo *moved;
	int ret = 0;

	while (!ret && (moved = undo_find(tree, UNDO_SUBMODULE, path))) {
		ret = products_exempt(tree, &moved->paths);
		if (!ret)
			ret = aside_put_back(tree, moved, NULL);
	}
	if (!ret && is_empty_dir(tree, path))
		ret = copy_if_initialised(subrepo, path, entry, names);
	free(path);
	return ret;
}

int submodules_populate(struct subrepo *subrepo)
{
	struct index_list list = { 0 };
	struct names names = { false };
	int ret;

	if (!subrepo_has_submodules(subrepo))
		return 0;
	ret = index_list_read(&subrepo->dir, &list, NULL);
	for (size_t i = 0; !ret && i < list.nr; i++) {
		if (list.v[i].version.mode == MODE_GITLINK)
			ret = populate(subrepo, &list.v[i], &names);
	}
	strvec_release(&names.initialised);
	strvec_release(&names.present);
	index_list_release(&list);
	return ret;
}

/* Delete our clone at `dir`, unless it has files that may be the user's. */
static int discard_clone(struct tree *tree, const char *dir, const char *path)
{
	struct strvec untracked = STRVEC_INIT;
	struct repo repo;
	struct work_tree clone = { .repo = &repo };
	int ret;

	if (repo_require(&repo, dir) < 0 ||
	    index_list_not_ignored(&clone, &untracked) < 0 || untracked.nr)
		ret = files_rescue(
			tree, dir, path,
			"was cloned for the search, and has new files");
	else
		ret = discard(tree, dir);
	repo_release(&repo);
	strvec_release(&untracked);
	return ret;
}

static int discard_copy(struct tree *tree, struct undo *clone,
			void *unused UNUSED)
{
	struct undo *moved = undo_find(tree, UNDO_SUBMODULE, clone->path);
	char *dir = path_join(tree->top,
			      moved ? undo_saved_path(tree, moved, 0) :
				      clone->path);
	int ret = 0;

	if (moved ? path_exists(dir) : subrepo_exists(tree, clone->path))
		ret = discard_clone(tree, dir, clone->path);
	/* To git, an empty directory is a submodule that is not filled. */
	if (!ret && !moved && !path_exists(dir))
		(void)mkdir(dir, 0777);
	free(dir);
	return ret < 0 ? -1 : undo_drop(tree, clone);
}

int submodules_discard_copies(struct tree *tree)
{
	return undo_each(tree, UNDO_CLONE, discard_copy, NULL);
}
