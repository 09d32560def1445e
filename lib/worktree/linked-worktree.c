#include "base/compat.h"
#include "base/units.h"
#include "git/clone.h"
#include "git/orphans.h"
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
	const char *parent = arena_take(tree, path_dirname(tree->top));
	struct stat inner, outer;

	if (stat(tree->top, &inner) || stat(parent, &outer) ||
	    inner.st_dev != outer.st_dev || !strcmp(parent, tree->top))
		return NULL;
	return path_temp(parent, WORKTREES_BESIDE);
}

/* Make `dir`, and return its real path; or NULL with errno. */
static const char *make_usable(const struct tree *tree, const char *dir)
{
	errno = ENOENT;
	if (!dir || dir_create(dir) < 0 || access(dir, W_OK | X_OK) < 0)
		return NULL;
	return arena_take(tree, path_resolve(dir));
}

/* Where private directories go, or NULL after a message. */
static const char *find_base(const struct tree *tree, unsigned flags)
{
	struct strvec *setting = arena_list(tree);
	const char *dir, *real, *base;

	if (clone_worktree_dir(tree->repo, setting) < 0)
		return NULL;
	dir = cache_dir();
	real = dir ? arena_take(tree, path_resolve(dir)) : NULL;
	if (setting->nr)
		dir = path_temp(tree->top, setting->v[0]);
	else if ((flags & WORKTREE_SHARED) ||
		 (real && path_inside(real, tree->top)))
		dir = dir_beside_tree(tree);
	base = make_usable(tree, dir);
	if (!base && !setting->nr && (flags & WORKTREE_REQUIRED))
		base = make_usable(
			tree, dir = path_temp(tree->state_dir, "worktrees"));
	if (base)
		return base;
	if (dir)
		error_errno("cannot make a worktree in '%s'", dir);
	else
		error("there is no place for a worktree, under HOME or beside the tree");
	hint("name a directory for it with 'git config bisectx.worktreeDir <dir>'");
	return NULL;
}

/* An unused name for a private directory in `base`. */
static const char *new_private_dir(const struct tree *tree, const char *base)
{
	const char *dir = base;

	for (unsigned nr = 0; path_exists(dir); nr++) {
		const char *seed = tempfmt("%s %ld %f %u", tree->state_dir,
					   (long)getpid(), clock_now(), nr);
		struct digest digest;

		sha256_of(seed, strlen(seed), &digest);
		dir = arena_take(tree, xstrfmt("%s/%.8s", base, digest.hex));
	}
	return dir;
}

/* The worktree in `dir`, under the last `levels` names of the user's path. */
static const char *worktree_path_in(const struct tree *tree, const char *dir,
				    int levels)
{
	const char *tail = tree->top + strlen(tree->top);

	while (tail > tree->top && levels)
		levels -= *--tail == '/';
	return path_temp(dir, tail[1] ? tail + 1 : "tree");
}

static int rescue_subrepo(struct subrepo *subrepo, void *last_used)
{
	struct strvec *paths = arena_list(subrepo->tree);

	if (subrepo_read_status(subrepo) < 0 ||
	    save_changes_and_restore(subrepo) < 0 ||
	    warn_of_new_commits(subrepo) < 0 ||
	    index_list_not_ignored(&subrepo->dir, paths) < 0)
		return -1;
	for (size_t i = 0; i < paths->nr; i++) {
		const char *path = subrepo_path(subrepo, paths->v[i]);
		struct stat st = files_stat(subrepo->tree, path);

		if (time_is_before(last_used, &st.st_ctim) &&
		    files_rescue(subrepo->tree, path, path,
				 "is new in the search's worktree") < 0)
			return -1;
	}
	return 0;
}

/* What is asked for, in the user's `tree`. */
struct request {
	struct tree *tree;
	uint64_t nr;
	int levels;
	struct undo own; /* for the worktree's own journal */
	struct undo *worktree;
};

/* Tell the worktree that it is ours, and what it has through "../". */
static int furnish(struct tree *inner, struct request *request)
{
	struct undo *earlier = undo_find(inner, UNDO_OWN_WORKTREE, NULL);

	request->own.path = request->worktree->name;
	if (!undo_add(inner, &request->own) || undo_drop(inner, earlier) < 0)
		return -1;
	return parent_files_fill(inner);
}

static int fill(struct tree *inner, struct request *request)
{
	const struct work_tree dir = { inner->repo, NULL, inner->state_dir,
				       .needs_filters = true };

	if (clone_sparse_settings(request->tree->repo, &dir) < 0 ||
	    switch_fill(&dir) < 0 || hook_expect(inner, NULL) < 0)
		return -1;
	return furnish(inner, request);
}

/* The processes in it are ended, and the user gets what they wrote. */
static int empty(struct tree *inner, struct request *unused UNUSED)
{
	return orphans_end(inner->state_dir) < 0 ? -1 :
						   hand_over_outputs(inner);
}

/*
 * An earlier command left it. Save the changes and the new files that the user
 * has made since a worker last used it; ignored files do not count. Given a
 * `request`, it is then to serve that.
 */
static int take_over(struct tree *inner, struct request *request)
{
	struct timespec last_used =
		files_stat(inner, inner->state->journal.path).st_mtim;

	if (tree_recover(inner) < 0 ||
	    subrepo_each(inner, rescue_subrepo, &last_used) < 0 ||
	    hand_over_outputs(inner) < 0)
		return -1;
	return request ? furnish(inner, request) : 0;
}

