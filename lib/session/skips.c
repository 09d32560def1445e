#include "base/compat.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "session/skips.h"

static int resolve_side(struct session *session, const char *name,
			struct strbuf *skip)
{
	struct oid oid;

	if (session_resolve(session, *name ? name : "HEAD", &oid) < 0)
		return -1;
	strbuf_addstr(skip, oid.hex);
	return 0;
}

static int resolve_word(struct session *session, const char *word,
			struct strbuf *skip)
{
	const char *dots = strstr(word, "..");
	char *first = xstrndup(word,
			       dots ? (size_t)(dots - word) : strlen(word));
	int ret;

	if (!*word || (dots && dots[2] == '.'))
		ret = error("'--skip' takes <rev> or <rev>..<rev>, not '%s'",
			    word);
	else
		ret = resolve_side(session, first, skip);
	free(first);
	if (ret < 0 || !dots)
		return ret;
	strbuf_addstr(skip, "..");
	return resolve_side(session, dots + 2, skip);
}

int skips_resolve(struct session *session, const struct strvec *words,
		  struct strvec *skips)
{
	struct strbuf skip = STRBUF_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < words->nr; i++) {
		strbuf_reset(&skip);
		ret = resolve_word(session, words->v[i], &skip);
		if (!ret && !strvec_contains(skips, skip.buf))
			strvec_push(skips, skip.buf);
	}
	strbuf_release(&skip);
	return ret;
}

/* `last` is left unset for a single commit. */
static int parse_skip(const char *skip, struct oid *first, struct oid *last)
{
	const char *rest = oid_parse(first, skip);

	memset(last, 0, sizeof(*last));
	if (!rest || (*rest && !oid_parse(last, rest + strspn(rest, "."))))
		return error("the journal has a damaged skip, '%s'", skip);
	return 0;
}

static int skip_contains(const struct repo *repo, const char *skip,
			 const struct oid *commit)
{
	struct oid first, last;
	int below;

	if (parse_skip(skip, &first, &last) < 0)
		return -1;
	if (!oid_is_set(&last))
		return oid_equal(&first, commit);
	below = commit_is_ancestor(repo, commit, &first);
	if (below)
		return below < 0 ? -1 : 0;
	return commit_is_ancestor(repo, commit, &last);
}

int skips_contain(const struct session *session, const struct oid *commit)
{
	const struct strvec *skips = &session->journal.start.skips;
	int found = 0;

	for (size_t i = 0; !found && i < skips->nr; i++)
		found = skip_contains(session->repo, skips->v[i], commit);
	return found;
}

static bool flag_commit(const struct rev_list_entry *entry, void *data)
{
	struct commit_range *range = data;
	size_t commit = commit_range_find(range, &entry->oid);

	/* As in git, the ends cannot be skipped. */
	if (commit != BAD_END && commit < range->inside)
		range->graph.flags[commit] |= COMMIT_USER_SKIP;
	return true;
}

static int flag_skip(const struct session *session, const char *skip,
		     struct commit_range *range)
{
	struct oid_list hidden = OID_LIST_INIT;
	struct rev_list_query query = { .hidden = &hidden };
	struct rev_list_entry first = { .time = 0 };
	int ret = 0;

	if (parse_skip(skip, &first.oid, &query.tip) < 0)
		return -1;
	oid_list_push(&hidden, &first.oid);
	if (oid_is_set(&query.tip))
		ret = rev_list(session->repo, &query, flag_commit, range);
	else
		flag_commit(&first, range);
	oid_list_release(&hidden);
	return ret;
}

int skips_flag(const struct session *session, struct commit_range *range)
{
	const struct strvec *skips = &session->journal.start.skips;

	for (size_t i = 0; i < skips->nr; i++) {
		if (flag_skip(session, skips->v[i], range) < 0)
			return -1;
	}
	return 0;
}
