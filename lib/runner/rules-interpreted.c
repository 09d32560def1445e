/* The rules for the runners of Python, JavaScript, Ruby, Perl and the shell. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define SUBFAILS (FAILS | RENAMES | RAN | LEAVES_PART)
#define HEADS (FAILS | IN_NEXT_PART | IS_NEW)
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
	{ SUMMARY, "FAILED %b", FAILS | RENAMES | RAN },
	{ SUMMARY, "FAILED %n", FAILS | RENAMES | RAN },
	{ SUMMARY, "SUBFAILED%s) %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "SUBFAILED%s) %p::%n", SUBFAILS },
	{ SUMMARY, "SUBFAILED[%s] %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "%sSUBFAIL %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "%sSUBFAIL %p::%n", SUBFAILS },
	{ SUMMARY, "ERROR %b - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "ERROR %n", FAILS | RENAMES | RAN },

	/* An option such as -rs leaves only the headings to name failures. */
	{ ANYWHERE, "=%s= FAILURES =%s", 0, LISTING },
	{ ANYWHERE, "=%s= ERRORS =%s", 0, LISTING },
	{ REPORT, "=%s= PASSES =%s", 0, TESTING },
	{ REPORT, "=%s= XFAILURES =%s", 0, TESTING },
	{ REPORT, "=%s= warnings summary =%s", 0, LISTING },
	{ REPORT, "_ _ %s" },
	{ REPORT, "_%s coverage: %s", 0, LISTING },
	{ REPORT, "_%s ERROR collecting %p _%s", PART_NOT_LOADED | LEAVES_PART, LISTING },
	{ REPORT, "_%s ERROR at %w of %o _%s", HEADS, DETAILS },
	{ REPORT, "_%s [doctest] %n _%s", HEADS, DETAILS },
	{ REPORT, "_%s %o [%s _%s", HEADS, DETAILS },
	{ REPORT, "_%s %o (%s) _%s", HEADS, DETAILS },
	{ REPORT, "_%s %o _%s", HEADS, DETAILS },
	{ REPORT, "_%s %n _%s", HEADS, DETAILS },
	{ DETAILS, "worker '%w crashed while running '%n'", FAILS | RENAMES | CRASHES | STOPS },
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
	{ DETAILS | DIFF, "/%s.py:%d:%s", PLACE, DETAILS },
	{ DETAILS | DIFF, "%sconftest.py:%d:%s", PLACE, DETAILS },
	{ DETAILS | DIFF, "%f:%d:%s", PLACE, DETAILS },

	{ ANYWHERE, "!%s! Interrupted: %d error%s during collection !%s", NOT_LOADED },
	{ ANYWHERE, "!%s stopping after %d failures !%s", STOPS },
	{ ANYWHERE, "!%s Interrupted: %s", STOPS },
	{ ANYWHERE, "[gw%d] node down: %s", STOPS },
	{ BUSY, "run-last-failure: rerun previous %d failure%s", FAILS_FAST },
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

/* A stack of JavaScript's, without the frames of node and of the runner. */
#define JS_STACK(in, start) \
	{ in, start "%snode:%s" }, \
	{ in, start "%snode_modules/%s" }, \
	{ in, start "%s:%d:%d)", PLACE }, \
	{ in, start "%s:%d:%d", PLACE }, \
	{ in, start "%s:%d:%d) {", PLACE }

