#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "judge/verdict.h"
#include "probe/probe.h"
#include "session/session.h"
#include "store/paths.h"
#include "store/worker-request.h"
#include "worktree/worktree.h"

static int open_journal(struct session *session, const char *path)
{
	int ret;

	status_page_release(&session->page);
	progress_release(&session->progress);
	search_journal_release(&session->journal);
	ret = search_journal_open(&session->journal, path);
	judge_journal(&session->journal);
	session->clock_origin = clock_now() - session->journal.elapsed;
	progress_init(&session->progress, session->repo, &session->journal,
		      session->verbose);
	return ret;
}

/* Read the open search's journal, in place of the one that the session has. */
static int read_journal(struct session *session)
{
	static const char usual[] = "/.bisect/status.md";
	char *path = path_join(session->state_dir, JOURNAL_NAME);
	char **page = &session->journal.recipe.status_path;
	int ret = open_journal(session, path);

	if (session->journal.start.dir &&
	    path_is_dir(session->journal.start.dir))
		xstrset(&session->top, session->journal.start.dir);
	/* The work tree may have been moved or copied since. */
	if (*page && has_suffix(*page, usual) &&
	    !path_inside(*page, session->top))
		xstrset(page, path_temp(session->top, usual + 1));
	free(path);
	return ret;
}

/* Whether git's open bisection is the one that the journal started with. */
static bool has_its_bisection(const struct session *session)
{
	return bisection_is(&session->bisection,
			    session->journal.start.identity);
}

void session_release(struct session *session)
{
	search_result_release(&session->failure);
	status_page_release(&session->page);
	progress_release(&session->progress);
	strvec_release(&session->hunt.done);
	strvec_release(&session->hunt.new_files);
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
	repo_free(&session->repo);
	lock_release(&session->lock);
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
	return search_journal_put(&session->journal, RECORD_START, start);
}

/* The last search's journal if that was in the open bisection; temporary. */
static const char *find_past(const struct session *session)
{
	struct strvec paths = STRVEC_INIT;
	struct search_journal past = { .started = false };
	const char *path = NULL;

	if (session->bisection.open &&
	    !list_past_journals(session->state_dir, false, &paths) &&
	    paths.nr && !search_journal_open(&past, paths.v[paths.nr - 1]) &&
	    bisection_is(&session->bisection, past.start.identity))
		path = tempfmt("%s", past.file.path);
	search_journal_release(&past);
	strvec_release(&paths);
	return path;
}

bool session_has_past(const struct session *session)
{
	return find_past(session);
}

int session_reopen(struct session *session, const char *path)
{
	if (path_move(path, session->journal.file.path) < 0)
		return error_errno("cannot reopen '%s'", path);
	return read_journal(session);
}

