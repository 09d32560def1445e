#include "base/compat.h"
#include "base/units.h"
#include "git/orphans.h"
#include "base/event.h"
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

/* How long git, or we, wait for somebody else's lock file. */
#define LOCK_WAIT_SECONDS 4

static struct git_call *start_call(const struct repo *repo)
{
	struct git_call *git = xcalloc(1, sizeof(*git));
	struct process *process = &git->process;

	process_init(process);
	strbuf_init(&git->in);
	strbuf_init(&git->out);
	strbuf_init(&git->err);
	process->shielded = true;
	strvec_push(&process->args, "git");
	strvec_pushl(&process->env, "GIT_INDEX_FILE", "GIT_PREFIX", NULL);
	if (repo) {
		char *git_dir = as_user_spells(repo->git_dir);

		process->dir = repo->top;
		strvec_push(&process->env, "GIT_COMMON_DIR");
		strvec_pushf(&process->env, "GIT_DIR=%s", git_dir);
		strvec_pushf(&process->env, "GIT_WORK_TREE=%s", repo->top);
		free(git_dir);
	}
	return git;
}

static void add_arguments(struct git_call *git, va_list ap)
{
	git->first_arg = git->process.args.nr;
	strvec_vpushl(&git->process.args, ap);
}

struct git_call *git_new_for_user(const struct repo *repo, ...)
{
	struct git_call *git = start_call(repo);
	va_list ap;

	va_start(ap, repo);
	add_arguments(git, ap);
	va_end(ap);
	return git;
}

struct git_call *git_new(const struct repo *repo, ...)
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
	struct git_call *git = start_call(repo);
	struct process *process = &git->process;
	va_list ap;

	strvec_pushl(&process->env, "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1",
		     "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS",
		     "GIT_ICASE_PATHSPECS", "GIT_FLUSH", "GIT_DIFF_OPTS", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		strvec_pushl(&process->args, "-c", settings[i], NULL);
	for (size_t i = 0; i < ARRAY_SIZE(timeouts); i++) {
		strvec_push(&process->args, "-c");
		strvec_pushf(&process->args, "%s=%d", timeouts[i],
			     LOCK_WAIT_SECONDS * 1000);
	}
	va_start(ap, repo);
	add_arguments(git, ap);
	va_end(ap);
	return git;
}

struct git_call *git_new_in(const struct work_tree *dir, ...)
{
	struct git_call *git = git_new(
		dir->repo, "-c", "submodule.recurse=false", "-c",
		"core.safecrlf=false", "-c", "core.ignoreStat=false", NULL);
	va_list ap;

	git->dir = *dir;
	if (dir->index) {
		strvec_pushf(&git->process.env, "GIT_INDEX_FILE=%s",
			     dir->index);
		strvec_pushl(
			&git->process.args, "-c", "core.sparseCheckout=false",
			"-c", "index.sparse=false", "-c",
			"core.splitIndex=false", "-c", "core.fsmonitor=", NULL);
	}
	va_start(ap, dir);
	add_arguments(git, ap);
	va_end(ap);
	return git;
}

void git_free(struct git_call *git)
{
	process_release(&git->process);
	strbuf_release(&git->in);
	strbuf_release(&git->out);
	strbuf_release(&git->err);
	free(git);
}

void git_stop(struct git_call **git)
{
	if (!*git)
		return;
	process_release(&(*git)->process);
	if ((*git)->process.pid > 0)
		process_wait(&(*git)->process);
	if ((*git)->dir.state_dir)
		orphans_forget_git((*git)->dir.state_dir, &(*git)->process);
	git_free(*git);
	*git = NULL;
}

void git_allow_globs(struct git_call *git)
{
	strvec_push(&git->process.env, "GIT_LITERAL_PATHSPECS");
}

void git_forbid_fetching(struct git_call *git)
{
	/* A git that is too old for the first gets no protocol to fetch by. */
	strvec_pushl(&git->process.env, "GIT_NO_LAZY_FETCH=1",
		     "GIT_ALLOW_PROTOCOL=", NULL);
}

static int cannot_run(const struct git_call *git)
{
	const char *dir = git->process.dir;

	if (errno != ENOENT)
		return error_errno("cannot run git");
	if (dir && access(dir, X_OK) < 0)
		return error_errno("cannot run git in '%s'", dir);
	error("cannot find git on the PATH");
	hint("install git " GIT_OLDEST_VERSION " or later");
	return -1;
}

static const char *subcommand(const struct git_call *git)
{
	char *const *arg = git->process.args.v + git->first_arg;

	while (arg[0] && arg[1] && **arg == '-')
		arg += strcmp(*arg, "-c") ? 1 : 2;
	return *arg ? *arg : "";
}

