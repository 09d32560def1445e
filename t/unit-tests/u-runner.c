#include "unit.h"
#include "runner/reader.h"
#include "runner/template.h"

#define MANY 100000

static void read_for(const struct strvec *wanted, const char *output,
		     bool failed, struct test_results *results)
{
	struct reader_setup setup = { .wanted = wanted };
	struct reader *reader = reader_new(&setup, NULL);

	memset(results, 0, sizeof(*results));
	reader_feed(reader, output, strlen(output));
	reader_finish(reader, failed, results);
	reader_free(reader);
}

static void read_output(const char *output, bool failed,
			struct test_results *results)
{
	read_for(NULL, output, failed, results);
}

/* What became of `name` in a failed run, beside one in which it failed. */
static enum test_outcome outcome(const char *output, const char *name,
				 const char *witness_output)
{
	struct test_results results, witness;
	enum test_outcome ret;

	read_output(output, true, &results);
	read_output(witness_output, true, &witness);
	assert_int_equal(test_results_outcome(&witness, name, &witness),
			 TEST_FAILED);
	ret = test_results_outcome(&results, name, &witness);
	test_results_release(&results);
	test_results_release(&witness);
	return ret;
}

static void check_name(const char *template, const char *line, const char *name)
{
	struct fields fields;

	assert_int_equal(
		template_match(template, line, line + strlen(line), &fields),
		!!name);
	if (!name)
		return;
	assert_int_equal(fields.name.len, strlen(name));
	assert_memory_equal(fields.name.text, name, strlen(name));
}

static void a_template_matches_whole_lines(void **state UNUSED)
{
	check_name("%n (%d ms)", "a (1 ms) b (22 ms)", "a (1 ms) b");
	check_name("%n (%d ms)", "a (1 ms) b", NULL);
	check_name("%n (%d ms)", "a ( ms)", NULL);
	check_name("%_%d%% %w %n", "\t 5% of all that", "all that");
	check_name("%n - %s", "a[b - c] - d", "a[b");
	check_name("%b - %s", "a[b - c] - d", "a[b - c]");
	check_name("%b - %s", "a[b - c", NULL);
}

#define GO_FAILS(test, package) \
	"--- FAIL: " test " (0.00s)\nFAIL\nFAIL\t" package "\t0.1s\n"

static void a_part_that_does_not_load_hides_only_its_tests(void **state UNUSED)
{
	const char *witness = GO_FAILS("TestAdd", "calc");

	assert_int_equal(outcome(GO_FAILS("TestAdd", "other"), "calc > TestAdd",
				 witness),
			 TEST_DID_NOT_FAIL);
	assert_int_equal(outcome("ok  \tcalc\t0.1s\nFAIL\tother [build failed]",
				 "calc > TestAdd", witness),
			 TEST_DID_NOT_FAIL);
	assert_int_equal(outcome("ok  \tother\t0.1s\nFAIL\tcalc [build failed]",
				 "calc > TestAdd", witness),
			 TEST_UNDECIDED);
	assert_int_equal(outcome("FAIL\tother [setup failed]", "calc > TestAdd",
				 witness),
			 TEST_UNDECIDED);
}

#define GTEST "[==========] Running 2 tests from 1 test suite.\n"
#define CRASH_IN(test) "[ RUN      ] " test "\n"
#define PASS(test) CRASH_IN(test) "[       OK ] " test " (0 ms)\n"

static void a_test_that_passed_before_a_crash_did_not_fail(void **state UNUSED)
{
	const char *witness = GTEST CRASH_IN("A.add");

	assert_int_equal(outcome(GTEST PASS("A.add") CRASH_IN("A.mul"), "A.add",
				 witness),
			 TEST_PASSED);
	assert_int_equal(outcome(GTEST CRASH_IN("A.mul"), "A.add", witness),
			 TEST_UNDECIDED);
}

#define CARGO_PASSES "running 1 test\ntest result: ok. 1 passed; 0 failed;\n"
#define CARGO_FAILS(test)                      \
	"running 1 test\nfailures:\n    " test \
	"\ntest result: FAILED. 0 passed; 1 failed;\n"

static void a_run_must_get_as_far_as_the_witness(void **state UNUSED)
{
	const char *witness = CARGO_PASSES CARGO_FAILS("add");

	assert_int_equal(outcome(CARGO_FAILS("mul"), "add", witness),
			 TEST_UNDECIDED);
	assert_int_equal(outcome(CARGO_PASSES, "add", witness), TEST_UNDECIDED);
	assert_int_equal(
		outcome(CARGO_PASSES CARGO_FAILS("mul"), "add", witness),
		TEST_DID_NOT_FAIL);
}