/* Call `fn` on the worktree's own tree, in which no worker may be running. */
static int visit(const struct undo *worktree,
		 int (*fn)(struct tree *inner, struct request *request),
		 struct request *request)
{
	struct tree inner = { 0 };
	struct repo repo;
	int ret = repo_require(&repo, worktree->path);

	if (!ret && !(ret = tree_open(&inner, &repo, NULL, repo.state_dir)))
		ret = fn(&inner, request);
	tree_release(&inner);
	repo_release(&repo);
	return ret;
}

enum condition {
	BROKEN,
	WHOLE,
	FOREIGN /* our repository is a copy of the one that it belongs to */
};

static enum condition condition_of(const struct tree *tree,
				   const struct undo *worktree)
{
	const char *registry =
		arena_take(tree, path_resolve(clone_registry(tree->repo)));
	struct strbuf *text = strbuf_temp();
	const char *git_dir;

	if (!file_read(path_temp(worktree->path, ".git"), text))
		strbuf_rtrim(text);
	git_dir = after_prefix(text->buf, "gitdir: ");
	if (!git_dir || !path_is_dir(git_dir) ||
	    !(git_dir = arena_take(tree, path_resolve(git_dir))))
		return BROKEN;
	if (registry && !path_inside(git_dir, registry))
		return FOREIGN;
	return worktree->complete ? WHOLE : BROKEN;
}

/* "git worktree remove" cannot deal with one that is half made. */
static const struct strvec *list_git_dirs(const struct tree *tree,
					  const struct undo *worktree)
{
	struct strvec *all = arena_list(tree), *its = arena_list(tree);

	(void)dir_list_paths(clone_registry(tree->repo), all);
	for (size_t i = 0; i < all->nr; i++) {
		const char *path = arena_take(tree,
					      clone_worktree_path(all->v[i]));

		if (path ? !strcmp(path, worktree->path) :
			   !worktree->complete &&
				    !strvec_contains(&worktree->paths,
						     path_basename(all->v[i])))
			strvec_push(its, all->v[i]);
	}
	return its;
}

/* Whether an earlier command left it, so that the user may have used it. */
static bool was_left(const struct tree *tree, const struct undo *worktree)
{
	return !strvec_contains(&tree->state->worktrees, worktree->path);
}

static int remove_worktree(struct tree *tree, struct undo *worktree,
			   void *unused UNUSED)
{
	enum condition condition = condition_of(tree, worktree);
	const struct strvec *git_dirs = list_git_dirs(tree, worktree);
	const char *base = arena_take(tree, path_dirname(worktree->name));

	if (condition == WHOLE &&
	    visit(worktree, was_left(tree, worktree) ? take_over : empty,
		  NULL) < 0) {
		hint("take what you need from '%s', delete it, and type the same command again",
		     worktree->path);
		return -1;
	}
	for (size_t i = 0; i < git_dirs->nr; i++) {
		if (orphans_end(arena_take(
			    tree, state_dir_path(&(struct repo){
					  .git_dir = git_dirs->v[i] }))) < 0)
			return -1;
	}
	if (worktree->complete) {
		worktree->complete = false;
		if (undo_save(tree, worktree) < 0)
			return -1;
	}
	if (condition != FOREIGN) {
		files_remove_or_warn(worktree->name);
		if (has_suffix(base, "/" WORKTREES_BESIDE) ||
		    has_suffix(base, "/bisectx/worktrees"))
			(void)rmdir(base);
	}
	for (size_t i = 0; i < git_dirs->nr; i++)
		files_remove_or_warn(git_dirs->v[i]);
	(void)rmdir(clone_registry(tree->repo));
	return undo_drop(tree, worktree);
}

int linked_worktree_remove_all(struct tree *tree)
{
	return undo_each(tree, UNDO_WORKTREE, remove_worktree, NULL);
}

static int add(struct request *request, const struct oid *commit,
	       unsigned flags)
{
	struct tree *tree = request->tree;
	const struct work_tree user = subrepo_top(tree).dir;
	struct undo entry = { .kind = UNDO_WORKTREE, .number = request->nr },
		    *worktree;
	struct strvec *registered = arena_list(tree);
	const char *base = find_base(tree, flags);

	if (!base)
		return -1;
	(void)dir_list(clone_registry(tree->repo), registered);
	entry.paths = *registered;
	entry.name = new_private_dir(tree, base);
	entry.path = worktree_path_in(tree, entry.name, request->levels);
	if (!(request->worktree = worktree = undo_add(tree, &entry)))
		return -1;
	if (mkdir(worktree->name, 0700) < 0) {
		error_errno("cannot make '%s'", worktree->name);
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

	if (worktree->number != request->nr)
		return 0;
	if (strcmp(worktree->path,
		   worktree_path_in(tree, worktree->name, request->levels)) ||
	    condition_of(tree, worktree) != WHOLE)
		return remove_worktree(tree, worktree, NULL);
	request->worktree = worktree;
	return was_left(tree, worktree) ? visit(worktree, take_over, request) :
					  0;
}

char *linked_worktree_get(struct tree *tree, uint64_t nr,
			  const struct oid *commit, unsigned flags)
{
	struct request request = { tree, nr,
				   .own = { .kind = UNDO_OWN_WORKTREE,
					    .name = tree->top } };

	request.levels = parent_files_find(tree, flags & WORKTREE_CLEAN,
					   &request.own);
	if (request.levels < 0 ||
	    undo_each(tree, UNDO_WORKTREE, find_usable, &request) < 0 ||
	    (!request.worktree && add(&request, commit, flags) < 0))
		return NULL;
	strvec_push(&tree->state->worktrees, request.worktree->path);
	return xstrdup(request.worktree->path);
}
