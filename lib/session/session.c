#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "git/commit.h"
#include "probe/probe.h"
#include "session/session.h"
#include "store/worker-request.h"
#include "store/paths.h"
#include "store/subset-verdicts.h"
#include "worktree/return.h"

static int find_place(struct session *session, unsigned flags)
{
	struct repo *repo = xcalloc(1, sizeof(*repo));
	int ret = flags & SESSION_ANYWHERE ? repo_open(repo, NULL) :
					     repo_require(repo, NULL);

	if (!ret) {
		session->repo = repo;
		session->top = xstrdup(repo->top);
		session->state_dir = layout_state_dir(repo);
		return 0;
	}
	repo_release(repo);
	free(repo);
	if (ret < 0)
		return -1;
	session->top = path_absolute(".");
	if (!session->top)
		return error_errno("cannot name the current directory");
	session->state_dir = path_join(session->top, STATE_OUTSIDE_REPO);
	return 0;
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

static int open_ledger(struct session *session, const char *path)
{
	int ret;

	ledger_release(&session->ledger);
	ret = ledger_open(&session->ledger, path);
	session->clock_origin = clock_now() - session->ledger.elapsed;
	progress_release(&session->progress);
	progress_init(&session->progress, &session->ledger, !session->verbose);
	return ret;
}

static int read_ledger(struct session *session)
{
	static const char usual[] = "/.bisect/status.md";
	char *path = layout_journal(session->state_dir);
	char **page = &session->ledger.recipe.status_path;
	int ret = open_ledger(session, path);

	/* The work tree may have been moved or copied since. */
	if (*page && has_suffix(*page, usual) &&
	    !path_inside(*page, session->top)) {
		free(*page);
		*page = path_join(session->top, usual + 1);
	}
	free(path);
	return ret;
}

static bool is_our_bisection(const struct session *session)
{
	return bisection_is(&session->bisection,
			    session->ledger.start.identity);
}

/* Close what is left of a search that cannot go on. */
static int drop_stale_search(struct session *session)
{
	const struct ledger *ledger = &session->ledger;
	bool owned = ledger->start.owned;

	if (!ledger->started)
		return session_abandon(session, session->bisection.open ?
							TREE_STAY :
							TREE_GO_HOME);
	if (ledger->stop.outcome == OUTCOME_ABANDONED)
		return session_close_search(session, TREE_GO_HOME);
	if (ledger->start.kind != SEARCH_BISECT)
		return 0;
	if (owned && !oid_is_set(&ledger->ends.bad))
		return session_abandon(session, TREE_GO_HOME);
	if (is_our_bisection(session))
		return 0;
	/* It died as it closed, and "run" has its result yet to give. */
	if (owned && ledger_is_over(ledger) && !session->bisection.open)
		return 0;
	return session_abandon(session, TREE_STAY);
}

int session_open(struct session *session, unsigned flags)
{
	bool had_search;

	session->read_only = flags & SESSION_READ_ONLY;
	if (find_place(session, flags) < 0 ||
	    (!session->read_only && take_lock(session) < 0))
		return -1;
	session->copy_dir = layout_recipe_dir(session->state_dir);
	if (read_ledger(session) < 0 ||
	    tree_open(&session->tree, session->repo, session->top,
		      session->state_dir) < 0 ||
	    (!session->read_only && tree_recover(&session->tree) < 0) ||
	    (session->repo &&
	     bisection_read(session->repo, &session->bisection) < 0))
		return -1;
	had_search = session->ledger.started;
	if (session->read_only) {
		if (had_search && session->ledger.start.kind == SEARCH_BISECT &&
		    !is_our_bisection(session))
			session_stand_aside(session);
		return 0;
	}
	if (drop_stale_search(session) < 0)
		return -1;
	return had_search && !session->ledger.journal.size ?
		       read_ledger(session) :
		       0;
}

void session_release(struct session *session)
{
	page_release(&session->page);
	progress_release(&session->progress);
	recipe_release(&session->recipe);
	recipe_source_release(&session->source);
	strvec_release(&session->rev_names);
	oid_list_release(&session->rev_oids);
	ledger_release(&session->ledger);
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
}

bool session_in_search(const struct session *session)
{
	return session->bisection.open || session->ledger.started ||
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
	const struct ledger *ledger = &session->ledger;
	size_t known = strset_find(&ledger->rev_names, name);
	int found;

	if (known != STRSET_ABSENT) {
		*oid = ledger->rev_oids.v[known];
		return 1;
	}
	found = commit_lookup(session->repo, name, oid);
	if (found > 0 && !strvec_contains(&session->rev_names, name)) {
		strvec_push(&session->rev_names, name);
		oid_list_push(&session->rev_oids, oid);
	}
	return found;
}

int session_require_kind(const struct session *session, enum search_kind kind)
{
	const struct ledger *ledger = &session->ledger;

	if (!ledger->started || ledger->start.kind == kind)
		return 0;
	error("a '%s' is open in this work tree",
	      search_kind_names[ledger->start.kind]);
	hint("its own command goes on with it, and 'git bisectx reset' ends it");
	return -1;
}

int session_start(struct session *session, struct search_start *start)
{
	start->time = (uint64_t)time(NULL);
	start->term_bad = session->bisection.term_bad;
	start->term_good = session->bisection.term_good;
	return ledger_put_start(&session->ledger, start);
}

/* The journal of the last search if that was in the open bisection, or NULL. */
static char *find_past(const struct session *session)
{
	struct strvec paths = STRVEC_INIT;
	struct ledger past = { .started = false };
	char *path = NULL;

	if (session->bisection.open &&
	    !layout_list_history(session->state_dir, &paths) && paths.nr &&
	    !ledger_open(&past, paths.v[paths.nr - 1]) &&
	    bisection_is(&session->bisection, past.start.identity))
		path = xstrdup(past.journal.path);
	ledger_release(&past);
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

int session_take_up_past(struct session *session)
{
	char *path = session->ledger.started ? NULL : find_past(session);
	struct search_start start;
	int ret;

	if (!path)
		return 0;
	ret = path_move(path, session->ledger.journal.path) < 0 ?
		      error_errno("cannot take up '%s'", path) :
		      read_ledger(session);
	free(path);
	/* It was left open at the end, and so is the user's now. */
	start = session->ledger.start;
	start.owned = false;
	return ret < 0 ? -1 : ledger_put_start(&session->ledger, &start);
}

int session_adopt(struct session *session)
{
	const struct bisection *bisection = &session->bisection;
	const struct search_start *known = &session->ledger.start;
	struct search_start start = { .kind = SEARCH_BISECT };

	if (session->ledger.started) {
		/* The first mark after a bare start settles the terms. */
		if (!strcmp(known->term_bad, bisection->term_bad))
			return 0;
		start = *known;
	}
	start.identity = bisection->identity;
	start.first_parent |= bisection->first_parent;
	start.no_checkout |= bisection_judges_in_absence(bisection);
	start.worktree |= bisection->worktree;
	return session_start(session, &start);
}

void session_stand_aside(struct session *session)
{
	session->hides_search |= session->ledger.started;
	(void)open_ledger(session, NULL);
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
		.lines = source->lines,
		.argv = source->argv,
	};

	for (size_t i = 0; i < session->rev_names.nr; i++) {
		if (ledger_put_rev(&session->ledger, session->rev_names.v[i],
				   &session->rev_oids.v[i]) < 0)
			return -1;
	}
	strvec_release(&session->rev_names);
	oid_list_release(&session->rev_oids);
	session->resumed = !ledger_put_recipe(&session->ledger, &recipe);
	return session->resumed ? 0 : -1;
}

void session_refresh(struct session *session)
{
	if (!session->ledger.in_memory)
		page_write(&session->page, session->repo, &session->ledger);
}

double session_elapsed(const struct session *session)
{
	return clock_now() - session->clock_origin;
}

int session_stop(struct session *session, struct search_stop *stop)
{
	progress_flush(&session->progress);
	stop->time = (uint64_t)time(NULL);
	stop->elapsed = session_elapsed(session);
	if (ledger_put_stop(&session->ledger, stop) < 0)
		return -1;
	session_refresh(session);
	return 0;
}

/* What only an open search needs. */
static int remove_scratch(const struct session *session)
{
	char *errands = errand_dir(session->state_dir);
	int ret = 0;

	if (path_remove(session->copy_dir) < 0 || path_remove(errands) < 0)
		ret = error_errno("cannot clean up '%s'", session->state_dir);
	free(errands);
	return ret;
}

int session_close_search(struct session *session, enum tree_return where)
{
	struct ledger *ledger = &session->ledger;
	/* One that we died starting has some of its files, but is not open. */
	bool ours = ledger->start.owned &&
		    (is_our_bisection(session) ||
		     !repo_has_file(session->repo, "BISECT_START"));

	/* Stashed changes fit only where the bisection will return to. */
	if (where == TREE_STAY && session->bisection.open &&
			    tree_has_stash(&session->tree) ?
		    tree_pause(&session->tree) :
		    tree_finish(&session->tree, where))
		return -1;
	probe_sweep(&session->tree);
	if (ours && where == TREE_GO_HOME &&
	    bisection_end(session->repo, &session->bisection) < 0)
		return -1;
	if (ledger->in_memory)
		return 0;
	if (remove_scratch(session) < 0)
		return -1;
	if (!ledger->probe_nr)
		return journal_remove(&ledger->journal);
	return layout_archive(session->state_dir, &ledger->journal);
}

int session_abandon(struct session *session, enum tree_return where)
{
	struct search_stop stop = { .outcome = OUTCOME_ABANDONED };
	const struct ledger *ledger = &session->ledger;

	if (ledger->probe_nr && !ledger_is_over(ledger) &&
	    session_stop(session, &stop) < 0)
		return -1;
	return session_close_search(session, where);
}

int session_reset(struct session *session)
{
	const struct bisection *bisection = &session->bisection;
	bool knows_home = session->ledger.start.owned || !bisection->open ||
			  bisection->no_checkout;

	if (!knows_home && tree_return_to(&session->tree, bisection->start) < 0)
		return -1;
	if (session_abandon(session, TREE_GO_HOME) < 0 ||
	    memo_remove(session->state_dir) < 0)
		return -1;
	/* A reset that died can have left the log alone. */
	return bisection->open || (session->repo &&
				   repo_has_file(session->repo, "BISECT_LOG")) ?
		       bisection_end(session->repo, &session->bisection) :
		       0;
}

int session_fail(struct session *session, struct search_stop *stop)
{
	const struct ledger *ledger = &session->ledger;
	int sig = event_stop_signal();

	search_stop_release(stop);
	stop->outcome = sig ? OUTCOME_INTERRUPTED : OUTCOME_ABORTED;
	stop->reason = sig ? xstrfmt("stopped by signal %d", sig) :
			     xstrdup_or_null(message_last_error());
	progress_flush(&session->progress);
	if (sig)
		note("%s", stop->reason);
	/* A command that was refused at the door has no part in the search. */
	if (session->resumed) {
		if (!ledger_is_over(ledger))
			(void)session_stop(session, stop);
		(void)tree_pause(&session->tree);
		if (!ledger->in_memory &&
		    (ledger->start.kind != SEARCH_BISECT ||
		     repo_has_file(session->repo, "BISECT_START")))
			hint("the search is kept: the same command goes on, and 'git bisectx reset' ends it");
	}
	return sig ? EXIT_SIGNAL(sig) : EXIT_ABORT;
}
