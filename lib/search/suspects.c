#include "base/compat.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit-files.h"
#include "git/rev-list.h"
#include "judge/file-kind.h"
#include "search/search.h"
#include "session/failure-paths.h"
#include "store/probe-result.h"
#include "store/search-journal.h"

/* Each file takes a process, and the later frames of a trace say little. */
#define MOST_FILES 4
#define MOST_LINES 8
#define MOST_MENTIONS 200
#define SUSPECTS_SHOWN 3

static void list_lines(const struct mentions *mentions,
		       const struct strvec *paths, const char *path,
		       struct numbers *lines)
{
	for (size_t i = 0;
	     i < mentions->nr && i < MOST_MENTIONS && lines->nr < MOST_LINES;
	     i++) {
		const struct mentions one = { .v = &mentions->v[i], .nr = 1 };
		struct strvec meant = STRVEC_INIT;

		if (one.v->line)
			mentions_resolve(&one, paths, &meant);
		if (strvec_contains(&meant, path))
			numbers_push(lines, (double)one.v->line);
		strvec_release(&meant);
	}
}

/*
 * Fill `named->blamed` with the commits that last changed the lines that are
 * mentioned in `named->paths`. Returns 0, or -1 after an error message.
 */
static int failure_blame(struct repo *repo,
			 const struct search_journal *journal,
			 const struct mentions *mentions,
			 struct search_suspects *named)
{
	const struct oid *failing =
		&journal->probe[named->serial - 1].start.commit;
	const struct oid *stash = &journal->recipe.source.changes;
	const struct work_tree dir = { .repo = repo };
	struct changes users = { 0 };
	int ret = 0;

	if (named->paths.nr && oid_is_set(stash))
		ret = changes_of_commit(&dir, stash, &users);
	for (size_t i = 0; !ret && i < named->paths.nr && i < MOST_FILES; i++) {
		const char *path = named->paths.v[i];
		struct numbers lines = { .nr = 0 };

		list_lines(mentions, &named->paths, path, &lines);
		/* The failure counts the lines of the user's version. */
		if (lines.nr && !changes_find(&users, path))
			ret = commits_blame(repo, failing, &journal->ends.good,
					    journal->start.first_parent, path,
					    &lines, &named->blamed);
		free(lines.v);
	}
	changes_release(&users);
	return ret;
}

struct marker {
	struct search *search;
	enum clue clue;
	int nr;
};

static void mark(struct marker *marker, const struct oid *oid)
{
	struct search *search = marker->search;
	size_t commit = commit_range_find(&search->range, oid);

	if (commit >= search->range.inside)
		return;
	weights_add_clue(&search->weights, &search->range.graph, marker->clue,
			 commit, 1);
	marker->nr++;
}

static bool mark_listed(const struct rev_list_entry *entry, void *marker)
{
	mark(marker, &entry->oid);
	return true;
}

/* Mark the commits that touch `pathspecs`; return their number, or -1. */
static int mark_touching(struct search *search, const struct strvec *pathspecs,
			 enum clue clue)
{
	const struct search_journal *journal = &search->session->journal;
	const struct rev_list_query query = {
		.tip = journal->ends.bad,
		.hidden = &journal->ends.good,
		.paths = pathspecs,
		.first_parent = journal->start.first_parent,
		.only_local = true,
	};
	struct marker marker = { search, clue, 0 };

	if (pathspecs->nr &&
	    rev_list(search->repo, &query, mark_listed, &marker) < 0)
		return -1;
	return marker.nr;
}

/* Whether the journal's suspects are from a failure of today's recipe. */
static bool failure_was_read(const struct search_journal *journal)
{
	uint64_t serial = journal->named_suspects.serial;

	return serial &&
	       search_journal_is_evidence(journal, &journal->probe[serial - 1]);
}

/*
 * Mark the commits that touch what the failure names, and say so if `is_news`.
 * Those that touch its test are no likelier than others. Returns 1 if there are
 * any, else 0; or -1.
 */
static int mark_named(struct search *search, bool is_news)
{
	const struct search_journal *journal = &search->session->journal;
	const struct search_suspects *named = &journal->named_suspects;
	struct strvec sources = STRVEC_INIT, pathspecs = STRVEC_INIT;
	struct marker lines = { search, CLUE_NAMED_LINE, 0 };
	int nr;

	for (enum clue clue = CLUE_NAMED_SOURCE; clue < CLUES; clue++)
		weights_forget_clue(&search->weights, clue);
	if (!failure_was_read(journal) || journal->options.no_weigh)
		return 0;
	for (size_t i = 0; i < named->blamed.nr; i++)
		mark(&lines, &named->blamed.v[i]);
	for (size_t i = 0; i < named->paths.nr; i++) {
		if (file_kind_of(named->paths.v[i]) == FILE_TEST)
			continue;
		strvec_push(&sources, named->paths.v[i]);
		strvec_pushf(&pathspecs, ":(literal)%s", named->paths.v[i]);
	}
	nr = mark_touching(search, &pathspecs, CLUE_NAMED_SOURCE);
	if (nr > 0 && is_news) {
		progress_flush(&search->session->progress);
		note("the failure names %s; suspecting the %s that touch%s %s",
		     text_visible(text_list(&sources, "", SUSPECTS_SHOWN)),
		     count_text((uint64_t)nr, "commit"), nr == 1 ? "es" : "",
		     sources.nr == 1 ? "it" : "them");
	}
	strvec_release(&sources);
	strvec_release(&pathspecs);
	return nr < 0 ? -1 : nr || lines.nr;
}

int suspects_load(struct search *search, bool warn)
{
	const struct strvec *pathspecs =
		&search->session->journal.given_suspects.paths;
	int given = mark_touching(search, pathspecs, CLUE_GIVEN_PATH);
	int named = given < 0 ? -1 : mark_named(search, false);

	if (warn && pathspecs->nr && !given)
		warning("found no commit in the range that touches the paths of --suspect");
	return named < 0 ? -1 : given || named;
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
		    (!search->replay.options.confirm && commit != NO_COMMIT))
			return entry;
	}
	return NULL;
}

int suspects_read_failure(struct search *search)
{
	struct search_journal *journal = &search->session->journal;
	struct search_suspects named = { .serial = 0 };
	struct mentions mentions = { .nr = 0 };
	struct strvec tracked = STRVEC_INIT;
	const struct probe_entry *entry;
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
		ret = failure_blame(search->repo, journal, &mentions, &named);
	if (!ret)
		ret = search_journal_put(journal, RECORD_SUSPECTS, &named);
	if (!ret && (ret = mark_named(search, true)) > 0)
		weights_apply(&search->weights, &search->range.graph);
	strvec_release(&named.paths);
	oid_list_release(&named.blamed);
	strvec_release(&tracked);
	mentions_release(&mentions);
	return ret < 0 ? -1 : 0;
}
