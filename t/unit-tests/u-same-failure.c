#include "unit.h"
#include "judge/failure-lines.h"
#include "judge/failure.h"

/* What a probe keeps of a run, however its output was cut into reads. */
static struct probe_result run_of(int status, const char *output)
{
	static char subject[] = "fix an error",
		    message[] = "fix an error\n\nIt failed on Mars.\n";
	const struct commit_info commit = { .subject = subject,
					    .message = message };
	struct probe_result run = { .judged_by = JUDGED_BY_STATUS,
				    .deciding_step = status != 0 };
	struct step_result *step = ARRAY_PUSH(run.step, run.step_nr,
					      run.step_alloc);
	struct failure_lines whole = { .read = 0 }, singly = { .read = 0 };

	step->verb = xstrdup("test");
	step->command = xstrdup("t");
	step->status = (uint64_t)status;
	failure_lines_feed(&whole, output, strlen(output));
	for (const char *line = output; *line; line += strcspn(line, "\n") + 1)
		failure_lines_feed(&singly, line, strcspn(line, "\n"));
	assert_true(strvec_equal(&whole.lines, &singly.lines));
	failure_lines_finish(&whole, output, &commit, &run.failure_lines);
	failure_lines_release(&whole);
	failure_lines_release(&singly);
	return run;
}

static bool matches(int known_status, const char *known_output, int status,
		    const char *output)
{
	struct probe_result pass = run_of(0,
					  "error: no config, going on\nbye\n");
	struct probe_result known = run_of(known_status, known_output);
	struct probe_result run = run_of(status, output);
	struct known_failure failure = { .any = false };
	bool same;

	known_failure_add_pass(&failure, &pass);
	known_failure_add(&failure, &known);
	same = known_failure_matches(&failure, &run);
	known_failure_release(&failure);
	probe_result_release(&pass);
	probe_result_release(&known);
	probe_result_release(&run);
	return same;
}

static bool alike(const char *known, const char *output)
{
	return matches(1, known, 1, output);
}

static void what_varies_is_no_evidence(void **state UNUSED)
{
	assert_true(alike("", ""));
	assert_true(alike("a.c:12: add got 3 in 1.25s\n",
			  "a.c:7: add got -41 in 20 ms\n"));
	assert_true(alike("fault at 0xdeadbeef in 1f0e3c2b7a\n",
			  "fault at 0x10 in abcdefabcd\n"));
	assert_true(alike("cannot read '/tmp/xqz/a'\n",
			  "cannot read '/home/me/b'\n"));
	assert_true(
		alike("FAIL add: wrong\n", "FAIL add: unexpected result\n"));
	assert_true(
		alike("FAIL add\n..F.\n1 failed, 2 passed, 3 xfailed in 2s\n",
		      "FAIL add\nF..\n1 failed\n"));
	assert_true(alike("FAIL add\n1 warning, 1 error in 2s\n",
			  "FAIL add\n1 error in 1s\n"));
	assert_true(alike("FAIL add\n",
			  "error: no config, going on\nFAIL add\nbye\n"));
	assert_true(
		alike("FAIL add\n",
		      "FAIL add\nok 2 - test_error\n1f0e3c2 fix an error\n"));
	assert_true(alike(
		"FAIL add\n",
		"Date: today\n\n    fix an error\n\n    It failed on Mars.\nFAIL add\n"));
	assert_true(matches(2, "FAIL add\nFAIL big\n", 1, "FAIL add\n"));
}

static void another_assertion_or_signal_is(void **state UNUSED)
{
	assert_false(alike("FAIL add\nall done here\n",
			   "FAIL mul\nall done here\n"));
	assert_false(alike("FAIL add\n", "FAIL add\nFAIL mul\n"));
	assert_false(alike("FAIL add\nFAILED\n", "FAILED\n"));
	assert_false(alike("FAIL add\n", ""));
	assert_false(alike("FAIL test3\n", "FAIL test4\n"));
	assert_false(alike("FAIL t/add.sh (output differs)\n",
			   "FAIL t/mul.sh (output differs)\n"));
	assert_false(alike("1) Failure:\nT#add\nActual: 6\n",
			   "1) Failure:\nT#mul\nActual: 6\n"));
	assert_false(alike("add\nexpected 5, got 6\nend\n",
			   "mul\nexpected 6, got 7\nend\n"));
	assert_false(alike("run test_a\nerror: values differ\n",
			   "run test_b\nerror: values differ\n"));
	assert_false(alike("make: *** [check-add] Error 1\n",
			   "make: *** [calc.o] Error 1\n"));
	assert_false(matches(139, "boom\n", 134, "boom\n"));
	assert_false(matches(1, "", 2, ""));
}

static void few_lines_are_kept_of_many(void **state UNUSED)
{
	struct strbuf output = STRBUF_INIT;
	struct probe_result run;

	for (int i = 0; i < 10000; i++)
		strbuf_addf(&output, "FAIL test%d\n", i);
	run = run_of(1, output.buf);
	assert_int_equal(run.failure_lines.nr, LIMIT_FAILURE_LINES + 1);
	assert_string_equal(run.failure_lines.v[LIMIT_FAILURE_LINES],
			    "FAIL test9999");
	probe_result_release(&run);
	strbuf_release(&output);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_varies_is_no_evidence),
		cmocka_unit_test(another_assertion_or_signal_is),
		cmocka_unit_test(few_lines_are_kept_of_many),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
