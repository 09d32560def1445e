#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/units.h"
#include "git/clone.h"
#include "worktree/linked-worktree.h"
#include "worktree/worktree-internal.h"

/* Choose where a linked worktree goes. */

static char *cache_dir(void)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && *cache == '/')
		return path_join(cache, "git-bisectx");
	return home && *home == '/' ? path_join(home, ".cache/git-bisectx") :
				      NULL;
}

/* On the file system of the user's tree, or NULL if it is a mount point. */
static char *dir_beside_tree(const struct tree *tree)
{
	char *parent = path_dirname(tree->top), *dir = NULL;
	struct stat inner, outer;

	if (!stat(tree->top, &inner) && !stat(parent, &outer) &&
	    inner.st_dev == outer.st_dev && strcmp(parent, tree->top))
		dir = path_join(parent, WORKTREES_BESIDE);
	free(parent);
	return dir;
}

/* Make `dir`, which is freed, and return its real path; or NULL with errno. */
static char *make_usable(char *dir)
{
	char *real = NULL;
	int cause;

	errno = ENOENT;
	if (dir && !dir_create(dir) && !access(dir, W_OK | X_OK))
		real = path_resolve(dir);
	cause = errno;
	free(dir);
	errno = cause;
	return real;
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
	char *cache = cache_dir(), *base;
	bool beside = (flags & WORKTREE_SHARED) ||
		      (cache && is_in_tree(tree, cache));

	base = make_usable(beside ? dir_beside_tree(tree) :
				    xstrdup_or_null(cache));
	if (!base && (flags & WORKTREE_REQUIRED))
		base = make_usable(path_join(tree->state_dir, "worktrees"));
	if (!base && !beside && !cache)
		error("cannot make a worktree: neither HOME nor XDG_CACHE_HOME is set");
	else if (!base)
		error_errno("cannot make a worktree %s '%s'",
			    beside ? "beside" : "in",
			    beside ? tree->top : cache);
	free(cache);
	return base;
}

static char *find_base(const struct tree *tree, unsigned flags)
{
	char *setting = NULL, *base;

	if (clone_worktree_dir(tree->repo, &setting) < 0)
		return NULL;
	base = setting ? make_usable(path_join(tree->top, setting)) :
			 default_base(tree, flags);
	if (!base && setting)
		error_errno("cannot make a worktree in '%s'", setting);
	if (!base)
		hint("name a directory for it with 'git config bisectx.worktreeDir <dir>'");
	free(setting);
	return base;
}

char *worktree_new_dir(const struct tree *tree, unsigned flags)
{
	char *base = find_base(tree, flags), *dir = NULL;

	for (unsigned nr = 0; base && (!dir || path_exists(dir)); nr++) {
		char *seed = xstrfmt("%s %ld %f %u", tree->state_dir,
				     (long)getpid(), clock_now(), nr);
		struct digest digest;

		sha256_of(seed, strlen(seed), &digest);
		free(dir);
		dir = xstrfmt("%s/%.8s", base, digest.hex);
		free(seed);
	}
	free(base);
	return dir;
}

char *worktree_path_in(const struct tree *tree, const char *dir, size_t levels)
{
	const char *tail = tree->top + strlen(tree->top);

	while (tail > tree->top && levels)
		levels -= *--tail == '/';
	return path_join(dir, tail[1] ? tail + 1 : "tree");
}