/* LISTING has the tests of one file, DETAILS a failure, and DIFF other text. */
const struct rule jest_rules[] = {
	/* With colour, the word has a blank on each side. */
	{ ANYWHERE, "FAIL %p (%d%s)", 0, LISTING },
	{ ANYWHERE, "FAIL %p", 0, LISTING },
	{ ANYWHERE, " FAIL  %p (%d%s)", 0, LISTING },
	{ ANYWHERE, " FAIL  %p", 0, LISTING },
	{ ANYWHERE, "PASS %p (%d%s)", 0, LISTING },
	{ ANYWHERE, "PASS %p", 0, LISTING },
	{ ANYWHERE, " PASS  %p (%d%s)", 0, LISTING },
	{ ANYWHERE, " PASS  %p", 0, LISTING },
	{ BUSY, "  ● Console", 0, DIFF },
	{ BUSY, "  ●  %s", 0, DIFF },
	{ BUSY, "  ● Test suite failed to run", PART_NOT_LOADED, DIFF },
	{ BUSY, "  ● %n", FAILS, DETAILS },
	{ LISTING, "%_✓ %i (%d ms)", PASSES },
	{ LISTING, "%_✓ %i (%dms)", PASSES },
	{ LISTING, "%_✓ %i", PASSES },
	{ LISTING, "%_○ skipped %i", IS_SKIPPED },
	{ LISTING, "%_✎ todo %i", IS_SKIPPED },
	{ LISTING, "%_✕ %s", LISTS },
	{ LISTING, "  %_%i" },
	JS_STACK(DETAILS, "      at "),
	{ DETAILS, "      at %s" },
	{ DETAILS, "%_%d |%s" },
	{ DETAILS, "%_> %_%d |%s" },
	{ DETAILS, "%_|%s" },
	{ DETAILS, "    %s", SAYS },
	{ ANYWHERE, "Test Suites: %s skipped, %s", 0, IDLE },
	{ ANYWHERE, "Test Suites: %s, %d of %d total", STOPS, IDLE },
	{ ANYWHERE, "Tests:       0 total", ENDS | EMPTY },
	{ ANYWHERE, "Tests:       %d skipped, %d total", ENDS | EMPTY },
	{ ANYWHERE, "Tests:       %s%k passed, %d total", ENDS },
	{ ANYWHERE, "Tests:       %s, %d total", ENDS },
	{ IDLE, "No tests found, exiting with code %d", ENDS | EMPTY },
	{ LISTING | DETAILS, "%_%w%s", 0, DIFF },
	{ LISTING, "", 0, DIFF },
	{ 0 },
};

const struct rule vitest_rules[] = {
	{ IDLE, "> %svitest%s --bail%s", FAILS_FAST },
	{ ANYWHERE, " RUN  v%d.%d.%s", STARTS, TESTING },
	{ TESTING, "   %_· %s", FAILS_FAST },
	{ TESTING, " ✓ %p > %n %dms%s", PASSES | LEAVES_PART },
	{ TESTING, " ✓ %p > %n", PASSES | LEAVES_PART },
	{ TESTING, " ↓ %p > %n", IS_SKIPPED | LEAVES_PART },
	{ TESTING, " × %s > %s", LISTS },
	{ BUSY, "⎯%s Failed Suites %d ⎯%s", UNLISTED, SUMMARY },
	{ BUSY, "⎯%s Failed Tests %d ⎯%s", 0, SUMMARY },
	{ SUMMARY | DETAILS, " FAIL  %p [ %s ]", PART_NOT_LOADED | LEAVES_PART, SUMMARY },
	{ SUMMARY | DETAILS, " FAIL  %n", FAILS, DETAILS },
	{ BUSY, "%sError: Worker exited unexpectedly%s", STOPS },
	{ DETAILS, "⎯%s", 0, SUMMARY },
	JS_STACK(DETAILS, " ❯ "),
	{ DETAILS, "%_%d|%s" },
	{ DETAILS, "%_|%s" },
	{ DETAILS, "- Expected%s" },
	{ DETAILS, "+ Received%s" },
	{ DETAILS, "%s", SAYS },
	{ BUSY, "No test files found, exiting with code %d", ENDS | EMPTY },
	{ BUSY, " Test Files  %u (%t)" },
	{ BUSY, "      Tests  %d skipped (%=)", ENDS | EMPTY },
	{ BUSY, "      Tests   (%d)", ENDS | EMPTY | STOPS },
	{ BUSY, "      Tests  %u (%t)", ENDS },
	{ BUSY, "      Tests  %s", ENDS | EMPTY },
	{ 0 },
};

/*
 * The list of tests has no heading, so it is followed from where the output
 * names Mocha. A test's own output may be taken for a suite there.
 */
