#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/clone.h"
#include "git/switch.h"
#include "store/paths.h"
#include "worktree/files.h"
#include "worktree/linked-worktree.h"
#include "worktree/worktree-internal.h"

/* "git worktree remove" cannot deal with one that is half made. */
static void list_git_dirs(const struct tree *tree, const struct undo *worktree,
			  struct strvec *git_dirs)
{
	struct strvec names = STRVEC_INIT;
	char *registry = clone_registry(tree->repo);

	(void)dir_list(registry, &names);
	for (size_t i = 0; i < names.nr; i++) {
		char *git_dir = path_join(registry, names.v[i]);
		char *path = clone_worktree_path(git_dir);

		if (path ? !strcmp(path, worktree->path) :
			   !worktree->complete &&
				    !strvec_contains(&worktree->paths,
						     names.v[i]))
			strvec_push(git_dirs, git_dir);
		free(path);
		free(git_dir);
	}
	strvec_release(&names);
	free(registry);
}

/* The git directory that its ".git" names, if that exists; or NULL. */
static char *git_dir_of(const struct undo *worktree)
{
	char *dot_git = path_join(worktree->path, ".git"), *git_dir = NULL;
	struct strbuf text = STRBUF_INIT;
	const char *path;

	if (!file_read(dot_git, &text))
		strbuf_rtrim(&text);
	path = after_prefix(text.buf, "gitdir: ");
	if (path && path_is_dir(path))
		git_dir = path_resolve(path);
	strbuf_release(&text);
	free(dot_git);
	return git_dir;
}

enum condition {
	BROKEN,
	WHOLE,
	FOREIGN /* our repository is a copy of the one that it belongs to */
};

static enum condition condition_of(const struct tree *tree,
				   const struct undo *worktree)
{
	char *git_dir = git_dir_of(worktree);
	char *registry = clone_registry(tree->repo);
	char *real = path_resolve(registry);
	enum condition condition = BROKEN;

	if (git_dir && real && !path_inside(git_dir, real))
		condition = FOREIGN;
	else if (git_dir && worktree->complete)
		condition = WHOLE;
	free(real);
	free(registry);
	free(git_dir);
	return condition;
}

typedef int visit_fn(struct tree *inner, void *data);

/* Call `fn` on the worktree's own tree, in which no worker may be running. */
static int visit(const struct undo *worktree, visit_fn *fn, void *data)
{
	struct tree inner = { 0 };
	struct repo repo;
	int ret = repo_require(&repo, worktree->path);
	char *state_dir = ret ? NULL : state_dir_path(&repo);

	if (!ret)
		ret = tree_open(&inner, &repo, NULL, state_dir);
	if (!ret)
		ret = fn(&inner, data);
	tree_release(&inner);
	repo_release(&repo);
	free(state_dir);
	return ret;
}

/* Whether an earlier command left it, so that the user may have used it. */
static bool was_left(const struct tree *tree, const struct undo *worktree)
{
	return !strvec_contains(&tree->state->worktrees, worktree->path);
}

static int end_processes(char *git_dir)
{
	const struct repo repo = { .git_dir = git_dir };
	char *state_dir = state_dir_path(&repo);
	int ret = orphans_end(state_dir);

	free(state_dir);
	return ret;
}

static void remove_files(const struct undo *worktree)
{
	/* A release without private directories made it, if it has no name. */
	const char *dir = worktree->name ? worktree->name : worktree->path;
	char *base = path_dirname(dir);

	files_remove_or_warn(dir);
	if (!strcmp(path_basename(base), WORKTREES_BESIDE) ||
	    has_suffix(base, "/bisectx/worktrees"))
		(void)rmdir(base);
	free(base);
}

static int remove_worktree(struct tree *tree, struct undo *worktree,
			   void *unused UNUSED)
{
	enum condition condition = condition_of(tree, worktree);
	struct strvec git_dirs = STRVEC_INIT;
	char *registry = clone_registry(tree->repo);
	int ret = 0;

	if (condition == WHOLE && was_left(tree, worktree) &&
	    visit(worktree, rescue_work, NULL) < 0) {
		hint("take what you need from '%s', delete it, and type the same command again",
		     worktree->path);
		ret = -1;
	}
	list_git_dirs(tree, worktree, &git_dirs);
	for (size_t i = 0; !ret && i < git_dirs.nr; i++)
		ret = end_processes(git_dirs.v[i]);
	if (!ret && condition == WHOLE)
		ret = visit(worktree, hand_over_outputs, NULL);
	if (!ret && worktree->complete) {
		worktree->complete = false;
		ret = undo_save(tree, worktree);
	}
	if (!ret && condition != FOREIGN)
		remove_files(worktree);
	for (size_t i = 0; !ret && i < git_dirs.nr; i++)
		files_remove_or_warn(git_dirs.v[i]);
	(void)rmdir(registry);
	strvec_release(&git_dirs);
	free(registry);
	return ret < 0 ? -1 : undo_drop(tree, worktree);
}

