#include "base/compat.h"
#include "judge/hunted.h"
#include "judge/verdict.h"

/* By its text, since an edit of the recipe may move it. */
bool runs_end_in_one_step(const struct probe_result *a,
			  const struct probe_result *b)
{
	const struct step_result *x = probe_result_step(a),
				 *y = probe_result_step(b);

	if (!x || !y)
		return x == y;
	return !strcmp(x->verb, y->verb) && !strcmp(x->command, y->command);
}

bool failures_end_alike(const struct probe_result *a,
			const struct probe_result *b)
{
	return runs_end_in_one_step(a, b) &&
	       probe_result_status(a) == probe_result_status(b);
}

bool judge_any_is(enum test_outcome outcome, const struct probe_result *run,
		  const struct strvec *tests,
		  const struct probe_result *witness)
{
	for (size_t i = 0; i < tests->nr; i++) {
		if (test_results_outcome(&run->tests, tests->v[i],
					 &witness->tests) == outcome)
			return true;
	}
	return false;
}

enum verdict judge_for_tests(const struct probe_result *run,
			     const struct strvec *tests,
			     const struct probe_result *witness)
{
	if (!tests->nr || !run->tests.failed.nr ||
	    run->judged_by != JUDGED_BY_STATUS)
		return run->verdict;
	if (judge_any_is(TEST_FAILED, run, tests, witness))
		return VERDICT_BAD;
	return judge_any_is(TEST_UNDECIDED, run, tests, witness) &&
			       !judge_any_is(TEST_PASSED, run, tests, witness) ?
		       VERDICT_SKIP :
		       VERDICT_GOOD;
}

/* The run in which the hunted tests failed, if they judge `entry`; or NULL. */
static const struct probe_result *witness_for(
	const struct search_journal *journal, const struct probe_entry *entry)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct probe_result *witness;

	if (!hunted->names.nr || entry->result.judged_by != JUDGED_BY_STATUS)
		return NULL;
	witness = &journal->probe[hunted->witness - 1].result;
	if (entry->own_verdict == VERDICT_GOOD ||
	    (entry->own_verdict == VERDICT_BAD &&
	     runs_end_in_one_step(&entry->result, witness)))
		return witness;
	return NULL;
}

bool judge_selects_nothing(const struct search_journal *journal,
			   const struct probe_entry *entry)
{
	const struct probe_result *witness = witness_for(journal, entry);
	const struct strvec *hunted = &search_journal_hunted(journal)->names;
	const struct probe_result *run = &entry->result;

	return witness && entry->start.selected.nr &&
	       run->tests.state != TESTS_NOT_LOADED &&
	       !judge_any_is(TEST_FAILED, run, hunted, witness) &&
	       !judge_any_is(TEST_PASSED, run, hunted, witness);
}

static enum verdict skip(struct strbuf *why, const struct test_results *tests)
{
	if (tests->state == TESTS_NONE) {
		strbuf_addstr(why, "no test ran");
	} else if (tests->state == TESTS_NOT_LOADED) {
		strbuf_addstr(why,
			      "the code or the tests did not compile or load");
	} else if (!tests->failed.nr) {
		strbuf_addstr(why, "the command failed, and named no test");
	} else {
		strbuf_addstr(why,
			      "the hunted tests may have had no chance after ");
		test_names_add(why, &tests->failed);
	}
	return VERDICT_SKIP;
}

static enum verdict judge_run(const struct hunted_tests *hunted,
			      const struct probe_result *witness,
			      const struct probe_result *run,
			      struct strbuf *why)
{
	const struct test_results *tests = &run->tests;
	enum verdict verdict = judge_for_tests(run, &hunted->names, witness);

	/* With no failed test, the status is that of something else. */
	if (!tests->failed.nr)
		return verdict == VERDICT_GOOD && tests->state != TESTS_NONE ?
			       VERDICT_GOOD :
			       skip(why, tests);
	if (verdict == VERDICT_BAD || run->verdict == VERDICT_GOOD)
		return run->verdict;
	if (verdict == VERDICT_SKIP ||
	    (judge_any_is(TEST_FAILED, run, &hunted->hiding, witness) &&
	     !judge_any_is(TEST_PASSED, run, &hunted->names, witness)))
		return skip(why, tests);
	strbuf_addstr(why, "only other tests failed: ");
	test_names_add(why, &tests->failed);
	return VERDICT_GOOD;
}

void judge_probe(const struct search_journal *journal,
		 struct probe_entry *entry)
{
	const struct probe_result *witness = witness_for(journal, entry);
	struct probe_result *result = &entry->result;
	struct strbuf why = STRBUF_INIT;

	if (result->judged_by != JUDGED_BY_STATUS)
		return;
	result->verdict = entry->own_verdict;
	if (judge_selects_nothing(journal, entry)) {
		result->verdict = VERDICT_SKIP;
		strbuf_addstr(&why, "no hunted test was seen to run alone");
	} else if (witness) {
		result->verdict = judge_run(search_journal_hunted(journal),
					    witness, result, &why);
	}
	xstrset(&result->reason, why.len ? why.buf : entry->own_reason);
	strbuf_release(&why);
}

void judge_journal(struct search_journal *journal)
{
	for (size_t i = 0; i < journal->probe_nr; i++)
		judge_probe(journal, &journal->probe[i]);
}
