/* The functions of bisection.h that change a bisection. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "git/lock-files.h"
#include "git/run-git.h"

static bool is_committed(const struct strbuf *answer)
{
	return strstr(answer->buf, "commit: ok\n");
}

static bool update_refs_by_server(struct repo *repo, const char *commands)
{
	const char *request = tempfmt("start\n%scommit\n", commands);
	struct git_server *server = &repo->update_ref;
	struct git_call call;
	int ret;

	git_call_init(&call, repo, "update-ref", "--no-deref", "--stdin", NULL);
	ret = git_server_ask(server, &call, request, is_committed);
	locks_end(repo, server->process.status);
	return ret > 0;
}

/* Run `commands`, lines for "git update-ref --stdin", as one transaction. */
static int update_refs(struct repo *repo, const struct strbuf *commands)
{
	struct git_call call;
	int ret;

	/* Before 2.34, git does not flush its answers until it exits. */
	if (!commands->len || (git_is_at_least("2.34") && !locks_begin(repo) &&
			       update_refs_by_server(repo, commands->buf)))
		return 0;
	/* If the server has failed, this gets us git's error message. */
	git_call_init(&call, repo, "update-ref", "--no-deref", "--stdin", NULL);
	call.input = commands;
	ret = locks_begin(repo) < 0 ? -1 : git_call_run(&call);
	locks_end(repo, call.process.status);
	git_call_release(&call);
	return ret;
}

/* git_call_try() for "git bisect", which the next command can recover from. */
static int try_bisect(struct repo *repo, struct git_call *call)
{
	int status;

	git_call_allow_globs(call);
	call->process.announce = locks_record_pid;
	call->process.announce_data = repo;
	status = git_call_try(call);
	locks_end(repo, status);
	return status;
}

static int finish_bisect(struct repo *repo, struct git_call *call)
{
	int ret = try_bisect(repo, call);

	if (ret > 0)
		ret = git_call_failed(call);
	git_call_release(call);
	return ret;
}

static int write_file(const struct repo *repo, const char *name,
		      const char *text)
{
	const char *path = tempfmt("%s/%s", repo->git_dir, name);

	if (file_write_atomic(path, text, strlen(text), 0666) < 0)
		return error_errno("cannot write '%s'", path);
	return 0;
}

static int append_log(const struct repo *repo, const char *more)
{
	const char *path = tempfmt("%s/BISECT_LOG", repo->git_dir);

	if (file_append(path, more, strlen(more)) < 0)
		return error_errno("cannot write '%s'", path);
	return 0;
}

/* Append if possible: replacing a file makes some file systems sync it. */
static int write_log(const struct repo *repo, struct bisection *bisection,
		     const struct strbuf *log)
{
	const char *more = after_prefix(log->buf, bisection->log);

	if (more ? *more && append_log(repo, more) :
		   write_file(repo, "BISECT_LOG", log->buf))
		return -1;
	xstrset(&bisection->log, log->buf);
	return 0;
}

static const char *term_of(const struct bisection *bisection,
			   const struct mark *mark)
{
	if (mark->verdict == VERDICT_SKIP)
		return "skip";
	return mark->verdict == VERDICT_BAD ? bisection->term_bad :
					      bisection->term_good;
}

/* Remove each line that matches `start`, which is a newline and a prefix. */
static void remove_lines(struct strbuf *log, const char *start)
{
	const char *found;

	while ((found = strstr(log->buf, start)))
		strbuf_remove(log, (size_t)(found - log->buf),
			      strcspn(found + 1, "\n") + 1);
}

static void unlog_mark(struct strbuf *log, const char *term,
		       const struct oid *commit)
{
	remove_lines(log, tempfmt("\n# %s: [%s]", term, commit->hex));
	remove_lines(log, tempfmt("\ngit bisect %s %s", term, commit->hex));
}

static int log_comment(struct repo *repo, struct strbuf *log, const char *label,
		       const struct oid *commit)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	if (!ret)
		strbuf_addf(log, "# %s: [%s] %s\n", label, commit->hex,
			    text_visible(info.subject));
	commit_info_release(&info);
	return ret;
}

static void drop_mark(struct bisection *bisection, const struct mark *mark,
		      struct strbuf *log, struct strbuf *refs)
{
	const char *term = term_of(bisection, mark);

	unlog_mark(log, term, &mark->commit);
	if (mark->verdict == VERDICT_BAD || !bisection_has(bisection, mark))
		return;
	strbuf_addf(refs, "delete refs/bisect/%s-%s\n", term, mark->commit.hex);
	oid_list_remove(mark->verdict == VERDICT_GOOD ? &bisection->good :
							&bisection->skip,
			&mark->commit);
}

static int add_mark(struct repo *repo, struct bisection *bisection,
		    const struct mark *mark, struct strbuf *log,
		    struct strbuf *refs)
{
	const char *term = term_of(bisection, mark), *hex = mark->commit.hex;

