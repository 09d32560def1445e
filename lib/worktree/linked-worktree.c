#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/units.h"
#include "git/clone.h"
#include "git/switch.h"
#include "store/paths.h"
#include "worktree/worktree-internal.h"

/* The directory beside the user's tree, for worktrees that must be shared. */
#define WORKTREES_BESIDE ".git-bisectx"

static const char *cache_dir(void)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && *cache == '/')
		return path_temp(cache, "git-bisectx");
	return home && *home == '/' ? path_temp(home, ".cache/git-bisectx") :
				      NULL;
}

/* On the file system of the user's tree, or NULL if it is a mount point. */
static const char *dir_beside_tree(const struct tree *tree)
{
	char *parent = path_dirname(tree->top);
	const char *dir = NULL;
	struct stat inner, outer;

	if (!stat(tree->top, &inner) && !stat(parent, &outer) &&
	    inner.st_dev == outer.st_dev && strcmp(parent, tree->top))
		dir = path_temp(parent, WORKTREES_BESIDE);
	free(parent);
	return dir;
}

/* Make `dir`, and return its real path, to be freed; or NULL with errno. */
static char *make_usable(const char *dir)
{
	errno = ENOENT;
	if (!dir || dir_create(dir) < 0 || access(dir, W_OK | X_OK) < 0)
		return NULL;
	return path_resolve(dir);
}

static bool is_in_tree(const struct tree *tree, const char *dir)
{
	char *real = path_resolve(dir);
	bool inside = real && path_inside(real, tree->top);

	free(real);
	return inside;
}

static char *default_base(const struct tree *tree, unsigned flags)
{
	const char *cache = cache_dir();
	bool beside = (flags & WORKTREE_SHARED) ||
		      (cache && is_in_tree(tree, cache));
	char *base = make_usable(beside ? dir_beside_tree(tree) : cache);

	if (!base && (flags & WORKTREE_REQUIRED))
		base = make_usable(path_temp(tree->state_dir, "worktrees"));
	if (!base && !beside && !cache)
		error("cannot make a worktree: neither HOME nor XDG_CACHE_HOME is set");
	else if (!base)
		error_errno("cannot make a worktree %s '%s'",
			    beside ? "beside" : "in",
			    beside ? tree->top : cache);
	return base;
}

/* An unused name for a private directory, or NULL after a message. */
static char *worktree_new_dir(const struct tree *tree, unsigned flags)
{
	char *setting = NULL, *base, *dir = NULL;

	if (clone_worktree_dir(tree->repo, &setting) < 0)
		return NULL;
	base = setting ? make_usable(path_temp(tree->top, setting)) :
			 default_base(tree, flags);
	if (!base && setting)
		error_errno("cannot make a worktree in '%s'", setting);
	if (!base)
		hint("name a directory for it with 'git config bisectx.worktreeDir <dir>'");
	for (unsigned nr = 0; base && (!dir || path_exists(dir)); nr++) {
		const char *seed = tempfmt("%s %ld %f %u", tree->state_dir,
					   (long)getpid(), clock_now(), nr);
		struct digest digest;

		sha256_of(seed, strlen(seed), &digest);
		free(dir);
		dir = xstrfmt("%s/%.8s", base, digest.hex);
	}
	free(setting);
	free(base);
	return dir;
}

/* The worktree in `dir`, under the last `levels` names of the user's path. */
static const char *worktree_path_in(const struct tree *tree, const char *dir,
				    size_t levels)
{
	const char *tail = tree->top + strlen(tree->top);

	while (tail > tree->top && levels)
		levels -= *--tail == '/';
	return path_temp(dir, tail[1] ? tail + 1 : "tree");
}

static int rescue_subrepo(struct subrepo *subrepo, void *data)
{
	const struct timespec *last_used = data;
	struct strvec paths = STRVEC_INIT;
	int ret;

	if (subrepo_read_status(subrepo) < 0 ||
	    save_changes_and_restore(subrepo) < 0 ||
	    warn_of_new_commits(subrepo) < 0)
		return -1;
	ret = index_list_not_ignored(&subrepo->dir, &paths);
	for (size_t i = 0; !ret && i < paths.nr; i++) {
		const char *path = subrepo_path(subrepo, paths.v[i]);
		struct stat st = files_stat(subrepo->tree, path);

		if (time_is_before(last_used, &st.st_ctim))
			ret = files_rescue(subrepo->tree, path, path,
					   "is new in the search's worktree");
	}
	strvec_release(&paths);
	return ret;
}