const struct rule mocha_rules[] = {
	{ IDLE | TESTING, "> %smocha%s --bail%s", FAILS_FAST, TESTING },
	{ IDLE | TESTING, "> %smocha%s -b%s", FAILS_FAST, TESTING },
	{ IDLE, "%smocha%s", 0, TESTING },
	{ ANYWHERE, "  0 passing (%d%w", ENDS | EMPTY | LISTS_SOME, SUMMARY },
	{ ANYWHERE, "  %d passing (%d%w", ENDS | LISTS_SOME, SUMMARY },
	{ ANYWHERE, "%_Exception during run: %s", NOT_LOADED },
	{ ANYWHERE, "Error: No test files found%s", ENDS | EMPTY },
	{ TESTING, "%_✔ %i (%dms)", PASSES },
	{ TESTING, "%_✔ %i", PASSES },
	{ TESTING, "%_✓ %i (%dms)", PASSES },
	{ TESTING, "%_✓ %i", PASSES },
	{ TESTING, "  %_- %i", IS_SKIPPED },
	{ TESTING, "  %_%i" },
	{ SUMMARY, "  %d failing", RAN | MUTES, DETAILS },

	/* Each suite of a failed test has its own line, and the last a colon. */
	{ DETAILS, "  %d) \"%w %w hook%s", STOPS | MUTES },
	{ DETAILS, "  %d) Uncaught error outside test suite%s", STOPS | MUTES },
	{ DETAILS, "  %d) %i:", 0, HEADING },
	{ DETAILS, "  %d) %i", 0, HEADING },
	{ HEADING, "       %_\"%w %w hook%s", FAILS, DETAILS },
	{ HEADING, "       %_%i:" },
	{ HEADING, "       %_%i" },
	{ HEADING, "%s", FAILS | SAYS, DETAILS },
	JS_STACK(DETAILS, "%_at "),
	{ DETAILS, "%_at %s" },
	{ DETAILS, "%_+ expected - actual" },
	{ DETAILS, "  %s", SAYS },
	{ DETAILS, "-----%s", MUTES },
	{ DETAILS, "=====%s", MUTES },
	{ 0 },
};

/* The reporter "spec". Before version 23, node prints TAP to a pipe. */
const struct rule node_rules[] = {
	{ ANYWHERE, "✖ failing tests:", 0, SUMMARY },
	{ SUMMARY, "  'test failed'", NOT_LOADED },
	{ SUMMARY, "✔ %s", 0, IDLE },
	{ SUMMARY, "✖ %s) # %s", MUTES },
	{ SUMMARY, "⚠ %s", MUTES },
	{ SUMMARY, "✖ %r (%d.%dms)" },
	{ SUMMARY, "✖ %r (%dms)" },
	{ SUMMARY, "test at %s" },
	JS_STACK(SUMMARY, "%_at "),
	{ SUMMARY, "%_at %s" },
	{ SUMMARY, "%_generatedMessage: %s" },
	{ SUMMARY, "%_code: %s" },
	{ SUMMARY, "%_operator: %s" },
	{ SUMMARY, "%_diff: %s" },
	{ SUMMARY, "  }" },
	{ SUMMARY, "  %s", SAYS },
	{ IDLE, "%_▶ %i" },
	{ IDLE, "%_✖ %i (%d.%dms)", FAILS | LISTS | IS_NEW },
	{ IDLE, "%_✖ %i (%dms)", FAILS | LISTS | IS_NEW },
	{ IDLE, "%_﹣ %i (%d%sms) # %s", IS_SKIPPED | IS_NEW },
	/* A file in which no test ran is shown as a test. */
	{ IDLE, "✔ %s.js (%sms)" },
	{ IDLE, "✔ %s.cjs (%sms)" },
	{ IDLE, "✔ %s.mjs (%sms)" },
	{ IDLE, "✔ %s.ts (%sms)" },
	{ IDLE, "%_✔ %i (%d.%dms)", PASSES | IS_NEW },
	{ IDLE, "%_✔ %i (%dms)", PASSES | IS_NEW },
	{ ANYWHERE, "ℹ duration_ms %d%s", ENDS | EMPTY },
	{ 0 },
};

/* Only a run of selected tests has the lines "passed:". */
const struct rule rspec_rules[] = {
	{ IDLE, "> %s --fail-fast%s", FAILS_FAST },
	{ IDLE, "passed: rspec %p:%d # %n", PASSES | LEAVES_PART },
	{ IDLE, "passed: rspec %p[%s] # %n", PASSES | LEAVES_PART },
	{ IDLE, "Failures:", 0, LISTING },
	{ LISTING | DETAILS, "  %d) %n", IN_NEXT_PART | IS_NEW, DETAILS },
	{ DETAILS, "%_Failure/Error:%s" },
	{ DETAILS, "%_# %s/gems/%s" },
	{ DETAILS, "%_# %s:%d:in %s", PLACE },
	{ DETAILS, "%_(compared using %s" },
	{ DETAILS, "     %s", SAYS },
	{ ANYWHERE, "%d example%s, %d failure%s occurred outside of examples", ENDS | NOT_LOADED, SUMMARY },
	{ ANYWHERE, "0 examples, 0 failures", ENDS | EMPTY },
	{ ANYWHERE, "%d example%s, 0 failures, %= pending", ENDS | EMPTY },
	{ ANYWHERE, "%d example%s, %d failure%s", ENDS, SUMMARY },
	{ SUMMARY, "rspec %p:%d # %nexample at %s", FAILS },
	{ SUMMARY, "rspec %p:%d # %n", FAILS | RENAMES },
	{ SUMMARY, "rspec '%p[%s]' # %n", FAILS | RENAMES },
	{ SUMMARY, "rspec %p[%s] # %n", FAILS | RENAMES },
	{ 0 },
};