int session_reopen_past(struct session *session)
{
	const char *path = session->journal.started ? NULL : find_past(session);
	struct search_start start;

	if (!path)
		return 0;
	if (session_reopen(session, path) < 0)
		return -1;
	/* It was left open at the end, and so is the user's now. */
	start = session->journal.start;
	start.owned = false;
	return search_journal_put(&session->journal, RECORD_START, &start);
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
	const struct search_recipe recipe = {
		.fingerprint = session->recipe.fingerprint.hex,
		.name = session->recipe.name,
		.status_path = session->status_path,
		.compares = session->recipe.has_open_measure,
		.source = session->source,
		.option_words = session->option_words ?
					*session->option_words :
					session->journal.recipe.option_words,
	};

	for (size_t i = 0; i < session->rev_names.nr; i++) {
		if (search_journal_put_rev(&session->journal,
					   session->rev_names.v[i],
					   &session->rev_oids.v[i]) < 0)
			return -1;
	}
	strvec_release(&session->rev_names);
	oid_list_release(&session->rev_oids);
	session->resumed = !search_journal_put(&session->journal, RECORD_RECIPE,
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

int session_put_result(struct session *session, struct search_result *result)
{
	progress_flush(&session->progress);
	result->time = (uint64_t)time(NULL);
	result->elapsed = session_elapsed(session);
	if (search_journal_put(&session->journal, RECORD_RESULT, result) < 0)
		return -1;
	session_refresh(session);
	return 0;
}

/*
 * Remove the files that only an open search needs. A search of versions also
 * has its list, and the state of the workers, who shared our directory.
 */
static int remove_scratch(const struct session *session)
{
	struct strvec paths = STRVEC_INIT;
	int ret = 0;

	strvec_push(&paths, session->copy_dir);
	strvec_take(&paths, worker_request_dir(session->state_dir));
	if (session->of_versions) {
		strvec_take(&paths, kept_list_path(session->state_dir));
		strvec_take(&paths, path_join(session->state_dir, "workers"));
	}
	for (size_t i = 0; !ret && i < paths.nr; i++) {
		if (path_remove(paths.v[i]) < 0)
			ret = error_errno("cannot clean up '%s'", paths.v[i]);
	}
	strvec_release(&paths);
	return ret;
}

int session_close_search(struct session *session, enum tree_return where)
{
	struct search_journal *journal = &session->journal;
	/* If we were killed while starting it, only some of its files exist. */
	bool ours = journal->start.owned &&
		    (has_its_bisection(session) ||
		     bisection_is_half_done(&session->bisection, true) ||
		     !repo_has_file(session->repo, "BISECT_START"));

	if (!session->resumed && where == TREE_GO_HOME &&
	    mended_take(&session->tree, &journal->recipe.source.keep) < 0)
		return -1;
	/* Stashed changes fit only where the bisection will return to. */
	if (where == TREE_STAY && session->bisection.open &&
			    tree_has_stash(&session->tree) ?
		    tree_pause(&session->tree) :
		    tree_finish(&session->tree, where))
		return -1;
	if (mended_put_back(&session->tree) < 0)
		return -1;
	probe_sweep(&session->tree);
	if (ours && where == TREE_GO_HOME &&
	    bisection_end(session->repo, &session->bisection) < 0)
		return -1;
	if (journal->in_memory)
		return 0;
	remove_history_drafts(session->state_dir);
	if (remove_scratch(session) < 0)
		return -1;
	if (!journal->probe_nr)
		return journal_remove(&journal->file);
	return move_journal_to_history(session->state_dir, &journal->file,
				       session->of_versions);
}

int session_abandon(struct session *session, enum tree_return where)
{
	struct search_result result = { .outcome = OUTCOME_ABANDONED };
	const struct search_journal *journal = &session->journal;

	if (journal->probe_nr && !search_journal_is_over(journal) &&
	    session_put_result(session, &result) < 0)
		return -1;
	return session_close_search(session, where);
}

int session_reset(struct session *session)
{
	const struct bisection *bisection = &session->bisection;
	bool knows_home = session->journal.start.owned || !bisection->open ||
			  bisection->no_checkout;

	if (!knows_home && tree_return_to(&session->tree, bisection->start) < 0)
		return -1;
	if (session_abandon(session, TREE_GO_HOME) < 0 ||
	    saved_runs_remove(session->state_dir) < 0)
		return -1;
	/* A reset that was killed may have left only the log. */
	if (bisection->open ||
	    (session->repo && repo_has_file(session->repo, "BISECT_LOG")))
		return bisection_end(session->repo, &session->bisection);
	return 0;
}

static int find_place(struct session *session, unsigned flags)
{
	bool joins = flags & SESSION_OPEN_VERSIONS;
	bool anywhere = flags & (SESSION_ANYWHERE | SESSION_VERSIONS) ||
			(joins && path_exists(STATE_OUTSIDE_REPO));
	const char *versions;

	if (!(session->state_dir = state_dir_find(&session->repo, anywhere)))
		return -1;
	versions = path_temp(session->state_dir, VERSIONS_NAME);
	session->of_versions = flags & SESSION_VERSIONS ||
			       (joins &&
				path_exists(path_temp(versions, JOURNAL_NAME)));
	if (session->of_versions) {
		xstrset(&session->state_dir, versions);
		repo_free(&session->repo);
	}
	session->top = session->repo ? xstrdup(session->repo->top) :
				       path_absolute(".");
	return session->top ? 0 :
			      error_errno("cannot name the current directory");
}

static int take_lock(struct session *session)
{
	int ret = lock_take(&session->lock, session->state_dir);
	pid_t holder;

	if (ret != LOCK_BUSY)
		return ret;
	(void)lock_is_held(session->state_dir, &holder);
	error("another git bisectx is running in this work tree (process %ld)",
	      (long)holder);
	hint("watch it with 'git bisectx status', or stop it with Ctrl-C");
	return -1;
}

/* Close what is left of a search that cannot go on. */
static int drop_stale_search(struct session *session)
{
	const struct search_journal *journal = &session->journal;
	bool owned = journal->start.owned;

	if (!journal->started)
		return session_abandon(session, session->bisection.open ?
							TREE_STAY :
							TREE_GO_HOME);
	if (journal->result.outcome == OUTCOME_ABANDONED)
		return session_close_search(session, TREE_GO_HOME);
	if (journal->start.kind != SEARCH_BISECT)
		return 0;
	if (owned && !oid_is_set(&journal->ends.bad))
		return session_abandon(session, TREE_GO_HOME);
	if (has_its_bisection(session))
		return 0;
	/* It was killed while closing; "run" has yet to print its result. */
	if (owned && search_journal_is_over(journal) &&
	    !session->bisection.open)
		return 0;
	return session_abandon(session, TREE_STAY);
}

int session_open(struct session *session, unsigned flags)
{
	struct search_journal *journal = &session->journal;
	bool had_search;

	session->read_only = flags & SESSION_READ_ONLY;
	if (find_place(session, flags) < 0 ||
	    (!session->read_only && take_lock(session) < 0))
		return -1;
	session->copy_dir = path_join(session->state_dir, RECIPE_COPIES_NAME);
	if (read_journal(session) < 0 ||
	    tree_open(&session->tree, session->repo, session->top,
		      session->state_dir) < 0 ||
	    (!session->read_only &&
	     mended_recover(&session->tree, &journal->recipe.source.keep) <
		     0) ||
	    (session->repo &&
	     bisection_read(session->repo, &session->bisection) < 0))
		return -1;
	had_search = journal->started;
	if (session->read_only) {
		if (had_search && journal->start.kind == SEARCH_BISECT &&
		    !has_its_bisection(session))
			session_ignore_search(session);
		return 0;
	}
	if (bisection_is_half_done(&session->bisection, journal->start.owned) &&
	    bisection_end(session->repo, &session->bisection) < 0)
		return -1;
	if (drop_stale_search(session) < 0)
		return -1;
	return had_search && !journal->file.size ? read_journal(session) : 0;
}
