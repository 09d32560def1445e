#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "git/run-git.h"

/* Our own comments in BISECT_LOG. */
#define LOG_SIGNATURE "# git-bisectx search "
#define LOG_IN_WORKTREES "# git-bisectx checks out in other work trees\n"
#define LOG_RESETTING "# git-bisectx is resetting this bisection\n"

/*
 * After the bad commit's id, this identifies our start until the log is signed.
 */
#define START_SUFFIX "^0"

static void parse_terms(struct bisection *bisection, const char *text)
{
	struct strvec terms = STRVEC_INIT;

	strvec_split(&terms, text, strlen(text), '\n');
	bisection->term_bad = xstrdup(terms.nr > 1 ? terms.v[0] : "bad");
	bisection->term_good = xstrdup(terms.nr > 1 ? terms.v[1] : "good");
	strvec_release(&terms);
}

/* Parse BISECT_NAMES, which holds shell-quoted words. */
static void parse_paths(struct strvec *paths, const char *text)
{
	struct strbuf word = STRBUF_INIT;
	bool quoted = false;

	for (;; text++) {
		if (*text == '\'') {
			quoted = !quoted;
		} else if (!quoted && *text == '\\' && text[1]) {
			strbuf_addch(&word, *++text);
		} else if (*text &&
			   (quoted || !isspace((unsigned char)*text))) {
			strbuf_addch(&word, *text);
		} else {
			if (word.len && (paths->nr || strcmp(word.buf, "--")))
				strvec_push(paths, word.buf);
			strbuf_reset(&word);
			if (!*text)
				break;
		}
	}
	strbuf_release(&word);
}

/* The identity is our signature in the log, or else the time of the start. */
static char *find_identity(const struct repo *repo, const char *log)
{
	const char *signature = strstr(log, "\n" LOG_SIGNATURE);
	struct stat st;

	if (signature) {
		signature += strlen("\n" LOG_SIGNATURE);
		return xstrndup(signature, strcspn(signature, "\n"));
	}
	if (stat(tempfmt("%s/BISECT_START", repo->git_dir), &st) < 0)
		memset(&st, 0, sizeof(st));
	return xstrfmt("%jd.%09ld", (intmax_t)st.st_mtim.tv_sec,
		       (long)st.st_mtim.tv_nsec);
}

int bisection_read_files(const struct repo *repo, struct bisection *bisection)
{
	char *terms = repo_read_file(repo, "BISECT_TERMS");
	char *paths = repo_read_file(repo, "BISECT_NAMES");
	int ret = -1;

	bisection_release(bisection);
	bisection->start = repo_read_file(repo, "BISECT_START");
	bisection->log = repo_read_file(repo, "BISECT_LOG");
	bisection->when_found = repo_read_file(repo, "BISECT_RESET_WHEN_FOUND");
	if (terms && paths && bisection->start && bisection->log &&
	    bisection->when_found) {
		bisection->start[strcspn(bisection->start, "\n")] = '\0';
		bisection->open = true;
		bisection->identity = find_identity(repo, bisection->log);
		bisection->first_parent = repo_has_file(repo,
							"BISECT_FIRST_PARENT");
		bisection->worktree = strstr(bisection->log,
					     "\n" LOG_IN_WORKTREES);
		parse_terms(bisection, terms);
		parse_paths(&bisection->paths, paths);
		ret = 0;
	}
	free(terms);
	free(paths);
	return ret;
}

static int take_ref(struct repo *repo, struct bisection *bisection,
		    const char *ref)
{
	const char *name = ref + strlen("refs/bisect/");
	const char *good = after_prefix(name, bisection->term_good);
	struct oid oid;
	int found = commit_lookup(repo, ref, &oid);

	if (found <= 0)
		return found;
	if (!strcmp(name, bisection->term_bad))
		bisection->bad = oid;
	else if (good && *good == '-')
		oid_list_add(&bisection->good, &oid);
	else if (after_prefix(name, "skip-"))
		oid_list_add(&bisection->skip, &oid);
	return 0;
}

