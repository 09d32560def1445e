#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/run-git.h"

enum object_type {
	OBJECT_NONE,
	OBJECT_COMMIT,
	OBJECT_TAG,
	OBJECT_BLOB,
	OBJECT_OTHER
};

/*
 * "git cat-file --batch" answers "<id> <type> <size>\n<contents>\n", or with
 * one line such as "<name> missing". Return the size, or -1 for such a line.
 */
static long long object_size(const char *answer)
{
	const char *end = strchr(answer, '\n'), *size = end;

	while (size > answer && isdigit((unsigned char)size[-1]))
		size--;
	return size < end ? strtoll(size, NULL, 10) : -1;
}

static bool is_whole_object(const struct strbuf *answer)
{
	size_t header = strcspn(answer->buf, "\n");

	return answer->buf[header] &&
	       answer->len > header + (size_t)(object_size(answer->buf) + 1);
}

/*
 * Find the object that `name` means, and append its contents to `body` unless
 * that is NULL. Returns its type, or -1 after a message.
 */
static int object_read(struct repo *repo, const char *name, struct oid *oid,
		       struct strbuf *body)
{
	const char *answer, *type;
	int ret;

	if (!*name || strpbrk(name, "\r\n"))
		return OBJECT_NONE;
	if (!repo->cat_file)
		repo->cat_file = git_new(repo, "cat-file", "--batch", NULL);
	strbuf_addf(&repo->cat_file->in, "%s\n", name);
	if ((ret = git_converse(repo->cat_file, is_whole_object)) <= 0)
		git_stop(&repo->cat_file);
	/* Git dies if a reflog entry or an upstream does not exist. */
	if (!ret && !strstr(name, "@{"))
		return error("'git cat-file' failed to read '%s'", name);
	if (ret <= 0)
		return ret < 0 ? -1 : OBJECT_NONE;

	answer = repo->cat_file->out.buf;
	type = oid_parse(oid, answer);
	if (!type || object_size(answer) < 0)
		return OBJECT_NONE;
	if (body)
		strbuf_add(body, strchr(answer, '\n') + 1,
			   (size_t)object_size(answer));
	if (after_prefix(type, " commit "))
		return OBJECT_COMMIT;
	if (after_prefix(type, " tag "))
		return OBJECT_TAG;
	return after_prefix(type, " blob ") ? OBJECT_BLOB : OBJECT_OTHER;
}

int commit_lookup(struct repo *repo, const char *name, struct oid *oid)
{
	int type = object_read(repo, name, oid, NULL);

	/*
	 * Peel in a second request, because "^{commit}" would become part of a
	 * ":/text". It also picks the commit among objects that share a short
	 * id.
	 */
	if (type == OBJECT_TAG ||
	    (type == OBJECT_NONE && *name && strlen(name) < 40 &&
	     !name[strspn(name, "0123456789abcdef")]))
		type = object_read(repo,
				   tempfmt("%s^{commit}", type == OBJECT_TAG ?
								  oid->hex :
								  name),
				   oid, NULL);
	if (type != OBJECT_COMMIT)
		memset(oid, 0, sizeof(*oid));
	return type < 0 ? -1 : type == OBJECT_COMMIT;
}

char *commit_nearest_name(const struct repo *repo, const char *typo)
{
	struct strvec names = STRVEC_INIT;
	char *base = xstrndup(typo, strcspn(typo, "~^")), *result = NULL;
	struct git_call *git =
		git_new(repo, "for-each-ref", "--format=%(refname:lstrip=2)",
			"refs/heads", "refs/tags", "refs/remotes", NULL);
	const char *nearest;

	(void)git_finish_quietly(git, '\n', &names);
	strvec_push(&names, "HEAD");
	nearest = text_nearest(base, &names);
	if (nearest && strcmp(nearest, base))
		result = xstrfmt("%s%s", nearest, typo + strlen(base));
	strvec_release(&names);
	free(base);
	return result;
}

