#include "base/compat.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "git/run-git.h"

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
	struct git_call call;
	struct oid head;
	int ret = commit_lookup(repo, "BISECT_HEAD", &head);

	bisection->no_checkout = ret > 0;
	if (ret < 0)
		return -1;
	git_call_init(&call, repo, "for-each-ref", "--format=%(refname)",
		      "refs/bisect/", NULL);
	ret = git_call_finish_list(&call, '\n', &refs);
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

/* "# <term>: [<id>] <subject>", which the ends of a "start" get too. */
static void take_line(const char *line, const char *term, enum verdict verdict,
		      struct mark_list *marks)
{
	const char *rest = after_prefix(line, "# ");
	struct oid commit;

	if (rest && (rest = after_prefix(rest, term)) &&
	    (rest = after_prefix(rest, ": [")) && oid_parse(&commit, rest))
		mark_list_push(marks, &commit, verdict);
}

static void take_lines(const struct bisection *bisection, const char *text,
		       struct mark_list *marks)
{
	while (text && *text) {
		take_line(text, bisection->term_bad, VERDICT_BAD, marks);
		take_line(text, bisection->term_good, VERDICT_GOOD, marks);
		take_line(text, "skip", VERDICT_SKIP, marks);
		text += strcspn(text, "\n");
		text += *text == '\n';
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