static int read_refs(struct repo *repo, struct bisection *bisection)
{
	struct strvec refs = STRVEC_INIT;
	struct git_call *git;
	struct oid head;
	int ret = commit_lookup(repo, "BISECT_HEAD", &head);

	bisection->no_checkout = ret > 0;
	if (ret < 0)
		return -1;
	git = git_new(repo, "for-each-ref", "--format=%(refname)",
		      "refs/bisect/", NULL);
	ret = git_finish_list(git, '\n', &refs);
	for (size_t i = 0; !ret && i < refs.nr; i++)
		ret = take_ref(repo, bisection, refs.v[i]);
	strvec_release(&refs);
	return ret;
}

int bisection_read(struct repo *repo, struct bisection *bisection)
{
	bisection_release(bisection);
	if (!repo_has_file(repo, "BISECT_START"))
		return 0;
	return bisection_read_files(repo, bisection) < 0 ?
		       -1 :
		       read_refs(repo, bisection);
}

bool bisection_is(const struct bisection *bisection, const char *identity)
{
	return bisection->open && identity &&
	       !strcmp(identity, bisection->identity);
}

bool bisection_is_no_checkout(const struct bisection *bisection)
{
	return bisection->no_checkout && !bisection->worktree;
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

bool bisection_has_moved(const struct repo *repo,
			 const struct bisection *bisection)
{
	char *log = repo_read_file(repo, "BISECT_LOG");
	bool moved = !log || strcmp(log, bisection->log ? bisection->log : "");

	free(log);
	return moved;
}

bool bisection_is_half_done(const struct bisection *bisection, bool owned)
{
	const char *log = bisection->log;

	if (!bisection->open)
		return false;
	if (strstr(log, "\n" LOG_RESETTING))
		return true;
	/* Git writes the log last when it starts, and removes it early. */
	return owned && !bisection->good.nr &&
	       (!strstr(log, "git bisect start") ||
		strstr(log, START_SUFFIX "' '--'"));
}

void bisection_release(struct bisection *bisection)
{
	free(bisection->term_bad);
	free(bisection->term_good);
	strvec_release(&bisection->paths);
	free(bisection->start);
	free(bisection->when_found);
	free(bisection->identity);
	oid_list_release(&bisection->good);
	oid_list_release(&bisection->skip);
	free(bisection->log);
	memset(bisection, 0, sizeof(*bisection));
}

static const char *term_of(const struct bisection *bisection,
			   enum verdict verdict)
{
	if (verdict == VERDICT_SKIP)
		return "skip";
	return verdict == VERDICT_BAD ? bisection->term_bad :
					bisection->term_good;
}

/* "# <term>: [<id>] <subject>", which the ends of a "start" get too. */
static void take_lines(const struct bisection *bisection, const char *line,
		       struct mark_list *marks)
{
	for (; line && *(line += strspn(line, "\n"));
	     line = strchr(line, '\n')) {
		for (enum verdict verdict = VERDICT_GOOD;
		     verdict <= VERDICT_SKIP; verdict++) {
			const char *rest = after_prefix(line, "# ");
			struct oid commit;

			if (rest &&
			    (rest = after_prefix(
				     rest, term_of(bisection, verdict))) &&
			    (rest = after_prefix(rest, ": [")) &&
			    oid_parse(&commit, rest))
				mark_list_push(marks, &commit, verdict);
		}
	}
}

void bisection_logged_marks(const struct bisection *bisection,
			    struct mark_list *marks)
{
	take_lines(bisection, bisection->log, marks);
}

void bisection_new_marks(const struct repo *repo,
			 const struct bisection *bisection,
			 struct mark_list *marks)
{
	char *log = repo_read_file(repo, "BISECT_LOG");

	if (log && bisection->log)
		take_lines(bisection, after_prefix(log, bisection->log), marks);
	free(log);
}

/* A git that changes the bisection, which the next command can recover from. */
static struct git_call *new_writer(struct repo *repo, const char *command)
{
	const struct work_tree dir = { repo, NULL, repo->state_dir };
	struct git_call *git = git_new_in(&dir, command, NULL);

	git_allow_globs(git);
	return git;
}

static struct git_call *new_update_ref(struct repo *repo)
{
	struct git_call *git = new_writer(repo, "update-ref");

	strvec_pushl(&git->process.args, "--no-deref", "--stdin", NULL);
	return git;
}

static bool is_committed(const struct strbuf *answer)
{
	return strstr(answer->buf, "commit: ok\n");
}

/* Run `commands`, lines for "git update-ref --stdin", as one transaction. */
static int update_refs(struct repo *repo, const char *commands)
{
	struct git_call *git;

	if (!*commands)
		return 0;
	/* Before 2.34, git does not flush its answers until it exits. */
	if (git_is_at_least("2.34")) {
		if (!repo->update_ref)
			repo->update_ref = new_update_ref(repo);
		strbuf_addf(&repo->update_ref->in, "start\n%scommit\n",
			    commands);
		if (git_converse(repo->update_ref, is_committed) > 0)
			return 0;
		repo_stop_writer(repo);
	}
	/* If the long-lived git has failed, this one says why. */
	git = new_update_ref(repo);
	strbuf_addstr(&git->in, commands);
	return git_finish(git);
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

/* Remove each line that matches `start`, which is a newline and a prefix. */
static void remove_lines(struct strbuf *log, const char *start)
{
	const char *found;

	while ((found = strstr(log->buf, start)))
		strbuf_remove(log, (size_t)(found - log->buf),
			      strcspn(found + 1, "\n") + 1);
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
	const char *term = term_of(bisection, mark->verdict);

	remove_lines(log, tempfmt("\n# %s: [%s]", term, mark->commit.hex));
	remove_lines(log,
		     tempfmt("\ngit bisect %s %s", term, mark->commit.hex));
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
	const char *term = term_of(bisection, mark->verdict),
		   *hex = mark->commit.hex;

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

int bisection_update(struct repo *repo, struct bisection *bisection,
		     const struct mark_list *drop, const struct mark_list *add,
		     const struct oid *head)
{
	struct strbuf log = STRBUF_INIT, refs = STRBUF_INIT;
	int ret = 0;

	/* Refuse to rewrite the log if somebody else has changed it. */
	if (bisection_has_moved(repo, bisection))
		return error(
			repo_has_file(repo, "BISECT_START") ?
				"the bisection was marked from elsewhere just now" :
				"the bisection was reset while the search ran");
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
		ret = update_refs(repo, refs.buf);
	/* `bisection` no longer matches the disk: make the caller reread it. */
	if (ret < 0)
		xstrset(&bisection->log, "unknown");
	strbuf_release(&log);
	strbuf_release(&refs);
	return ret;
}

/*
 * Log a culprit that git did not name: it touches none of the paths, or git
 * died showing its diff, as in a partial clone that is offline.
 */
static int log_culprit(struct repo *repo, struct bisection *bisection,
		       const struct oid *culprit)
{
	struct strbuf *log = strbuf_temp();

	strbuf_addstr(log, bisection->log);
	if (log_comment(repo, log,
			tempfmt("first %s commit", bisection->term_bad),
			culprit) < 0)
		return -1;
	return write_log(repo, bisection, log);
}

int bisection_conclude(struct repo *repo, struct bisection *bisection,
		       const struct oid *culprit)
{
	struct mark mark = { *culprit, VERDICT_BAD };
	struct git_call *git;
	const char *line;
	char *before;
	int ret;

	/* Git logs the mark again, where it belongs. */
	if (bisection_update(repo, bisection,
			     &(struct mark_list){ &mark, 1, 1 }, NULL,
			     NULL) < 0)
		return -1;
	git = new_writer(repo, "bisect");
	strvec_pushl(&git->process.args, bisection->term_bad, culprit->hex,
		     NULL);
	ret = git_try(git);
	before = bisection->log;
	bisection->log = repo_read_file(repo, "BISECT_LOG");
	bisection->bad = *culprit;
	if (ret < 0 || !bisection->log)
		ret = -1;
	else if (!(line = after_prefix(bisection->log, before)) || !*line)
		ret = git_failed(git);
	else if ((line = strstr(line, "\n# first ")) &&
		 strstr(line, culprit->hex))
		ret = 0;
	else if (bisection->paths.nr || ret == EXIT_ABORT)
		ret = log_culprit(repo, bisection, culprit);
	else
		ret = error("git's bisection does not end at %s", culprit->hex);
	git_free(git);
	free(before);
	return ret;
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

int bisection_start(struct repo *repo, struct bisection *bisection,
		    const struct bisection_start *start,
		    const struct mark_list *ends)
{
	struct git_call *git = new_writer(repo, "bisect");
	struct strvec *args = &git->process.args;
	struct strbuf log = STRBUF_INIT;
	size_t bad;
	bool failed;

	strvec_push(args, "start");
	if (start->first_parent)
		strvec_push(args, "--first-parent");
	if (start->no_checkout)
		strvec_push(args, "--no-checkout");
	if (start->finds_fix)
		strvec_pushl(args, "--term-new=" TERM_FIXED,
			     "--term-old=" TERM_BROKEN, NULL);
	/* Given no good commit, git computes nothing and checks out nothing. */
	bad = args->nr;
	strvec_pushl(args, tempfmt("%s" START_SUFFIX, ends->v[0].commit.hex),
		     "--", NULL);
	if (start->paths)
		strvec_append(args, start->paths);

	/* The log gets our signature, then each end as a mark of its own. */
	strbuf_addstr(&log, "git bisect start");
	for (size_t i = git->first_arg + 2; i < args->nr; i++) {
		if (i < bad || (i > bad && args->nr > bad + 2))
			strbuf_addf(&log, " %s",
				    bisection_log_word(args->v[i]));
	}
	strbuf_addf(&log, "\n" LOG_SIGNATURE "%s\n%s", start->identity,
		    start->worktree ? LOG_IN_WORKTREES : "");
	failed = git_finish(git) < 0 ||
		 write_file(repo, "BISECT_LOG", log.buf) < 0;
	strbuf_release(&log);
	/* What cannot be removed now must be known as half done. */
	if (failed && bisection_end(repo, bisection) < 0 &&
	    repo_has_file(repo, "BISECT_START"))
		(void)bisection_read_files(repo, bisection);
	if (failed || bisection_read_files(repo, bisection) < 0)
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

/*
 * Without BISECT_HEAD, even "git bisect reset HEAD" runs a checkout, which
 * locks the index and fails on conflicts. The log first says why that ref is
 * there.
 */
static int reset(struct repo *repo, const char *name)
{
	struct git_call *git;
	struct oid head;

	if (commit_resolve(repo, name, &head) < 0 ||
	    append_log(repo, "\n" LOG_RESETTING) < 0 ||
	    update_refs(repo, tempfmt("update BISECT_HEAD %s\n", head.hex)) < 0)
		return -1;
	repo_stop_writer(repo);
	git = new_writer(repo, "bisect");
	strvec_pushl(&git->process.args, "reset", name, NULL);
	if (!git_finish(git))
		return 0;
	/* Git may have left refs, and no log to say so. */
	(void)append_log(repo, "\n" LOG_RESETTING);
	return -1;
}

int bisection_end(struct repo *repo, struct bisection *bisection)
{
	const char *name = "HEAD";
	struct oid head;

	/* We may have been killed in write_file(). */
	(void)path_remove(path_temp(repo->git_dir, "BISECT_LOG" DRAFT_SUFFIX));
	(void)path_remove(
		path_temp(repo->git_dir, "BISECT_TERMS" DRAFT_SUFFIX));
	/* On a branch without commits, any other commit will do. */
	if (bisection->open && !commit_lookup(repo, name, &head))
		name = oid_is_set(&bisection->bad) ? bisection->bad.hex :
						     bisection->start;
	if ((repo_has_file(repo, "BISECT_START") ||
	     repo_has_file(repo, "BISECT_LOG")) &&
	    reset(repo, name) < 0)
		return -1;
	bisection_release(bisection);
	return 0;
}
