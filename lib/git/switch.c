#include "base/compat.h"
#include "git/commit.h"
#include "base/file.h"
#include "git/switch.h"
#include "git/run-git.h"

/*
 * A git that writes files, or NULL after a message. By itself it passes over a
 * filter that fails, and writes the file unfiltered.
 */
static struct git_call *new_checkout(const struct work_tree *dir)
{
	const struct strvec *settings = &dir->repo->settings;
	struct git_call *git;

	if (dir->needs_filters && repo_read_settings(dir->repo) < 0)
		return NULL;
	git = git_new_in(dir, NULL);
	for (size_t i = 0; dir->needs_filters && i < settings->nr; i += 2) {
		const char *key = settings->v[i], *kind = strrchr(key, '.'),
			   *clean;
		const char *filter = tempfmt("%.*s", (int)(kind - key), key);

		if (!*settings->v[i + 1] || strchr(key, '=') ||
		    (strcmp(kind, ".smudge") && strcmp(kind, ".process")))
			continue;
		strvec_pushl(&git->process.args, "-c",
			     tempfmt("%s.required=true", filter), NULL);
		if (!(clean = pairs_get(settings,
					tempfmt("%s.clean", filter))) ||
		    !*clean)
			strvec_pushl(&git->process.args, "-c",
				     tempfmt("%s.clean=cat", filter), NULL);
	}
	return git;
}

static enum switch_result try_switch(const struct work_tree *dir,
				     const char *cwd, const char *branch,
				     const struct oid *commit,
				     struct strbuf *words)
{
	struct git_call *git = new_checkout(dir);
	int status;

	if (!git)
		return SWITCH_ERROR;
	strvec_pushl(&git->process.args, "checkout", "--quiet",
		     "--no-overwrite-ignore", "--ignore-other-worktrees",
		     branch ? "--no-guess" : "--detach",
		     branch ? branch : commit->hex, "--", NULL);
	git->process.dir = cwd;
	status = git_try(git);
	strbuf_reset(words);
	strbuf_addstr(words, git->err.buf);
	strbuf_trim(words);
	if (status > 0 && !words->len)
		strbuf_addf(words, "git ended with status %d", status);
	git_free(git);
	if (status)
		return status < 0 ? SWITCH_ERROR : SWITCH_FAILED;
	return words->len ? SWITCH_WARNED : SWITCH_DONE;
}

/* "git checkout" would take these names for an option, or for HEAD. */
static bool can_be_checked_out(const char *branch)
{
	return *branch != '-' && strcmp(branch, "@") && strcmp(branch, "HEAD");
}

static int attach_head(const struct work_tree *dir, const char *branch)
{
	return git_finish(git_new_in(dir, "symbolic-ref", "-m",
				     "bisectx: return to the branch", "HEAD",
				     tempfmt("refs/heads/%s", branch), NULL));
}

/*
 * Git 2.35 and later never remove their current directory. So run git in the
 * user's directory, or their shell could be left in a deleted one. If it is
 * removed anyway, we re-enter it once a checkout has recreated it.
 */
enum switch_result switch_to(const struct work_tree *dir, const char *branch,
			     const struct oid *commit, struct strbuf *words)
{
	static char *here;
	const char *top = dir->repo->top;
	enum switch_result result;
	bool inside;

	if (branch && !can_be_checked_out(branch)) {
		result = switch_to(dir, NULL, commit, words);
		if (result != SWITCH_DONE && result != SWITCH_WARNED)
			return result;
		return attach_head(dir, branch) < 0 ? SWITCH_ERROR : result;
	}
	if (!here)
		here = path_absolute(".");
	inside = here && path_inside(here, top);
	result = try_switch(dir, inside && path_is_dir(here) ? here : top,
			    branch, commit, words);
	if (result == SWITCH_FAILED &&
	    strstr(words->buf, "current working directory"))
		result = try_switch(dir, top, branch, commit, words);
	if (inside && path_is_dir(here) && chdir(here) < 0)
		warning_errno("cannot return to '%s'", here);
	return result;
}

/* More paths than this may not fit on a command line. */
#define MOST_PATHS 2000

