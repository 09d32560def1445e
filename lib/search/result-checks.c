#include "base/compat.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "search/new-test.h"
#include "search/other-tests.h"
#include "search/search-internal.h"

/* Whether the range is a plain line that ends at the only good end. */
static bool is_plain_line(const struct search *search)
{
	const struct graph *graph = &search->range.graph;

	for (size_t c = 0; c < search->range.inside; c++) {
		if (graph->start[c + 1] != c + 1)
			return false;
	}
	return search_get_ends(search)->good.nr == 1 &&
	       graph->flags[graph->nr - 1] & COMMIT_GOOD_END;
}

/* With skewed dates, git's list can hold ancestors of a good end. */
static int undo_skew(struct search *search, const struct plan_result *result)
{
	const struct oid_list *good = &search_get_ends(search)->good;
	struct oid oldest;
	int ret = 0;

	if (search->exact || !result->candidate_nr || is_plain_line(search))
		return 0;
	oldest = commit_range_oid(&search->range, result->candidate[0]);
	for (size_t i = 0; !ret && i < good->nr; i++)
		ret = commit_is_ancestor(search->repo, &oldest, &good->v[i]);
	if (ret <= 0)
		return ret;
	note("skewed dates put ancestors of the good commit in the range; leaving them out");
	search->exact = true;
	return search_load(search) < 0 ? -1 : 1;
}

static int try_repair(struct search *search, const struct plan_result *result)
{
	struct search_journal *journal = &search->session->journal;
	const struct search_repair repair = {
		.broke = commit_range_oid(&search->range, result->broke),
		.repaired = commit_range_oid(&search->range, result->repaired),
		.after = journal->probe_nr,
	};

	if (!journal->options.auto_fixup || result->outcome != PLAN_SKIPS ||
	    result->broke == NO_COMMIT || result->repaired == NO_COMMIT ||
	    journal->repair_nr >= MAX_REPAIRS)
		return 0;
	for (size_t i = 0; i < journal->repair_nr; i++) {
		/* Where a pick conflicts, the next commit is no repair. */
		if (search->repairs.v[i].applies[result->broke])
			return 0;
	}
	note("cherry-picking %.*s, which repaired the build, onto the commits from %.*s on",
	     OID_SHORT, repair.repaired.hex, OID_SHORT, repair.broke.hex);
	if (search_journal_put_repair(journal, &repair) < 0)
		return -1;
	search_replay(search);
	return 1;
}

/*
 * The root of a merged history has no parent to pass, and may fail only because
 * it lacks the project's files.
 */
static int check_root(struct search *search, const struct plan_result *result)
{
	const struct graph *graph = &search->range.graph;

	if (result->outcome != PLAN_FOUND || oid_is_set(&search->root) ||
	    graph_parent_nr(graph, result->culprit))
		return 0;
	search->root = commit_range_oid(&search->range, result->culprit);
	warning("%.*s fails, but it is the root of a merged history; going on among the good commit's descendants",
		OID_SHORT, search->root.hex);
	search_replay(search);
	return 1;
}

/* The latest probe that the plan has taken as good, or NULL. */
static const struct probe_entry *find_last_good(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->result.verdict == VERDICT_GOOD &&
		    search_commit_of(search, entry) != NO_COMMIT)
			return entry;
	}
	return NULL;
}

/* Whether a flaky search has seen only failures since `good`, and many. */
static bool only_fails_since(const struct search_journal *journal,
			     const struct probe_entry *good)
{
	const uint64_t too_many_for_chance = 50;

	return journal->probe_nr - good->start.serial >= too_many_for_chance;
}

/* If commits passed and now even the good end fails, the rig has broken. */
static int check_rig(struct search *search, const struct plan_result *result)
{
	struct search_journal *journal = &search->session->journal;
	const struct oid stopped_at = commit_range_oid(&search->range,
						       result->stopped_at);
	const struct probe_entry *good = find_last_good(search), *same;

	if (search->side || !good)
		return 0;
	if (result->outcome == PLAN_NO_CHANGE ?
		    !only_fails_since(journal, good) :
		    result->outcome != PLAN_FAILS_EVERYWHERE ||
			    !oid_list_contains(&journal->original.good,
					       &stopped_at))
		return 0;
	same = search_journal_last_probe(journal, &good->start.commit);
	if (same->result.verdict != VERDICT_BAD)
		return 0;
	error("the recipe passed on %s earlier, and now fails there and on the %s end: %s",
	      oid_short(&good->start.commit),
	      verdict_term(journal, VERDICT_GOOD),
	      search_failure_message(search, search_commit_of(search, same)));
	hint("something outside the %ss has changed, or the test does not pass on a fresh build",
	     search_noun(journal));
	if (!search_journal_put_void(journal, good->start.serial))
		search_replay(search);
	return -1;
}

/* The fresh builds may have shown other tests than stale ones did. */
static int check_new_test_again(struct search *search,
				const struct plan_result *result)
{
	int ret;

	if (result->outcome != PLAN_FOUND || !search->failure.by_name)
		return 0;
	oid_list_release(&search->examined);
	ret = new_test_check(search);
	if (ret > 0)
		search_replay(search);
	return ret ? ret : oid_is_set(&search->first_failing);
}

int result_check(struct search *search)
{
	static int (*const checks[])(struct search *,
				     const struct plan_result *) = {
		undo_skew,	   check_new_test_again,
		other_tests_check, check_root,
		check_rig,	   versions_check_other_end,
		try_repair,
	};
	struct plan_result result;
	int ret = 0;

	plan_result(search->plan, &result);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(checks); i++)
		ret = checks[i](search, &result);
	return ret;
}
