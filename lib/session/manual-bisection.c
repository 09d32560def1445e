#include "base/compat.h"
#include "base/alloc.h"
#include "report/phrases.h"
#include "session/manual-bisection.h"
#include "session/marks.h"

/* The good mark that is nearest to the bad one. */
static struct oid newest_good(const struct revs *scale,
			      const struct oid_list *good)
{
	size_t best = 0;

	for (size_t i = 1; i < good->nr; i++) {
		if (revs_place(scale, &good->v[i]) >
		    revs_place(scale, &good->v[best]))
			best = i;
	}
	return good->v[best];
}

static int place_probe(struct session *session, const struct revs *range,
		       struct probe_start *start)
{
	const struct ledger *ledger = &session->ledger;
	const struct revs_query query = {
		.ends = &ledger->original,
		.first_parent = ledger->start.first_parent,
	};
	struct revs original = { .inside = 0 };
	bool moved = ledger->original.commits != range->inside;
	const struct revs *scale = moved ? &original : range;
	int ret = moved ? revs_load(&original, session->repo, &query) : 0;

	if (!ret) {
		start->left = range->inside;
		start->good = newest_good(scale, &session->bisection.good);
		revs_set_places(scale, start);
	}
	revs_release(&original);
	return ret;
}

int follow_before_probe(struct session *session, struct revs *range,
			struct probe_start *start)
{
	const struct bisection *bisection = &session->bisection;
	struct search_ends ends = { .bad = bisection->bad,
				    .good = bisection->good };
	const struct revs_query query = {
		.ends = &ends,
		.first_parent = bisection->first_parent,
		.paths = &bisection->paths,
	};

	start->bad = bisection->bad;
	if (session->ledger.in_memory || !oid_is_set(&ends.bad))
		return 0;
	if (ends.good.nr && revs_load(range, session->repo, &query) < 0)
		return -1;
	ends.commits = range->inside;
	/* Marks of our own, from a search that was stopped, are no ends. */
	if (!session->ledger.marks.nr && marks_record_ends(session, &ends) < 0)
		return -1;
	return session->ledger.original.good.nr && ends.good.nr ?
		       place_probe(session, range, start) :
		       0;
}

/* List, oldest first, what git will have left once it has this verdict. */
static void list_remaining(const struct revs *range, size_t commit,
			   enum verdict verdict, struct oid_list *left)
{
	const struct graph *graph = &range->graph;
	unsigned char *below = xcalloc(graph->nr, 1);

	below[commit] = 1;
	graph_spread_down(graph, below, 1);
	for (size_t c = range->inside; c--;) {
		if (!(graph->flags[c] & COMMIT_OFF_PATHS) &&
		    (verdict == VERDICT_SKIP ||
		     below[c] == (verdict == VERDICT_BAD)))
			revs_push(range, c, left);
	}
	free(below);
}

static bool only_skips_are_left(const struct session *session,
				const struct oid_list *left,
				const struct probe_entry *entry)
{
	for (size_t i = 0; i + 1 < left->nr; i++) {
		if (!oid_list_contains(&session->bisection.skip, &left->v[i]) &&
		    !oid_equal(&left->v[i], &entry->start.commit))
			return false;
	}
	return left->nr;
}

int follow_after_probe(struct session *session, const struct revs *range,
		       const struct probe_entry *entry)
{
	struct search_stop stop = { .outcome = OUTCOME_FOUND };
	size_t commit = revs_find(range, &entry->start.commit);
	int ret = 0;

	/* A search that "run" has taken up is ended by "run". */
	if (commit >= range->inside || !probe_entry_counts(entry) ||
	    session->ledger.start.owned || tree_is_claimed(&session->tree))
		return 0;
	list_remaining(range, commit, entry->result.verdict, &stop.candidates);
	if (only_skips_are_left(session, &stop.candidates, entry)) {
		if (stop.candidates.nr == 1) {
			stop.culprit = stop.candidates.v[0];
			strvec_push(
				&stop.details,
				"git drove this search, so the culprit is not confirmed");
		} else {
			stop.outcome = OUTCOME_NARROWED;
			stop.reason = xstrfmt(
				"the first %s commit is one of these %zu; skipped commits hide which",
				verdict_term(&session->ledger, VERDICT_BAD),
				stop.candidates.nr);
		}
		ret = session_stop(session, &stop) < 0 ?
			      -1 :
			      session_close_search(session, TREE_STAY);
	}
	search_stop_release(&stop);
	return ret;
}
