#include "base/compat.h"
#include "git/commit.h"
#include "pool/single-probe.h"
#include "session/recipe-setup.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "session/commit-range.h"

static int place_probe(struct session *session,
		       const struct commit_range *range,
		       struct probe_start *start)
{
	const struct search_journal *journal = &session->journal;
	const struct oid_list *good = &session->bisection.good;
	const struct commit_range_query query = {
		.ends = &journal->original,
		.first_parent = journal->start.first_parent,
	};
	struct commit_range original = { .inside = 0 };
	bool moved = journal->original.commits != range->inside;
	const struct commit_range *scale = moved ? &original : range;
	int ret = moved ? commit_range_load(&original, session->repo, &query) :
			  0;

	start->left = range->inside;
	/* Take the good mark that is nearest to the bad one. */
	for (size_t i = 0; !ret && i < good->nr; i++) {
		if (i &&
		    commit_range_place(scale, &good->v[i]) <= start->good_place)
			continue;
		start->good = good->v[i];
		commit_range_set_places(scale, start);
	}
	commit_range_release(&original);
	return ret;
}

/*
 * Record the ends of a bisection that git or the user drives, and the place of
 * `start`'s commit. The zeroed `range` is loaded if both ends are known.
 */
static int record_ends(struct session *session, struct commit_range *range,
		       struct probe_start *start)
{
	const struct bisection *bisection = &session->bisection;
	struct search_ends ends = { .bad = bisection->bad,
				    .good = bisection->good };
	const struct commit_range_query query = {
		.ends = &ends,
		.first_parent = bisection->first_parent,
		.paths = &bisection->paths,
	};

	start->bad = bisection->bad;
	if (session->journal.in_memory || !oid_is_set(&ends.bad))
		return 0;
	if (ends.good.nr && commit_range_load(range, session->repo, &query) < 0)
		return -1;
	ends.commits = range->inside;
	/* Marks of our own, from a search that was stopped, are no ends. */
	if (!session->journal.marks.nr && marks_record_ends(session, &ends) < 0)
		return -1;
	return session->journal.original.good.nr && ends.good.nr ?
		       place_probe(session, range, start) :
		       0;
}

/*
 * List, oldest first, what git will have left once it has this verdict. Returns
 * whether that ends the bisection, as all but the newest are skips.
 */
static bool list_remaining(const struct session *session,
			   const struct commit_range *range, size_t commit,
			   enum verdict verdict, struct oid_list *left)
{
	const struct graph *graph = &range->graph;
	unsigned char *below = xcalloc(graph->nr, 1);
	bool is_open = false, was_skip = true;

	below[commit] = 1;
	graph_spread_down(graph, below, 1);
	for (size_t c = range->inside; !is_open && c--;) {
		if (graph->flags[c] & COMMIT_OFF_PATHS ||
		    (verdict != VERDICT_SKIP &&
		     below[c] != (verdict == VERDICT_BAD)))
			continue;
		is_open = !was_skip;
		commit_range_push(range, c, left);
		was_skip = c == commit ||
			   oid_list_contains(&session->bisection.skip,
					     &left->v[left->nr - 1]);
	}
	free(below);
	return left->nr && !is_open;
}

/* If marking the probe's verdict will end the bisection, record the result. */
static int record_if_last(struct session *session,
			  const struct commit_range *range,
			  const struct probe_entry *entry)
{
	struct search_result result = { .outcome = OUTCOME_FOUND };
	size_t commit = commit_range_find(range, &entry->start.commit);
	int ret = 0;

	/* A search that "run" has resumed is ended by "run". */
	if (commit < range->inside && probe_entry_counts(entry) &&
	    !session->journal.start.owned && !tree_is_claimed(&session->tree) &&
	    list_remaining(session, range, commit, entry->result.verdict,
			   &result.candidates)) {
		if (result.candidates.nr == 1) {
			result.culprit = result.candidates.v[0];
			strvec_push(
				&result.details,
				"git drove this search, so the culprit is not confirmed");
		} else {
			result.outcome = OUTCOME_NARROWED;
			result.reason = xstrfmt(
				"the first %s commit is one of these %zu; skipped commits hide which",
				verdict_term(&session->journal, VERDICT_BAD),
				result.candidates.nr);
		}
		if (!(ret = session_put_result(session, &result)))
			ret = session_close_search(session, TREE_STAY);
	}
	search_result_release(&result);
	return ret;
}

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
		session_ignore_search(session);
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
	int ret = record_ends(session, &range, start);

	single_probe_init_pool(&pool, session);
	if (!ret)
		ret = pool_probe(&pool, start, NULL, entry);
	if (pool_release(&pool) < 0)
		ret = -1;
	session_refresh(session);
	if (!ret)
		ret = record_if_last(session, &range, *entry);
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