int linked_worktree_remove_all(struct tree *tree)
{
	return undo_each(tree, UNDO_WORKTREE, remove_worktree, NULL);
}

struct request {
	struct tree *tree;
	uint64_t nr;
	struct parent_files parent;
	struct undo *worktree;
};

/* Tell the worktree that it is ours, and what it has through "../". */
static int furnish(struct tree *inner, void *data)
{
	const struct request *request = data;
	struct undo *own = undo_new(UNDO_OWN_WORKTREE, request->worktree->name);
	struct undo *earlier = undo_find(inner, UNDO_OWN_WORKTREE, NULL);

	own->name = xstrdup(request->tree->top);
	strvec_append(&own->paths, &request->parent.copied);
	strvec_append(&own->after, &request->parent.linked);
	strvec_append(&own->before, &request->parent.outputs);
	if (undo_save(inner, own) < 0 || undo_drop(inner, earlier) < 0)
		return -1;
	return parent_files_fill(inner);
}

static int fill(struct tree *inner, void *data)
{
	const struct request *request = data;
	struct work_tree dir;

	orphans_watch_git(inner, inner->repo, &dir);
	dir.needs_filters = true;
	if (clone_sparse_settings(request->tree->repo, &dir) < 0 ||
	    switch_fill(&dir) < 0 || hook_expect(inner, NULL) < 0)
		return -1;
	return furnish(inner, data);
}

static int make_private_dir(const char *dir)
{
	return mkdir(dir, 0700) ? error_errno("cannot make '%s'", dir) : 0;
}

static int add(struct request *request, const struct oid *commit,
	       unsigned flags)
{
	struct tree *tree = request->tree;
	char *dir = worktree_new_dir(tree, flags), *path, *registry;
	struct undo *worktree;
	struct work_tree user;

	if (!dir)
		return -1;
	path = worktree_path_in(tree, dir, request->parent.levels);
	worktree = undo_new(UNDO_WORKTREE, path);
	free(path);
	worktree->name = dir;
	worktree->number = request->nr;
	registry = clone_registry(tree->repo);
	(void)dir_list(registry, &worktree->paths);
	free(registry);
	if (undo_save(tree, worktree) < 0)
		return -1;
	request->worktree = worktree;
	orphans_watch_git(tree, tree->repo, &user);
	if (!make_private_dir(dir) &&
	    !clone_worktree(&user, worktree->path, commit) &&
	    !visit(worktree, fill, request)) {
		worktree->complete = true;
		if (!undo_save(tree, worktree))
			return 0;
	}
	worktree->complete = false;
	(void)remove_worktree(tree, worktree, NULL);
	return -1;
}

static bool fits(const struct request *request, const struct undo *worktree)
{
	char *path = worktree_path_in(request->tree, worktree->name,
				      request->parent.levels);
	bool same = !strcmp(path, worktree->path);

	free(path);
	return same && condition_of(request->tree, worktree) == WHOLE;
}

/* Find the one that is asked for, or remove it if it cannot be used. */
static int find_usable(struct tree *tree, struct undo *worktree, void *data)
{
	struct request *request = data;

	if (worktree->name && worktree->number != request->nr)
		return 0;
	if (!worktree->name || !fits(request, worktree))
		return remove_worktree(tree, worktree, NULL);
	request->worktree = worktree;
	if (!was_left(tree, worktree))
		return 0;
	return visit(worktree, rescue_work, NULL) < 0 ||
			       visit(worktree, hand_over_outputs, NULL) < 0 ?
		       -1 :
		       visit(worktree, furnish, request);
}

char *linked_worktree_get(struct tree *tree, uint64_t nr,
			  const struct oid *commit, unsigned flags)
{
	struct request request = { .tree = tree, .nr = nr };
	int ret = parent_files_find(tree, flags & WORKTREE_CLEAN,
				    &request.parent);

	if (!ret)
		ret = undo_each(tree, UNDO_WORKTREE, find_usable, &request);
	if (!ret && !request.worktree)
		ret = add(&request, commit, flags);
	strvec_release(&request.parent.copied);
	strvec_release(&request.parent.linked);
	strvec_release(&request.parent.outputs);
	if (ret < 0)
		return NULL;
	strvec_push(&tree->state->worktrees, request.worktree->path);
	return xstrdup(request.worktree->path);
}
