#include "base/compat.h"
#include "base/file.h"
#include "git/hook.h"
#include "git/settings.h"

int hook_exists(struct repo *repo)
{
	const struct repo_settings *settings = settings_get(repo);

	if (!settings)
		return -1;
	return settings->has_hook_command || !access(settings->hook_file, X_OK);
}

/* Git names the repository to a hook only if it cannot be found otherwise. */
static void let_git_find_repository(struct git_call *call,
				    const struct repo *repo)
{
	char *dot_git = path_join(repo->top, ".git");

	if (path_exists(dot_git))
		strvec_pushl(&call->process.env, "GIT_DIR", "GIT_WORK_TREE",
			     NULL);
	free(dot_git);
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
	let_git_find_repository(&call, dir->repo);
	call.process.shielded = false;
	status = work_tree_try(dir, &call);
	strbuf_addstr(output, call.out.buf);
	strbuf_addstr(output, call.err.buf);
	git_call_release(&call);
	return status;
}
