#include "base/compat.h"
#include "result/result.h"
#include "bisect/bisect.h"
#include "report/phrases.h"
#include "session/hunted.h"
#include "session/marks.h"
#include "store/line-gist.h"

#define CANDIDATES_SHOWN 5

/* Without --all, the search gives up after so many without a culprit. */
#define MOST_ROUNDS 3

/* One search, for the tests that the earlier ones left unexplained. */
struct round {
	struct search_result result;
	size_t commit; /* its culprit, its newest candidate, or NO_COMMIT */

	/* That fail there; without one, all that it hunted. */
	struct strvec tests;
	char *revert; /* what --check-revert has shown, or NULL */
};

struct rounds {
	struct round *v;
	size_t nr, alloc;
	struct strvec left; /* hunted, and explained by none */
	struct strvec unselected; /* hunted, but too many to run */
};

static bool is_found(const struct round *round)
{
	return round->result.outcome == OUTCOME_FOUND;
}

static int run_search(struct search *search, struct search_result *result)
{
	return search_run(search) < 0 ? -1 : result_describe(search, result);
}

int side_search_run(struct pool *pool, const struct side_search *side,
		    struct search_result *result)
{
	struct search search = { .session = pool->session,
				 .pool = pool,
				 .side = side };
	int ret = search_load(&search) < 0 ? -1 : run_search(&search, result);

	if (pool_drain(pool) < 0)
		ret = -1;
	search_release(&search);
	return ret;
}

static int run_round(struct search *search, struct rounds *rounds)
{
	struct round *round = ARRAY_PUSH(rounds->v, rounds->nr, rounds->alloc);
	const struct oid_list *candidates = &round->result.candidates;
	const struct hunted_tests *hunted;
	const struct probe_entry *failure;

	if (run_search(search, &round->result) < 0)
		return -1;
	hunted = search_journal_hunted(&search->session->journal);
	round->commit = NO_COMMIT;
	if (candidates->nr)
		round->commit = commit_range_find(
			&search->range, &candidates->v[candidates->nr - 1]);
	failure = search_last_failure(search, round->commit);
	if (failure)
		strvec_append(&round->tests, &failure->result.tests.failed);
	names_add_renamed(&round->tests, hunted);
	names_narrow(&round->tests, &hunted->names, true);
	if (!round->tests.nr)
		strvec_append(&round->tests, &hunted->names);
	strvec_release(&rounds->left);
	names_filter(&hunted->names, &round->tests, false, &rounds->left);
	names_narrow(&rounds->left, &hunted->flaky, false);
	strvec_release(&rounds->unselected);
	/* Of the tests that did not run there, nothing is known. */
	if (failure && failure->start.selected.nr && is_found(round)) {
		names_filter(&rounds->left, &failure->start.selected, false,
			     &rounds->unselected);
		names_narrow(&rounds->left, &failure->start.selected, true);
	}
	if (is_found(round))
		round->revert = result_describe_revert(search, &round->result);
	return 0;
}

static int start_round(struct search *search, const struct rounds *rounds)
{
	struct session *session = search->session;
	const struct round *last = &rounds->v[rounds->nr - 1];
	struct hunted_tests hunted = hunted_copy(session);

	if (is_found(last))
		note("%s breaks %s; going on with the other tests",
		     commit_text(search->repo, &last->result.culprit),
		     names_text(&last->tests));
	else
		note("no culprit for %s; going on with the other tests\n%s",
		     names_text(&last->tests), last->result.reason);
	names_add(&session->hunt.done, &last->tests);
	search->later_round = true;
	strvec_release(&hunted.hiding);
	if (hunted_record(session, &hunted) < 0)
		return -1;
	hunted_announce(session);
	search_replay(search, NULL);
	return 0;
}

/* Culprits first, and the oldest first: it has the highest number. */
static int compare_rounds(const void *a, const void *b)
{
	const struct round *x = a, *y = b;

	if (is_found(x) != is_found(y))
		return is_found(x) ? -1 : 1;
	if (x->result.outcome != y->result.outcome)
		return x->result.outcome < y->result.outcome ? -1 : 1;
	return (x->commit < y->commit) - (x->commit > y->commit);
}

static void add_detail(struct search_result *result, const char *before,
		       const struct strvec *names, const char *after)
{
	if (names->nr)
		strvec_pushf(&result->details, "%s%s%s", before,
			     names_text(names), after);
}