	if (bisection_has(bisection, mark))
		return 0;
	if (mark->verdict == VERDICT_BAD) {
		strbuf_addf(refs, "update refs/bisect/%s %s\n", term, hex);
		bisection->bad = mark->commit;
	} else {
		strbuf_addf(refs, "update refs/bisect/%s-%s %s\n", term, hex,
			    hex);
		oid_list_push(mark->verdict == VERDICT_GOOD ? &bisection->good :
							      &bisection->skip,
			      &mark->commit);
	}
	/* The log has the mark already if we crashed before writing its ref. */
	if (strstr(log->buf, tempfmt("\ngit bisect %s %s\n", term, hex)))
		return 0;
	if (log_comment(repo, log, term, &mark->commit) < 0)
		return -1;
	strbuf_addf(log, "git bisect %s %s\n", term, hex);
	return 0;
}

/* Refuse to rewrite the log if somebody else has changed it. */
static int check_unmoved(const struct repo *repo,
			 const struct bisection *bisection)
{
	if (!bisection_has_moved(repo, bisection))
		return 0;
	return error(
		repo_has_file(repo, "BISECT_START") ?
			"the bisection was marked from elsewhere just now" :
			"the bisection was reset while the search ran");
}

int bisection_update(struct repo *repo, struct bisection *bisection,
		     const struct mark_list *drop, const struct mark_list *add,
		     const struct oid *head)
{
	struct strbuf log = STRBUF_INIT, refs = STRBUF_INIT;
	int ret = check_unmoved(repo, bisection);

	if (ret < 0)
		return -1;
	/* A bare "git bisect start" leaves the terms to the first mark. */
	if (add && add->nr && !repo_has_file(repo, "BISECT_TERMS"))
		ret = write_file(repo, "BISECT_TERMS", "bad\ngood\n");
	strbuf_addstr(&log, bisection->log);
	for (size_t i = 0; drop && i < drop->nr; i++)
		drop_mark(bisection, &drop->v[i], &log, &refs);
	for (size_t i = 0; !ret && add && i < add->nr; i++)
		ret = add_mark(repo, bisection, &add->v[i], &log, &refs);
	if (head)
		strbuf_addf(&refs, "update BISECT_HEAD %s\n", head->hex);
	if (!ret)
		ret = write_log(repo, bisection, &log);
	if (!ret)
		ret = update_refs(repo, &refs);
	/* `bisection` no longer matches the disk: make the caller reread it. */
	if (ret < 0)
		xstrset(&bisection->log, "unknown");
	strbuf_release(&log);
	strbuf_release(&refs);
	return ret;
}

/* Whether the log's last "# first <term> commit: [<id>]" names `culprit`. */
static bool log_names(const char *log, const struct oid *culprit)
{
	const char *line = NULL, *next = log;

	while ((next = strstr(next, "\n# first ")))
		line = next++;
	line = line ? strstr(line, ": [") : NULL;
	return line && after_prefix(line + 3, culprit->hex);
}

/*
 * Log a culprit that git did not name: it touches none of the paths, or git
 * died showing its diff, as in a partial clone that is offline.
 */
static int log_culprit(struct repo *repo, struct bisection *bisection,
		       const struct oid *culprit)
{
	char *label = xstrfmt("first %s commit", bisection->term_bad);
	struct strbuf log = STRBUF_INIT;
	int ret;

	strbuf_addstr(&log, bisection->log);
	ret = log_comment(repo, &log, label, culprit);
	if (!ret)
		ret = write_log(repo, bisection, &log);
	strbuf_release(&log);
	free(label);
	return ret;
}

int bisection_conclude(struct repo *repo, struct bisection *bisection,
		       const struct oid *culprit)
{
	struct strbuf log = STRBUF_INIT;
	struct git_call call;
	int ret;

	if (check_unmoved(repo, bisection) < 0)
		return -1;
	strbuf_addstr(&log, bisection->log);
	unlog_mark(&log, bisection->term_bad, culprit);
	git_call_init(&call, repo, "bisect", bisection->term_bad, culprit->hex,
		      NULL);
	ret = write_log(repo, bisection, &log) < 0 ? -1 :
						     try_bisect(repo, &call);
	free(bisection->log);
	bisection->log = repo_read_file(repo, "BISECT_LOG");
	bisection->bad = *culprit;
	if (ret < 0 || !bisection->log)
		ret = -1;
	else if (ret && !strcmp(bisection->log, log.buf))
		ret = git_call_failed(&call);
	else if (log_names(bisection->log, culprit))
		ret = 0;
	else if (bisection->paths.nr || ret == EXIT_ABORT)
		ret = log_culprit(repo, bisection, culprit);
	else
		ret = error("git's bisection does not end at %s", culprit->hex);
	git_call_release(&call);
	strbuf_release(&log);
	return ret;
}

