#include "base/compat.h"
#include "base/alloc.h"
#include "git/commit.h"
#include "session/manual-bisection.h"
#include "session/single-probe.h"
#include "session/recipe-setup.h"

int single_probe_commit(struct session *session, struct oid *commit)
{
	bool elsewhere = bisection_is_no_checkout(&session->bisection);

	return commit_resolve(session->repo, elsewhere ? "BISECT_HEAD" : "HEAD",
			      commit);
}

void single_probe_init_pool(struct pool *pool, struct session *session)
{
	const struct pool_options where = {
		.place = POOL_AS_IS,
		.modified = true,
		.foreign_commit = bisection_is_no_checkout(&session->bisection),
	};

	pool_init(pool, session, &where);
}

int single_probe_join(struct session *session)
{
	const struct search_journal *journal = &session->journal;
	int ret = 0;

	if (!session->bisection.open || search_journal_is_over(journal) ||
	    journal->start.kind != SEARCH_BISECT ||
	    session->bisection.worktree ||
	    (!journal->started && session_has_past(session)))
		session_stand_aside(session);
	else
		ret = session_adopt(session);
	if (!ret)
		ret = session_resume(session);
	/* If this command fails, that is not the search's failure. */
	session->resumed = false;
	return ret;
}

static int judge(struct session *session, struct probe_start *start,
		 const struct probe_entry **entry)
{
	struct commit_range range = { .inside = 0 };
	struct pool pool;
	int ret = manual_bisection_before_probe(session, &range, start);

	single_probe_init_pool(&pool, session);
	if (!ret)
		ret = pool_probe(&pool, start, NULL, entry);
	if (pool_release(&pool) < 0)
		ret = -1;
	session_refresh(session);
	if (!ret)
		ret = manual_bisection_after_probe(session, &range, *entry);
	commit_range_release(&range);
	return ret;
}

int single_probe_run(struct session *session, const struct probe_entry **entry)
{
	bool no_checkout = bisection_is_no_checkout(&session->bisection);
	struct probe_start start = { .manual = true };
	int ret = -1;

	*entry = NULL;
	start.purpose = xstrdup("probe");
	if (!setup_check_judges(session) &&
	    !setup_check_edits(session, no_checkout) &&
	    !repo_require_idle(session->repo) &&
	    !single_probe_commit(session, &start.commit) &&
	    !single_probe_join(session))
		ret = judge(session, &start, entry);
	if (session_leave_tree(session) < 0)
		ret = -1;
	probe_start_release(&start);
	return ret;
}
