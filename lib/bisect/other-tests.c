#include "base/compat.h"
#include "bisect/failure.h"
#include "bisect/other-tests.h"
#include "bisect/search-internal.h"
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

	return !run || run->result.tests.summaries || run->result.tests.passed;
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
	if (!hunted->hiding.nr)
		find_hiding(search, result->culprit, &names);
	if (names.nr)
		return go_on_with(
			search, HUNTED_LIST(hiding), &names, result->culprit,
			"repairs",
			"whose failure may have hidden the hunted ones before it");
	if (!hunted->accompanying.nr && !search->looked_further)
		find_accompanying(search, result->culprit, &names);
	if (names.nr)
		return go_on_with(
			search, HUNTED_LIST(accompanying), &names,
			result->culprit, "also breaks",
			"which the bad end passes; looking whether the hunted tests were repaired with them");
	return 0;
}
