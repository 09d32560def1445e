#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/clone.h"
#include "git/commit.h"

char *clone_submodule_name(const struct work_tree *dir, const char *path)
{
	char *suffix = xstrfmt(".path\n%s", path), *name = NULL;
	struct strvec settings = STRVEC_INIT;
	struct git_call call;

	work_tree_call(&call, dir, "config", "-z", "--file", ".gitmodules",
		       "--list", NULL);
	if (!git_call_try(&call))
		strvec_split(&settings, call.out.buf, call.out.len, '\0');
	for (size_t i = 0; !name && i < settings.nr; i++) {
		const char *rest = after_prefix(settings.v[i], "submodule.");

		/* The name is untrusted, and becomes part of a path. */
		if (rest && has_suffix(rest, suffix) && !strstr(rest, "../"))
			name = xstrndup(rest, strlen(rest) - strlen(suffix));
	}
	strvec_release(&settings);
	git_call_release(&call);
	free(suffix);
	return name;
}

char *clone_submodule_url(const struct work_tree *dir, const char *name)
{
	struct git_call call;
	char *url = NULL;

	work_tree_call(&call, dir, "config", "-z", "--get", NULL);
	strvec_pushf(&call.process.args, "submodule.%s.url", name);
	if (!git_call_try(&call))
		url = xstrdup(call.out.buf);
	git_call_release(&call);
	return url;
}

/* Unset our repository's variables for a git that creates another one. */
static void forget_repository(struct git_call *call)
{
	strvec_pushl(&call->process.env, "GIT_DIR", "GIT_WORK_TREE", NULL);
}

int clone_shared(const struct work_tree *dir, const char *source,
		 const char *url, const char *path)
{
	struct git_call call;

	work_tree_call(&call, dir, "-c", "protocol.file.allow=always", "clone",
		       "--quiet", "--shared", "--no-checkout",
		       "--origin=origin", "--template=", "--", source, path,
		       NULL);
	forget_repository(&call);
	if (work_tree_finish(dir, &call) < 0)
		return -1;
	if (!url)
		return 0;
	work_tree_call(&call, dir, "config", NULL);
	strvec_pushf(&call.process.args, "--file=%s/.git/config", path);
	strvec_pushl(&call.process.args, "remote.origin.url", url, NULL);
	return work_tree_finish(dir, &call);
}

/* Fetch all that the remote offers, or else `commit` by its id. */
static int fetch(const struct work_tree *dir, const struct oid *commit)
{
	struct git_call call;

	work_tree_call(&call, dir, "fetch", "--quiet", "--no-prune",
		       "--no-write-fetch-head", "--no-recurse-submodules",
		       NULL);
	if (commit)
		strvec_pushl(&call.process.args, "origin", commit->hex, NULL);
	return work_tree_finish(dir, &call);
}

int clone_fetch_missing(const struct work_tree *dir, const struct oid *commit)
{
	struct oid found;
	int ret = commit_lookup(dir->repo, commit->hex, &found);

	if (!ret && !fetch(dir, NULL)) {
		ret = commit_lookup(dir->repo, commit->hex, &found);
		if (!ret && !fetch(dir, commit))
			ret = 1;
	}
	if (ret)
		return ret < 0 ? -1 : 0;
	error("the submodule '%s' lacks commit %s", dir->repo->top,
	      commit->hex);
	hint("fetch it there, or add 'set submodules false' to the recipe");
	return -1;
}

int clone_worktree_dir(const struct repo *repo, char **dir)
{
	struct git_call call;
	int found;

	git_call_init(&call, repo, "config", "-z", "--type=path", "--get",
		      "bisectx.worktreeDir", NULL);
	found = git_call_ask(&call);
	if (found > 0 && *call.out.buf)
		*dir = xstrdup(call.out.buf);
	git_call_release(&call);
	return found < 0 ? -1 : 0;
}

char *clone_registry(const struct repo *repo)
{
	return path_join(repo->common_dir, "worktrees");
}

char *clone_worktree_path(const char *git_dir)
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

void clone_list_worktrees(const struct repo *repo, struct strvec *paths)
{
	struct strvec git_dirs = STRVEC_INIT;
	char *registry = clone_registry(repo);

	(void)dir_list_paths(registry, &git_dirs);
	for (size_t i = 0; i < git_dirs.nr; i++) {
		char *path = clone_worktree_path(git_dirs.v[i]);

		if (path)
			strvec_take(paths, path);
	}
	strvec_release(&git_dirs);
	free(registry);
}

int clone_worktree(const struct work_tree *dir, const char *path,
		   const struct oid *commit)
{
	struct git_call call;

	/*
	 * A double --force replaces a worktree whose directory is gone.
	 * Relative paths would make the repository unreadable to older versions
	 * of git.
	 */
	work_tree_call(&call, dir, "-c", "worktree.useRelativePaths=false",
		       "worktree", "add", "--quiet", "--force", "--force",
		       "--detach", "--", path, commit->hex, NULL);
	return work_tree_finish(dir, &call);
}
