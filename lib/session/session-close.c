/* Record a search's result, and close, reset or pause the search. */

#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "probe/probe.h"
#include "report/question.h"
#include "session/session.h"
#include "store/answers.h"
#include "store/paths.h"
#include "store/worker-request.h"
#include "worktree/mended-files.h"

int session_put_result(struct session *session, struct search_result *result)
{
	progress_flush(&session->progress);
	result->time = (uint64_t)time(NULL);
	result->elapsed = session_elapsed(session);
	if (search_journal_put_result(&session->journal, result) < 0)
		return -1;
	session_refresh(session);
	return 0;
}

/* Remove the files that only an open search needs. */
static int remove_scratch(const struct session *session)
{
	char *requests = worker_request_dir(session->state_dir);
	int ret = 0;

	if (path_remove(session->copy_dir) < 0 || path_remove(requests) < 0)
		ret = error_errno("cannot clean up '%s'", session->state_dir);
	free(requests);
	return ret;
}

/* Remove the list, and the state of the workers, who shared our directory. */
static int remove_versions_scratch(const struct session *session)
{
	char *list = kept_list_path(session->state_dir);
	char *workers = path_join(session->state_dir, "workers");
	int ret = 0;

	if (path_remove(list) < 0 || path_remove(workers) < 0)
		ret = error_errno("cannot clean up '%s'", session->state_dir);
	free(list);
	free(workers);
	return ret;
}

int session_close_search(struct session *session, enum tree_return where)
{
	struct search_journal *journal = &session->journal;
	/* If we were killed while starting it, only some of its files exist. */
	bool ours = journal->start.owned &&
		    (session_has_its_bisection(session) ||
		     bisection_is_half_done(&session->bisection, true) ||
		     !repo_has_file(session->repo, "BISECT_START"));

	if (!session->resumed && where == TREE_GO_HOME &&
	    mended_take(&session->tree, &journal->recipe.keep) < 0)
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
	/* The result names authors by the .mailmap that is checked out now. */
	commit_summaries_release(&session->page.summaries);
	if (ours && where == TREE_GO_HOME &&
	    bisection_end(session->repo, &session->bisection) < 0)
		return -1;
	if (journal->in_memory)
		return 0;
	remove_history_drafts(session->state_dir);
	if (remove_scratch(session) < 0 ||
	    (session->of_versions && remove_versions_scratch(session) < 0))
		return -1;
	if (!journal->probe_nr)
		return journal_remove(&journal->file);
	if (session->of_versions)
		return move_versions_to_history(session->state_dir,
						&journal->file);
	return move_journal_to_history(session->state_dir, &journal->file);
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
	return bisection->open || (session->repo &&
				   repo_has_file(session->repo, "BISECT_LOG")) ?
		       bisection_end(session->repo, &session->bisection) :
		       0;
}

/* Whether this command's last probe stopped at a question, with no error. */
static bool is_waiting(const struct session *session)
{
	const struct search_journal *journal = &session->journal;
	const struct probe_entry *question = answers_open_question(journal);

	return session->resumed && question &&
	       question->start.serial > journal->first_live &&
	       question->result.answer == ANSWER_LATER;
}

static int stop_to_wait(struct session *session, struct search_result *result)
{
	result->outcome = OUTCOME_WAITING;
	question_add_hint(&result->hints, &session->journal);
	if (!session_put_result(session, result) && !tree_pause(&session->tree))
		return 0;
	search_result_release(result);
	return -1;
}

int session_fail(struct session *session, struct search_result *result)
{
	const struct search_journal *journal = &session->journal;
	int sig = event_stop_signal();

	search_result_release(result);
	if (!sig && is_waiting(session) && !stop_to_wait(session, result))
		return EXIT_WAITING;
	if (session->resumed)
		question_add_hint(&result->hints, journal);
	result->outcome = sig ? OUTCOME_INTERRUPTED : OUTCOME_ABORTED;
	result->reason = sig ? xstrfmt("stopped by signal %d", sig) :
			       xstrdup_or_null(message_last_error());
	progress_flush(&session->progress);
	if (sig)
		note("%s", result->reason);
	/* A command that was refused before it started changes no search. */
	if (session->resumed) {
		if (!search_journal_is_over(journal))
			(void)session_put_result(session, result);
		(void)tree_pause(&session->tree);
		if (!journal->in_memory && !result->hints.nr &&
		    (journal->start.kind != SEARCH_BISECT ||
		     repo_has_file(session->repo, "BISECT_START")))
			hint("the search is kept: the same command goes on, and 'git bisectx reset' ends it");
		if (tree_has_stash(&session->tree))
			hint("your changes stay stashed until it ends");
	}
	return sig ? EXIT_SIGNAL(sig) : EXIT_ABORT;
}
