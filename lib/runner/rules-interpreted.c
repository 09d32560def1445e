/* The rules for the runners of Python, JavaScript, Ruby, Perl and the shell. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define REPORT (DETAILS | DIFF | LISTING)

/*
 * DETAILS is a test's traceback, DIFF what -v adds to that, and LISTING what
 * follows it. HEADING is the stack that Python prints when it crashes.
 */
const struct rule pytest_rules[] = {
	{ IDLE, "=%s= test session starts =%s", STARTS, TESTING },
	{ TESTING, "%scollected %d item%s" },
	{ TESTING, "[gw%d] [%_%d%%] PASSED %n", PASSES },
	{ TESTING, "[gw%d] [%_%d%%] SKIPPED %n", IS_SKIPPED },
	{ TESTING, "%n PASSED %_[%_%d%%]", PASSES },
	{ TESTING, "%n SKIPPED %s[%_%d%%]", IS_SKIPPED },
	{ TESTING, "%n XFAIL %s[%_%d%%]", IS_SKIPPED },
	{ TESTING, "%n XPASS %s[%_%d%%]", PASSES },
	{ TESTING, "%s::%s FAILED %_[%_%d%%]", LISTS },

	{ ANYWHERE, "=%s= short test summary info =%s", 0, SUMMARY },
	{ SUMMARY, "PASSED %n", PASSES | RAN },
	{ SUMMARY, "XPASS %b - %s", PASSES },
	{ SUMMARY, "XPASS %n", PASSES },
	{ SUMMARY, "XFAIL %b - %s", IS_SKIPPED },
	{ SUMMARY, "XFAIL %n", IS_SKIPPED },
	{ SUMMARY, "FAILED %b - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "FAILED %n - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "FAILED %n", FAILS | RENAMES | RAN },
	{ SUMMARY, "SUBFAILED%s %p::%b - %s", FAILS | RENAMES | RAN | LEAVES_PART },
	{ SUMMARY, "ERROR %b - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "ERROR %n", FAILS | RENAMES | RAN },

	/* An option such as -rs leaves only the headings to name failures. */
	{ ANYWHERE, "=%s= FAILURES =%s", 0, DETAILS },
	{ ANYWHERE, "=%s= ERRORS =%s", 0, DETAILS },
	{ REPORT, "=%s= PASSES =%s", 0, TESTING },
	{ REPORT, "=%s= XFAILURES =%s", 0, TESTING },
	{ REPORT, "=%s= warnings summary =%s", 0, LISTING },
	{ REPORT, "_ _ %s" },
	{ REPORT, "_%s coverage: %s", 0, LISTING },
	{ REPORT, "_%s ERROR collecting %p _%s", PART_NOT_LOADED | LEAVES_PART, LISTING },
	{ REPORT, "_%s ERROR at %w of %o _%s", FAILS | IN_NEXT_PART | HEADS, DETAILS },
	{ REPORT, "_%s %o _%s", FAILS | IN_NEXT_PART | HEADS, DETAILS },
	{ DETAILS, "-%s- Captured %s", 0, LISTING },
	{ DETAILS | DIFF, "E %_Full diff:", 0, DIFF },
	{ DETAILS, "E %_Use -v to get %s" },
	{ DETAILS, "E %_...Full output truncated %s" },
	{ DETAILS, "E %m", SAYS },
	{ DETAILS | DIFF, " %s" },
	{ DETAILS | DIFF, ">%s" },
	{ DIFF, "E%s" },
	{ DETAILS | DIFF, "%s/_pytest/%s" },
	{ DETAILS | DIFF, "%s/pluggy/%s" },
	{ DETAILS | DIFF, "%s = %s" },
	{ DETAILS | DIFF, "%s.py:%d:%s", PLACE, DETAILS },

	{ ANYWHERE, "!%s! Interrupted: %d error%s during collection !%s", NOT_LOADED },
	{ ANYWHERE, "!%s stopping after %d failures !%s", STOPS },
	{ BUSY, "!%s KeyboardInterrupt !%s", STOPS },
	{ ANYWHERE, "!%s _pytest.outcomes.Exit: %s", STOPS },
	{ ANYWHERE, "INTERNALERROR> %s", STOPS },
	{ IDLE, "ImportError while loading conftest '%s'.", NOT_LOADED },
	{ IDLE | TESTING, "Current thread 0x%s (most recent call first):", 0, HEADING },
	{ HEADING, "  File %s in pytest_pyfunc_call", FAILS | CRASHES | STOPS | LEAVES_PART, TESTING },
	{ HEADING, "  File \"%p\", line %d in %n" },
	{ HEADING, "%s", LEAVES_PART, TESTING },

	{ ANYWHERE, "no tests ran in %d.%ds%s", ENDS | EMPTY },
	{ ANYWHERE, "%d failed, %k passed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%d failed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%k passed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%d skipped%s in %d.%ds%s", ENDS | EMPTY },
	{ ANYWHERE, "%d deselected%s in %d.%ds%s", ENDS | EMPTY },
	{ BUSY, "%d %s in %d.%ds%s", ENDS | EMPTY },
	{ ANYWHERE, "=%s= %s%k passed%s in %d.%ds%s", ENDS },
	{ BUSY, "=%s= %d xfailed%s in %d.%ds%s", ENDS },
	{ BUSY, "=%s= %s in %d.%ds%s=", ENDS | EMPTY },
	{ 0 },
};

#define EQUALS_10 "=========="
#define EQUALS_70 EQUALS_10 EQUALS_10 EQUALS_10 EQUALS_10 EQUALS_10 EQUALS_10 EQUALS_10

#define DASHES_10 "----------"
#define DASHES_70 DASHES_10 DASHES_10 DASHES_10 DASHES_10 DASHES_10 DASHES_10 DASHES_10
#define BETWEEN (IDLE | TESTING)

/*
 * With -v, TESTING awaits a result, which a description or the test's output
 * may put on a later line. LISTING is between a heading and its traceback.
 */
const struct rule unittest_rules[] = {
	{ IDLE, "> %sunittest%s -f%s", FAILS_FAST },
	{ IDLE, "> %sunittest%s -vf%s", FAILS_FAST },
	{ IDLE, "> %s --failfast%s", FAILS_FAST },
	{ ANYWHERE, EQUALS_70, 0, HEADING },
	{ HEADING, "ERROR: %p (unittest.loader._FailedTest%s", PART_NOT_LOADED, IDLE },
	{ HEADING, "ERROR: setUp%w (%p)", FAILS | UNLISTED, LISTING },
	{ HEADING, "ERROR: %n (%p)%s", FAILS, LISTING },
	{ HEADING, "FAIL: %n (%p)%s", FAILS, LISTING },
	{ HEADING, "UNEXPECTED SUCCESS: %n (%p)%s", FAILS, IDLE },
	{ HEADING, "%s", 0, IDLE },
	{ LISTING, DASHES_70, 0, DETAILS },
	{ DETAILS, DASHES_70, 0, IDLE },
	{ DETAILS, "Stdout:", 0, IDLE },
	{ DETAILS, "Stderr:", 0, IDLE },
	{ DETAILS, "  File \"%s/unittest/%s" },
	{ DETAILS, "  File \"%s\", line %d%s", PLACE },
	{ DETAILS, "    %s" },
	{ DETAILS, "Traceback (most recent call last):" },
	{ DETAILS, "%s exception%s exception%s:" },
	{ DETAILS, "%s", SAYS },

	{ BETWEEN, "test%N (%p) ... ok", PASSES, IDLE },
	{ BETWEEN, "test%N (%p) ... skipped %s", IS_SKIPPED | LISTS, IDLE },
	{ BETWEEN, "test%N (%p) ... expected failure", IS_SKIPPED | LISTS, IDLE },
	{ BETWEEN, "test%s (%s) ... FAIL", LISTS, IDLE },
	{ BETWEEN, "test%s (%s) ... ERROR", LISTS, IDLE },
	{ BETWEEN, "test%N (%p) ... %s", BEGINS | LISTS, TESTING },
	{ BETWEEN, "test%N (%p)", BEGINS, TESTING },
	{ TESTING, "ok", PASSES, IDLE },
	{ TESTING, "%s ... ok", PASSES, IDLE },
	{ TESTING, "%sskipped '%s'", IS_SKIPPED, IDLE },

	{ ANYWHERE, "Ran 0 tests in %d.%ds", ENDS | EMPTY },
	{ ANYWHERE, "Ran 1 test in %d.%ds", 0, SUMMARY },
	{ SUMMARY, "OK (skipped=1)", ENDS | EMPTY },
	{ SUMMARY, "%w%s", ENDS },
	{ ANYWHERE, "Ran %d tests in %d.%ds", ENDS },
	{ 0 },
};

const struct rule jest_rules[] = {
	/* With colour, the word has a blank on each side. */
	{ ANYWHERE, "FAIL %p (%d%s)", 0, DETAILS },
	{ ANYWHERE, "FAIL %p", 0, DETAILS },
	{ ANYWHERE, " FAIL  %p (%d%s)", 0, DETAILS },
	{ ANYWHERE, " FAIL  %p", 0, DETAILS },
	{ DETAILS, "PASS %s", 0, IDLE },
	{ DETAILS, " PASS  %s", 0, IDLE },
	{ DETAILS, "  ● Console" },
	{ DETAILS, "  ●  %s" },
	{ DETAILS, "  ● Test suite failed to run", PART_NOT_LOADED },
	{ DETAILS, "  ● %n", FAILS },
	{ ANYWHERE, "Test Suites: %s skipped, %s" },
	{ ANYWHERE, "Test Suites: %s, %d of %d total", STOPS },
	{ ANYWHERE, "Tests:       0 total", ENDS | EMPTY },
	{ ANYWHERE, "Tests:       %d skipped, %d total", ENDS | EMPTY },
	{ ANYWHERE, "Tests:       %s, %d total", ENDS },
	{ IDLE, "No tests found, exiting with code %d", ENDS | EMPTY },
	{ 0 },
};

const struct rule vitest_rules[] = {
	{ IDLE, "> %svitest%s --bail%s", FAILS_FAST },
	{ ANYWHERE, " RUN  v%d.%d.%s", STARTS, TESTING },
	{ TESTING, "   %_· %s", FAILS_FAST },
	{ BUSY, "⎯%s Failed %w %d ⎯%s", 0, DETAILS },
	{ DETAILS, " FAIL  %p [ %s ]", PART_NOT_LOADED | LEAVES_PART },
	{ DETAILS, " FAIL  %n", FAILS },
	{ BUSY, "%sError: Worker exited unexpectedly%s", STOPS },
	{ BUSY, "No test files found, exiting with code %d", ENDS | EMPTY },
	{ BUSY, "      Tests  %d passed%s", ENDS },
	{ BUSY, "      Tests  %s", ENDS | EMPTY },
	{ 0 },
};

/* The list of tests is followed only if it may stop at a failure. */
const struct rule mocha_rules[] = {
	{ IDLE, "> %smocha%s --bail%s", FAILS_FAST, TESTING },
	{ IDLE, "> %smocha%s -b%s", FAILS_FAST, TESTING },
	{ ANYWHERE, "  0 passing (%d%w", ENDS | EMPTY, SUMMARY },
	{ ANYWHERE, "  %d passing (%d%w", ENDS, SUMMARY },
	{ ANYWHERE, "%_Exception during run: %s", NOT_LOADED },
	{ ANYWHERE, "Error: No test files found%s", ENDS | EMPTY },
	{ TESTING, "%_✔ %i (%dms)", PASSES },
	{ TESTING, "%_✔ %i", PASSES },
	{ TESTING, "  %_%i" },
	{ SUMMARY, "  %d failing", RAN, DETAILS },

	/* Each suite of a failed test has its own line, and the last a colon. */
	{ DETAILS, "  %d) \"%w %w hook%s", STOPS },
	{ DETAILS, "  %d) Uncaught error outside test suite%s", STOPS },
	{ DETAILS, "  %d) %i:", 0, HEADING },
	{ DETAILS, "  %d) %i", 0, HEADING },
	{ HEADING, "       %_\"%w %w hook%s", FAILS, DETAILS },
	{ HEADING, "       %_%i:" },
	{ HEADING, "       %_%i" },
	{ HEADING, "%s", FAILS, DETAILS },
	{ 0 },
};

/* The reporter "spec". Before version 23, node prints TAP to a pipe. */
const struct rule node_rules[] = {
	{ ANYWHERE, "✖ failing tests:", 0, SUMMARY },
	{ SUMMARY, "  'test failed'", NOT_LOADED },
	{ SUMMARY, "✔ %s", 0, IDLE },
	{ IDLE, "%_▶ %i" },
	{ IDLE, "%_✖ %i (%d.%dms)", FAILS },
	{ IDLE, "%_✖ %i (%dms)", FAILS },
	/* A file in which no test ran is shown as a test. */
	{ IDLE, "✔ %s.js (%sms)" },
	{ IDLE, "✔ %s.mjs (%sms)" },
	{ IDLE, "✔ %s.ts (%sms)" },
	{ IDLE, "%_✔ %i (%d.%dms)", PASSES },
	{ ANYWHERE, "ℹ duration_ms %d%s", ENDS | EMPTY },
	{ 0 },
};

const struct rule rspec_rules[] = {
	{ IDLE, "> %s --fail-fast%s", FAILS_FAST },
	{ ANYWHERE, "%d example%s, %d failure%s occurred outside of examples", ENDS | NOT_LOADED, SUMMARY },
	{ ANYWHERE, "0 examples, 0 failures", ENDS | EMPTY },
	{ ANYWHERE, "%d example%s, %d failure%s", ENDS, SUMMARY },
	{ SUMMARY, "rspec %p:%d # %nexample at %s", FAILS },
	{ SUMMARY, "rspec %p:%d # %n", FAILS },
	{ SUMMARY, "rspec '%p[%s]' # %n", FAILS },
	{ SUMMARY, "rspec %p[%s] # %n", FAILS },
	{ 0 },
};

/* TESTING awaits a plan at the end; DETAILS follows one at the start. */
const struct rule tap_rules[] = {
	/* Git's tests, when they stop at a failure, print a plan that fits. */
	{ IDLE, "> %s.sh%s -i%s", FAILS_FAST },
	{ IDLE, "> %s.sh%s --immediate%s", FAILS_FAST },

	{ TESTING, "1..%d%s", ENDS | EMPTY },
	{ ANYWHERE, "1..0%s", ENDS | EMPTY },
	{ ANYWHERE, "1..%t", 0, DETAILS },
	{ ANYWHERE, "Bail out!%s", STOPS },
	{ ANYWHERE, "%_# Subtest: %i" },

	{ ANYWHERE, "not ok %c %s# TODO%s" },
	{ ANYWHERE, "not ok %c - %i # time=%s", OPENS | FAILS },
	{ ANYWHERE, "not ok %c - %i", OPENS | FAILS },
	{ ANYWHERE, "not ok %c%i", OPENS | FAILS },
	{ ANYWHERE, "ok %c %s# SKIP%s" },
	{ ANYWHERE, "ok %c %s# skip%s" },
	{ ANYWHERE, "ok %c - %s.js", OPENS },
	{ ANYWHERE, "ok %c - %i # time=%s", OPENS | PASSES },
	{ ANYWHERE, "ok %c - %i", OPENS | PASSES },
	{ ANYWHERE, "ok %c%i", PASSES },

	{ ANYWHERE, "    %_not ok %d %s# TODO%s" },
	{ ANYWHERE, "    %_not ok %d - %i # time=%s", FAILS },
	{ ANYWHERE, "    %_not ok %d - %i", FAILS },
	{ ANYWHERE, "    %_ok %d - %s # SKIP%s" },
	{ ANYWHERE, "    %_ok %d - %i", PASSES },

	/* "node --test" tells so of a file that failed outside its tests. */
	{ TESTING, "  signal: 'SIG%s'", CRASHES | STOPS },
	{ TESTING, "  exitCode: %d", NOT_LOADED },
	{ 0 },
};

/*
 * LISTING is the scripts' TAP, which -v shows. Without that, Test::More names the
 * failures; DETAILS follows one in a subtest, which then fails as well.
 */
const struct rule prove_rules[] = {
	{ IDLE, "> %sprove%s -v%s", 0, LISTING },
	{ IDLE, "> %sprove%s -lv%s", 0, LISTING },
	{ IDLE, "> %sprove%s --verbose%s", 0, LISTING },
	{ LISTING, "%p .%w ", ENCLOSES },

	{ DETAILS, "#   Failed test '%s'", 0, IDLE },
	{ IDLE | DETAILS, "%_#   Failed test '%n'", BEGINS, HEADING },
	{ HEADING, "#   at %p line %d.", FAILS, IDLE },
	{ HEADING, "%_#   at %p line %d.", FAILS, DETAILS },
	{ HEADING, "%s", IS_SKIPPED, IDLE },

	{ ANYWHERE, "Test Summary Report", LEAVES_PART, SUMMARY },
	{ SUMMARY | TESTING, "%p %_(Wstat: %d (Signal: %s", FAILS | PART_STOPS, TESTING },
	{ SUMMARY | TESTING, "%p %_(Wstat: %s Tests: 0 Failed: 0)", PART_NOT_LOADED, TESTING },
	{ SUMMARY | TESTING, "%p %_(Wstat: 0 Tests: %d Failed: 0)", 0, SUMMARY },
	{ SUMMARY | TESTING, "%p %_(Wstat: %s)", FAILS, SUMMARY },
	{ SUMMARY, "  Parse errors: %s", FAILS | PART_STOPS },
	{ ANYWHERE, "Bailout called.  Further testing stopped%s", STOPS },
	{ ANYWHERE, "Files=%d, Tests=0, %s", ENDS | EMPTY },
	{ ANYWHERE, "Files=%d, Tests=%d, %s", ENDS },
	{ 0 },
};

/* clang-format on */