static bool discard(struct strbuf *out, void *unused UNUSED)
{
	strbuf_reset(out);
	return true;
}

/* "git archive" reads and filters files as a checkout does, but writes none. */
int switch_lacks_files(const struct work_tree *dir, const struct oid *commit,
		       const struct changes *changes)
{
	struct git_call *git = new_checkout(dir);
	int ret;

	if (!git)
		return -1;
	strvec_pushl(&git->process.args, "archive", commit->hex, "--", NULL);
	for (size_t i = 0; changes->nr <= MOST_PATHS && i < changes->nr; i++) {
		if (changes->v[i].to.mode)
			strvec_push(&git->process.args, changes->v[i].path);
	}
	git->process.consume = discard;
	ret = git_try(git);
	if (ret > 0)
		ret = !git->process.signal;
	git_free(git);
	/* A partial clone that cannot fetch one of them fails here instead. */
	for (size_t i = 0; ret > 0 && i < changes->nr; i++) {
		const struct version *file = &changes->v[i].to;

		if (file->mode && file->mode != MODE_GITLINK &&
		    commit_read_blob(dir->repo, file->oid.hex, NULL) < 0)
			ret = -1;
	}
	return ret;
}

int switch_fill(const struct work_tree *dir)
{
	struct git_call *git = new_checkout(dir);

	if (!git)
		return -1;
	strvec_pushl(&git->process.args, "read-tree", "--reset", "-u", "HEAD",
		     NULL);
	return git_finish(git);
}

int switch_would_lose_commits(const struct work_tree *dir,
			      const struct oid *kept)
{
	return git_finish_any(git_new_in(
		dir, "rev-list", "--max-count=1", "HEAD", "--not",
		"--ignore-missing", "--glob=refs/*", kept->hex, "--", NULL));
}

int switch_head_only(const struct work_tree *dir, const struct oid *commit)
{
	return git_finish(git_new_in(dir, "update-ref", "--no-deref", "-m",
				     "bisectx: move HEAD, and no file", "HEAD",
				     commit->hex, NULL));
}

int switch_file_contents(const struct work_tree *dir, const char *path,
			 const struct oid *blob, struct strbuf *out)
{
	struct git_call *git = git_new_in(dir, "cat-file", "--filters",
					  tempfmt("--path=%s", path), blob->hex,
					  NULL);
	int status = git_try(git);

	strbuf_add(out, git->out.buf, git->out.len);
	git_free(git);
	return status ? -1 : 0;
}

int hook_exists(struct repo *repo)
{
	if (repo_read_settings(repo) < 0)
		return -1;
	/* That is the event of a hook in the configuration. */
	return strvec_contains(&repo->settings, "post-checkout") ||
	       !access(repo->hook_file, X_OK);
}

int hook_run(const struct work_tree *dir, const struct oid *from,
	     const struct oid *to, struct strbuf *output)
{
	struct git_call *git = git_new_for_user(dir->repo, NULL);
	struct strvec *args = &git->process.args;
	int status;

	git->dir = *dir;
	/* Before 2.36 there is no "git hook", and a hook can only be a file. */
	if (git_is_at_least("2.36")) {
		strvec_pushl(args, "hook", "run", "--ignore-missing",
			     "post-checkout", "--", NULL);
	} else {
		strvec_release(args);
		strvec_pushl(args, SHELL_PATH, "-c", "\"$0\" \"$@\"",
			     dir->repo->hook_file, NULL);
	}
	strvec_pushl(args,
		     oid_is_set(from) ?
			     from->hex :
			     tempfmt("%0*d", (int)strlen(to->hex), 0),
		     to->hex, "1", NULL);
	/* Git names the repository to a hook only if it cannot be found. */
	if (path_exists(tempfmt("%s/.git", dir->repo->top)))
		strvec_pushl(&git->process.env, "GIT_DIR", "GIT_WORK_TREE",
			     NULL);
	git->process.shielded = false;
	status = git_try(git);
	strbuf_addstr(output, git->out.buf);
	strbuf_addstr(output, git->err.buf);
	git_free(git);
	return status;
}
