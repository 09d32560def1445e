#include "base/compat.h"
#include "git/clone.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

static int move_submodule_aside(struct tree *tree, const char *path)
{
	const struct owners owners = owners_read(tree);
	struct strvec *users = arena_list(tree);
	struct file_list files;

	if (file_list_read(tree, &files) < 0)
		return -1;
	for (size_t i = 0; i < files.untracked->nr; i++) {
		const char *inner = files.untracked->v[i];

		if (path_inside(inner, path) &&
		    !owners_is_product(&owners, inner))
			strvec_push(users, inner);
	}
	return aside_move_one(tree, &(struct undo){ .kind = UNDO_SUBMODULE,
						    .path = path,
						    .paths = *users });
}

/* Remove a directory all at once, so that no crash leaves half of it. */
static int discard(const struct tree *tree, const char *path)
{
	const char *scratch = files_clear_scratch(tree);

	return scratch ? files_move(tree, path, scratch) : -1;
}

int submodules_move_aside(struct subrepo *subrepo, const struct changes *plan)
{
	struct tree *tree = subrepo->tree;
	int ret = 0;

	for (size_t i = 0; !ret && i < plan->nr; i++) {
		const char *path = subrepo_path(subrepo, plan->v[i].path);

		if (plan->v[i].from.mode != MODE_GITLINK ||
		    plan->v[i].to.mode == MODE_GITLINK ||
		    !subrepo_has_submodules(subrepo) ||
		    !subrepo_exists(tree, path))
			continue;
		/* A worktree of ours gets a new clone, without products. */
		ret = tree_is_ours(tree) ? discard(tree, path) :
					   move_submodule_aside(tree, path);
	}
	return ret;
}

static bool is_repository(const char *git_dir)
{
	return path_is_dir(path_temp(git_dir, "objects"));
}

/* Each work tree of a repository has its own clones of the submodules. */
static const char *find_source(const struct subrepo *subrepo, const char *name,
			       const char *path)
{
	const char *common = subrepo->dir.repo->common_dir;
	struct strvec *dirs = arena_list(subrepo->tree),
		      *others = arena_list(subrepo->tree);

	strvec_pushf(dirs, "%s/modules/%s", common, name);
	strvec_pushf(dirs, "%s/../%s/.git", common, path);
	(void)dir_list_paths(clone_registry(subrepo->dir.repo), others);
	for (size_t i = 0; i < others->nr; i++)
		strvec_pushf(dirs, "%s/modules/%s", others->v[i], name);
	for (size_t i = 0; i < dirs->nr; i++) {
		if (is_repository(dirs->v[i]))
			return dirs->v[i];
	}
	return NULL;
}

/* Clone into the scratch directory, so that the submodule appears at once. */
static int copy_in(struct subrepo *subrepo, const char *source,
		   const struct change *entry)
{
	struct tree *tree = subrepo->tree;
	const char *path = subrepo_path(subrepo, entry->path), *draft;
	struct strbuf *words = arena_text(tree);
	struct repo repo;
	const struct work_tree dir = { &repo, NULL, tree->state_dir,
				       .needs_filters = true };
	int ret;

	if (UNDO_NOTE(tree, .kind = UNDO_CLONE, .path = path, .name = source) <
		    0 ||
	    !(draft = files_clear_scratch(tree)) ||
	    clone_shared(&subrepo->dir, source, draft) < 0)
		return -1;
	ret = repo_require(&repo, draft);
	if (!ret)
		ret = clone_fetch_missing(&dir, &entry->to.oid);
	if (!ret && switch_to(&dir, NULL, &entry->to.oid, words) != SWITCH_DONE)
		ret = error("cannot check out a submodule: %s", words->buf);
	repo_release(&repo);
	return ret < 0 ? -1 : files_move(tree, draft, path);
}

/* As from clone_list_submodules(), read when they are first needed. */
struct names {
	struct strvec *present, *initialised;
};

/* The user may have it under the name that it has in another commit. */
static const char *find_renamed(const struct subrepo *subrepo,
				const struct oid *commit,
				const struct names *names)
{
	for (size_t i = 0; i < names->initialised->nr; i += 2) {
		const char *name = names->initialised->v[i], *source;

		if (!pairs_get(names->present, name) &&
		    (source = find_source(subrepo, name, name)) &&
		    clone_source_has(source, commit))
			return source;
	}
	return NULL;
}

