#include "base/compat.h"
#include "search/failure.h"
#include "search/other-tests.h"
#include "search/search-internal.h"
#include "report/phrases.h"
#include "session/hunted.h"

static void drop_tests_of(const struct search *search, size_t commit,
			  struct strvec *names)
{
	struct strvec failed = STRVEC_INIT;

	failure_tests_of(search, commit, false, &failed);
	names_add_renamed(&failed,
			  search_journal_hunted(&search->session->journal));
	names_narrow(names, &failed, false);
	strvec_release(&failed);
}

static bool shows_how_far_it_got(const struct search *search, size_t commit)
{
	const struct probe_entry *run = failure_last_run(search, commit);

	return !run || run->result.tests.summaries ||
	       run->result.tests.passed ||
	       test_results_are_guessed(&run->result.tests);
}

static bool passes_tests_of(const struct search *search,
			    const struct probe_result *run, size_t culprit)
{
	struct strvec tests = STRVEC_INIT;
	bool passes = false;

	failure_tests_of(search, culprit, false, &tests);
	names_narrow(&tests,
		     &search_journal_hunted(&search->session->journal)->names,
		     true);
	for (size_t i = 0; !passes && i < tests.nr; i++)
		passes = test_results_has_pass(&run->tests, tests.v[i]);
	strvec_release(&tests);
	return passes;
}

/*
 * Guessed names clear a parent only if it says that a hunted test passed, or if
 * the culprit shows all of its failure as well.
 */
static void doubt_guess(const struct search *search, size_t culprit,
			size_t parent, struct strvec *hiding)
{
	const struct probe_entry *run = failure_last_run(search, parent),
				 *bad = failure_last_run(search, culprit);
	struct strvec failed = STRVEC_INIT;

	if (!run || !test_results_are_guessed(&run->result.tests) ||
	    passes_tests_of(search, &run->result, culprit))
		return;
	failure_tests_of(search, parent, false, &failed);
	if (bad && !known_failure_says_more(&search->failure, &run->result,
					    &bad->result))
		drop_tests_of(search, culprit, &failed);
	names_add(hiding, &failed);
	strvec_release(&failed);
}

/*
 * A runner that prints no summary may have stopped at its first failure. If
 * that failure ends where ours starts, it may only have hidden ours.
 */
static void find_hiding(const struct search *search, size_t culprit,
			struct strvec *hiding)
{
	const uint32_t *p;

	for_each_parent (p, &search->range.graph, culprit) {
		if (!hiding->nr && !shows_how_far_it_got(search, *p))
			failure_tests_of(search, *p, true, hiding);
	}
	drop_tests_of(search, culprit, hiding);
	for_each_parent (p, &search->range.graph, culprit)
		doubt_guess(search, culprit, *p, hiding);
}

/*
 * If the culprit also breaks tests that work again at the bad end, it may have
 * broken them all for a while, and the hunted ones were broken anew later.
 */
static void find_accompanying(const struct search *search, size_t culprit,
			      struct strvec *accompanying)
{
	const struct probe_entry *end = failure_last_run(search, BAD_END);
	const uint32_t *p;

	if (!end || end->result.tests.state != TESTS_RAN ||
	    end->result.tests.cutoff)
		return;
	failure_tests_of(search, culprit, true, accompanying);
	drop_tests_of(search, BAD_END, accompanying);
	for_each_parent (p, &search->range.graph, culprit)
		drop_tests_of(search, *p, accompanying);
}

static int go_on_with(struct search *search, size_t list, struct strvec *names,
		      size_t culprit, const char *what, const char *then)
{
	const struct oid commit = commit_range_oid(&search->range, culprit);
	struct strbuf text = STRBUF_INIT;
	int ret = hunted_set_list(search->session, list, names);

	phrase_add_commit(&text, search->repo, &commit);
	strbuf_addf(&text, " %s ", what);
	test_names_add(&text, names);
	note("%s, %s", text.buf, then);
	strbuf_release(&text);
	strvec_release(names);
	search_replay(search);
	return ret < 0 ? -1 : 1;
}

int other_tests_check(struct search *search, const struct plan_result *result)
{
	const struct hunted_tests *hunted =
		search_journal_hunted(&search->session->journal);
	struct strvec names = STRVEC_INIT;

	if (!search->failure.by_name || search->side)
		return 0;
	/* No commit passes after that stretch, so its first is the culprit. */
	if (result->outcome != PLAN_FOUND && hunted->accompanying.nr) {
		search->looked_further = true;
		if (hunted_set_list(search->session, HUNTED_LIST(accompanying),
				    &names) < 0)
			return -1;
		search_replay(search);
		return 1;
	}
	if (result->outcome != PLAN_FOUND)
		return 0;
	find_hiding(search, result->culprit, &names);
	names_narrow(&names, &hunted->hiding, false);
	if (names.nr) {
		names_add(&names, &hunted->hiding);
		return go_on_with(search, HUNTED_LIST(hiding), &names,
				  result->culprit, "follows a failure of",
				  "which may have hidden the hunted tests");
	}
	strvec_release(&names);
	if (!hunted->accompanying.nr && !search->looked_further)
		find_accompanying(search, result->culprit, &names);
	if (names.nr)
		return go_on_with(
			search, HUNTED_LIST(accompanying), &names,
			result->culprit, "also breaks",
			"which the bad end passes; looking whether the hunted tests were repaired with them");
	return 0;
}
