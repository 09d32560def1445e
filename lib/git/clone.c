#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/clone.h"
#include "git/commit.h"
#include "git/run-git.h"

int clone_list_submodules(const struct work_tree *dir, bool in_gitmodules,
			  struct strvec *pairs)
{
	struct git_call *git = git_new_in(dir, "config", "-z",
					  in_gitmodules ? "--file=.gitmodules" :
							  "--includes",
					  "--get-regexp", NULL);
	int ret;

	strvec_pushf(&git->process.args, "^submodule\\..*\\.%s$",
		     in_gitmodules ? "path" : "url");
	git->quiet = in_gitmodules;
	ret = git_finish_config(git, pairs);
	for (size_t i = 0; i < pairs->nr; i += 2) {
		const char *name = pairs->v[i] + strlen("submodule.");

		xstrset(&pairs->v[i],
			tempfmt("%.*s", (int)(strrchr(pairs->v[i], '.') - name),
				name));
	}
	return ret;
}

int clone_shared(const struct work_tree *dir, const char *source,
		 const char *path)
{
	/* These say where missing objects are, and how files look. */
	static const char keys[] =
		"^(remote\\..*\\.(url|promisor|partialclonefilter)|"
		"filter\\..*|lfs\\.url)$";
	struct git_call *git = git_new_in(
		dir, "-c", "protocol.file.allow=always", "clone", "--quiet",
		"--shared", "--no-checkout", "--origin=origin",
		"--template=", "--", source, path, NULL);
	struct strvec pairs = STRVEC_INIT;
	int ret;

	/* Unset our repository's variables for a git that creates another. */
	strvec_pushl(&git->process.env, "GIT_DIR", "GIT_WORK_TREE", NULL);
	if (git_finish(git) < 0)
		return -1;
	if (path_is_dir(path_temp(source, "lfs")))
		strvec_pushl(&pairs, "lfs.storage", path_temp(source, "lfs"),
			     NULL);
	ret = git_finish_config(git_new_in(dir, "config", "-z", "--file",
					   path_temp(source, "config"),
					   "--get-regexp", keys, NULL),
				&pairs);
	for (size_t i = 0; !ret && i < pairs.nr; i += 2)
		ret = git_finish(git_new_in(
			dir, "config", "--file", path_temp(path, ".git/config"),
			"--", pairs.v[i], pairs.v[i + 1], NULL));
	strvec_release(&pairs);
	return ret;
}

bool clone_source_has(const char *source, const struct oid *commit)
{
	return !git_finish_quietly(git_new(NULL, "--git-dir", source,
					   "--work-tree", source, "rev-list",
					   "--missing=allow-any", "--no-walk",
					   commit->hex, "--", NULL),
				   0, NULL);
}

/* Fetch all that the remote offers, or else `commit` by its id. */
static int fetch(const struct work_tree *dir, const struct oid *commit)
{
	struct git_call *git = git_new_in(dir, "fetch", "--quiet", "--no-prune",
					  "--no-write-fetch-head",
					  "--no-recurse-submodules", NULL);

	if (commit)
		strvec_pushl(&git->process.args, "origin", commit->hex, NULL);
	return git_finish(git);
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

int clone_worktree_dir(const struct repo *repo, struct strvec *dir)
{
	return git_finish_list(git_new(repo, "config", "-z", "--type=path",
				       "--default=", "--get",
				       "bisectx.worktreeDir", NULL),
			       '\0', dir);
}

const char *clone_registry(const struct repo *repo)
{
	return path_temp(repo->common_dir, "worktrees");
}

char *clone_worktree_path(const char *git_dir)
{
	struct strbuf *text = strbuf_temp();

	if (file_read(path_temp(git_dir, "gitdir"), text) < 0 || !text->len)
		return NULL;
	strbuf_setlen(text, (size_t)(path_basename(text->buf) - text->buf));
	return path_resolve(path_temp(git_dir, text->buf));
}

int clone_worktree(const struct work_tree *dir, const char *path,
		   const struct oid *commit)
{
	/*
	 * A double --force replaces a worktree whose directory is gone.
	 * Relative paths would make the repository unreadable to older versions
	 * of git.
	 */
	return git_finish(git_new_in(
		dir, "-c", "worktree.useRelativePaths=false", "worktree", "add",
		"--quiet", "--force", "--force", "--no-checkout", "--detach",
		"--", path, commit->hex, NULL));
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
		struct git_call *git;

		/* No repository, as these could keep git from opening it. */
		git = git_new(
			NULL, "config",
			tempfmt("--file=%s/config.worktree", to->repo->git_dir),
			"--unset-all", unwanted[i], NULL);
		if (git_finish_quietly(git, 0, NULL) < 0)
			copied = -1;
	}
	return copied < 0 ? -1 : 0;
}
