#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "git/bisection-state.h"
#include "git/commit.h"
#include "git/lock-files.h"
#include "git/refs.h"
#include "git/run-git.h"

static int append_log(const struct repo *repo, const char *more)
{
	char *path = repo_git_path(repo, "BISECT_LOG");
	int ret = file_append(path, more, strlen(more));

	if (ret < 0)
		error_errno("cannot write '%s'", path);
	free(path);
	return ret;
}

/* Replacing a file makes some file systems wait for the disk. */
static int write_log(const struct repo *repo, struct bisection *bisection,
		     const struct strbuf *log)
{
	const char *more = after_prefix(log->buf, bisection->log);

	if (more ? *more && append_log(repo, more) :
		   bisection_write_state(repo, "BISECT_LOG", log->buf))
		return -1;
	xstrset(&bisection->log, log->buf);
	return 0;
}

void mark_list_push(struct mark_list *list, const struct oid *commit,
		    enum verdict verdict)
{
	const struct mark mark = { *commit, verdict };

	*ARRAY_PUSH(list->v, list->nr, list->alloc) = mark;
}

bool mark_list_contains(const struct mark_list *list, const struct oid *commit,
			enum verdict verdict)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (list->v[i].verdict == verdict &&
		    oid_equal(&list->v[i].commit, commit))
			return true;
	}
	return false;
}

void mark_list_release(struct mark_list *list)
{
	free(list->v);
	memset(list, 0, sizeof(*list));
}

bool bisection_has(const struct bisection *bisection, const struct mark *mark)
{
	if (mark->verdict == VERDICT_BAD)
		return oid_equal(&bisection->bad, &mark->commit);
	return oid_list_contains(mark->verdict == VERDICT_GOOD ?
					 &bisection->good :
					 &bisection->skip,
				 &mark->commit);
}

static const char *term_of(const struct bisection *bisection,
			   const struct mark *mark)
{
	if (mark->verdict == VERDICT_SKIP)
		return "skip";
	return mark->verdict == VERDICT_BAD ? bisection->term_bad :
					      bisection->term_good;
}

/* Take out each line, the first aside, that starts as `start` does. */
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
	char *comment = xstrfmt("\n# %s: [%s]", term, commit->hex);
	char *command = xstrfmt("\ngit bisect %s %s", term, commit->hex);

	remove_lines(log, comment);
	remove_lines(log, command);
	free(comment);
	free(command);
}

static int log_comment(struct repo *repo, struct strbuf *log, const char *label,
		       const struct oid *commit)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	if (!ret) {
		strbuf_addf(log, "# %s: [%s] ", label, commit->hex);
		text_add_visible(log, info.subject);
		strbuf_addch(log, '\n');
	}
	commit_info_release(&info);
	return ret;
}

static int log_mark(struct repo *repo, struct strbuf *log, const char *term,
		    const struct oid *commit)
{
	char *command = xstrfmt("\ngit bisect %s %s\n", term, commit->hex);
	int ret = 0;

	/* A crash may have come between the log and the ref. */
	if (!strstr(log->buf, command)) {
		ret = log_comment(repo, log, term, commit);
		strbuf_addstr(log, command + 1);
	}
	free(command);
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
	return log_mark(repo, log, term, &mark->commit);
}

/* The log is written whole, and what somebody has just added would be lost. */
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
		ret = bisection_write_state(repo, "BISECT_TERMS",
					    "bad\ngood\n");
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
		ret = refs_change(repo, &refs);
	/* Memory is now ahead of git, and must be read again before use. */
	if (ret < 0)
		xstrset(&bisection->log, "unknown");
	strbuf_release(&log);
	strbuf_release(&refs);
	return ret;
}

bool bisection_has_moved(const struct repo *repo,
			 const struct bisection *bisection)
{
	char *log = bisection_read_state(repo, "BISECT_LOG");
	bool moved = !log || strcmp(log, bisection->log ? bisection->log : "");

	free(log);
	return moved;
}

/* Its last line is "# first bad commit: [<id>]", in some spelling. */
static bool log_names(const char *log, const struct oid *culprit)
{
	const char *line = NULL, *next = log;

	while ((next = strstr(next, "\n# first ")))
		line = next++;
	line = line ? strstr(line, ": [") : NULL;
	return line && after_prefix(line + 3, culprit->hex);
}

/* Git cannot name a commit that touches none of the paths. */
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
	git_call_allow_globs(&call);
	ret = write_log(repo, bisection, &log) < 0 || locks_expect(repo) < 0 ?
		      -1 :
		      git_call_try(&call);
	locks_settle(repo, ret);
	free(bisection->log);
	bisection->log = bisection_read_state(repo, "BISECT_LOG");
	bisection->bad = *culprit;
	if (ret < 0 || !bisection->log)
		ret = -1;
	else if (log_names(bisection->log, culprit))
		ret = 0;
	else if (bisection->paths.nr)
		ret = log_culprit(repo, bisection, culprit);
	else if (ret)
		ret = git_call_failed(&call);
	else
		ret = error("git's bisection does not end at %s", culprit->hex);
	git_call_release(&call);
	strbuf_release(&log);
	return ret;
}