/* Given no good commit, git computes nothing and checks out nothing. */
static int run_start(struct repo *repo, const struct bisection_start *start,
		     const struct oid *bad)
{
	struct git_call call;
	struct strvec *args = &call.process.args;

	git_call_init(&call, repo, "bisect", "start", NULL);
	if (start->first_parent)
		strvec_push(args, "--first-parent");
	if (start->no_checkout)
		strvec_push(args, "--no-checkout");
	if (start->finds_fix)
		strvec_pushl(args, "--term-new=" TERM_FIXED,
			     "--term-old=" TERM_BROKEN, NULL);
	strvec_pushf(args, "%s" START_SUFFIX, bad->hex);
	strvec_push(args, "--");
	if (start->paths)
		strvec_append(args, start->paths);
	return finish_bisect(repo, &call);
}

const char *bisection_log_word(const char *word)
{
	struct strbuf *out = strbuf_temp();

	strbuf_addch(out, '\'');
	for (; *word; word++)
		strbuf_addf(out, strchr("'!", *word) ? "'\\%c'" : "%c", *word);
	strbuf_addch(out, '\'');
	return out->buf;
}

/* The log gets our signature, and then each end as a mark of its own. */
static char *first_log(const struct bisection_start *start)
{
	struct strbuf log = STRBUF_INIT;

	strbuf_addf(&log, "git bisect start%s%s",
		    start->first_parent ? " '--first-parent'" : "",
		    start->no_checkout ? " '--no-checkout'" : "");
	if (start->finds_fix)
		strbuf_addstr(&log, " '--term-new=" TERM_FIXED
				    "' '--term-old=" TERM_BROKEN "'");
	for (size_t i = 0; start->paths && i < start->paths->nr; i++)
		strbuf_addf(&log, "%s %s", i ? "" : " '--'",
			    bisection_log_word(start->paths->v[i]));
	strbuf_addf(&log, "\n" LOG_SIGNATURE "%s\n%s", start->identity,
		    start->worktree ? LOG_IN_WORKTREES : "");
	return strbuf_detach(&log);
}

int bisection_start(struct repo *repo, struct bisection *bisection,
		    const struct bisection_start *start,
		    const struct mark_list *ends)
{
	char *log = first_log(start);
	bool failed = run_start(repo, start, &ends->v[0].commit) < 0 ||
		      write_file(repo, "BISECT_LOG", log) < 0;

	free(log);
	if (failed) {
		/* What cannot be removed now must be known as half done. */
		if (bisection_end(repo, bisection) < 0 &&
		    repo_has_file(repo, "BISECT_START"))
			(void)bisection_read_files(repo, bisection);
		return -1;
	}
	if (bisection_read_files(repo, bisection) < 0)
		return -1;
	bisection->no_checkout = start->no_checkout;
	return bisection_update(repo, bisection, NULL, ends, NULL);
}

int bisection_start_empty(struct repo *repo, struct bisection *bisection,
			  const struct oid *commit)
{
	static const char empty[] = "git bisect start\n";

	if (bisection_read_files(repo, bisection) < 0)
		return -1;
	if (!strcmp(bisection->log, empty))
		return 0;
	if (bisection_end(repo, bisection) < 0 ||
	    write_file(repo, "BISECT_START", commit->hex) < 0 ||
	    write_file(repo, "BISECT_NAMES", "\n") < 0 ||
	    write_file(repo, "BISECT_LOG", empty) < 0)
		return -1;
	return bisection_read_files(repo, bisection);
}

/* Remove our temporary file, in case we were killed in write_file(). */
static void remove_draft(const struct repo *repo, const char *name)
{
	const char *path = tempfmt("%s/%s" DRAFT_SUFFIX, repo->git_dir, name);

	if (path_remove(path) < 0)
		warning_errno("cannot remove '%s'", path);
}

/*
 * Without BISECT_HEAD, even "git bisect reset HEAD" runs a checkout, which
 * locks the index and fails on conflicts. The log first says why that ref is
 * there.
 */
static int prevent_checkout(struct repo *repo, const struct oid *head)
{
	struct strbuf refs = STRBUF_INIT;
	int ret = append_log(repo, "\n" LOG_RESETTING);

	strbuf_addf(&refs, "update BISECT_HEAD %s\n", head->hex);
	if (!ret)
		ret = update_refs(repo, &refs);
	strbuf_release(&refs);
	return ret;
}

int bisection_end(struct repo *repo, struct bisection *bisection)
{
	const char *name = "HEAD";
	struct git_call call;
	struct oid head;

	remove_draft(repo, "BISECT_LOG");
	remove_draft(repo, "BISECT_TERMS");
	if (repo_has_file(repo, "BISECT_START") ||
	    repo_has_file(repo, "BISECT_LOG")) {
		/* On a branch without commits, any other commit will do. */
		if (!commit_lookup(repo, name, &head) && bisection->open)
			name = oid_is_set(&bisection->bad) ?
				       bisection->bad.hex :
				       bisection->start;
		if (commit_resolve(repo, name, &head) < 0 ||
		    prevent_checkout(repo, &head) < 0)
			return -1;
		git_call_init(&call, repo, "bisect", "reset", name, NULL);
		if (finish_bisect(repo, &call) < 0) {
			/* Git may have left refs, and no log to say so. */
			(void)append_log(repo, "\n" LOG_RESETTING);
			return -1;
		}
	}
	bisection_release(bisection);
	return 0;
}