/*
 * Save the changes and the new files that the user has made in
 * a worktree of ours since a worker last used it. Ignored files do not count.
 */
static int rescue_work(struct tree *tree, void *unused UNUSED)
{
	struct timespec last_used =
		files_stat(tree, tree->state->journal.path).st_mtim;

	if (tree_recover(tree) < 0)
		return -1;
	return subrepo_each(tree, rescue_subrepo, &last_used);
}

/* "git worktree remove" cannot deal with one that is half made. */
static void list_git_dirs(const struct tree *tree, const struct undo *worktree,
			  struct strvec *git_dirs)
{
	struct strvec names = STRVEC_INIT;
	char *registry = clone_registry(tree->repo);

	(void)dir_list(registry, &names);
	for (size_t i = 0; i < names.nr; i++) {
		const char *git_dir = path_temp(registry, names.v[i]);
		char *path = clone_worktree_path(git_dir);

		if (path ? !strcmp(path, worktree->path) :
			   !worktree->complete &&
				    !strvec_contains(&worktree->paths,
						     names.v[i]))
			strvec_push(git_dirs, git_dir);
		free(path);
	}
	strvec_release(&names);
	free(registry);
}

/* The git directory that its ".git" names, if that exists; or NULL. */
static char *git_dir_of(const struct undo *worktree)
{
	char *git_dir = NULL;
	struct strbuf text = STRBUF_INIT;
	const char *path;

	if (!file_read(path_temp(worktree->path, ".git"), &text))
		strbuf_rtrim(&text);
	path = after_prefix(text.buf, "gitdir: ");
	if (path && path_is_dir(path))
		git_dir = path_resolve(path);
	strbuf_release(&text);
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
	for (size_t i = 0; !ret && i < git_dirs.nr; i++) {
		char *state_dir = state_dir_path(
			&(struct repo){ .git_dir = git_dirs.v[i] });

		ret = orphans_end(state_dir);
		free(state_dir);
	}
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

static int add(struct request *request, const struct oid *commit,
	       unsigned flags)
{
	struct tree *tree = request->tree;
	char *dir = worktree_new_dir(tree, flags), *registry;
	struct undo *worktree;
	struct work_tree user;

	if (!dir)
		return -1;
	worktree =
		undo_new(UNDO_WORKTREE,
			 worktree_path_in(tree, dir, request->parent.levels));
	worktree->name = dir;
	worktree->number = request->nr;
	registry = clone_registry(tree->repo);
	(void)dir_list(registry, &worktree->paths);
	free(registry);
	if (undo_save(tree, worktree) < 0)
		return -1;
	request->worktree = worktree;
	orphans_watch_git(tree, tree->repo, &user);
	if (mkdir(dir, 0700) < 0) {
		error_errno("cannot make '%s'", dir);
	} else if (!clone_worktree(&user, worktree->path, commit) &&
		   !visit(worktree, fill, request)) {
		worktree->complete = true;
		if (!undo_save(tree, worktree))
			return 0;
	}
	worktree->complete = false;
	(void)remove_worktree(tree, worktree, NULL);
	return -1;
}

/* Find the one that is asked for, or remove it if it cannot be used. */
static int find_usable(struct tree *tree, struct undo *worktree, void *data)
{
	struct request *request = data;

	if (worktree->name && worktree->number != request->nr)
		return 0;
	if (!worktree->name ||
	    strcmp(worktree->path, worktree_path_in(tree, worktree->name,
						    request->parent.levels)) ||
	    condition_of(tree, worktree) != WHOLE)
		return remove_worktree(tree, worktree, NULL);
	request->worktree = worktree;
	if (!was_left(tree, worktree))
		return 0;
	if (visit(worktree, rescue_work, NULL) < 0 ||
	    visit(worktree, hand_over_outputs, NULL) < 0)
		return -1;
	return visit(worktree, furnish, request);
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
