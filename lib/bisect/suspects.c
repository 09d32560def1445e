#include "base/compat.h"
#include "base/text.h"
#include "bisect/commit-size.h"
#include "session/failure-paths.h"
#include "bisect/suspects.h"
#include "git/pathspec.h"
#include "git/rev-list.h"

/* A test that fails is less often the one that changed. */
#define TEST_SHARE (SUSPECT_SHARE / 2)

#define SUSPECTS_SHOWN 3

static void add_from_top(const struct repo *repo, const struct strvec *typed,
			 struct strvec *pathspecs)
{
	for (size_t i = 0; i < typed->nr; i++)
		strvec_take(pathspecs, pathspec_from_top(repo, typed->v[i]));
}

int suspects_check(const struct session *session, const struct strvec *typed)
{
	struct strvec pathspecs = STRVEC_INIT;
	int ret;

	add_from_top(session->repo, typed, &pathspecs);
	ret = typed->nr ? pathspecs_check(session->repo, &pathspecs) : 0;
	if (ret < 0)
		hint("--suspect takes a pathspec inside the repository, such as 'src/*.c'");
	strvec_release(&pathspecs);
	return ret;
}

int suspects_record(struct session *session, const struct strvec *typed)
{
	struct search_suspects given = { .serial = 0 };
	int ret = 0;

	add_from_top(session->repo, typed, &given.paths);
	if (!strvec_equal(&given.paths, &session->journal.given_suspects.paths))
		ret = search_journal_put_suspects(&session->journal, &given);
	strvec_release(&given.paths);
	return ret;
}

struct marker {
	const struct commit_range *range;
	bool *touches;
	size_t nr;
};

static bool mark_commit(const struct rev_list_entry *entry, void *data)
{
	struct marker *marker = data;
	size_t commit = commit_range_find(marker->range, &entry->oid);

	if (commit < marker->range->inside) {
		marker->touches[commit] = true;
		marker->nr++;
	}
	return true;
}

/* Mark the commits that touch `pathspecs`, and count them in `*nr`. */
static int mark_touching(struct search *search, const struct strvec *pathspecs,
			 struct suspect_commits *suspects, size_t *nr)
{
	const struct search_journal *journal = &search->session->journal;
	const struct rev_list_query query = {
		.tip = journal->ends.bad,
		.hidden = &journal->ends.good,
		.paths = pathspecs,
		.first_parent = journal->start.first_parent,
		.only_local = true,
	};
	struct marker marker = { &search->range, suspects->touches, 0 };
	int ret;

	memset(suspects->touches, 0, search->range.graph.nr * sizeof(bool));
	ret = pathspecs->nr ?
		      rev_list(search->repo, &query, mark_commit, &marker) :
		      0;
	*nr = marker.nr;
	return ret;
}

static bool has_source(const struct strvec *paths)
{
	for (size_t i = 0; i < paths->nr; i++) {
		if (file_kind_of(paths->v[i]) != FILE_TEST)
			return true;
	}
	return false;
}

/* Whether the journal's suspects are from a failure of today's recipe. */
static bool failure_was_read(const struct search_journal *journal)
{
	uint64_t serial = journal->named_suspects.serial;

	return serial &&
	       search_journal_is_evidence(journal, &journal->probe[serial - 1]);
}

static int mark_named(struct search *search, size_t *nr)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *paths = &journal->named_suspects.paths;
	struct strvec pathspecs = STRVEC_INIT;
	int ret;

	if (failure_was_read(journal) && !journal->options.no_weigh) {
		for (size_t i = 0; i < paths->nr; i++)
			strvec_pushf(&pathspecs, ":(literal)%s", paths->v[i]);
	}
	search->weights.named.share = has_source(paths) ? SUSPECT_SHARE :
							  TEST_SHARE;
	ret = mark_touching(search, &pathspecs, &search->weights.named, nr);
	strvec_release(&pathspecs);
	return ret;
}

int suspects_load(struct search *search, bool warn, bool *any)
{
	const struct strvec *pathspecs =
		&search->session->journal.given_suspects.paths;
	size_t given, named;

	if (mark_touching(search, pathspecs, &search->weights.given, &given) <
		    0 ||
	    mark_named(search, &named) < 0)
		return -1;
	if (warn && pathspecs->nr && !given)
		warning("found no commit in the range that touches the paths of --suspect");
	*any = given || named;
	return 0;
}

static const struct probe_entry *first_failure(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		size_t commit;

		if (entry->result.verdict != VERDICT_BAD ||
		    !search_journal_is_evidence(journal, entry))
			continue;
		/* Without confirmation, the bad end may never be probed. */
		commit = commit_range_find(&search->range,
					   &entry->start.commit);
		if (commit == BAD_END ||
		    (!search->options.confirm && commit != NO_COMMIT))
			return entry;
	}
	return NULL;
}

static void announce_suspects(struct search *search, size_t commits)
{
	const struct strvec *paths =
		&search->session->journal.named_suspects.paths;
	struct strbuf list = STRBUF_INIT;

	for (size_t i = 0; i < paths->nr && i < SUSPECTS_SHOWN; i++) {
		strbuf_addstr(&list, i ? ", " : "");
		text_add_visible(&list, paths->v[i]);
	}
	if (paths->nr > SUSPECTS_SHOWN)
		strbuf_addf(&list, " and %zu more", paths->nr - SUSPECTS_SHOWN);
	progress_flush(&search->session->progress);
	note("the failure names %s; suspecting the %zu commit%s that touch%s %s",
	     list.buf, commits, plural(commits), commits == 1 ? "es" : "",
	     paths->nr == 1 ? "it" : "them");
	strbuf_release(&list);
}

int suspects_read_failure(struct search *search)
{
	struct search_journal *journal = &search->session->journal;
	struct search_suspects named = { .serial = 0 };
	struct mentions mentions = { .nr = 0 };
	struct strvec tracked = STRVEC_INIT;
	const struct probe_entry *entry;
	size_t commits = 0;
	int ret = 0;

	if (failure_was_read(journal) || !(entry = first_failure(search)))
		return 0;
	named.serial = entry->start.serial;
	mentions_find_in_failure(&mentions, &entry->result);
	if (mentions.nr)
		ret = commit_list_files(search->repo, &entry->start.commit,
					&tracked);
	mentions_resolve(&mentions, &tracked, &named.paths);
	if (!ret)
		ret = search_journal_put_suspects(journal, &named);
	if (!ret)
		ret = mark_named(search, &commits);
	if (commits) {
		announce_suspects(search, commits);
		weights_apply(&search->weights, &search->range.graph);
	}
	strvec_release(&named.paths);
	strvec_release(&tracked);
	mentions_release(&mentions);
	return ret;
}
