/* Create and remove $BISECTX_TMP. */

#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "probe/probe-internal.h"
#include "worktree/replace-path.h"

/* This leaves 30 of a socket path's 104 bytes free inside $BISECTX_TMP. */
#define LONGEST_PARENT 44

static char *usual_path(const struct tree *tree)
{
	const char *wanted = getenv("TMPDIR");
	char *parent = wanted ? realpath(wanted, NULL) : NULL;
	char *owner = xstrfmt("%ju %s", (uintmax_t)geteuid(), tree->state_dir);
	bool suits = parent && strlen(parent) <= LONGEST_PARENT &&
		     !path_inside(parent, tree->top);
	char *path = xstrfmt("%s/bisectx-%012" PRIx64, suits ? parent : "/tmp",
			     hash_quick(owner, strlen(owner)) >> 16);

	free(parent);
	free(owner);
	return path;
}

static int remove_if_ours(const char *path)
{
	struct stat st;

	if (lstat(path, &st) < 0 || !S_ISDIR(st.st_mode) ||
	    st.st_uid != geteuid())
		return -1;
	return path_remove(path);
}

char *tmpdir_create(const struct tree *tree)
{
	char *path = usual_path(tree), *other;

	if (!mkdir(path, 0700) || (!remove_if_ours(path) && !mkdir(path, 0700)))
		return path;
	/* Another user's file has that name. */
	other = xstrfmt("%s-XXXXXX", path);
	if (!mkdtemp(other)) {
		error_errno("cannot make the directory '%s'", path);
		hint("set TMPDIR to a short path where you can write");
		free(other);
		other = NULL;
	}
	free(path);
	return other;
}

void probe_sweep(const struct tree *tree)
{
	char *path = usual_path(tree);

	(void)remove_if_ours(path);
	(void)replace_paths_recover(tree);
	free(path);
}
