#include "base/compat.h"
#include "base/file.h"
#include "git/run-git.h"

/*
 * `path`, by way of $PWD if that leads there through a link. Git matches both
 * forms against includeIf "gitdir:", but can find only the real one by itself.
 */
static char *as_user_spells(const char *path)
{
	static char *real;
	const char *shown = getenv("PWD"), *rest;

	if (!real && shown && *shown == '/')
		real = path_resolve(shown);
	rest = real ? path_inside(path, real) : NULL;
	return rest && *rest ? path_join(shown, rest) : xstrdup(path);
}

static void start_call(struct git_call *call, const struct repo *repo)
{
	struct process *process = &call->process;

	process_init(process);
	strbuf_init(&call->out);
	strbuf_init(&call->err);
	call->input = NULL;

	process->shielded = true;
	strvec_push(&process->args, "git");
	call->first_arg = process->args.nr;
	strvec_pushl(&process->env, "GIT_INDEX_FILE", "GIT_PREFIX", NULL);
	if (repo) {
		char *git_dir = as_user_spells(repo->git_dir);

		process->dir = repo->top;
		strvec_push(&process->env, "GIT_COMMON_DIR");
		strvec_pushf(&process->env, "GIT_DIR=%s", git_dir);
		strvec_pushf(&process->env, "GIT_WORK_TREE=%s", repo->top);
		free(git_dir);
	}
}

void git_call_init_for_user(struct git_call *call, const struct repo *repo, ...)
{
	va_list ap;

	start_call(call, repo);
	va_start(ap, repo);
	strvec_vpushl(&call->process.args, ap);
	va_end(ap);
}

void git_call_init(struct git_call *call, const struct repo *repo, ...)
{
	static const char *const settings[] = {
		"core.hooksPath=/dev/null",
		/* That does not stop hooks from the configuration. */
		"hook.post-checkout.enabled=false",
		"hook.post-index-change.enabled=false",
		"hook.reference-transaction.enabled=false",
		"gc.auto=0",
		"maintenance.auto=false",
	};
	static const char *const timeouts[] = { "core.filesRefLockTimeout",
						"core.packedRefsTimeout",
						"reftable.lockTimeout" };
	struct process *process = &call->process;
	va_list ap;

	start_call(call, repo);
	strvec_pushl(&process->env, "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1",
		     "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS",
		     "GIT_ICASE_PATHSPECS", "GIT_FLUSH", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		strvec_pushl(&process->args, "-c", settings[i], NULL);
	for (size_t i = 0; i < ARRAY_SIZE(timeouts); i++) {
		strvec_push(&process->args, "-c");
		strvec_pushf(&process->args, "%s=%d", timeouts[i],
			     LOCK_WAIT_SECONDS * 1000);
	}
	call->first_arg = process->args.nr;
	va_start(ap, repo);
	strvec_vpushl(&process->args, ap);
	va_end(ap);
}

void git_call_allow_globs(struct git_call *call)
{
	strvec_push(&call->process.env, "GIT_LITERAL_PATHSPECS");
}

void git_call_forbid_fetching(struct git_call *call)
{
	/* A git that is too old for the first gets no protocol to fetch by. */
	strvec_pushl(&call->process.env, "GIT_NO_LAZY_FETCH=1",
		     "GIT_ALLOW_PROTOCOL=", NULL);
}

static int cannot_run(const struct git_call *call)
{
	const char *dir = call->process.dir;

	if (errno != ENOENT)
		return error_errno("cannot run git");
	if (dir && access(dir, X_OK) < 0)
		return error_errno("cannot run git in '%s'", dir);
	error("cannot find git on the PATH");
	hint("install git " GIT_OLDEST_VERSION " or later");
	return -1;
}

int git_call_try(struct git_call *call)
{
	int status = process_capture(&call->process, call->input, &call->out,
				     &call->err);

	return status < 0 ? cannot_run(call) : status;
}

static const char *subcommand(const struct git_call *call)
{
	char *const *arg = call->process.args.v + call->first_arg;

	while (arg[0] && arg[1] && **arg == '-')
		arg += strcmp(*arg, "-c") ? 1 : 2;
	return *arg ? *arg : "";
}

int git_call_failed(struct git_call *call)
{
	strbuf_trim(&call->err);
	return error("'git %s' failed: %s", subcommand(call),
		     call->err.len ? call->err.buf :
				     tempfmt("exit %d", call->process.status));
}

int git_call_run(struct git_call *call)
{
	int status = git_call_try(call);

	return status > 0 ? git_call_failed(call) : status;
}

int git_call_ask(struct git_call *call)
{
	int status = git_call_try(call);

	if (status < 0)
		return -1;
	return status > 1 ? git_call_failed(call) : !status;
}

static int server_start(struct git_server *server, struct git_call *call)
{
	call->process.in = call->process.out = STREAM_PIPE;
	if (process_start(&call->process) < 0)
		return cannot_run(call);
	server->process = call->process;
	process_init(&call->process);
	strbuf_init(&server->answer);
	return 0;
}

int git_server_ask(struct git_server *server, struct git_call *call,
		   const char *request, git_answer_fn *is_complete)
{
	const struct process *git = &server->process;
	int ret = git->pid > 0 ? 0 : server_start(server, call);

	git_call_release(call);
	if (ret < 0)
		return -1;
	strbuf_reset(&server->answer);
	if (!fd_write_all(git->in_pipe, request, strlen(request))) {
		while (fd_read_some(git->out_pipe, &server->answer) > 0) {
			if (is_complete(&server->answer))
				return 1;
		}
	}
	git_server_stop(server);
	return 0;
}

void git_server_stop(struct git_server *server)
{
	if (server->process.pid <= 0)
		return;
	process_release(&server->process);
	process_wait(&server->process);
	server->process.pid = 0;
	strbuf_release(&server->answer);
}

void git_call_release(struct git_call *call)
{
	process_release(&call->process);
	strbuf_release(&call->out);
	strbuf_release(&call->err);
}

int git_call_finish_text(struct git_call *call, struct strbuf *out)
{
	int ret = git_call_run(call);

	strbuf_add(out, call->out.buf, call->out.len);
	git_call_release(call);
	return ret;
}

int git_call_finish_list(struct git_call *call, char separator,
			 struct strvec *items)
{
	int ret = git_call_run(call);

	strvec_split(items, call->out.buf, call->out.len, separator);
	git_call_release(call);
	return ret;
}

int git_call_finish_any(struct git_call *call)
{
	int ret = git_call_run(call) < 0 ? -1 : call->out.len > 0;

	git_call_release(call);
	return ret;
}

int git_call_finish_ask(struct git_call *call)
{
	int ret = git_call_ask(call);

	git_call_release(call);
	return ret;
}

int git_call_finish_quietly(struct git_call *call, char separator,
			    struct strvec *items)
{
	int status = git_call_try(call);

	if (items)
		strvec_split(items, call->out.buf, call->out.len, separator);
	git_call_release(call);
	return status;
}
