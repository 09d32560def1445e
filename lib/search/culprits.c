#include "base/compat.h"
#include "search/culprits.h"
#include "search/failure.h"
#include "search/hollow.h"
#include "search/search-internal.h"
#include "report/phrases.h"
#include "session/hunted.h"
#include "session/marks.h"
#include "store/line-gist.h"

#define CANDIDATES_SHOWN 5

/* One search, for the tests that the earlier ones left unexplained. */
struct round {
	struct search_result result;
	size_t commit; /* its culprit, its newest candidate, or NO_COMMIT */

	/* That fail there; without one, all that it hunted. */
	struct strvec tests;
};

struct rounds {
	struct round *v;
	size_t nr, alloc;
	struct strvec left; /* hunted, and explained by none */
};

static bool is_found(const struct round *round)
{
	return round->result.outcome == OUTCOME_FOUND;
}

/* A line that differs from run to run tells nothing of the commit. */
static bool is_steady(const struct search *search, size_t commit,
		      const char *line)
{
	const struct search_journal *journal = &search->session->journal;
	size_t failures = 0, with_line = 0;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (!search_journal_is_evidence(journal, entry) ||
		    entry->result.verdict != VERDICT_BAD ||
		    search_commit_of(search, entry) != commit)
			continue;
		failures++;
		with_line += lines_have_same_values(
			&entry->result.failure_lines, line);
	}
	return with_line == failures;
}

/* Failures count as one although their values differ; let the user judge. */
static void compare_lines(const struct search *search, struct round *round)
{
	const struct probe_entry *run = failure_last_run(search, round->commit);
	const char *own = NULL, *theirs = NULL;

	if (run && round->commit != BAD_END &&
	    run->result.verdict == VERDICT_BAD)
		theirs = known_failure_find_difference(&search->failure,
						       &run->result, &own);
	if (theirs && is_steady(search, round->commit, own))
		strvec_pushf(
			&round->result.hints,
			"the culprit fails with: %s\nthe %s end fails with: %s\n"
			"if these are two bugs, %s picks out yours",
			own,
			verdict_term(&search->session->journal, VERDICT_BAD),
			theirs,
			search->session->recipe.is_command ?
				"--fail-pattern=<pattern>" :
				"'test --fail-pattern=<pattern>'");
}

static int run_round(struct search *search, struct rounds *rounds)
{
	struct round *round = ARRAY_PUSH(rounds->v, rounds->nr, rounds->alloc);
	const struct oid_list *candidates = &round->result.candidates;
	const struct hunted_tests *hunted;

	if (search_run(search, &round->result) < 0)
		return -1;
	hunted = search_journal_hunted(&search->session->journal);
	round->commit = NO_COMMIT;
	if (candidates->nr)
		round->commit = commit_range_find(
			&search->range, &candidates->v[candidates->nr - 1]);
	if (round->commit != NO_COMMIT)
		failure_tests_of(search, round->commit, false, &round->tests);
	names_add_renamed(&round->tests, hunted);
	names_narrow(&round->tests, &hunted->names, true);
	if (!round->tests.nr)
		strvec_append(&round->tests, &hunted->names);
	strvec_release(&rounds->left);
	names_filter(&hunted->names, &round->tests, false, &rounds->left);
	names_narrow(&rounds->left, &hunted->flaky, false);
	if (is_found(round))
		compare_lines(search, round);
	return 0;
}

static int start_round(struct search *search, const struct rounds *rounds)
{
	struct session *session = search->session;
	const struct round *last = &rounds->v[rounds->nr - 1];
	const struct strvec none = STRVEC_INIT;

	if (is_found(last)) {
		struct strbuf text = STRBUF_INIT;

		phrase_add_commit(&text, search->repo, &last->result.culprit);
		strbuf_addstr(&text, " breaks ");
		test_names_add(&text, &last->tests);
		note("%s; going on with the other tests", text.buf);
		strbuf_release(&text);
	}
	names_add(&session->hunt.explained, &last->tests);
	search->later_round = true;
	search->looked_further = false;
	memset(&search->first_failing, 0, sizeof(search->first_failing));
	oid_list_release(&search->examined);
	if (hunted_set_list(session, HUNTED_LIST(hiding), &none) < 0 ||
	    hunted_set_list(session, HUNTED_LIST(accompanying), &none) < 0)
		return -1;
	hunted_announce(session);
	search_replay(search);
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

PRINTF_LIKE(4, 5)
static void add_detail(struct search_result *result, const char *before,
		       const struct strvec *names, const char *fmt, ...)
{
	struct strbuf line = STRBUF_INIT;
	va_list ap;

	if (!names->nr)
		return;
	strbuf_addstr(&line, before);
	test_names_add(&line, names);
	va_start(ap, fmt);
	strbuf_vaddf(&line, fmt, ap);
	va_end(ap);
	strvec_take(&result->details, strbuf_detach(&line));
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
	add_detail(result, "for ", &round->tests, ": %s", round->result.reason);
	for (size_t i = 0; i < candidates->nr; i++) {
		if (i >= CANDIDATES_SHOWN - 1 && i + 1 < candidates->nr)
			continue;
		strbuf_addstr(&text, i >= CANDIDATES_SHOWN ?
					     "  and so on, up to " :
					     "  ");
		phrase_add_commit(&text, search->repo, &candidates->v[i]);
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
		add_detail(result, "hunted: ", &rounds->v[0].tests, "%s", "");
	if (oid_is_set(&journal->carry.commit) &&
	    !oid_is_set(&search->first_failing))
		add_detail(result, "older commits were judged with ",
			   &journal->carry.paths,
			   " from %.*s, which adds the test", OID_SHORT,
			   journal->carry.commit.hex);
	add_detail(result, "not explained: ", &rounds->left, "%s", "");
	if (rounds->left.nr && search->repo)
		strvec_push(
			&result->hints,
			"with --all, the search goes on until each hunted test has its culprit");
	add_detail(result, "not hunted: ", &hunted->at_good_end,
		   " (failing at the %s end too)",
		   verdict_term(journal, VERDICT_GOOD));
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

	strvec_release(&session->hunt.explained);
	if (oid_is_set(&result->culprit))
		mark_list_push(&wanted, &result->culprit, VERDICT_BAD);
	ret = hunted_update(session) < 0 ?
		      -1 :
		      marks_sync(session, &search->range, &wanted, NULL);
	mark_list_release(&wanted);
	return ret;
}

int culprits_find(struct search *search, struct search_result *result)
{
	struct rounds rounds = { .nr = 0 };
	int ret = run_round(search, &rounds);

	while (!ret && rounds.left.nr && search->session->journal.options.all) {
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
		hollow_verdicts_note(search, result);
	}
	for (size_t i = 0; i < rounds.nr; i++) {
		if (i)
			search_result_release(&rounds.v[i].result);
		strvec_release(&rounds.v[i].tests);
	}
	strvec_release(&rounds.left);
	free(rounds.v);
	return ret;
}
