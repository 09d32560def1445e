#include "base/compat.h"
#include "base/text.h"
#include "base/file.h"
#include "git/rev-list.h"
#include "git/run-git.h"

struct walk {
	const struct rev_list_query *query;
	rev_list_fn *fn;
	void *data;
	struct rev_list_entry entry;
	bool stopped, malformed;
};

/* "<time> <id> <parent>..." */
static void take_line(struct walk *walk, const char *line)
{
	struct rev_list_entry *entry = &walk->entry;
	const char *at;
	struct oid parent;
	char *end;

	entry->time = strtoll(line, &end, 10);
	entry->parents.nr = 0;
	at = *end == ' ' ? oid_parse(&entry->oid, end + 1) : NULL;
	while (at && *at == ' ' && (at = oid_parse(&parent, at + 1))) {
		if (!walk->query->first_parent || !entry->parents.nr)
			oid_list_add(&entry->parents, &parent);
	}
	walk->malformed = !at;
	walk->stopped = !at || !walk->fn(entry, walk->data);
}

/* Handle each line as it arrives, since the list can be too large to hold. */
static bool take_lines(struct strbuf *text, void *data)
{
	struct walk *walk = data;
	const char *line = text->buf, *newline;

	for (; !walk->stopped && (newline = strchr(line, '\n'));
	     line = newline + 1)
		take_line(walk, line);
	strbuf_remove(text, 0, (size_t)(line - text->buf));
	return !walk->stopped;
}

static void push_query(struct strvec *args, const struct rev_list_query *query)
{
	if (query->first_parent)
		strvec_push(args, "--first-parent");
	if (query->topo_order)
		strvec_push(args, "--topo-order");
	for (size_t i = 0; query->texts && i < query->texts->nr; i++)
		strvec_pushl(args, "--fixed-strings", "--grep",
			     query->texts->v[i], NULL);
	strvec_push(args, query->tip.hex);
	for (size_t i = 0; query->hidden && i < query->hidden->nr; i++)
		strvec_pushf(args, "^%s", query->hidden->v[i].hex);
	strvec_push(args, "--");
	if (query->paths)
		strvec_append(args, query->paths);
}

int rev_list(const struct repo *repo, const struct rev_list_query *query,
	     rev_list_fn *fn, void *data)
{
	struct walk walk = { .query = query, .fn = fn, .data = data };
	struct git_call *git = git_new(repo, "rev-list", "--timestamp",
				       "--parents", NULL);
	int ret;

	git_allow_globs(git);
	strvec_push(&git->process.env, "GIT_FLUSH=0");
	if (query->only_local)
		git_forbid_fetching(git);
	push_query(&git->process.args, query);
	git->process.consume = take_lines;
	git->process.consume_data = &walk;
	ret = git_try(git);
	if (walk.malformed)
		ret = error("cannot parse the output of 'git rev-list'");
	else if (ret > 0)
		ret = walk.stopped || query->only_local ? 0 : git_failed(git);
	oid_list_release(&walk.entry.parents);
	git_free(git);
	return ret;
}

int rev_list_shallow_ends(const struct repo *repo, struct oid_list *ends)
{
	const char *path = tempfmt("%s/shallow", repo->common_dir);
	struct strbuf *text = strbuf_temp();
	struct oid oid;

	if (repo->shallow && file_read(path, text) < 0)
		return error_errno("cannot read '%s'", path);
	for (const char *at = text->buf; (at = oid_parse(&oid, at)) && *at;
	     at++)
		oid_list_push(ends, &oid);
	return 0;
}

/* The length of ":!", ":(glob,icase)" and the like; see gitglossary(7). */
static size_t magic_length(const char *pathspec, bool *from_top)
{
	size_t len;

	if (*pathspec != ':')
		return 0;
	if (pathspec[1] != '(') {
		len = 1 + strspn(pathspec + 1, "/!^");
		*from_top = memchr(pathspec, '/', len);
		return len + (pathspec[len] == ':');
	}
	for (len = 1; pathspec[len] == '(' || pathspec[len] == ',';) {
		size_t word = strcspn(pathspec + ++len, ",)");

		*from_top |= word == 3 && !strncmp(pathspec + len, "top", 3);
		len += word;
	}
	return len + (pathspec[len] == ')');
}

char *pathspec_from_top(const struct repo *repo, const char *pathspec)
{
	bool from_top = false;
	size_t magic = magic_length(pathspec, &from_top);
	char *here = path_resolve("."), *rewritten;
	const char *prefix = here ? path_inside(here, repo->top) : NULL;

	if (!prefix || !*prefix || from_top || pathspec[magic] == '/')
		rewritten = xstrdup(pathspec);
	else
		rewritten = xstrfmt("%.*s%s/%s", (int)magic, pathspec, prefix,
				    pathspec + magic);
	free(here);
	return rewritten;
}

int pathspecs_check(const struct repo *repo, const struct strvec *pathspecs)
{
	struct git_call *git = git_new(repo, "rev-list", "--max-count=0",
				       "HEAD", "--", NULL);

	git_allow_globs(git);
	strvec_append(&git->process.args, pathspecs);
	return git_finish(git);
}