static void add_round(const struct search *search, const struct round *round,
		      struct search_result *result)
{
	const struct oid_list *candidates = &round->result.candidates;
	struct strbuf text = STRBUF_INIT;

	if (is_found(round)) {
		oid_list_push(&result->culprits, &round->result.culprit);
		strvec_join(&round->tests, '\n', &text);
		strvec_take(&result->culprit_tests, strbuf_detach(&text));
		return;
	}
	if (round->result.reason == result->reason)
		return;
	add_detail(result, "for ", &round->tests,
		   tempfmt(": %s", round->result.reason));
	for (size_t i = 0; i < candidates->nr; i++) {
		if (i >= CANDIDATES_SHOWN - 1 && i + 1 < candidates->nr)
			continue;
		strbuf_addf(&text, "%s%s",
			    i >= CANDIDATES_SHOWN ? "  and so on, up to " :
						    "  ",
			    commit_text(search->repo, &candidates->v[i]));
		strvec_take(&result->details, strbuf_detach(&text));
	}
}

static void describe_tests(const struct search *search,
			   const struct rounds *rounds,
			   struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	struct strvec flaky = STRVEC_INIT;

	if (result->outcome == OUTCOME_NARROWED)
		add_detail(result, "hunted: ", &rounds->v[0].tests, "");
	add_detail(result, "not explained: ", &rounds->left, "");
	if (rounds->left.nr && search->repo)
		strvec_push(
			&result->hints,
			"with --all, the search goes on until each hunted test has its culprit");
	add_detail(result, "failing too, but not run: ", &rounds->unselected,
		   " (--all runs them)");
	add_detail(result, "not hunted: ", &hunted->not_yours,
		   " (failing without your changes too)");
	add_detail(result, "not hunted: ", &hunted->at_good_end,
		   tempfmt(" (failing at the %s end too)",
			   verdict_term(journal, VERDICT_GOOD)));
	names_filter(&hunted->flaky, &hunted->names, false, &flaky);
	add_detail(result, "not hunted: ", &flaky, " (flaky)");
	strvec_release(&flaky);
}

/*
 * Leave the journal's verdicts, and git's marks, as those of the first culprit.
 */
static int return_to_first(struct search *search,
			   const struct search_result *result)
{
	struct session *session = search->session;
	struct mark_list wanted = { 0 };
	int ret;

	strvec_release(&session->hunt.done);
	if (oid_is_set(&result->culprit))
		mark_list_push(&wanted, &result->culprit, VERDICT_BAD);
	ret = hunted_update(session) < 0 ?
		      -1 :
		      marks_sync(session, &search->range, &wanted, NULL);
	mark_list_release(&wanted);
	return ret;
}

static bool goes_on(const struct search *search, const struct rounds *rounds)
{
	return search->session->journal.options.all ||
	       (!is_found(&rounds->v[rounds->nr - 1]) &&
		rounds->nr < MOST_ROUNDS);
}

int culprits_find(struct search *search, struct search_result *result)
{
	struct rounds rounds = { .nr = 0 };
	int ret = run_round(search, &rounds);

	while (!ret && rounds.left.nr && goes_on(search, &rounds)) {
		ret = start_round(search, &rounds);
		if (!ret)
			ret = run_round(search, &rounds);
	}
	qsort(rounds.v, rounds.nr, sizeof(*rounds.v), compare_rounds);
	*result = rounds.v[0].result;
	if (!ret && rounds.nr > 1)
		ret = return_to_first(search, result);
	for (size_t i = 0; !ret && i < rounds.nr; i++)
		add_round(search, &rounds.v[i], result);
	if (!ret) {
		describe_tests(search, &rounds, result);
		if (search->repo)
			result_note_lock_file(search->session, result);
	}
	for (size_t i = 0; !ret && i < rounds.nr && rounds.v[i].revert; i++)
		strvec_pushf(&result->details, "%.*s%s%s",
			     result->culprits.nr > 1 ? OID_SHORT : 0,
			     rounds.v[i].result.culprit.hex,
			     result->culprits.nr > 1 ? " " : "",
			     rounds.v[i].revert);
	for (size_t i = 0; i < rounds.nr; i++) {
		if (i)
			search_result_release(&rounds.v[i].result);
		strvec_release(&rounds.v[i].tests);
		free(rounds.v[i].revert);
	}
	strvec_release(&rounds.left);
	strvec_release(&rounds.unselected);
	free(rounds.v);
	return ret;
}
