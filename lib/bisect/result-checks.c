#include "base/compat.h"
#include "base/message.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "bisect/progress-notes.h"
#include "bisect/result-checks.h"

/* Whether the range is a plain line that ends at the only good end. */
static bool is_plain_line(const struct hunt *hunt)
{
	const struct graph *graph = &hunt->range.graph;

	for (size_t c = 0; c < hunt->range.inside; c++) {
		if (graph->start[c + 1] != c + 1)
			return false;
	}
	return hunt_ends(hunt)->good.nr == 1 &&
	       graph->flags[graph->nr - 1] & COMMIT_GOOD_END;
}

/* With skewed dates, git's list can hold ancestors of a good end. */
static int undo_skew(struct hunt *hunt, const struct plan_result *result)
{
	const struct oid_list *good = &hunt_ends(hunt)->good;
	struct oid oldest;
	int ret = 0;

	if (hunt->exact || !result->candidate_nr || is_plain_line(hunt))
		return 0;
	oldest = revs_oid(&hunt->range, result->candidate[0]);
	for (size_t i = 0; !ret && i < good->nr; i++)
		ret = commit_is_ancestor(hunt->repo, &oldest, &good->v[i]);
	if (ret <= 0)
		return ret;
	note("skewed dates put ancestors of the good commit in the range; leaving them out");
	hunt->exact = true;
	return hunt_load(hunt) < 0 ? -1 : 1;
}

static int try_repair(struct hunt *hunt, const struct plan_result *result)
{
	struct ledger *ledger = &hunt->session->ledger;
	const struct search_repair repair = {
		.broke = revs_oid(&hunt->range, result->broke),
		.repaired = revs_oid(&hunt->range, result->repaired),
		.after = ledger->probe_nr,
	};

	if (!ledger->tuning.auto_fixup || result->ending != ENDING_SKIPS ||
	    result->broke == NO_COMMIT || result->repaired == NO_COMMIT ||
	    ledger->repair_nr >= MAX_REPAIRS)
		return 0;
	for (size_t i = 0; i < ledger->repair_nr; i++) {
		/* Where a pick conflicts, the next commit is no repair. */
		if (hunt->repairs.v[i].applies[result->broke])
			return 0;
	}
	note("cherry-picking %.*s, which repaired the build, onto the commits from %.*s on",
	     OID_SHORT, repair.repaired.hex, OID_SHORT, repair.broke.hex);
	if (ledger_put_repair(ledger, &repair) < 0)
		return -1;
	hunt_replay(hunt);
	return 1;
}

/*
 * The root of a merged history has no parent to pass, and may fail only because
 * it lacks the project's files.
 */
static int doubt_root(struct hunt *hunt, const struct plan_result *result)
{
	const struct graph *graph = &hunt->range.graph;

	if (result->ending != ENDING_FOUND || oid_is_set(&hunt->root) ||
	    graph_parent_nr(graph, result->culprit))
		return 0;
	hunt->root = revs_oid(&hunt->range, result->culprit);
	warning("%.*s fails, but it is the root of a merged history; going on among the good commit's descendants",
		OID_SHORT, hunt->root.hex);
	hunt_replay(hunt);
	return 1;
}

/* The latest probe that the plan has taken as good, or NULL. */
static const struct probe_entry *find_last_good(const struct hunt *hunt)
{
	const struct ledger *ledger = &hunt->session->ledger;

	for (size_t i = ledger->probe_nr; i--;) {
		const struct probe_entry *entry = &ledger->probe[i];

		if (ledger_is_evidence(ledger, entry) &&
		    entry->result.verdict == VERDICT_GOOD &&
		    hunt_subject(hunt, entry) != NO_COMMIT)
			return entry;
	}
	return NULL;
}

/* If commits passed and now even the good end fails, the rig has broken. */
static int doubt_rig(struct hunt *hunt, const struct plan_result *result)
{
	struct ledger *ledger = &hunt->session->ledger;
	const struct oid witness = revs_oid(&hunt->range, result->witness);
	const struct probe_entry *good = find_last_good(hunt), *same;

	if (result->ending != ENDING_FAILS_EVERYWHERE || hunt->side || !good ||
	    !oid_list_contains(&ledger->original.good, &witness))
		return 0;
	same = ledger_last_probe(ledger, &good->start.commit);
	if (same->result.verdict != VERDICT_BAD)
		return 0;
	error("the recipe passed on %.*s earlier, and now fails there and on the %s end: %s",
	      OID_SHORT, good->start.commit.hex,
	      verdict_term(ledger, VERDICT_GOOD),
	      notice_failure_of(hunt, result->witness));
	hint("something outside the commits has changed, or the test does not pass on a fresh build");
	if (!ledger_put_void(ledger, good->start.serial))
		hunt_replay(hunt);
	return -1;
}

int review_result(struct hunt *hunt)
{
	static int (*const reviews[])(struct hunt *,
				      const struct plan_result *) = {
		undo_skew,
		doubt_root,
		doubt_rig,
		try_repair,
	};
	struct plan_result result;
	int ret = 0;

	plan_result(hunt->plan, &result);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(reviews); i++)
		ret = reviews[i](hunt, &result);
	return ret;
}
