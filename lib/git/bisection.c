#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "git/bisection-state.h"
#include "git/commit.h"
#include "git/refs.h"
#include "git/run-git.h"

#define SIGNATURE "# git-bisectx search "
#define IN_WORKTREES "# git-bisectx checks out in other work trees\n"

char *bisection_read_state(const struct repo *repo, const char *name)
{
	char *path = repo_git_path(repo, name);
	struct strbuf text = STRBUF_INIT;
	bool failed = file_read(path, &text) < 0 && errno != ENOENT;

	if (failed) {
		error_errno("cannot read '%s'", path);
		strbuf_release(&text);
	}
	free(path);
	return failed ? NULL : strbuf_detach(&text);
}

int bisection_write_state(const struct repo *repo, const char *name,
			  const char *text)
{
	char *path = repo_git_path(repo, name);
	int ret = 0;

	if (file_write_atomic(path, text, strlen(text), 0666) < 0)
		ret = error_errno("cannot write '%s'", path);
	free(path);
	return ret;
}

static int list_refs(const struct repo *repo, struct strvec *refs)
{
	struct git_call call;

	git_call_init(&call, repo, "for-each-ref", "--format=%(refname)",
		      "refs/bisect/", NULL);
	return git_call_finish_list(&call, '\n', refs);
}

static void parse_terms(struct bisection *bisection, const char *text)
{
	struct strvec terms = STRVEC_INIT;

	strvec_split(&terms, text, strlen(text), '\n');
	bisection->term_bad = xstrdup(terms.nr > 1 ? terms.v[0] : "bad");
	bisection->term_good = xstrdup(terms.nr > 1 ? terms.v[1] : "good");
	strvec_release(&terms);
}

/* Words in single quotes, with a backslash for what stands between two. */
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

/* Our signature if it has one, and otherwise the time at which it started. */
static char *find_identity(const struct repo *repo, const char *log)
{
	const char *signature = strstr(log, "\n" SIGNATURE);
	char *path;
	struct stat st;

	if (signature) {
		signature += strlen("\n" SIGNATURE);
		return xstrndup(signature, strcspn(signature, "\n"));
	}
	path = repo_git_path(repo, "BISECT_START");
	if (stat(path, &st) < 0)
		memset(&st, 0, sizeof(st));
	free(path);
	return xstrfmt("%jd.%09ld", (intmax_t)st.st_mtim.tv_sec,
		       (long)st.st_mtim.tv_nsec);
}

static int read_files(const struct repo *repo, struct bisection *bisection)
{
	char *terms = bisection_read_state(repo, "BISECT_TERMS");
	char *paths = bisection_read_state(repo, "BISECT_NAMES");
	int ret = -1;

	bisection->start = bisection_read_state(repo, "BISECT_START");
	bisection->log = bisection_read_state(repo, "BISECT_LOG");
	bisection->when_found = bisection_read_state(repo,
						     "BISECT_RESET_WHEN_FOUND");
	if (terms && paths && bisection->start && bisection->log &&
	    bisection->when_found) {
		bisection->start[strcspn(bisection->start, "\n")] = '\0';
		bisection->open = true;
		bisection->identity = find_identity(repo, bisection->log);
		bisection->first_parent = repo_has_file(repo,
							"BISECT_FIRST_PARENT");
		bisection->worktree = strstr(bisection->log, "\n" IN_WORKTREES);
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
	struct oid head;
	int ret = commit_lookup(repo, "BISECT_HEAD", &head);

	bisection->no_checkout = ret > 0;
	if (ret >= 0)
		ret = list_refs(repo, &refs);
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
	return read_files(repo, bisection) < 0 ? -1 :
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

/*
 * BISECT_START says that a bisection is open, and BISECT_LOG whose it is, so
 * they go last, in that order.
 */
static int remove_files(const struct repo *repo)
{
	struct strvec names = STRVEC_INIT, files = STRVEC_INIT;
	int ret = dir_list(repo->git_dir, &names);

	for (size_t i = 0; i < names.nr; i++) {
		if (after_prefix(names.v[i], "BISECT_") &&
		    strcmp(names.v[i], "BISECT_START") &&
		    strcmp(names.v[i], "BISECT_LOG"))
			strvec_take(&files, repo_git_path(repo, names.v[i]));
	}
	strvec_take(&files, repo_git_path(repo, "BISECT_START"));
	strvec_take(&files, repo_git_path(repo, "BISECT_LOG"));
	for (size_t i = 0; !ret && i < files.nr; i++)
		ret = path_remove(files.v[i]);
	if (ret < 0)
		error_errno("cannot remove the bisection from '%s'",
			    repo->git_dir);
	strvec_release(&names);
	strvec_release(&files);
	return ret;
}

int bisection_end(struct repo *repo, struct bisection *bisection)
{
	static const char *const heads[] = { "BISECT_HEAD",
					     "BISECT_EXPECTED_REV" };
	struct strbuf commands = STRBUF_INIT;
	struct strvec refs = STRVEC_INIT;
	int ret = list_refs(repo, &refs);

	for (size_t i = 0; i < ARRAY_SIZE(heads); i++) {
		struct oid oid;

		if (commit_lookup(repo, heads[i], &oid) > 0)
			strvec_push(&refs, heads[i]);
	}
	for (size_t i = 0; i < refs.nr; i++)
		strbuf_addf(&commands, "delete %s\n", refs.v[i]);
	if (!ret)
		ret = refs_change(repo, &commands) < 0 ? -1 :
							 remove_files(repo);
	if (!ret)
		bisection_release(bisection);
	strbuf_release(&commands);
	strvec_release(&refs);
	return ret;
}

/* The line of BISECT_START, to be freed; or NULL after a message. */
static char *describe_head(const struct repo *repo, const struct oid *head)
{
	struct git_call call;
	const char *branch;
	char *line = NULL;

	git_call_init(&call, repo, "symbolic-ref", "--quiet", "HEAD", NULL);
	if (git_call_ask(&call) >= 0) {
		branch = after_prefix(call.out.buf, "refs/heads/");
		line = branch ? xstrdup(branch) : xstrfmt("%s\n", head->hex);
	}
	git_call_release(&call);
	return line;
}

static int write_start(struct repo *repo, const struct bisection_start *start,
		       const struct oid *head)
{
	char *home = describe_head(repo, head);
	char *log = xstrfmt("git bisect start%s%s\n" SIGNATURE "%s\n%s",
			    start->first_parent ? " '--first-parent'" : "",
			    start->no_checkout ? " '--no-checkout'" : "",
			    start->identity,
			    start->worktree ? IN_WORKTREES : "");
	bool failed =
		!home || bisection_write_state(repo, "BISECT_LOG", log) ||
		bisection_write_state(repo, "BISECT_NAMES", "\n") ||
		(start->first_parent &&
		 bisection_write_state(repo, "BISECT_FIRST_PARENT", "\n")) ||
		bisection_write_state(repo, "BISECT_START", home);

	free(home);
	free(log);
	return failed ? -1 : 0;
}

int bisection_start(struct repo *repo, struct bisection *bisection,
		    const struct bisection_start *start,
		    const struct mark_list *ends)
{
	struct oid head;

	/* Ending clears away the refs that a crash of git's may have left. */
	if (commit_resolve(repo, "HEAD", &head) < 0 ||
	    bisection_end(repo, bisection) < 0 ||
	    write_start(repo, start, &head) < 0 ||
	    read_files(repo, bisection) < 0)
		return -1;
	bisection->no_checkout = start->no_checkout;
	return bisection_update(repo, bisection, NULL, ends,
				start->no_checkout ? &head : NULL);
}