#define TAPE (HEADING | LISTING)
#define RESULT (OPENS | IS_NEW | LISTS)

/*
 * TESTING awaits a plan at the end; DETAILS follows one at the start. Under
 * tape a comment names the test, and the results are its assertions: SUMMARY is
 * before the first comment, HEADING before the first result, and LISTING after.
 */
const struct rule tap_rules[] = {
	/* Git's tests, when they stop at a failure, print a plan that fits. */
	{ IDLE, "> %s.sh%s -i%s", FAILS_FAST },
	{ IDLE, "> %s.sh%s --immediate%s", FAILS_FAST },

	{ IDLE, "TAP version %d", OPENS, SUMMARY },
	{ TESTING | LISTING, "1..%d%s", CLOSES | ENDS | EMPTY },
	{ ANYWHERE, "1..0%s", ENDS | EMPTY },
	{ ANYWHERE, "1..%t", LEAVES_PART, DETAILS },
	{ ANYWHERE, "Bail out!%s", STOPS },
	{ SUMMARY | HEADING, "# Subtest: %i", MUTES, TESTING },
	{ ANYWHERE, "%_# Subtest: %i", MUTES },

	{ TAPE, "# SKIP %n", CLOSES | IS_SKIPPED | IS_NEW },
	{ LISTING, "# %n", CLOSES | BEGINS | IS_NEW },
	{ SUMMARY | HEADING, "# %n", IS_NEW, HEADING },
	{ HEADING, "ok %c - %i", PASSES | LISTS, TESTING },
	{ HEADING, "not ok %c - %i", FAILS | LISTS, TESTING },
	{ HEADING, "ok %c %s", BEGINS, LISTING },
	{ TAPE, "not ok %c %s# TODO%s", 0, LISTING },
	{ TAPE, "not ok %c %m", FAILS | SAYS | LISTS, LISTING },
	{ LISTING, "ok %c%s" },
	{ SUMMARY, "ok %c - %i", PASSES | RESULT, TESTING },
	{ SUMMARY, "ok %c%i", PASSES | LISTS, TESTING },
	{ SUMMARY, "not ok %c - %i", FAILS | RESULT, TESTING },
	{ SUMMARY, "not ok %c%i", FAILS | LISTS, TESTING },

	{ ANYWHERE, "not ok %c - %i # TODO%s", IS_SKIPPED | IS_NEW },
	{ ANYWHERE, "not ok %c %s# TODO%s", MUTES },
	{ ANYWHERE, "not ok %c - %i # time=%s", FAILS | RESULT },
	{ ANYWHERE, "not ok %c - %i", FAILS | RESULT },
	{ ANYWHERE, "not ok %c%i", OPENS | FAILS },
	{ ANYWHERE, "ok %c - %i # SKIP%s", IS_SKIPPED | IS_NEW },
	{ ANYWHERE, "ok %c %s# SKIP%s", MUTES },
	{ ANYWHERE, "ok %c %s# skip%s", MUTES },
	{ ANYWHERE, "ok %c - %s.js", OPENS | MUTES },
	{ ANYWHERE, "ok %c - %s.cjs", OPENS | MUTES },
	{ ANYWHERE, "ok %c - %s.mjs", OPENS | MUTES },
	{ ANYWHERE, "ok %c - %i # time=%s", PASSES | RESULT },
	{ ANYWHERE, "ok %c - %i", PASSES | RESULT },
	{ ANYWHERE, "ok %c%i", PASSES | MUTES },

	{ ANYWHERE, "    %_not ok %d %s# TODO%s", MUTES },
	{ ANYWHERE, "    %_not ok %d - %i # time=%s", FAILS | IS_NEW },
	{ ANYWHERE, "    %_not ok %d - %i", FAILS | IS_NEW },
	{ ANYWHERE, "    %_ok %d - %i # SKIP%s", IS_SKIPPED | IS_NEW },
	{ ANYWHERE, "    %_ok %d - %i # time=%s", PASSES | IS_NEW },
	{ ANYWHERE, "    %_ok %d - %i", PASSES | IS_NEW },

	/* "node --test" tells so of a file that failed outside its tests. */
	{ TESTING, "  signal: 'SIG%s'", CRASHES | STOPS | SAYS },
	{ TESTING, "  exitCode: %d", NOT_LOADED },

	/* A failure's words are in YAML, or in comments. */
	{ TESTING | DETAILS, "%_...", MUTES },
	{ LISTING, "%snode_modules/tape/%s", MUTES },
	{ LISTING, "%_stack: |-", MUTES },
	{ LISTING, "%_^" },
	{ LISTING, "%sError: %s", SAYS },
	JS_STACK(BUSY, "  "),
	{ BUSY, "%_#   at %s line %d.", PLACE },
	{ BUSY, "%_#   Failed %s" },
	{ BUSY, "%_# Looks like %s", MUTES },
	{ BUSY, "# failed %d %s", MUTES },
	{ BUSY, "# still have %s", MUTES },
	{ BUSY, "# tests %d", MUTES },
	{ BUSY, "# not ok%s", MUTES },
	{ BUSY, "%_# %m", SAYS },
	{ BUSY, "%_---" },
	{ BUSY, "%_..." },
	{ BUSY, "%_1..%d" },
	{ BUSY, "%_ok %d%s", MUTES },
	{ BUSY, "  %s: |-" },
	{ BUSY, "  %s: ~" },
	{ BUSY, "  %_duration_ms: %s" },
	{ BUSY, "  %_location: %s" },
	{ BUSY, "  %_failureType: %s" },
	{ BUSY, "  %_type: %s" },
	{ BUSY, "  %_code: %s" },
	{ BUSY, "  %_operator: %s" },
	{ BUSY, "  %s (<anonymous>)" },
	{ BUSY, "  %s (index %d)" },
	{ BUSY, "  %s", SAYS },
	{ 0 },
};

