#include "base/compat.h"
#include "judge/verdict.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "session/session.h"
#include "store/paths.h"

static int open_journal(struct session *session, const char *path)
{
	int ret;

	progress_release(&session->progress);
	search_journal_release(&session->journal);
	ret = search_journal_open(&session->journal, path);
	judge_journal(&session->journal);
	session->clock_origin = clock_now() - session->journal.elapsed;
	progress_init(&session->progress, session->repo, &session->journal,
		      session->verbose);
	return ret;
}

int session_read_journal(struct session *session)
{
	static const char usual[] = "/.bisect/status.md";
	char *path = journal_path(session->state_dir);
	char **page = &session->journal.recipe.status_path;
	int ret = open_journal(session, path);

	if (session->journal.start.dir &&
	    path_is_dir(session->journal.start.dir))
		xstrset(&session->top, session->journal.start.dir);
	/* The work tree may have been moved or copied since. */
	if (*page && has_suffix(*page, usual) &&
	    !path_inside(*page, session->top)) {
		free(*page);
		*page = path_join(session->top, usual + 1);
	}
	free(path);
	return ret;
}

bool session_has_its_bisection(const struct session *session)
{
	return bisection_is(&session->bisection,
			    session->journal.start.identity);
}

void session_release(struct session *session)
{
	status_page_release(&session->page);
	progress_release(&session->progress);
	strvec_release(&session->hunt.done);
	strvec_release(&session->announced);
	recipe_release(&session->recipe);
	recipe_source_release(&session->source);
	version_list_release(&session->versions);
	strvec_release(&session->rev_names);
	oid_list_release(&session->rev_oids);
	search_journal_release(&session->journal);
	bisection_release(&session->bisection);
	if (session->tree.state_dir)
		tree_release(&session->tree);
	if (session->repo)
		repo_release(session->repo);
	lock_release(&session->lock);
	free(session->repo);
	free(session->top);
	free(session->state_dir);
	free(session->copy_dir);
	free(session->log_dir);
	free(session->status_path);
	free(session->report_dir);
	free(session->report_path);
}

bool session_in_search(const struct session *session)
{
	return session->bisection.open || session->journal.started ||
	       session->hides_search;
}

const char *session_term(const struct session *session, enum verdict verdict)
{
	const struct bisection *bisection = &session->bisection;

	if (bisection->open && verdict == VERDICT_BAD)
		return bisection->term_bad;
	if (bisection->open && verdict == VERDICT_GOOD)
		return bisection->term_good;
	return verdict_names[verdict];
}

int session_lookup(struct session *session, const char *name, struct oid *oid)
{
	const struct search_journal *journal = &session->journal;
	size_t known = strset_find(&journal->rev_names, name);
	int found;

	if (known != STRSET_ABSENT) {
		*oid = journal->rev_oids.v[known];
		return 1;
	}
	found = session->of_versions ?
			version_list_find(&session->versions, name, oid) :
			commit_lookup(session->repo, name, oid);
	if (found > 0 && !strvec_contains(&session->rev_names, name)) {
		strvec_push(&session->rev_names, name);
		oid_list_push(&session->rev_oids, oid);
	}
	return found;
}

int session_resolve(struct session *session, const char *name, struct oid *oid)
{
	int found = session_lookup(session, name, oid);

	if (!found)
		return commit_resolve(session->repo, name, oid);
	return found < 0 ? -1 : 0;
}

int session_require_kind(const struct session *session, enum search_kind kind)
{
	const struct search_journal *journal = &session->journal;

	if (!journal->started || journal->start.kind == kind)
		return 0;
	error("a '%s' is open in this work tree",
	      search_kind_names[journal->start.kind]);
	hint("its own command goes on with it, and 'git bisectx reset' ends it");
	return -1;
}

int session_start(struct session *session, struct search_start *start)
{
	start->time = (uint64_t)time(NULL);
	start->term_bad = session->bisection.term_bad;
	start->term_good = session->bisection.term_good;
	return search_journal_put_start(&session->journal, start);
}

