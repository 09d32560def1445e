/* Which tests are hunted, and the verdicts that they give. */

#include "unit.h"

#include "judge-fixture.h"
#include "judge/hunted.h"
#include "judge/verdict.h"

enum {
	GOOD_END = 1,
	MIDDLE,
	BAD_END
};

#define ADD_FAILS FAIL("add") PASS("mul") END(2)
#define MUL_FAILS PASS("add") FAIL("mul") END(2)
#define BOTH_FAIL FAIL("add") FAIL("mul") END(2)
#define BOTH_PASS PASS("add") PASS("mul") END(2)

struct search {
	struct search_journal journal;
	struct hunt hunt;
	struct hunted_tests hunted;
	struct probe_start next; /* how the next probe is started */
};

static struct oid oid_of(int commit)
{
	char *hex = xstrfmt("%040d", commit);
	struct oid oid;

	assert_non_null(oid_parse(&oid, hex));
	free(hex);
	return oid;
}

static int start_search(void **state)
{
	struct search *search = xcalloc(1, sizeof(*search));
	struct oid good = oid_of(GOOD_END);
	const struct search_ends ends = { oid_of(BAD_END), { &good, 1, 1 } };

	*state = search;
	if (search_journal_open(&search->journal, NULL) < 0)
		return -1;
	search->journal.started = true;
	return search_journal_put(&search->journal, RECORD_ENDS, &ends);
}

static int end_search(void **state)
{
	struct search *search = *state;

	search_journal_release(&search->journal);
	strvec_release(&search->hunt.done);
	members_release(hunted_tests_members, &search->hunted);
	free(search);
	return 0;
}

static void choose(struct search *search)
{
	hunted_choose(&search->hunted, &search->journal, &search->hunt);
	assert_int_equal(search_journal_put(&search->journal, RECORD_HUNTED,
					    &search->hunted),
			 0);
	judge_journal(&search->journal);
}

/* Record and release `run`, and judge all probes again. */
static const struct probe_result *record(struct search *search, int commit,
					 struct probe_result run)
{
	struct search_journal *journal = &search->journal;
	struct probe_start *start = &search->next;
	const struct probe_entry *entry;

	start->commit = oid_of(commit);
	start->purpose = xstrdup("search");
	assert_int_equal(search_journal_put_probe(journal, start), 0);
	assert_int_equal(
		search_journal_put_step(journal, start->serial, 0, run.step),
		0);
	assert_int_equal(search_journal_put_verdict(journal, start->serial,
						    &run, NULL, 0),
			 0);
	entry = &journal->probe[start->serial - 1];
	hunted_learn(&search->hunted, journal, &search->hunt, entry);
	choose(search);
	probe_start_release(start);
	memset(start, 0, sizeof(*start));
	probe_result_release(&run);
	return &entry->result;
}

static const struct probe_result *probe(struct search *search, int commit,
					const char *output)
{
	return record(search, commit, tap_run(output));
}

/* Each run is of a commit of its own, so that no test looks flaky. */
static void check_run(struct search *search, struct probe_result run,
		      enum verdict verdict, const char *reason)
{
	const struct probe_result *judged =
		record(search, BAD_END + (int)search->journal.probe_nr, run);

	assert_int_equal(judged->verdict, verdict);
	assert_string_equal(judged->reason ? judged->reason : "", reason);
}

static void only_hunted_tests_decide(void **state)
{
	probe(*state, BAD_END, ADD_FAILS);
	check_run(*state, tap_run(BOTH_PASS), VERDICT_GOOD, "");
	check_run(*state, tap_run(ADD_FAILS), VERDICT_BAD, "");
	check_run(*state, tap_run(BOTH_FAIL), VERDICT_BAD, "");
	check_run(*state, tap_run(MUL_FAILS), VERDICT_GOOD,
		  "only other tests failed: mul");
	check_run(*state, tap_run(FAIL("mul") END(1)), VERDICT_GOOD,
		  "only other tests failed: mul");
	check_run(*state, tap_run(PASS("add") FAIL("mul") STOP), VERDICT_GOOD,
		  "only other tests failed: mul");
}

static void a_run_that_gave_them_no_chance_is_a_skip(void **state)
{
	probe(*state, BAD_END, ADD_FAILS);
	check_run(*state, tap_run(FAIL("mul") STOP), VERDICT_SKIP,
		  "the hunted tests may have had no chance after mul");
	check_run(*state, tap_run(END(0)), VERDICT_SKIP, "no test ran");
	check_run(*state, run_of(2, "cannot start\n"), VERDICT_SKIP,
		  "the command failed, and named no test");
	check_run(*state, run_of(1, "FAIL\tcalc [build failed]\n"),
		  VERDICT_SKIP,
		  "the code or the tests did not compile or load");
}

static void so_is_one_with_a_failure_that_hides_them(void **state)
{
	struct search *search = *state;

	strvec_push(&search->hunted.hiding, "mul");
	probe(search, BAD_END, ADD_FAILS);
	check_run(search, tap_run(FAIL("mul") END(1)), VERDICT_SKIP,
		  "the hunted tests may have had no chance after mul");
	check_run(search, tap_run(MUL_FAILS), VERDICT_GOOD,
		  "only other tests failed: mul");
	check_run(search, tap_run(BOTH_FAIL), VERDICT_BAD, "");
}

static void check_selected(struct search *search, const char *output,
			   enum verdict verdict, const char *reason)
{
	strvec_push(&search->next.selected, "add");
	check_run(search, tap_run(output), verdict, reason);
}