int commit_resolve(struct repo *repo, const char *name, struct oid *oid)
{
	int found = commit_lookup(repo, name, oid);
	char *nearest;

	if (found)
		return found < 0 ? -1 : 0;
	if (!commit_lookup(repo, "HEAD", oid)) {
		error("this branch has no commits yet");
		hint("check out the history that you want to search");
		return -1;
	}
	error("cannot resolve revision '%s'", name);
	nearest = commit_nearest_name(repo, name);
	if (nearest)
		hint("did you mean '%s'?", nearest);
	if (repo->shallow)
		hint("this clone is shallow; 'git fetch --unshallow --tags' gets the rest");
	else if (!nearest)
		hint("list the commits with 'git log --oneline', and the tags with 'git tag'");
	free(nearest);
	return -1;
}

/* "Name <email> seconds zone" */
static void parse_author(struct commit_info *info, const char *ident)
{
	size_t name = strcspn(ident, "<\n");
	const char *email = ident + name + (ident[name] == '<');

	while (name && ident[name - 1] == ' ')
		name--;
	free(info->author);
	free(info->email);
	info->author = xstrndup(ident, name);
	info->email = xstrndup(email, strcspn(email, ">\n"));
}

static void parse_message(struct commit_info *info, const char *message)
{
	struct strbuf subject = STRBUF_INIT;

	message += strspn(message, "\n");
	xstrset(&info->message, message);
	for (; *message && !after_prefix(message, "\n\n"); message++)
		strbuf_addch(&subject, *message == '\n' ? ' ' : *message);
	strbuf_trim(&subject);
	xstrset(&info->subject, subject.buf);
	strbuf_release(&subject);
}

/* Return whether the text is in another encoding than UTF-8. */
static bool parse_commit(struct commit_info *info, const char *line)
{
	bool encoded = false;

	parse_author(info, "");
	while (*line && *line != '\n') {
		size_t len = strcspn(line, "\n");
		struct oid parent;
		const char *rest;

		if ((rest = after_prefix(line, "parent ")) &&
		    oid_parse(&parent, rest))
			oid_list_push(&info->parents, &parent);
		else if ((rest = after_prefix(line, "author ")))
			parse_author(info, rest);
		else if (after_prefix(line, "committer ") &&
			 (rest = memchr(line, '>', len)))
			info->time = strtoll(rest + 1, NULL, 10);
		else if (after_prefix(line, "encoding "))
			encoded = true;
		line += len + (line[len] == '\n');
	}
	parse_message(info, line);
	return encoded;
}

static int read_recoded(const struct repo *repo, struct commit_info *info)
{
	const char *author, *message;
	struct git_call *git =
		git_new(repo, "rev-list", "-1", "--encoding=UTF-8",
			"--format=%an <%ae>%n%B", info->oid.hex, "--", NULL);
	int ret = git_run(git);

	if (!ret && (author = strchr(git->out.buf, '\n')) &&
	    (message = strchr(author + 1, '\n'))) {
		parse_author(info, author + 1);
		parse_message(info, message);
	}
	git_free(git);
	return ret;
}

/*
 * Git applies grafts only to a name such as "<commit>^2". It takes a shallow
 * boundary for a root, so there the parents in the text of the commit stay.
 */
static int apply_grafts(struct repo *repo, struct commit_info *info)
{
	struct oid_list parents = OID_LIST_INIT;
	struct oid parent;
	int found;

	do {
		char *name = xstrfmt("%s^%zu", info->oid.hex, parents.nr + 1);

		if ((found = commit_lookup(repo, name, &parent)) > 0)
			oid_list_push(&parents, &parent);
		free(name);
	} while (found > 0);
	if (parents.nr || !repo->shallow) {
		oid_list_release(&info->parents);
		info->parents = parents;
	}
	return found;
}

int commit_read(struct repo *repo, const struct oid *oid,
		struct commit_info *info)
{
	struct strbuf body = STRBUF_INIT;
	const struct oid wanted = *oid;
	int type, ret = -1;

	memset(info, 0, sizeof(*info));
	if (wanted.version) {
		info->oid = wanted;
		parse_commit(info, "");
		return 0;
	}
	type = object_read(repo, wanted.hex, &info->oid, &body);
	if (type == OBJECT_COMMIT)
		ret = parse_commit(info, body.buf) ? read_recoded(repo, info) :
						     0;
	else if (type >= 0)
		error("the commit %s is not in this repository", wanted.hex);
	strbuf_release(&body);
	return ret ? ret : apply_grafts(repo, info);
}