#define CARGO_STOPS(target) "error: test failed, to rerun pass `" target "`\n"
#define GRADLE_FAILS(task, test)                \
	"> Task :" task " FAILED\nC > " test    \
	" FAILED\n1 test completed, 1 failed\n" \
	"Execution failed for task ':" task "'.\n"

static void a_run_must_reach_the_target_of_the_witness(void **state UNUSED)
{
	const char *cargo = CARGO_FAILS("add") CARGO_STOPS("--test b");
	const char *gradle = GRADLE_FAILS("slow", "add");

	assert_int_equal(outcome(CARGO_FAILS("mul") CARGO_STOPS("--test a"),
				 "add", cargo),
			 TEST_UNDECIDED);
	assert_int_equal(outcome(CARGO_FAILS("mul") CARGO_STOPS("--test b"),
				 "add", cargo),
			 TEST_DID_NOT_FAIL);
	assert_int_equal(outcome(CARGO_FAILS("mul") CARGO_STOPS(
					 "--test a") "error: 1 target failed:",
				 "add", cargo),
			 TEST_DID_NOT_FAIL);
	assert_int_equal(
		outcome(GRADLE_FAILS("quick", "mul"), "C > add", gradle),
		TEST_UNDECIDED);
	assert_int_equal(outcome("> Task :slow\n" GRADLE_FAILS("quick", "mul"),
				 "C > add", gradle),
			 TEST_DID_NOT_FAIL);
}

/* A class that cannot be set up is not named when it can. */
static void what_is_never_listed_is_not_taken_to_be_absent(void **state UNUSED)
{
#define EQUALS_35 "==================================="
	assert_int_equal(
		outcome("test_a (m.C.test_a) ... ok\nRan 2 tests in 0.1s",
			"m.C",
			EQUALS_35 EQUALS_35
			"\nERROR: setUpClass (m.C)\nRan 2 tests in 0.1s"),
		TEST_DID_NOT_FAIL);
}

#define CTEST_FAILS(output)                                                  \
	"Test project /b\n1/1 Test #1: unit ....***Failed  0.1 sec\n" output \
	"0% tests passed, 1 tests failed out of 1\n"

static void the_failure_of_a_whole_says_nothing_of_a_part(void **state UNUSED)
{
	const char *whole = CTEST_FAILS(""),
		   *part = CTEST_FAILS(CARGO_FAILS("add"));

	assert_int_equal(outcome(whole, "unit > add", part), TEST_UNDECIDED);
	assert_int_equal(outcome(part, "unit", whole), TEST_UNDECIDED);
	assert_int_equal(
		outcome(CTEST_FAILS(CARGO_FAILS("mul")), "unit > add", part),
		TEST_DID_NOT_FAIL);
}

/* Every `step`th test fails, in rising or falling order. */
static void read_many(int step, bool falling, struct test_results *results)
{
	struct strbuf output = STRBUF_INIT;

	for (int i = 0; i < MANY; i += step)
		strbuf_addf(&output, "--- FAIL: Test%d (0.00s)\n",
			    falling ? MANY - step - i : i);
	strbuf_addstr(&output, "FAIL\nFAIL\tcalc\t0.1s");
	read_output(output.buf, true, results);
	strbuf_release(&output);
}

static void names_that_are_left_out_are_never_taken_to_pass(void **state UNUSED)
{
	struct test_results all, reversed, even;
	size_t decided = 0;

	read_many(1, false, &all);
	read_many(1, true, &reversed);
	read_many(2, false, &even);
	assert_in_range(all.failed.nr, LIMIT_TEST_NAMES - 10, LIMIT_TEST_NAMES);
	assert_true(all.cutoff && all.cutoff == reversed.cutoff);
	assert_true(strvec_equal(&all.failed, &reversed.failed));
	for (int i = 0; i < MANY; i += 37) {
		char *name = xstrfmt("calc > Test%d", i);

		assert_int_not_equal(test_results_outcome(&even, name, &all),
				     i % 2 ? TEST_FAILED : TEST_DID_NOT_FAIL);
		free(name);
	}
	for (size_t i = 0; i < all.failed.nr; i++)
		decided += test_results_outcome(&even, all.failed.v[i], &all) !=
			   TEST_UNDECIDED;
	assert_int_equal(decided, all.failed.nr);
	test_results_release(&all);
	test_results_release(&reversed);
	test_results_release(&even);
}

/* As "go test -v" prints many tests that all have one `result`. */
static void read_verbose(const struct strvec *wanted, const char *result,
			 struct test_results *results)
{
	struct strbuf output = STRBUF_INIT;
	bool failed = !strcmp(result, "FAIL");