/* The user could not choose to leave out one that their own commit lacks. */
static void warn_if_unknown(const struct subrepo *subrepo, const char *name,
			    const char *path)
{
	struct tree *tree = subrepo->tree;
	const struct undo *original = undo_find(tree, UNDO_HEAD, "");
	struct strbuf *text = arena_text(tree);

	if (original && !*subrepo->prefix && !tree_is_ours(tree) &&
	    commit_read_file(tree->repo, original->commit.hex, ".gitmodules",
			     text) >= 0 &&
	    !strstr(text->buf, tempfmt("\"%s\"", name)) &&
	    files_first_mention(tree, path)) {
		warning("the submodule '%s' is in other commits only, and stays empty",
			path);
		hint("if the build needs it, begin with 'git submodule update --init'");
	}
}

static int copy_if_initialised(struct subrepo *subrepo,
			       const struct change *entry, struct names *names)
{
	struct tree *tree = subrepo->tree;
	const char *prefix = subrepo->prefix, *name = NULL, *source;
	const struct undo *clone = undo_find(
		tree, UNDO_CLONE,
		tempfmt("%.*s", (int)strlen(prefix) - !!*prefix, prefix));

	if (!names->present) {
		*names = (struct names){ arena_list(tree), arena_list(tree) };
		/* An old commit may have a .gitmodules that git refuses. */
		(void)clone_list_submodules(&subrepo->dir, true,
					    names->present);
		if (clone_list_submodules(&subrepo->dir, false,
					  names->initialised) < 0)
			return -1;
	}
	for (size_t i = 0; !name && i < names->present->nr; i += 2) {
		if (!strcmp(names->present->v[i + 1], entry->path))
			name = names->present->v[i];
	}
	/* The name is untrusted, and becomes part of a path. */
	if (!name || strstr(name, "../"))
		return 0;
	if (clone)
		source = arena_take(
			tree, xstrfmt("%s/modules/%s", clone->name, name));
	else if (pairs_get(names->initialised, name))
		source = find_source(subrepo, name, entry->path);
	else if (!(source = find_renamed(subrepo, &entry->to.oid, names)))
		warn_if_unknown(subrepo, name,
				subrepo_path(subrepo, entry->path));
	return source && is_repository(source) ?
		       copy_in(subrepo, source, entry) :
		       0;
}

static int populate(struct subrepo *subrepo, const struct change *entry,
		    struct names *names)
{
	struct tree *tree = subrepo->tree;
	const char *path = subrepo_path(subrepo, entry->path);
	struct strvec *files = arena_list(tree);
	struct undo *moved;

	while ((moved = undo_find(tree, UNDO_SUBMODULE, path))) {
		/* The user's files in it stay theirs when they return. */
		if ((moved->paths.nr &&
		     undo_find(tree, UNDO_USER_FILES, NULL) &&
		     UNDO_NOTE(tree, .kind = UNDO_USER_FILES,
			       .paths = moved->paths) < 0) ||
		    aside_put_back(tree, moved, NULL) < 0)
			return -1;
	}
	if (dir_list(path_temp(tree->top, path), files) < 0 || files->nr)
		return 0;
	return copy_if_initialised(subrepo, entry, names);
}

int submodules_populate(struct subrepo *subrepo)
{
	struct names names = { NULL };
	const struct changes *index;

	if (!subrepo_has_submodules(subrepo))
		return 0;
	if (!(index = subrepo_index(subrepo, &subrepo->dir)))
		return -1;
	for (size_t i = 0; i < index->nr; i++) {
		if (index->v[i].to.mode == MODE_GITLINK &&
		    populate(subrepo, &index->v[i], &names) < 0)
			return -1;
	}
	return 0;
}

/* Delete our clone at `dir`, unless it has files that may be the user's. */
static int discard_clone(struct tree *tree, const char *dir, const char *path)
{
	struct strvec *untracked = arena_list(tree);
	struct repo repo;
	bool clean = !repo_require(&repo, dir) &&
		     !index_list_not_ignored(&(struct work_tree){ &repo },
					     untracked) &&
		     !untracked->nr;

	repo_release(&repo);
	if (clean)
		return discard(tree, dir);
	return files_rescue(tree, dir, path,
			    "was cloned for the search, and has new files");
}

static int discard_copy(struct tree *tree, struct undo *clone,
			void *unused UNUSED)
{
	struct undo *moved = undo_find(tree, UNDO_SUBMODULE, clone->path);
	const char *dir = moved ? undo_saved_path(tree, moved, 0) :
				  arena_join(tree, tree->top, clone->path);

	if ((moved ? path_exists(dir) : subrepo_exists(tree, clone->path)) &&
	    discard_clone(tree, dir, clone->path) < 0)
		return -1;
	/* To git, an empty directory is a submodule that is not filled. */
	if (!moved)
		(void)mkdir(dir, 0777);
	return undo_drop(tree, clone);
}

int submodules_discard_copies(struct tree *tree)
{
	return undo_each(tree, UNDO_CLONE, discard_copy, NULL);
}