/* The journal of the last search if that was in the open bisection, or NULL. */
static char *find_past(const struct session *session)
{
	struct strvec paths = STRVEC_INIT;
	struct search_journal past = { .started = false };
	char *path = NULL;

	if (session->bisection.open &&
	    !list_past_journals(session->state_dir, false, &paths) &&
	    paths.nr && !search_journal_open(&past, paths.v[paths.nr - 1]) &&
	    bisection_is(&session->bisection, past.start.identity))
		path = xstrdup(past.file.path);
	search_journal_release(&past);
	strvec_release(&paths);
	return path;
}

bool session_has_past(const struct session *session)
{
	char *path = find_past(session);
	bool found = path;

	free(path);
	return found;
}

int session_reopen(struct session *session, const char *path)
{
	if (path_move(path, session->journal.file.path) < 0)
		return error_errno("cannot reopen '%s'", path);
	return session_read_journal(session);
}

int session_reopen_past(struct session *session)
{
	char *path = session->journal.started ? NULL : find_past(session);
	struct search_start start;
	int ret;

	if (!path)
		return 0;
	ret = session_reopen(session, path);
	free(path);
	/* It was left open at the end, and so is the user's now. */
	start = session->journal.start;
	start.owned = false;
	return ret < 0 ? -1 :
			 search_journal_put_start(&session->journal, &start);
}

int session_adopt(struct session *session)
{
	const struct bisection *bisection = &session->bisection;
	const struct search_start *known = &session->journal.start;
	struct search_start start = { .kind = SEARCH_BISECT };

	if (session->journal.started) {
		/* The first mark after a bare start settles the terms. */
		if (!strcmp(known->term_bad, bisection->term_bad))
			return 0;
		start = *known;
	}
	start.identity = bisection->identity;
	start.first_parent |= bisection->first_parent;
	start.no_checkout |= bisection_is_no_checkout(bisection);
	start.worktree |= bisection->worktree;
	return session_start(session, &start);
}

void session_ignore_search(struct session *session)
{
	session->hides_search |= session->journal.started;
	(void)open_journal(session, NULL);
}

int session_leave_tree(struct session *session)
{
	return session_in_search(session) ?
		       tree_pause(&session->tree) :
		       tree_finish(&session->tree, TREE_STAY);
}

int session_resume(struct session *session)
{
	const struct recipe_source *source = &session->source;
	const struct search_recipe recipe = {
		.fingerprint = session->recipe.fingerprint.hex,
		.name = session->recipe.name,
		.status_path = session->status_path,
		.compares = session->recipe.has_open_measure,
		.path = source->path,
		.build = source->build,
		.dir = source->dir,
		.subdir = source->subdir,
		.subdir_tracked = source->subdir_tracked,
		.lines = source->lines,
		.argv = source->argv,
		.option_words = session->option_words ?
					*session->option_words :
					session->journal.recipe.option_words,
		.ask = source->ask,
		.test_options = source->test_options,
		.skip_on_build_error = source->skip_on_build_error,
		.keep = source->keep,
		.keep_from = source->keep_from,
	};

	for (size_t i = 0; i < session->rev_names.nr; i++) {
		if (search_journal_put_rev(&session->journal,
					   session->rev_names.v[i],
					   &session->rev_oids.v[i]) < 0)
			return -1;
	}
	strvec_release(&session->rev_names);
	oid_list_release(&session->rev_oids);
	session->resumed = !search_journal_put_recipe(&session->journal,
						      &recipe);
	judge_journal(&session->journal);
	return session->resumed ? 0 : -1;
}

void session_refresh(struct session *session)
{
	if (!session->journal.in_memory)
		status_page_write(&session->page, session->repo,
				  &session->journal);
}

struct commit_summaries *session_summaries(struct session *session)
{
	session->page.summaries.repo = session->repo;
	return &session->page.summaries;
}

void session_tick(struct session *session)
{
	progress_tick(&session->progress);
	if (session->page.svg_is_due)
		session_refresh(session);
}

double session_elapsed(const struct session *session)
{
	return clock_now() - session->clock_origin;
}