	for (int i = 0; i < 5 * LIMIT_TEST_NAMES; i++)
		strbuf_addf(
			&output,
			"=== RUN   Test%d\n    a_test.go:1: got %d\n--- %s: Test%d (0.00s)\n",
			i, i, result, i);
	strbuf_addstr(&output, failed ? "FAIL\nFAIL\tcalc\t0.1s" :
					"PASS\nok  \tcalc\t0.1s");
	read_for(wanted, output.buf, failed, results);
	strbuf_release(&output);
}

static void nothing_is_left_out_of_the_wanted_tests(void **state UNUSED)
{
	struct strvec wanted = STRVEC_INIT, said = STRVEC_INIT;
	struct test_results failing, passing;

	for (int i = 4000; i < 4020; i++)
		strvec_pushf(&wanted, "calc > Test%d", i);
	read_verbose(&wanted, "FAIL", &failing);
	read_verbose(&wanted, "PASS", &passing);
	for (size_t i = 0; i < wanted.nr; i++) {
		assert_int_equal(
			test_results_outcome(&failing, wanted.v[i], &failing),
			TEST_FAILED);
		assert_int_equal(
			test_results_outcome(&passing, wanted.v[i], &failing),
			TEST_PASSED);
		test_results_said(&failing, wanted.v[i], &said);
	}
	assert_int_equal(said.nr, wanted.nr);
	assert_string_equal(said.v[0], "a_test.go:1: got 4000");
	assert_in_range(failing.said.nr, wanted.nr, 100);

	/* The other passes are not stored, and so not known to be absent. */
	assert_in_range(strlen(passing.passed), 1, 300);
	assert_int_equal(
		test_results_outcome(&passing, "calc > Test1", &failing),
		TEST_DID_NOT_FAIL);

	test_results_release(&passing);
	strvec_push(&wanted, "calc > TestGone");
	read_verbose(&wanted, "PASS", &passing);
	assert_int_equal(
		test_results_outcome(&passing, "calc > TestGone", &failing),
		TEST_NOT_RUN);
	test_results_release(&passing);
	test_results_release(&failing);
	strvec_release(&wanted);
	strvec_release(&said);
}

static void long_names_are_cut_and_stay_apart(void **state UNUSED)
{
	char *output = xstrfmt("not ok 1 - %01000d\nnot ok 2 - %01000d\n1..2",
			       1, 2);
	struct test_results results;

	read_output(output, true, &results);
	assert_int_equal(results.failed.nr, 2);
	assert_int_equal(strlen(results.failed.v[0]), LIMIT_TEST_NAME_BYTES);
	test_results_release(&results);
	free(output);
}

static void stray_lines_are_no_runner(void **state UNUSED)
{
	struct test_results results;

	read_output(
		"FAIL: a\nERROR: b\nFAIL c\nFAILED d - e\n--- FAIL: F (0.00s)\n[  FAILED  ] g (1 ms)\nok 1 second\n!!! BROKEN !!!\nrunning 3 tests",
		true, &results);
	assert_true(test_results_are_guessed(&results));
	test_results_release(&results);
}

/* The lines that newer and older versions of Surefire print. */
static void surefire_gives_one_name_in_all_versions(void **state UNUSED)
{
#define TOTALS "Tests run: 1, Failures: 1, Errors: 0, Skipped: 0"
	assert_int_equal(
		outcome(TOTALS
			", Time elapsed: 0.1 sec <<< FAILURE!\n"
			"add(calc.CalcTest)  Time elapsed: 0.1 sec  <<< FAILURE!\n" TOTALS,
			"calc.CalcTest.add",
			"[ERROR] " TOTALS
			", Time elapsed: 0.1 s <<< FAILURE! -- in calc.CalcTest\n"
			"[ERROR] calc.CalcTest.add -- Time elapsed: 0.1 s <<< FAILURE!\n"
			"[ERROR] " TOTALS),
		TEST_FAILED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_template_matches_whole_lines),
		cmocka_unit_test(
			a_part_that_does_not_load_hides_only_its_tests),
		cmocka_unit_test(
			a_test_that_passed_before_a_crash_did_not_fail),
		cmocka_unit_test(a_run_must_get_as_far_as_the_witness),
		cmocka_unit_test(the_failure_of_a_whole_says_nothing_of_a_part),
		cmocka_unit_test(
			names_that_are_left_out_are_never_taken_to_pass),
		cmocka_unit_test(a_run_must_reach_the_target_of_the_witness),
		cmocka_unit_test(
			what_is_never_listed_is_not_taken_to_be_absent),
		cmocka_unit_test(nothing_is_left_out_of_the_wanted_tests),
		cmocka_unit_test(long_names_are_cut_and_stay_apart),
		cmocka_unit_test(stray_lines_are_no_runner),
		cmocka_unit_test(surefire_gives_one_name_in_all_versions),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
