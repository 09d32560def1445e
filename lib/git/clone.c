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
	(void)git_call_finish_quietly(&call, '\0', &settings);
	for (size_t i = 0; !name && i < settings.nr; i++) {
		const char *rest = after_prefix(settings.v[i], "submodule.");

		/* The name is untrusted, and becomes part of a path. */
		if (rest && has_suffix(rest, suffix) && !strstr(rest, "../"))
			name = xstrndup(rest, strlen(rest) - strlen(suffix));
	}
	strvec_release(&settings);
	free(suffix);
	return name;
}

/* Append each <name> of a "submodule.<name>.url" in `file`, or in git's own. */
static void list_names(const struct work_tree *dir, const char *file,
		       struct strvec *names)
{
	struct strvec keys = STRVEC_INIT;
	struct git_call call;

	work_tree_call(&call, dir, "config", "-z", "--name-only", NULL);
	if (file)
		strvec_pushl(&call.process.args, "--file", file, NULL);
	strvec_pushl(&call.process.args, "--get-regexp",
		     "^submodule\\..*\\.url$", NULL);
	(void)git_call_finish_quietly(&call, '\0', &keys);
	for (size_t i = 0; i < keys.nr; i++) {
		const char *name = keys.v[i] + strlen("submodule.");

		strvec_take(names,
			    xstrndup(name, strlen(name) - strlen(".url")));
	}
	strvec_release(&keys);
}

void clone_list_submodules(const struct work_tree *dir,
			   struct strvec *initialised, struct strvec *present)
{
	list_names(dir, NULL, initialised);
	list_names(dir, ".gitmodules", present);
}

static int configure(const struct work_tree *dir, const char *path,
		     const char *key, const char *value)
{
	return work_tree_git(dir, "config",
			     tempfmt("--file=%s/.git/config", path), "--", key,
			     value, NULL);
}

/* Copy the settings that say where missing objects are, and how files look. */
static int copy_settings(const struct work_tree *dir, const char *source,
			 const char *path)
{
	struct strvec settings = STRVEC_INIT;
	struct git_call call;
	int ret;

	work_tree_call(
		&call, dir, "config", "-z", tempfmt("--file=%s/config", source),
		"--get-regexp",
		"^(remote\\..*\\.(url|promisor|partialclonefilter)|filter\\..*|lfs\\.url)$",
		NULL);
	ret = git_call_ask(&call) < 0 ? -1 : 0;
	strvec_split(&settings, call.out.buf, call.out.len, '\0');
	for (size_t i = 0; !ret && i < settings.nr; i++) {
		char *value = strchr(settings.v[i], '\n');

		if (value)
			*value++ = '\0';
		ret = configure(dir, path, settings.v[i],
				value ? value : "true");
	}
	strvec_release(&settings);
	git_call_release(&call);
	return ret;
}

int clone_shared(const struct work_tree *dir, const char *source,
		 const char *path)
{
	char *lfs = path_join(source, "lfs");
	struct git_call call;
	int ret = 0;

	work_tree_call(&call, dir, "-c", "protocol.file.allow=always", "clone",
		       "--quiet", "--shared", "--no-checkout",
		       "--origin=origin", "--template=", "--", source, path,
		       NULL);
	/* Unset our repository's variables for a git that creates another one.
	 */
	strvec_pushl(&call.process.env, "GIT_DIR", "GIT_WORK_TREE", NULL);
	if (work_tree_finish(dir, &call) < 0 ||
	    (path_is_dir(lfs) &&
	     configure(dir, path, "lfs.storage", lfs) < 0) ||
	    copy_settings(dir, source, path) < 0)
		ret = -1;
	free(lfs);
	return ret;
}

bool clone_source_has(const char *source, const struct oid *commit)
{
	struct git_call call;

	git_call_init(&call, NULL, "--git-dir", source, "--work-tree", source,
		      "rev-list", "--missing=allow-any", "--no-walk",
		      commit->hex, "--", NULL);
	return !git_call_finish_quietly(&call, 0, NULL);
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

bool clone_can_have(const struct work_tree *dir, const struct oid *commit)
{
	struct oid found;

	return commit_lookup(dir->repo, commit->hex, &found) > 0 ||
	       (!fetch(dir, NULL) &&
		(commit_lookup(dir->repo, commit->hex, &found) > 0 ||
		 !fetch(dir, commit)));
}

int clone_fetch_missing(const struct work_tree *dir, const struct oid *commit)
{
	if (clone_can_have(dir, commit))
		return 0;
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
	char *path = NULL;
	struct strbuf text = STRBUF_INIT;

	if (!file_read(tempfmt("%s/gitdir", git_dir), &text) && text.len) {
		char *dot_git, *full;

		strbuf_rtrim(&text);
		dot_git = path_join(git_dir, text.buf);
		full = path_absolute(dot_git);
		path = full ? path_dirname(full) : NULL;
		free(full);
		free(dot_git);
	}
	strbuf_release(&text);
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
	/*
	 * A double --force replaces a worktree whose directory is gone.
	 * Relative paths would make the repository unreadable to older versions
	 * of git.
	 */
	return work_tree_git(dir, "-c", "worktree.useRelativePaths=false",
			     "worktree", "add", "--quiet", "--force", "--force",
			     "--no-checkout", "--detach", "--", path,
			     commit->hex, NULL);
}

/* Returns 1 if it was copied, 0 if there was no need, or -1 after a message. */
static int copy_git_file(const struct repo *from, const struct repo *to,
			 const char *name)
{
	const char *source = tempfmt("%s/%s", from->git_dir, name);
	const char *copy = tempfmt("%s/%s", to->git_dir, name);

	if (!path_exists(source) || path_exists(copy))
		return 0;
	if (dir_create_leading(copy) < 0 || path_copy(source, copy) < 0)
		return error_errno("cannot copy '%s' to '%s'", source, copy);
	return 1;
}

int clone_sparse_settings(const struct repo *from, const struct work_tree *to)
{
	static const char *const unwanted[] = { "core.bare", "core.worktree" };
	int copied = copy_git_file(from, to->repo, "info/sparse-checkout");

	if (copied >= 0)
		copied = copy_git_file(from, to->repo, "config.worktree");
	for (size_t i = 0; copied > 0 && i < ARRAY_SIZE(unwanted); i++) {
		struct git_call call;

		/* No repository, as these could keep git from opening it. */
		git_call_init(
			&call, NULL, "config",
			tempfmt("--file=%s/config.worktree", to->repo->git_dir),
			"--unset-all", unwanted[i], NULL);
		if (git_call_finish_quietly(&call, 0, NULL) < 0)
			copied = -1;
	}
	return copied < 0 ? -1 : 0;
}