void commit_info_release(struct commit_info *info)
{
	oid_list_release(&info->parents);
	free(info->author);
	free(info->email);
	free(info->subject);
	free(info->message);
	memset(info, 0, sizeof(*info));
}

int commit_read_file(struct repo *repo, const char *name, const char *path,
		     struct strbuf *out)
{
	return commit_read_blob(repo, tempfmt("%s:%s", name, path), out);
}

int commit_read_blob(struct repo *repo, const char *name, struct strbuf *out)
{
	struct oid oid;
	int type = object_read(repo, name, &oid, out);

	return type < 0 ? -1 : type == OBJECT_BLOB;
}

/* Read the commit itself: "<commit>^" takes a shallow boundary for a root. */
int commit_first_parent(struct repo *repo, const struct oid *oid,
			struct oid *parent)
{
	struct commit_info info;
	int ret = commit_read(repo, oid, &info);

	if (!ret && info.parents.nr &&
	    !(ret = commit_lookup(repo, info.parents.v[0].hex, parent))) {
		ret = error("this clone lacks the parent of %s",
			    oid_short(oid));
		hint("if it is shallow, 'git fetch --unshallow' gets the rest");
	}
	commit_info_release(&info);
	return ret;
}

static int show(const struct repo *repo, const struct oid *oid, bool with_stat,
		struct strbuf *out)
{
	struct git_call *git = git_new(
		repo, "-c", "core.quotePath=false", "show", "--pretty=medium",
		"--notes", "--encoding=UTF-8", "--no-color", "--no-decorate",
		"--no-abbrev-commit", "--no-show-signature", NULL);

	if (with_stat)
		strvec_pushl(&git->process.args, "--stat=80", "--stat-count=50",
			     "-M", "--root", "--diff-merges=first-parent",
			     "--no-ext-diff", "--no-textconv",
			     "--ignore-submodules=none", NULL);
	else
		strvec_push(&git->process.args, "--no-patch");
	strvec_pushl(&git->process.args, oid->hex, "--", NULL);
	return git_finish_text(git, out);
}

int commit_show(struct repo *repo, const struct oid *oid, struct strbuf *out)
{
	size_t len = out->len;
	struct oid parent;

	/* A shallow or partial clone may lack what the diffstat needs. */
	if (commit_first_parent(repo, oid, &parent) >= 0 &&
	    !show(repo, oid, true, out))
		return 0;
	strbuf_setlen(out, len);
	return show(repo, oid, false, out) ? -1 : 0;
}

int commit_touches(struct repo *repo, const struct oid *oid, const char *path)
{
	struct git_call *git;
	struct oid parent;
	int has_parent = commit_first_parent(repo, oid, &parent);

	if (has_parent < 0)
		return -1;
	git = git_new(repo, "diff-tree", "-r", "--no-commit-id", "--name-only",
		      "--ignore-submodules=none",
		      has_parent ? parent.hex : "--root", oid->hex, "--", path,
		      NULL);
	git_allow_globs(git);
	return git_finish_any(git);
}

int commit_is_ancestor(const struct repo *repo, const struct oid *ancestor,
		       const struct oid *descendant)
{
	if (oid_equal(ancestor, descendant))
		return 1;
	return git_finish_ask(git_new(repo, "merge-base", "--is-ancestor",
				      ancestor->hex, descendant->hex, NULL));
}

int commit_merge_bases(const struct repo *repo, const struct oid *oid,
		       const struct oid_list *others, struct oid_list *bases)
{
	struct git_call *git;
	struct oid base;
	int ret;

	if (!others->nr)
		return 0;
	git = git_new(repo, "merge-base", "--all", oid->hex, NULL);
	for (size_t i = 0; i < others->nr; i++)
		strvec_push(&git->process.args, others->v[i].hex);
	ret = git_ask(git);
	for (const char *at = git->out.buf; (at = oid_parse(&base, at)) && *at;
	     at++)
		oid_list_add(bases, &base);
	git_free(git);
	return ret < 0 ? -1 : 0;
}
