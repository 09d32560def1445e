#include "base/compat.h"
#include "base/file.h"
#include "git/settings.h"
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
		strvec_push(args, "-c");
		strvec_pushf(args, "filter.%s.required=true", name);
		if (strvec_contains(&settings->cleaning, name))
			continue;
		strvec_push(args, "-c");
		strvec_pushf(args, "filter.%s.clean=cat", name);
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
	struct git_call call;

	work_tree_call(&call, dir, "symbolic-ref", "-m",
		       "bisectx: return to the branch", "HEAD", NULL);
	strvec_pushf(&call.process.args, "refs/heads/%s", branch);
	return work_tree_finish(dir, &call);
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
	attached = git_call_ask(&call);
	git_call_release(&call);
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
	struct git_call call;

	work_tree_call(&call, dir, "update-ref", "--no-deref", "-m",
		       "bisectx: move HEAD, and no file", "HEAD", commit->hex,
		       NULL);
	return work_tree_finish(dir, &call);
}

int switch_file_contents(const struct work_tree *dir, const char *path,
			 const struct oid *blob, struct strbuf *out)
{
	struct git_call call;
	int status;

	work_tree_call(&call, dir, "cat-file", "--filters", NULL);
	strvec_pushf(&call.process.args, "--path=%s", path);
	strvec_push(&call.process.args, blob->hex);
	status = git_call_try(&call);
	strbuf_add(out, call.out.buf, call.out.len);
	git_call_release(&call);
	return status ? -1 : 0;
}