#define SCRIPTS (IDLE | DETAILS | LISTING)

/*
 * LISTING is the scripts' TAP, which -v shows. Test::More names the failures
 * without that too; DETAILS follows one in a subtest, which then fails as well.
 */
const struct rule prove_rules[] = {
	{ IDLE, "> %sprove%s -v%s", 0, LISTING },
	{ IDLE, "> %sprove%s -lv%s", 0, LISTING },
	{ IDLE, "> %sprove%s --verbose%s", 0, LISTING },
	{ LISTING, "%p .%w ", ENCLOSES },
	{ SCRIPTS, "t/%P .%w ", ENCLOSES },
	{ SCRIPTS, "t/%P .%w ok", PASSES | LEAVES_PART },
	{ SCRIPTS, "t/%P .%w skipped: %s", IS_SKIPPED | LEAVES_PART },

	{ DETAILS, "#   Failed test '%s'", MUTES, IDLE },
	{ SCRIPTS, "%_#   Failed test '%n'", BEGINS, HEADING },
	{ HEADING, "#   at %p line %d.", FAILS | PLACE, IDLE },
	{ HEADING, "%_#   at %p line %d.", FAILS | PLACE, DETAILS },
	{ HEADING, "%s", IS_SKIPPED, IDLE },
	{ SCRIPTS, "%_#   Failed %s", MUTES },
	{ SCRIPTS, "%_# Looks like %s", MUTES },
	{ SCRIPTS, "%_#     %m", SAYS },

	{ ANYWHERE, "Test Summary Report", LEAVES_PART, SUMMARY },
	{ SUMMARY | TESTING, "%p %_(Wstat: %d (Signal: %s", FAILS | PART_STOPS, TESTING },
	{ SUMMARY | TESTING, "%p %_(Wstat: %s Tests: 0 Failed: 0)", PART_NOT_LOADED, TESTING },
	{ SUMMARY | TESTING, "%p %_(Wstat: 0 Tests: %d Failed: 0)", 0, SUMMARY },
	{ SUMMARY | TESTING, "%p %_(Wstat: %s)", FAILS, SUMMARY },
	{ SUMMARY, "  Parse errors: %s", FAILS | PART_STOPS },
	{ ANYWHERE, "Bailout called.  Further testing stopped%s", STOPS },
	{ ANYWHERE, "Files=%d, Tests=0, %s", ENDS | EMPTY },
	{ ANYWHERE, "Files=%d, Tests=%d, %s", ENDS | LISTS_SOME },
	{ 0 },
};

/* clang-format on */
