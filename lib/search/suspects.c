#include "base/compat.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit-files.h"
#include "git/rev-list.h"
#include "judge/file-kind.h"
#include "search/search.h"
#include "search/weigh.h"
#include "session/failure-paths.h"
#include "store/probe-result.h"
#include "store/search-journal.h"

/* Each file takes a process, and the later frames of a trace say little. */
#define MOST_FILES 4
#define MOST_LINES 8
#define MOST_MENTIONS 200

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

/* The failure counts the lines of the user's version, which no commit has. */
static bool has_changed(const struct changes *users, const char *path)
{
	for (size_t i = 0; i < users->nr; i++) {
		if (!strcmp(users->v[i].path, path))
			return true;
	}
	return false;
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
		if (lines.nr && !has_changed(&users, path))
			ret = commits_blame(repo, failing, &journal->ends.good,
					    journal->start.first_parent, path,
					    &lines, &named->blamed);
		free(lines.v);
	}
	changes_release(&users);
	return ret;
}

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
		ret = search_journal_put(&session->journal, RECORD_SUSPECTS,
					 &given);
	strvec_release(&given.paths);
	return ret;
}

struct marker {
	struct search *search;
	enum clue clue;
	size_t nr;
};

static bool mark_commit(const struct rev_list_entry *entry, void *data)
{
	struct marker *marker = data;
	struct search *search = marker->search;
	size_t commit = commit_range_find(&search->range, &entry->oid);

	if (commit < search->range.inside) {
		weights_add_clue(&search->weights, &search->range.graph,
				 marker->clue, commit, 1);
		marker->nr++;
	}
	return true;
}

/* Mark the commits that touch `pathspecs`, and count them in `*nr`. */
static int mark_touching(struct search *search, const struct strvec *pathspecs,
			 enum clue clue, size_t *nr)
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
	int ret;

	ret = pathspecs->nr ?
		      rev_list(search->repo, &query, mark_commit, &marker) :
		      0;
	*nr = marker.nr;
	return ret;
}

/* Whether the journal's suspects are from a failure of today's recipe. */
static bool failure_was_read(const struct search_journal *journal)
{
	uint64_t serial = journal->named_suspects.serial;

	return serial &&
	       search_journal_is_evidence(journal, &journal->probe[serial - 1]);
}

/*
 * List the `sources` that the failure names, and count the commits that touch
 * them. Those that touch its test are no likelier than others.
 */
static int mark_named(struct search *search, struct strvec *sources, size_t *nr)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *paths = &journal->named_suspects.paths;
	const struct oid_list *blamed = &journal->named_suspects.blamed;
	struct strvec pathspecs = STRVEC_INIT;
	int ret;

	*nr = 0;
	for (enum clue clue = CLUE_NAMED_SOURCE; clue < CLUES; clue++)
		weights_forget_clue(&search->weights, clue);
	if (!failure_was_read(journal) || journal->options.no_weigh)
		return 0;
	for (size_t i = 0; i < blamed->nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &blamed->v[i]);

		if (commit < search->range.inside)
			weights_add_clue(&search->weights, &search->range.graph,
					 CLUE_NAMED_LINE, commit, 1);
	}
	for (size_t i = 0; i < paths->nr; i++) {
		if (file_kind_of(paths->v[i]) == FILE_TEST)
			continue;
		strvec_push(sources, paths->v[i]);
		strvec_pushf(&pathspecs, ":(literal)%s", paths->v[i]);
	}
	ret = mark_touching(search, &pathspecs, CLUE_NAMED_SOURCE, nr);
	strvec_release(&pathspecs);
	return ret;
}

int suspects_load(struct search *search, bool warn, bool *any)
{
	const struct strvec *pathspecs =
		&search->session->journal.given_suspects.paths;
	struct strvec sources = STRVEC_INIT;
	size_t given, named = 0;
	int ret = mark_touching(search, pathspecs, CLUE_GIVEN_PATH, &given);

	if (!ret && warn && pathspecs->nr && !given)
		warning("found no commit in the range that touches the paths of --suspect");
	if (!ret)
		ret = mark_named(search, &sources, &named);
	*any = given || named || search->weights.clue[CLUE_NAMED_LINE];
	strvec_release(&sources);
	return ret;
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
	struct strvec tracked = STRVEC_INIT, sources = STRVEC_INIT;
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
		ret = failure_blame(search->repo, journal, &mentions, &named);
	if (!ret)
		ret = search_journal_put(journal, RECORD_SUSPECTS, &named);
	if (!ret)
		ret = mark_named(search, &sources, &commits);
	if (commits) {
		progress_flush(&search->session->progress);
		note("the failure names %s; suspecting the %s that touch%s %s",
		     text_visible(text_list(&sources, "", SUSPECTS_SHOWN)),
		     count_text(commits, "commit"), commits == 1 ? "es" : "",
		     sources.nr == 1 ? "it" : "them");
	}
	if (commits || search->weights.clue[CLUE_NAMED_LINE])
		weights_apply(&search->weights, &search->range.graph);
	strvec_release(&sources);
	strvec_release(&named.paths);
	oid_list_release(&named.blamed);
	strvec_release(&tracked);
	mentions_release(&mentions);
	return ret;
}
