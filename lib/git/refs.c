#include "base/compat.h"
#include "base/file.h"
#include "git/lock-files.h"
#include "git/refs.h"
#include "git/run-git.h"

void refs_stop_changing(struct repo *repo)
{
	git_server_stop(&repo->writer);
}

static void init_call(struct git_call *call, const struct repo *repo)
{
	git_call_init(call, repo, "update-ref", "--no-deref", "--stdin", NULL);
}

static bool change_by_server(struct repo *repo, const struct strbuf *commands)
{
	char *request = xstrfmt("start\n%scommit\n", commands->buf);
	struct strbuf answer = STRBUF_INIT;
	struct git_call call;
	bool done = false;

	init_call(&call, repo);
	if (!git_server_start(&repo->writer, &call) && !locks_expect(repo) &&
	    !fd_write_all(repo->writer.in_pipe, request, strlen(request))) {
		while (!done &&
		       fd_read_some(repo->writer.out_pipe, &answer) > 0)
			done = strstr(answer.buf, "commit: ok\n");
	}
	if (!done && repo->writer.pid > 0) {
		process_release(&repo->writer);
		process_wait(&repo->writer);
	}
	locks_settle(repo, repo->writer.status);
	if (!done)
		refs_stop_changing(repo);
	strbuf_release(&answer);
	free(request);
	return done;
}

int refs_change(struct repo *repo, const struct strbuf *commands)
{
	struct git_call call;
	int ret;

	/* An older git keeps its answers to itself until it ends. */
	if (!commands->len ||
	    (git_is_at_least("2.34") && change_by_server(repo, commands)))
		return 0;
	/* After a failure above, this gets git's words for it. */
	init_call(&call, repo);
	call.input = commands;
	ret = locks_expect(repo) < 0 ? -1 : git_call_run(&call);
	locks_settle(repo, call.process.status);
	git_call_release(&call);
	return ret;
}
