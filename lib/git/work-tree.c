#include "base/compat.h"
#include "base/event.h"
#include "base/units.h"
#include "git/work-tree.h"

static void start_call(struct git_call *call, const struct work_tree *dir,
		       va_list ap)
{
	struct process *git = &call->process;

	git_call_init(call, dir->repo, "-c", "submodule.recurse=false", "-c",
		      "core.safecrlf=false", "-c", "core.ignoreStat=false",
		      NULL);
	if (dir->index) {
		strvec_pushf(&git->env, "GIT_INDEX_FILE=%s", dir->index);
		strvec_pushl(&git->args, "-c", "core.sparseCheckout=false",
			     "-c", "index.sparse=false", "-c",
			     "core.splitIndex=false", "-c",
			     "core.fsmonitor=", NULL);
	}
	strvec_vpushl(&git->args, ap);
}

void work_tree_call(struct git_call *call, const struct work_tree *dir, ...)
{
	va_list ap;

	va_start(ap, dir);
	start_call(call, dir, ap);
	va_end(ap);
}

/*
 * If git found the index locked, wait for that to end. Returns whether it did.
 */
static bool await_index(const struct work_tree *dir,
			const struct git_call *call, double deadline)
{
	if (dir->runs_hook ||
	    !strstr(call->err.buf, "index.lock': File exists"))
		return false;
	while (clock_now() < deadline && !event_stop_is_urgent() &&
	       !event_wait(NULL, 0, clock_now() + 0.02)) {
		if (!repo_has_file(dir->repo, "index.lock"))
			return true;
	}
	return false;
}

int work_tree_try(const struct work_tree *dir, struct git_call *call)
{
	double deadline = clock_now() + LOCK_WAIT_SECONDS;
	int status;

	do {
		strbuf_reset(&call->out);
		strbuf_reset(&call->err);
		if (dir->before && dir->before(dir, &call->process) < 0)
			return -1;
		status = git_call_try(call);
		if (dir->after)
			dir->after(dir, &call->process);
	} while (status > 0 && await_index(dir, call, deadline));
	return status;
}

static int work_tree_run(const struct work_tree *dir, struct git_call *call)
{
	int status = work_tree_try(dir, call);

	return status > 0 ? git_call_failed(call) : status;
}

int work_tree_finish(const struct work_tree *dir, struct git_call *call)
{
	int ret = work_tree_run(dir, call);

	git_call_release(call);
	return ret;
}

int work_tree_git(const struct work_tree *dir, ...)
{
	struct git_call call;
	va_list ap;

	va_start(ap, dir);
	start_call(&call, dir, ap);
	va_end(ap);
	return work_tree_finish(dir, &call);
}

int work_tree_finish_with(const struct work_tree *dir, struct git_call *call,
			  const struct strvec *items)
{
	struct strbuf input = STRBUF_INIT;
	int ret;

	strvec_join(items, '\0', &input);
	call->input = &input;
	ret = items->nr ? work_tree_run(dir, call) : 0;
	git_call_release(call);
	strbuf_release(&input);
	return ret;
}

int work_tree_finish_oid(const struct work_tree *dir, struct git_call *call,
			 struct oid *oid)
{
	int ret = work_tree_run(dir, call);

	if (!ret && !oid_parse(oid, call->out.buf))
		ret = error("git printed '%s' for an id", call->out.buf);
	git_call_release(call);
	return ret;
}
