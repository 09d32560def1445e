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
	{ TESTING, "%n {SKIPPED|XFAIL} %s[%_%d%%]", IS_SKIPPED },
	{ TESTING, "%n XPASS %s[%_%d%%]", PASSES },
	{ TESTING, "%s::%s FAILED %_[%_%d%%]", LISTS },

	{ ANYWHERE, "=%s= short test summary info =%s", 0, SUMMARY },
	{ SUMMARY, "PASSED %n", PASSES | RAN },
	{ SUMMARY, "XPASS {%b - %s|%n}", PASSES },
	{ SUMMARY, "XFAIL {%b - %s|%n}", IS_SKIPPED },
	{ SUMMARY, "FAILED %b - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "FAILED {%b|%n}", FAILS | RENAMES | RAN },
	{ SUMMARY, "SUBFAILED%s) %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "SUBFAILED%s) %p::%n", SUBFAILS },
	{ SUMMARY, "SUBFAILED[%s] %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "%sSUBFAIL %p::%b - %m", SUBFAILS | SAYS },
	{ SUMMARY, "%sSUBFAIL %p::%n", SUBFAILS },
	{ SUMMARY, "ERROR %b - %m", FAILS | RENAMES | RAN | SAYS },
	{ SUMMARY, "ERROR %n", FAILS | RENAMES | RAN },

	/* An option such as -rs leaves only the headings to name failures. */
	{ ANYWHERE, "=%s= {FAILURES|ERRORS} =%s", 0, LISTING },
	{ REPORT, "=%s= {PASSES|XFAILURES} =%s", 0, TESTING },
	{ REPORT, "=%s= warnings summary =%s", 0, LISTING },
	{ REPORT, "_ _ %s" },
	{ REPORT, "_%s coverage: %s", 0, LISTING },
	{ REPORT, "_%s ERROR collecting %p _%s", PART_NOT_LOADED | LEAVES_PART, LISTING },
	{ REPORT, "_%s {ERROR at %w of %o|[doctest] %n} _%s", HEADS, DETAILS },
	{ REPORT, "_%s %o{ [%s| (%s)|} _%s", HEADS, DETAILS },
	{ REPORT, "_%s %n _%s", HEADS, DETAILS },
	{ DETAILS, "worker '%w crashed while running '%n'", FAILS | RENAMES | CRASHES | STOPS },
	{ DETAILS, "-%s- Captured %s", 0, LISTING },
	{ DETAILS | DIFF, "E %_Full diff:", 0, DIFF },
	{ DETAILS, "E %_{Use -v to get|...Full output truncated} %s" },
	{ DETAILS, "E %m", SAYS },
	{ DETAILS | DIFF, " %s" },
	{ DETAILS | DIFF, ">%s" },
	{ DIFF, "E%s" },
	{ DETAILS | DIFF, "%s/{_pytest|pluggy}/%s" },
	{ DETAILS | DIFF, "%s = %s" },
	{ DETAILS | DIFF, "{/%s.py|%sconftest.py|%f}:%d:%s", PLACE, DETAILS },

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
	{ ANYWHERE, "%d failed{, %k passed|}%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%k passed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%d {skipped|deselected}%s in %d.%ds%s", ENDS | EMPTY },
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
	{ IDLE, "> %sunittest%s -{f|vf}%s", FAILS_FAST },
	{ IDLE, "> %s --failfast%s", FAILS_FAST },
	{ ANYWHERE, EQUALS_70, 0, HEADING },
	{ HEADING, "ERROR: %p (unittest.loader._FailedTest%s", PART_NOT_LOADED, IDLE },
	{ HEADING, "ERROR: setUp%w (%p)", FAILS | UNLISTED, LISTING },
	{ HEADING, "{ERROR|FAIL}: %n (%p)%s", FAILS, LISTING },
	{ HEADING, "UNEXPECTED SUCCESS: %n (%p)%s", FAILS, IDLE },
	{ HEADING, "%s", 0, IDLE },
	{ LISTING, DASHES_70, 0, DETAILS },
	{ DETAILS, DASHES_70, 0, IDLE },
	{ DETAILS, "{Stdout|Stderr}:", 0, IDLE },
	{ DETAILS, "  File \"%s/unittest/%s" },
	{ DETAILS, "  File \"%s\", line %d%s", PLACE },
	{ DETAILS, "    %s" },
	{ DETAILS, "Traceback (most recent call last):" },
	{ DETAILS, "%s exception%s exception%s:" },
	{ DETAILS, "%s", SAYS },

	{ BETWEEN, "test%N (%p) ... ok", PASSES, IDLE },
	{ BETWEEN, "test%N (%p) ... {skipped %s|expected failure}", IS_SKIPPED | LISTS, IDLE },
	{ BETWEEN, "test%s (%s) ... {FAIL|ERROR}", LISTS, IDLE },
	{ BETWEEN, "test%N (%p) ... %s", BEGINS | LISTS, TESTING },
	{ BETWEEN, "test%N (%p)", BEGINS, TESTING },
	{ TESTING, "{|%s ... }ok", PASSES, IDLE },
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
	{ in, start "%s{node:|node_modules/}%s" }, \
	{ in, start "%s:%d:%d{)|}", PLACE }, \
	{ in, start "%s:%d:%d) {", PLACE }

/* LISTING has the tests of one file, DETAILS a failure, and DIFF other text. */
const struct rule jest_rules[] = {
	/* With colour, the word has a blank on each side. */
	{ ANYWHERE, "{FAIL| FAIL |PASS| PASS } %p{ (%d%s)|}", 0, LISTING },
	{ BUSY, "  ● {Console| %s}", 0, DIFF },
	{ BUSY, "  ● Test suite failed to run", PART_NOT_LOADED, DIFF },
	{ BUSY, "  ● %n", FAILS, DETAILS },
	{ LISTING, "%_✓ %i{ (%d ms)| (%dms)|}", PASSES },
	{ LISTING, "%_{○ skipped|✎ todo} %i", IS_SKIPPED },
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
	{ ANYWHERE, "Tests:       {0|%d skipped, %d} total", ENDS | EMPTY },
	{ ANYWHERE, "Tests:       %s{%k passed|}, %d total", ENDS },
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
	{ DETAILS, "{- Expected|+ Received}%s" },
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
	{ IDLE | TESTING, "> %smocha%s {--bail|-b}%s", FAILS_FAST, TESTING },
	{ IDLE, "%smocha%s", 0, TESTING },
	{ ANYWHERE, "  0 passing (%d%w", ENDS | EMPTY | LISTS_SOME, SUMMARY },
	{ ANYWHERE, "  %d passing (%d%w", ENDS | LISTS_SOME, SUMMARY },
	{ ANYWHERE, "%_Exception during run: %s", NOT_LOADED },
	{ ANYWHERE, "Error: No test files found%s", ENDS | EMPTY },
	{ TESTING, "%_{✔|✓} %i{ (%dms)|}", PASSES },
	{ TESTING, "  %_- %i", IS_SKIPPED },
	{ TESTING, "  %_%i" },
	{ SUMMARY, "  %d failing", RAN | MUTES, DETAILS },

	/* Each suite of a failed test has its own line, and the last a colon. */
	{ DETAILS, "  %d) {\"%w %w hook|Uncaught error outside test suite}%s", STOPS | MUTES },
	{ DETAILS, "  %d) %i{:|}", 0, HEADING },
	{ HEADING, "       %_\"%w %w hook%s", FAILS, DETAILS },
	{ HEADING, "       %_%i{:|}" },
	{ HEADING, "%s", FAILS | SAYS, DETAILS },
	JS_STACK(DETAILS, "%_at "),
	{ DETAILS, "%_at %s" },
	{ DETAILS, "%_+ expected - actual" },
	{ DETAILS, "  %s", SAYS },
	{ DETAILS, "{-----|=====}%s", MUTES },
	{ 0 },
};

/* The reporter "spec". Before version 23, node prints TAP to a pipe. */
const struct rule node_rules[] = {
	{ ANYWHERE, "✖ failing tests:", 0, SUMMARY },
	{ SUMMARY, "  'test failed'", NOT_LOADED },
	{ SUMMARY, "✔ %s", 0, IDLE },
	{ SUMMARY, "✖ %s) # %s", MUTES },
	{ SUMMARY, "⚠ %s", MUTES },
	{ SUMMARY, "✖ %r (%d{.%d|}ms)" },
	{ SUMMARY, "test at %s" },
	JS_STACK(SUMMARY, "%_at "),
	{ SUMMARY, "%_at %s" },
	{ SUMMARY, "%_{generatedMessage|code|operator|diff}: %s" },
	{ SUMMARY, "  }" },
	{ SUMMARY, "  %s", SAYS },
	{ IDLE, "%_▶ %i" },
	{ IDLE, "%_✖ %i (%d{.%d|}ms)", FAILS | LISTS | IS_NEW },
	{ IDLE, "%_﹣ %i (%d%sms) # %s", IS_SKIPPED | IS_NEW },
	/* A file in which no test ran is shown as a test. */
	{ IDLE, "✔ %s.{js|cjs|mjs|ts} (%sms)" },
	{ IDLE, "%_✔ %i (%d{.%d|}ms)", PASSES | IS_NEW },
	{ ANYWHERE, "ℹ duration_ms %d%s", ENDS | EMPTY },
	{ 0 },
};

/* Only a run of selected tests has the lines "passed:". */
const struct rule rspec_rules[] = {
	{ IDLE, "> %s --fail-fast%s", FAILS_FAST },
	{ IDLE, "passed: rspec %p{:%d|[%s]} # %n", PASSES | LEAVES_PART },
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
	{ SUMMARY, "rspec {%p:%d|'%p[%s]'|%p[%s]} # %n", FAILS | RENAMES },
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
	{ IDLE, "> %s.sh%s {-i|--immediate}%s", FAILS_FAST },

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
	{ ANYWHERE, "not ok %c - %i{ # time=%s|}", FAILS | RESULT },
	{ ANYWHERE, "not ok %c%i", OPENS | FAILS },
	{ ANYWHERE, "ok %c - %i # SKIP%s", IS_SKIPPED | IS_NEW },
	{ ANYWHERE, "ok %c %s# {SKIP|skip}%s", MUTES },
	{ ANYWHERE, "ok %c - %s.{js|cjs|mjs}", OPENS | MUTES },
	{ ANYWHERE, "ok %c - %i{ # time=%s|}", PASSES | RESULT },
	{ ANYWHERE, "ok %c%i", PASSES | MUTES },

	{ ANYWHERE, "    %_not ok %d %s# TODO%s", MUTES },
	{ ANYWHERE, "    %_not ok %d - %i{ # time=%s|}", FAILS | IS_NEW },
	{ ANYWHERE, "    %_ok %d - %i # SKIP%s", IS_SKIPPED | IS_NEW },
	{ ANYWHERE, "    %_ok %d - %i{ # time=%s|}", PASSES | IS_NEW },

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
	{ BUSY, "# {failed %d %s|still have %s|tests %d|not ok%s}", MUTES },
	{ BUSY, "%_# %m", SAYS },
	{ BUSY, "%_{---|...|1..%d}" },
	{ BUSY, "%_ok %d%s", MUTES },
	{ BUSY, "  %s: |-" },
	{ BUSY, "  %s: ~" },
	{ BUSY, "  %_{duration_ms|location|failureType|type|code|operator}: %s" },
	{ BUSY, "  %s ({<anonymous>|index %d})" },
	{ BUSY, "  %s", SAYS },
	{ 0 },
};

#define SCRIPTS (IDLE | DETAILS | LISTING)

/*
 * LISTING is the scripts' TAP, which -v shows. Test::More names the failures
 * without that too; DETAILS follows one in a subtest, which then fails as well.
 */
const struct rule prove_rules[] = {
	{ IDLE, "> %sprove%s {-v|-lv|--verbose}%s", 0, LISTING },
	{ LISTING, "%p .%w ", ENCLOSES },
	{ SCRIPTS, "t/%P .%w ", ENCLOSES },
	{ SCRIPTS, "t/%P .%w ok", PASSES | LEAVES_PART },
	{ SCRIPTS, "t/%P .%w skipped: %s", IS_SKIPPED | LEAVES_PART },

	{ DETAILS, "#   Failed test '%s'", MUTES, IDLE },
	{ SCRIPTS, "%_#   Failed test '%n'", BEGINS, HEADING },
	{ HEADING, "#   at %p line %d.", FAILS | PLACE, IDLE },
	{ HEADING, "%_#   at %p line %d.", FAILS | PLACE, DETAILS },
	{ HEADING, "%s", IS_SKIPPED, IDLE },
	{ SCRIPTS, "%_# {  Failed|Looks like} %s", MUTES },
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
