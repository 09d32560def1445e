#include "base/compat.h"
#include "base/file.h"
#include "git/switch.h"

static enum switch_result try_switch(const struct work_tree *dir,
				     const char *cwd, const char *branch,
				     const struct oid *commit,
				     struct strbuf *words)
{
	struct git_call call;
	int status;

	work_tree_call(&call, dir, "checkout", "--quiet",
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

int switch_would_lose_commits(const struct work_tree *dir,
			      const struct oid *kept)
{
	struct git_call call;

	work_tree_call(&call, dir, "rev-list", "--max-count=1", "HEAD", "--not",
		       "--glob=refs/*", kept->hex, "--", NULL);
	return git_call_finish_any(&call);
}

int switch_head_only(const struct work_tree *dir, const struct oid *commit)
{
	struct git_call call;

	work_tree_call(&call, dir, "update-ref", "--no-deref", "-m",
		       "bisectx: take back an incomplete checkout", "HEAD",
		       commit->hex, NULL);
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
