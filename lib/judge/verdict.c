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

unsigned judge_outcomes(const struct probe_result *run,
			const struct strvec *tests,
			const struct probe_result *witness)
{
	unsigned seen = 0;

	for (size_t i = 0; i < tests->nr; i++)
		seen |= test_results_outcome(&run->tests, tests->v[i],
					     &witness->tests);
	return seen;
}

enum verdict judge_for_tests(const struct probe_result *run,
			     const struct strvec *tests,
			     const struct probe_result *witness)
{
	unsigned seen;

	if (!tests->nr || !run->tests.failed.nr ||
	    run->judged_by != JUDGED_BY_STATUS)
		return run->verdict;
	seen = judge_outcomes(run, tests, witness);
	if (seen & TEST_FAILED)
		return VERDICT_BAD;
	return seen & TEST_UNDECIDED && !(seen & TEST_PASSED) ? VERDICT_SKIP :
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

/* The outcomes of the hunted tests, if they judge `entry`; else 0. */
static unsigned hunted_outcomes(const struct search_journal *journal,
				const struct probe_entry *entry)
{
	const struct probe_result *witness = witness_for(journal, entry);
	const struct strvec *names = &search_journal_hunted(journal)->names;

	return witness ? judge_outcomes(&entry->result, names, witness) : 0;
}

bool judge_selects_nothing(const struct search_journal *journal,
			   const struct probe_entry *entry)
{
	unsigned seen = entry->start.selected.nr ?
				hunted_outcomes(journal, entry) :
				0;

	if (entry->start.selected.nr &&
	    !search_journal_hunted(journal)->names.nr)
		return entry->own_verdict == VERDICT_GOOD &&
		       test_results_outcome(
			       &entry->result.tests, entry->start.selected.v[0],
			       &entry->result.tests) != TEST_PASSED;
	return seen && !(seen & (TEST_FAILED | TEST_PASSED)) &&
	       entry->result.tests.state != TESTS_NOT_LOADED;
}

bool judge_passes_by_name(const struct search_journal *journal,
			  const struct probe_entry *entry)
{
	return hunted_outcomes(journal, entry) & TEST_PASSED;
}

static const char *why_skipped(const struct test_results *tests)
{
	if (tests->state == TESTS_NONE)
		return "no test ran";
	if (tests->state == TESTS_NOT_LOADED)
		return "the code or the tests did not compile or load";
	if (!tests->failed.nr)
		return "the command failed, and named no test";
	return tempfmt("the hunted tests may have had no chance after %s",
		       names_text(&tests->failed));
}

static enum verdict judge_run(const struct hunted_tests *hunted,
			      const struct probe_result *witness,
			      const struct probe_result *run)
{
	enum verdict verdict = judge_for_tests(run, &hunted->names, witness);

	/* With no failed test, the status is that of something else. */
	if (!run->tests.failed.nr)
		return verdict == VERDICT_GOOD &&
				       run->tests.state != TESTS_NONE ?
			       VERDICT_GOOD :
			       VERDICT_SKIP;
	if (verdict == VERDICT_BAD || run->verdict == VERDICT_GOOD)
		return run->verdict;
	if (judge_outcomes(run, &hunted->hiding, witness) & TEST_FAILED &&
	    !(judge_outcomes(run, &hunted->names, witness) & TEST_PASSED))
		return VERDICT_SKIP;
	return verdict;
}

enum verdict judge_mirror(const struct search_journal *journal,
			  const struct probe_entry *entry, enum verdict verdict)
{
	/* A person answers in the search's terms, and a measurement has none.
	 */
	if (!journal->start.finds_fix || entry->result.answer ||
	    journal->recipe.compares)
		return verdict;
	return verdict_opposite(verdict);
}

void judge_probe(const struct search_journal *journal,
		 struct probe_entry *entry)
{
	const struct probe_result *witness = witness_for(journal, entry);
	struct probe_result *result = &entry->result;
	struct strvec difference = STRVEC_INIT;
	const char *why = entry->own_reason;

	if (!entry->ended || result->answer)
		return;
	result->verdict = entry->own_verdict;
	if (witness)
		result->verdict = judge_run(search_journal_hunted(journal),
					    witness, result);
	if (judge_selects_nothing(journal, entry)) {
		result->verdict = VERDICT_SKIP;
		why = "no hunted test was seen to run alone";
	} else if (result->verdict != entry->own_verdict) {
		why = result->verdict == VERDICT_SKIP ?
			      why_skipped(&result->tests) :
			      tempfmt("only other tests failed: %s",
				      names_text(&result->tests.failed));
	} else if (result->output && result->verdict == VERDICT_GOOD &&
		   output_differs(journal, result, &difference)) {
		result->verdict = VERDICT_BAD;
		why = "its output is not that of the good end";
	}
	result->verdict = judge_mirror(journal, entry, result->verdict);
	xstrset(&result->reason, why);
	strvec_release(&difference);
}

void judge_journal(struct search_journal *journal)
{
	for (size_t i = 0; i < journal->probe_nr; i++)
		judge_probe(journal, &journal->probe[i]);
}
