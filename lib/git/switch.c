#include "base/compat.h"
#include "base/file.h"
#include "git/switch.h"

/* Git passes over a filter that fails, and writes the file unfiltered. */
static int start_checkout(struct git_call *call, const struct work_tree *dir)
{
	const struct repo_settings *settings = NULL;
	struct strvec *args = &call->process.args;

	if (dir->needs_filters && !(settings = settings_get(dir->repo)))
		return -1;
	work_tree_call(call, dir, NULL);
	for (size_t i = 0; settings && i < settings->smudging.nr; i++) {
		const char *name = settings->smudging.v[i];

		if (strchr(name, '='))
			continue;
		strvec_pushl(args, "-c",
			     tempfmt("filter.%s.required=true", name), NULL);
		if (!strvec_contains(&settings->cleaning, name))
			strvec_pushl(args, "-c",
				     tempfmt("filter.%s.clean=cat", name),
				     NULL);
	}
	return 0;
}

static enum switch_result try_switch(const struct work_tree *dir,
				     const char *cwd, const char *branch,
				     const struct oid *commit,
				     struct strbuf *words)
{
	struct git_call call;
	int status;

	if (start_checkout(&call, dir) < 0)
		return SWITCH_ERROR;
	strvec_pushl(&call.process.args, "checkout", "--quiet",
		     "--no-overwrite-ignore", NULL);
	if (branch)
		strvec_pushl(&call.process.args, "--ignore-other-worktrees",
			     "--no-guess", branch, "--", NULL);
	else
		strvec_pushl(&call.process.args, "--detach", commit->hex, "--",
			     NULL);
	call.process.dir = cwd;
	status = work_tree_try(dir, &call);
	strbuf_reset(words);
	strbuf_addstr(words, call.err.buf);
	strbuf_trim(words);
	if (status > 0 && !words->len)
		strbuf_addf(words, "git ended with status %d", status);
	git_call_release(&call);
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
	return work_tree_git(dir, "symbolic-ref", "-m",
			     "bisectx: return to the branch", "HEAD",
			     tempfmt("refs/heads/%s", branch), NULL);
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

int switch_is_detached(const struct work_tree *dir)
{
	struct git_call call;
	int attached;

	work_tree_call(&call, dir, "symbolic-ref", "--quiet", "HEAD", NULL);
	attached = git_call_finish_ask(&call);
	return attached < 0 ? -1 : !attached;
}

int switch_fill(const struct work_tree *dir)
{
	struct git_call call;

	if (start_checkout(&call, dir) < 0)
		return -1;
	strvec_pushl(&call.process.args, "read-tree", "--reset", "-u", "HEAD",
		     NULL);
	return work_tree_finish(dir, &call);
}

int switch_would_lose_commits(const struct work_tree *dir,
			      const struct oid *kept)
{
	struct git_call call;

	work_tree_call(&call, dir, "rev-list", "--max-count=1", "HEAD", "--not",
		       "--ignore-missing", "--glob=refs/*", kept->hex, "--",
		       NULL);
	return git_call_finish_any(&call);
}

int switch_head_only(const struct work_tree *dir, const struct oid *commit)
{
	return work_tree_git(dir, "update-ref", "--no-deref", "-m",
			     "bisectx: move HEAD, and no file", "HEAD",
			     commit->hex, NULL);
}

int switch_file_contents(const struct work_tree *dir, const char *path,
			 const struct oid *blob, struct strbuf *out)
{
	struct git_call call;
	int status;

	work_tree_call(&call, dir, "cat-file", "--filters",
		       tempfmt("--path=%s", path), blob->hex, NULL);
	status = git_call_try(&call);
	strbuf_add(out, call.out.buf, call.out.len);
	git_call_release(&call);
	return status ? -1 : 0;
}

int hook_exists(struct repo *repo)
{
	const struct repo_settings *settings = settings_get(repo);

	if (!settings)
		return -1;
	return settings->has_hook_command || !access(settings->hook_file, X_OK);
}

int hook_run(const struct work_tree *dir, const struct oid *from,
	     const struct oid *to, struct strbuf *output)
{
	struct strvec *args;
	struct git_call call;
	struct oid old = *from;
	int status;

	if (!oid_is_set(&old)) {
		old = *to;
		memset(old.hex, '0', strlen(old.hex));
	}
	git_call_init_for_user(&call, dir->repo, NULL);
	args = &call.process.args;
	/* Before 2.36 there is no "git hook", and a hook can only be a file. */
	if (git_is_at_least("2.36")) {
		strvec_pushl(args, "hook", "run", "--ignore-missing",
			     "post-checkout", "--", NULL);
	} else {
		strvec_release(args);
		strvec_pushl(args, SHELL_PATH, "-c", "\"$0\" \"$@\"",
			     settings_get(dir->repo)->hook_file, NULL);
	}
	strvec_pushl(args, old.hex, to->hex, "1", NULL);
	/* Git names the repository to a hook only if it cannot be found. */
	if (path_exists(tempfmt("%s/.git", dir->repo->top)))
		strvec_pushl(&call.process.env, "GIT_DIR", "GIT_WORK_TREE",
			     NULL);
	call.process.shielded = false;
	status = work_tree_try(dir, &call);
	strbuf_addstr(output, call.out.buf);
	strbuf_addstr(output, call.err.buf);
	git_call_release(&call);
	return status;
}
