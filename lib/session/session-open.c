/* Find a session's place, lock it, and clean up after the last command. */

#include "base/compat.h"
#include "base/file.h"
#include "session/session.h"
#include "store/paths.h"
#include "worktree/mended-files.h"

static int find_state(struct session *session, unsigned flags)
{
	struct repo *repo = xcalloc(1, sizeof(*repo));
	int ret = flags & (SESSION_ANYWHERE | SESSION_VERSIONS) ?
			  repo_open(repo, NULL) :
			  repo_require(repo, NULL);

	if (!ret) {
		session->repo = repo;
		session->top = xstrdup(repo->top);
		session->state_dir = state_dir_path(repo);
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

static int find_place(struct session *session, unsigned flags)
{
	char *shared;

	if (flags & SESSION_OPEN_VERSIONS && path_exists(STATE_OUTSIDE_REPO))
		flags |= SESSION_ANYWHERE;
	if (find_state(session, flags) < 0)
		return -1;
	session->of_versions = flags & SESSION_VERSIONS ||
			       (flags & SESSION_OPEN_VERSIONS &&
				versions_are_open(session->state_dir));
	if (!session->of_versions)
		return 0;
	shared = session->state_dir;
	session->state_dir = versions_state_dir(shared);
	free(shared);
	if (session->repo)
		repo_release(session->repo);
	free(session->repo);
	session->repo = NULL;
	free(session->top);
	session->top = path_absolute(".");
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
	if (session_has_its_bisection(session))
		return 0;
	/* It was killed while closing; "run" has yet to print its result. */
	if (owned && search_journal_is_over(journal) &&
	    !session->bisection.open)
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
	session->copy_dir = recipe_copy_dir(session->state_dir);
	if (session_read_journal(session) < 0 ||
	    tree_open(&session->tree, session->repo, session->top,
		      session->state_dir) < 0 ||
	    (!session->read_only &&
	     mended_recover(&session->tree, &session->journal.recipe.keep) <
		     0) ||
	    (session->repo &&
	     bisection_read(session->repo, &session->bisection) < 0))
		return -1;
	had_search = session->journal.started;
	if (session->read_only) {
		if (had_search &&
		    session->journal.start.kind == SEARCH_BISECT &&
		    !session_has_its_bisection(session))
			session_ignore_search(session);
		return 0;
	}
	if (bisection_is_half_done(&session->bisection,
				   session->journal.start.owned) &&
	    bisection_end(session->repo, &session->bisection) < 0)
		return -1;
	if (drop_stale_search(session) < 0)
		return -1;
	return had_search && !session->journal.file.size ?
		       session_read_journal(session) :
		       0;
}
