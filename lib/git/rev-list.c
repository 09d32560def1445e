#include "base/compat.h"
#include "base/file.h"
#include "git/rev-list.h"
#include "git/run-git.h"

enum walk_state {
	WALK_GOING,
	WALK_STOPPED,
	WALK_MALFORMED
};

struct walk {
	const struct rev_list_query *query;
	rev_list_fn *fn;
	void *data;
	struct rev_list_entry entry;
	enum walk_state state;
};

/* "<time> <id> <parent>..." */
static enum walk_state take_line(struct walk *walk, const char *line)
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
	if (!at)
		return WALK_MALFORMED;
	return walk->fn(entry, walk->data) ? WALK_GOING : WALK_STOPPED;
}

/* Handle each line as it arrives, since the list can be too large to hold. */
static bool take_lines(struct strbuf *text, void *data)
{
	struct walk *walk = data;
	const char *line = text->buf, *newline;

	while (walk->state == WALK_GOING && (newline = strchr(line, '\n'))) {
		walk->state = take_line(walk, line);
		line = newline + 1;
	}
	strbuf_remove(text, 0, (size_t)(line - text->buf));
	return walk->state == WALK_GOING;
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
	struct git_call call;
	int ret;

	git_call_init(&call, repo, "rev-list", "--timestamp", "--parents",
		      NULL);
	git_call_allow_globs(&call);
	strvec_push(&call.process.env, "GIT_FLUSH=0");
	if (query->only_local)
		git_call_forbid_fetching(&call);
	push_query(&call.process.args, query);
	call.process.consume = take_lines;
	call.process.consume_data = &walk;
	ret = git_call_try(&call);
	if (walk.state == WALK_MALFORMED)
		ret = error("cannot parse the output of 'git rev-list'");
	else if (ret > 0)
		ret = walk.state == WALK_STOPPED || query->only_local ?
			      0 :
			      git_call_failed(&call);
	oid_list_release(&walk.entry.parents);
	git_call_release(&call);
	return ret;
}

int rev_list_shallow_ends(const struct repo *repo, struct oid_list *ends)
{
	const char *path = tempfmt("%s/shallow", repo->common_dir);
	struct strbuf text = STRBUF_INIT;
	struct oid oid;
	int ret = 0;

	if (repo->shallow && file_read(path, &text) < 0)
		ret = error_errno("cannot read '%s'", path);
	for (const char *at = text.buf; (at = oid_parse(&oid, at)) && *at; at++)
		oid_list_push(ends, &oid);
	strbuf_release(&text);
	return ret;
}