static void a_selected_run_must_name_a_hunted_test(void **state)
{
	const char *none = "no hunted test was seen to run alone";

	probe(*state, BAD_END, ADD_FAILS);
	check_selected(*state, PASS("add") END(1), VERDICT_GOOD, "");
	check_selected(*state, FAIL("add") END(1), VERDICT_BAD, "");
	check_selected(*state, SKIP("add") END(1), VERDICT_SKIP, none);
	check_selected(*state, PASS("mul") END(1), VERDICT_SKIP, none);
	check_selected(*state, "", VERDICT_SKIP, none);
}

static void other_steps_and_patterns_keep_their_verdicts(void **state)
{
	struct probe_result by_pattern = tap_run(MUL_FAILS);
	struct probe_result other_step = tap_run(MUL_FAILS);

	by_pattern.judged_by = JUDGED_BY_RECIPE;
	xstrset(&other_step.step->command, "lint");
	probe(*state, BAD_END, ADD_FAILS);
	check_run(*state, by_pattern, VERDICT_BAD, "");
	check_run(*state, other_step, VERDICT_BAD, "");
}

static void a_verdict_follows_the_choice_of_tests(void **state)
{
	struct search *search = *state;
	struct probe_result run = tap_run(MUL_FAILS);
	const struct probe_entry *first;

	run.reason = xstrdup("exit 1");
	assert_int_equal(record(search, MIDDLE, run)->verdict, VERDICT_BAD);
	probe(search, BAD_END, ADD_FAILS);
	first = search->journal.probe;
	assert_int_equal(first->result.verdict, VERDICT_GOOD);
	search->hunt.by_status = true;
	choose(search);
	check_names(&search->hunted.names, "");
	assert_int_equal(first->result.verdict, VERDICT_BAD);
	assert_string_equal(first->result.reason, "exit 1");
}

static void what_fails_at_the_bad_end_is_hunted(void **state)
{
	struct search *search = *state;

	probe(search, MIDDLE, FAIL("div") END(1));
	check_names(&search->hunted.names, "");
	probe(search, BAD_END, BOTH_FAIL);
	check_names(&search->hunted.names, "add mul");
	assert_int_equal(search->hunted.witness, 2);
}

static void but_only_with_its_own_files_and_command(void **state)
{
	struct search *search = *state;

	search->next.tests_of = oid_of(MIDDLE);
	probe(search, BAD_END, BOTH_FAIL);
	strvec_push(&search->next.selected, "add");
	probe(search, BAD_END, BOTH_FAIL);
	search->next.manual = true;
	probe(search, BAD_END, BOTH_FAIL);
	check_names(&search->hunted.names, "");
}

static void what_fails_at_a_good_end_too_is_not(void **state)
{
	struct search *search = *state;

	probe(search, BAD_END, BOTH_FAIL);
	assert_int_equal(probe(search, GOOD_END, MUL_FAILS)->verdict,
			 VERDICT_GOOD);
	check_names(&search->hunted.names, "add");
	check_names(&search->hunted.at_good_end, "mul");
}

static void unless_no_test_would_be_left(void **state)
{
	struct search *search = *state;

	probe(search, BAD_END, BOTH_FAIL);
	assert_int_equal(probe(search, GOOD_END, BOTH_FAIL)->verdict,
			 VERDICT_BAD);
	check_names(&search->hunted.names, "add mul");
	check_names(&search->hunted.at_good_end, "");
}

static void a_test_that_fails_by_chance_is_not_hunted(void **state)
{
	struct search *search = *state;

	probe(search, BAD_END, BOTH_FAIL);
	probe(search, BAD_END, ADD_FAILS);
	check_names(&search->hunted.flaky, "mul");
	check_names(&search->hunted.names, "add");
}

static void another_build_or_an_early_stop_is_no_chance(void **state)
{
	struct search *search = *state;
	struct probe_result rebuilt = tap_run(ADD_FAILS);

	rebuilt.fresh = true;
	probe(search, BAD_END, BOTH_FAIL);
	record(search, BAD_END, rebuilt);
	probe(search, BAD_END, FAIL("add") STOP);
	search->next.tests_of = oid_of(MIDDLE);
	probe(search, BAD_END, ADD_FAILS);
	check_names(&search->hunted.flaky, "");
	check_names(&search->hunted.names, "add mul");
}

static void a_test_is_hunted_under_each_of_its_names(void **state)
{
	struct search *search = *state;

	strvec_pushl(&search->hunted.renames, "sum", "plus", "plus", "add",
		     "times", "mul", NULL);
	probe(search, BAD_END, ADD_FAILS);
	check_names(&search->hunted.names, "add plus sum");
	check_run(search, tap_run(FAIL("sum") END(1)), VERDICT_BAD, "");
}

static void a_later_round_hunts_the_tests_that_are_left(void **state)
{
	struct search *search = *state;

	strvec_push(&search->hunt.done, "add");
	probe(search, BAD_END, BOTH_FAIL);
	check_names(&search->hunted.names, "mul");
}

#define TEST(name) \
	cmocka_unit_test_setup_teardown(name, start_search, end_search)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(only_hunted_tests_decide),
		TEST(a_run_that_gave_them_no_chance_is_a_skip),
		TEST(so_is_one_with_a_failure_that_hides_them),
		TEST(a_selected_run_must_name_a_hunted_test),
		TEST(other_steps_and_patterns_keep_their_verdicts),
		TEST(a_verdict_follows_the_choice_of_tests),
		TEST(what_fails_at_the_bad_end_is_hunted),
		TEST(but_only_with_its_own_files_and_command),
		TEST(what_fails_at_a_good_end_too_is_not),
		TEST(unless_no_test_would_be_left),
		TEST(a_test_that_fails_by_chance_is_not_hunted),
		TEST(another_build_or_an_early_stop_is_no_chance),
		TEST(a_test_is_hunted_under_each_of_its_names),
		TEST(a_later_round_hunts_the_tests_that_are_left),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
