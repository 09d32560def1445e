#include "base/compat.h"
#include "worktree/worktree-internal.h"

struct subrepo subrepo_top(struct tree *tree)
{
	if (!tree->repo)
		BUG("work for git outside a repository");
	return (struct subrepo){ tree,
				 { tree->repo, NULL, tree->state_dir },
				 "" };
}

/* With `recursive`, go on to each submodule that it has after `fn`. */
static int visit(struct subrepo subrepo, bool recursive, subrepo_fn *fn,
		 void *data)
{
	struct tree *tree = subrepo.tree;
	const char *top = arena_join(tree, tree->top, subrepo.prefix);
	struct changes *index = arena_changes(tree);
	struct repo repo = { 0 };
	int ret = 0;

	if (*subrepo.prefix) {
		subrepo.dir.repo = &repo;
		ret = repo_require(&repo, top);
		/* Git passes over a broken ".git", and finds the
		 * superproject's. */
		if (!ret && strlen(repo.top) + 1 < strlen(top))
			ret = error(
				"the repository of the submodule '%s' is broken",
				top);
	}
	if (!ret)
		ret = fn(&subrepo, data);
	if (!ret && recursive && subrepo_has_submodules(&subrepo))
		ret = index_list_read(&subrepo.dir, index, NULL);
	repo_release(&repo);

	for (size_t i = 0; !ret && i < index->nr; i++) {
		struct subrepo inner = subrepo_top(tree);

		if (index->v[i].to.mode != MODE_GITLINK)
			continue;
		inner.prefix = arena_take(tree, xstrfmt("%s%s/", subrepo.prefix,
							index->v[i].path));
		inner.wanted = index->v[i].to.oid;
		if (subrepo_exists(tree, inner.prefix))
			ret = visit(inner, true, fn, data);
	}
	changes_release(index);
	return ret;
}

int subrepo_call(struct tree *tree, const char *prefix, subrepo_fn *fn,
		 void *data)
{
	struct subrepo subrepo = subrepo_top(tree);

	subrepo.prefix = arena_copy(tree, prefix);
	return subrepo_exists(tree, prefix) ? visit(subrepo, false, fn, data) :
					      0;
}

int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data)
{
	return visit(subrepo_top(tree), true, fn, data);
}

int subrepo_read_status(struct subrepo *subrepo)
{
	struct work_status *status = &arena_add(subrepo->tree)->status;

	subrepo->status = status;
	return work_status_read(&subrepo->dir, status);
}

const struct changes *subrepo_index(const struct subrepo *subrepo,
				    const struct work_tree *dir)
{
	struct changes *index = arena_changes(subrepo->tree);

	return index_list_read(dir, index, NULL) < 0 ? NULL : index;
}

bool subrepo_exists(const struct tree *tree, const char *path)
{
	return !*path || files_stat(tree, path_temp(path, ".git")).st_mode;
}

const char *subrepo_path(const struct subrepo *subrepo, const char *path)
{
	if (!*subrepo->prefix)
		return path;
	return arena_take(subrepo->tree,
			  xstrfmt("%s%s", subrepo->prefix, path));
}

struct stat subrepo_stat(const struct subrepo *subrepo, const char *path)
{
	return files_stat(subrepo->tree, subrepo_path(subrepo, path));
}

bool subrepo_has_submodules(const struct subrepo *subrepo)
{
	return !subrepo->tree->no_submodules &&
	       subrepo_stat(subrepo, ".gitmodules").st_mode;
}

int subrepo_use_scratch(struct subrepo *subrepo, bool copy)
{
	const char *scratch = files_clear_scratch(subrepo->tree), *index;
	struct stat st;

	if (!scratch)
		return -1;
	subrepo->scratch = subrepo->dir;
	subrepo->scratch.index = arena_join(subrepo->tree, scratch, "index");
	if (!copy)
		return 0;
	/* Keep the index's mtime, by which git detects racily clean entries. */
	index = arena_take(
		subrepo->tree,
		path_resolve(path_temp(subrepo->dir.repo->git_dir, "index")));
	if (!index || stat(index, &st) < 0 ||
	    path_copy(index, subrepo->scratch.index) < 0)
		return error_errno("cannot copy the index to '%s'", scratch);
	return files_touch(subrepo->tree, subrepo->scratch.index, &st.st_mtim);
}

static int list_repo_files(struct subrepo *subrepo, void *data)
{
	struct file_list *files = data;
	struct changes *tracked = files->tracked;
	struct strvec *others = arena_list(subrepo->tree);
	size_t first = tracked->nr;
	int ret = index_list_read(&subrepo->dir, tracked, others);

	for (size_t i = first; *subrepo->prefix && i < tracked->nr; i++)
		xstrset(&tracked->v[i].path,
			subrepo_path(subrepo, tracked->v[i].path));
	for (size_t i = 0; i < others->nr; i++) {
		const char *path = subrepo_path(subrepo, others->v[i]);

		if (!path_inside(path, TREE_OUTPUT_DIR))
			strvec_push(files->untracked, path);
	}
	return ret;
}

int file_list_read(struct tree *tree, struct file_list *files)
{
	*files = (struct file_list){ arena_changes(tree), arena_list(tree) };
	return tree->repo ? subrepo_each(tree, list_repo_files, files) : 0;
}

struct strvec *file_list_untracked_at(const struct tree *tree,
				      const struct file_list *files,
				      const struct strset *paths)
{
	const struct strset *untracked = paths_set(tree, files->untracked);
	struct strvec *found = arena_list(tree);

	for (size_t i = 0; i < files->untracked->nr; i++) {
		if (paths_cover(paths, files->untracked->v[i]))
			strvec_push(found, files->untracked->v[i]);
	}
	for (size_t i = 0; i < paths->items.nr; i++) {
		const char *path = paths->items.v[i];
		const char *dir = arena_take(tree, path_dirname(path));

		if (paths_cover(untracked, dir) && !paths_cover(paths, dir) &&
		    files_stat(tree, path).st_mode)
			strvec_push(found, path);
	}
	return found;
}

static int add_ignored(struct subrepo *subrepo, void *set)
{
	struct strvec *ignored = arena_list(subrepo->tree);
	int ret = index_list_ignored(&subrepo->dir, ignored);

	for (size_t i = 0; i < ignored->nr; i++)
		strset_add(set, subrepo_path(subrepo, ignored->v[i]));
	return ret;
}

struct strset *file_list_ignored(struct tree *tree)
{
	struct strset *ignored = arena_set(tree);

	return subrepo_each(tree, add_ignored, ignored) < 0 ? NULL : ignored;
}
