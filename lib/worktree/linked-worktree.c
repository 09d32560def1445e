#include "base/compat.h"
#include "base/file.h"
#include "git/clone.h"
#include "store/paths.h"
#include "worktree/files.h"
#include "worktree/linked-worktree.h"
#include "worktree/worktree-internal.h"

static char *registry_of(const struct tree *tree)
{
	return path_join(tree->repo->common_dir, "worktrees");
}

/* The worktree that a registration is for, or NULL if it does not say yet. */
static char *registered_path(const char *git_dir)
{
	char *file = path_join(git_dir, "gitdir"), *path = NULL;
	struct strbuf text = STRBUF_INIT;

	if (!file_read(file, &text) && text.len) {
		char *dot_git, *full;

		strbuf_rtrim(&text);
		dot_git = path_join(git_dir, text.buf);
		full = path_absolute(dot_git);
		path = full ? path_dirname(full) : NULL;
		free(full);
		free(dot_git);
	}
	strbuf_release(&text);
	free(file);
	return path;
}

/* "git worktree remove" cannot deal with one that is half made. */
static void list_git_dirs(const struct tree *tree, const struct undo *worktree,
			  struct strvec *git_dirs)
{
	struct strvec names = STRVEC_INIT;
	char *registry = registry_of(tree);

	(void)dir_list(registry, &names);
	for (size_t i = 0; i < names.nr; i++) {
		char *git_dir = path_join(registry, names.v[i]);
		char *path = registered_path(git_dir);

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

static bool is_intact(const struct tree *tree, const struct undo *worktree)
{
	struct strvec git_dirs = STRVEC_INIT;
	char *dot_git = path_join(worktree->path, ".git");
	bool intact;

	list_git_dirs(tree, worktree, &git_dirs);
	intact = worktree->complete && git_dirs.nr && path_exists(dot_git);
	strvec_release(&git_dirs);
	free(dot_git);
	return intact;
}

static int end_processes(char *git_dir)
{
	const struct repo repo = { .git_dir = git_dir };
	char *state_dir = state_dir_path(&repo);
	int ret = orphans_end(state_dir);

	free(state_dir);
	return ret;
}

static int remove_worktree(struct tree *tree, struct undo *worktree,
			   void *unused UNUSED)
{
	struct strvec git_dirs = STRVEC_INIT;
	char *registry = registry_of(tree);
	int ret = 0;

	list_git_dirs(tree, worktree, &git_dirs);
	for (size_t i = 0; !ret && i < git_dirs.nr; i++)
		ret = end_processes(git_dirs.v[i]);
	if (!ret && worktree->complete) {
		worktree->complete = false;
		ret = undo_save(tree, worktree);
	}
	if (!ret)
		ret = files_remove_all(worktree->path);
	for (size_t i = 0; !ret && i < git_dirs.nr; i++)
		ret = files_remove_all(git_dirs.v[i]);
	(void)rmdir(registry);
	strvec_release(&git_dirs);
	free(registry);
	return ret < 0 ? -1 : undo_drop(tree, worktree);
}

int linked_worktree_remove_all(struct tree *tree)
{
	return undo_each(tree, UNDO_WORKTREE, remove_worktree, NULL);
}

static int make_worktree(struct tree *tree, const char *path,
			 const struct oid *commit)
{
	struct undo *worktree = undo_new(UNDO_WORKTREE, path);
	char *registry = registry_of(tree);
	struct work_tree dir;

	(void)dir_list(registry, &worktree->paths);
	free(registry);
	orphans_watch_git(tree, tree->repo, &dir);
	if (undo_save(tree, worktree) < 0 ||
	    clone_worktree(&dir, path, commit) < 0)
		return -1;
	worktree->complete = true;
	return undo_save(tree, worktree);
}

static int add(struct tree *tree, const char *path, const struct oid *commit)
{
	struct undo *worktree = undo_find(tree, UNDO_WORKTREE, path);

	if (worktree && is_intact(tree, worktree))
		return 0;
	if (worktree && remove_worktree(tree, worktree, NULL) < 0)
		return -1;
	if (!path_exists(path))
		return make_worktree(tree, path, commit);
	error("'%s' is in the way of a new worktree", path);
	hint("move it away, and type the same command again");
	return -1;
}

int linked_worktree_add(struct tree *tree, const char *path,
			const struct oid *commit)
{
	char *real = path_absolute(path);
	int ret = real ? add(tree, real, commit) :
			 error_errno("cannot find '%s'", path);

	free(real);
	return ret;
}