/* If git found the index locked, wait for that to end; true if it does. */
static bool await_index(const struct git_call *git, double deadline)
{
	if (!git->dir.repo || !git_takes_locks(subcommand(git)) ||
	    !strstr(git->err.buf, "index.lock': File exists"))
		return false;
	while (clock_now() < deadline && !event_stop_is_urgent() &&
	       !event_wait(NULL, 0, clock_now() + 0.02)) {
		if (!path_exists(
			    path_temp(git->dir.repo->git_dir, "index.lock")))
			return true;
	}
	return false;
}

int git_try(struct git_call *git)
{
	double deadline = clock_now() + LOCK_WAIT_SECONDS;
	const struct work_tree *dir = &git->dir;
	int status;

	do {
		strbuf_reset(&git->out);
		strbuf_reset(&git->err);
		if (dir->state_dir &&
		    orphans_watch_git(dir, subcommand(git), &git->process) < 0)
			return -1;
		status = process_capture(&git->process,
					 git->in.len ? &git->in : NULL,
					 &git->out, &git->err);
		if (status < 0)
			cannot_run(git);
		if (dir->state_dir)
			orphans_forget_git(dir->state_dir, &git->process);
	} while (status > 0 && await_index(git, deadline));
	return status;
}

int git_converse(struct git_call *git,
		 bool (*is_whole)(const struct strbuf *answer))
{
	struct process *process = &git->process;
	const struct work_tree *dir = &git->dir;

	if (dir->state_dir &&
	    orphans_watch_git(dir, subcommand(git), process) < 0)
		return -1;
	process->in = process->out = STREAM_PIPE;
	if (!process->pid && process_start(process) < 0)
		return cannot_run(git);
	strbuf_reset(&git->out);
	if (fd_write_all(process->in_pipe, git->in.buf, git->in.len) < 0)
		return 0;
	strbuf_reset(&git->in);
	do {
		if (fd_read_some(process->out_pipe, &git->out) <= 0)
			return 0;
	} while (!is_whole(&git->out));
	if (dir->state_dir)
		orphans_pause_git(dir->state_dir, process);
	return 1;
}

int git_failed(struct git_call *git)
{
	if (git->quiet)
		return -1;
	strbuf_trim(&git->err);
	return error("'git %s' failed: %s", subcommand(git),
		     git->err.len ? git->err.buf :
				    tempfmt("exit %d", git->process.status));
}

int git_run(struct git_call *git)
{
	int status = git_try(git);

	return status > 0 ? git_failed(git) : status;
}

int git_ask(struct git_call *git)
{
	int status = git_try(git);

	if (status < 0)
		return -1;
	return status > 1 ? git_failed(git) : !status;
}

int git_finish(struct git_call *git)
{
	return git_finish_any(git) < 0 ? -1 : 0;
}

int git_finish_with(struct git_call *git, const struct strvec *items)
{
	strvec_join(items, '\0', &git->in);
	if (git->in.len)
		return git_finish(git);
	git_free(git);
	return 0;
}

int git_finish_oid(struct git_call *git, struct oid *oid)
{
	int ret = git_run(git);

	if (!ret && !oid_parse(oid, git->out.buf))
		ret = error("git printed '%s' for an id", git->out.buf);
	git_free(git);
	return ret;
}

int git_finish_text(struct git_call *git, struct strbuf *out)
{
	int ret = git_run(git);

	strbuf_add(out, git->out.buf, git->out.len);
	git_free(git);
	return ret;
}

int git_finish_list(struct git_call *git, char separator, struct strvec *items)
{
	int ret = git_run(git);

	strvec_split(items, git->out.buf, git->out.len, separator);
	git_free(git);
	return ret;
}

int git_finish_any(struct git_call *git)
{
	int ret = git_run(git) < 0 ? -1 : git->out.len > 0;

	git_free(git);
	return ret;
}

int git_finish_ask(struct git_call *git)
{
	int ret = git_ask(git);

	git_free(git);
	return ret;
}

int git_finish_quietly(struct git_call *git, char separator,
		       struct strvec *items)
{
	int status = git_try(git);

	if (items)
		strvec_split(items, git->out.buf, git->out.len, separator);
	git_free(git);
	return status;
}

int git_finish_config(struct git_call *git, struct strvec *pairs)
{
	int found = git_ask(git);

	for (const char *at = git->out.buf; found > 0 && *at;
	     at += strlen(at) + 1) {
		size_t len = strcspn(at, "\n");

		strvec_take(pairs, xstrndup(at, len));
		strvec_push(pairs, at[len] ? at + len + 1 : "true");
	}
	git_free(git);
	return found < 0 ? -1 : 0;
}
