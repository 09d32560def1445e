/* The rules for the runners of Go, Rust, C and C++, and for their checkers. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define RUNNING (TESTING | DIFF)

/*
 * A package whose tests ran to their end says "FAIL" before its name. A test's
 * output may leave a line unfinished. DIFF is a message, and DETAILS a crash.
 */
const struct rule go_rules[] = {
	{ IDLE, "> %s -%sfailfast%s", FAILS_FAST },
	{ RUNNING, "    %_%s.go:%d: %s", SAYS, DIFF },
	{ ANYWHERE, "%s--- FAIL: %n (%d.%ds)", FAILS | IN_NEXT_PART, TESTING },
	{ RUNNING, "%s--- PASS: %n (%d.%ds)", PASSES | IN_NEXT_PART, TESTING },
	{ RUNNING, "%s--- SKIP: %n (%d.%ds)", IS_SKIPPED | IN_NEXT_PART, TESTING },
	{ ANYWHERE, "=== RUN   %n", LISTS, TESTING },
	{ RUNNING, "%s=== {RUN |CONT|NAME}  %n", 0, TESTING },
	{ DIFF, "%_Test: %s" },
	{ DIFF, "        %s", SAYS },
	{ RUNNING, "%s    %M%s_test.go:%d: %s", SAYS, DIFF },
	{ RUNNING, "%spanic: %m [recovered%s", SAYS, DETAILS },
	{ ANYWHERE, "\trunning tests:", 0, HEADING },
	{ HEADING, "\t\t%n (%d%w", FAILS | IN_NEXT_PART },
	{ HEADING, "%s", 0, DETAILS },
	{ DETAILS, "\t%s/src/{testing|runtime}/%s" },
	{ DETAILS, "\t_testmain.go:%s" },
	{ DETAILS, "\t%m +0x%w", PLACE },
	{ DETAILS, "\t%s.go:%d", PLACE },
	{ RUNNING, "FAIL", RAN, SUMMARY },
	{ RUNNING, "%sFAIL", 0, SUMMARY | TESTING },
	{ RUNNING, "PASS", RAN, SUMMARY },
	{ ANYWHERE, "testing: warning: no tests to run", EMPTY, LISTING },
	{ ANYWHERE, "FAIL\t%p [%w failed]", PART_NOT_LOADED | LEAVES_PART, IDLE },
	{ SUMMARY, "FAIL\t%p\t%d.%ds%s", RAN | LEAVES_PART, IDLE },
	{ DETAILS, "FAIL\t%p\t%d.%ds%s", RAN | CRASHES | PART_STOPS | LEAVES_PART, IDLE },
	{ ANYWHERE, "FAIL\t%p\t%d.%ds%s", RAN | FAILS | UNLISTED | PART_STOPS | LEAVES_PART, IDLE },
	{ ANYWHERE, "?   \t%w\t[no test files]", EMPTY },
	{ ANYWHERE, "ok  \t%p\t%s [no tests to run]", EMPTY | LEAVES_PART, IDLE },
	{ LISTING, "ok  \t%p\t%s", LEAVES_PART, IDLE },
	{ ANYWHERE, "ok  \t%p\t(cached)%s", RAN | CACHED | RENAMES | LEAVES_PART, IDLE },
	{ ANYWHERE, "ok  \t%p\t%d.%ds%s", RAN | RENAMES | LEAVES_PART, IDLE },
	{ DIFF, "%s", 0, TESTING },
	{ 0 },
};

#define PANICKED "%sthread '%s'%s panicked at "

/*
 * Cargo stops after the first target that fails, unless it counts them at the
 * end. A panic's message is LISTING in a test's DETAILS, and else DIFF.
 */
const struct rule cargo_rules[] = {
	{ ANYWHERE, "     Running %s/deps/%p-%s", IS_NEW },
	{ ANYWHERE, "   Doc-tests %p", IS_NEW },
	{ IDLE | TESTING, "running %d test%s", STARTS, TESTING },
	{ RUNNING, "test %n ... %s ... %s", BEGINS, TESTING },
	{ RUNNING, "test %n{ (line %d)%s| - should panic|} ... ok", PASSES, TESTING },
	{ RUNNING, "test %n ... ignored%s", IS_SKIPPED | LISTS, TESTING },
	{ RUNNING, "test %n{ (line %d)%s| - should panic|} ... FAILED", FAILS | LISTS, TESTING },
	{ RUNNING, "test %n ... error: test failed%s", BEGINS | CRASHES | STOPS, IDLE },
	{ RUNNING, "thread '%n'%s %Mhas overflowed its stack", BEGINS | SAYS | CRASHES | STOPS, IDLE },
	{ RUNNING, "%serror: test failed, to rerun %s", STOPS, IDLE },
	{ BUSY, "failures:", 0, SUMMARY },
	{ BUSY, "---- %n{ (line %d)%s|} stdout ----", 0, DETAILS },
	{ SUMMARY, "    %n{ (line %d)%s|}", FAILS },
	{ BUSY, "test result: %w 0 passed; 0 failed;%s", ENDS | EMPTY },
	{ BUSY, "test result: %w %k passed;%s", ENDS },

	{ RUNNING, "thread '%n'%s panicked at %m:", PLACE, DIFF },
	{ DETAILS | LISTING, PANICKED "%m:", PLACE, LISTING },
	{ DETAILS | LISTING, PANICKED "%m", SAYS, LISTING },
	{ DETAILS | LISTING, "note: test did not panic%s", SAYS },
	{ DETAILS, "Error: %s", SAYS },
	{ LISTING, "{note: run with %s|stack backtrace:}", 0, DETAILS },
	{ DIFF, "{note: run with %s|stack backtrace:|FAILED}", 0, TESTING },
	{ LISTING | DIFF, "%s", SAYS },

	{ IDLE, "error: %stest failed, to rerun pass %m", STAGE },
	{ IDLE, "error: %d target%s failed:", STAGE },
	{ IDLE, "error: could not compile `%s", NOT_LOADED },
	{ IDLE, "error: no test target named `%s", EMPTY },
	{ 0 },
};

#define TIME "[%_%d.%ds]"

/* Older versions do not count the tests, as in "(1/3)". DIFF is a panic. */
const struct rule nextest_rules[] = {
	{ ANYWHERE, "    Starting %d test%s across %d binar%s", STARTS, TESTING },
	{ RUNNING, "%sPASS " TIME "{ (%s)|} %p %n", PASSES, TESTING },
	{ RUNNING, "     Summary " TIME " 0 tests run: %s", ENDS | EMPTY },
	{ RUNNING, "     Summary " TIME " %d/%d test%s", ENDS | STOPS, SUMMARY },
	{ RUNNING, "     Summary " TIME " %d test%s run: %k passed%s", ENDS, SUMMARY },
	{ RUNNING, "%s " TIME "{ (%s)|} %p %n", 0, TESTING },
	{ RUNNING, PANICKED "%m:", PLACE, DIFF },
	{ RUNNING, "%_note: test did not panic%s", SAYS },
	{ RUNNING, "%_(test aborted with %m)", SAYS },
	{ TESTING, "%_Error: %s", SAYS },
	{ DIFF, "%_{note: %s|stack backtrace:}", 0, TESTING },
	{ DIFF, "    %s", SAYS },
	{ SUMMARY, "%sPASS [%s" },
	{ SUMMARY, "%_{FLAKY|SLOW|LEAK} %s" },
	{ SUMMARY, "%s " TIME "{ (%s)|} %p %n", FAILS },
	{ SUMMARY, "error: test run failed", 0, IDLE },
	{ 0 },
};

/* A test's own output may leave a line unfinished before its result. */
const struct rule googletest_rules[] = {
	{ IDLE, "> %s{--gtest_fail_fast|GTEST_FAIL_FAST=1}%s", FAILS_FAST },
	{ ANYWHERE, "[==========] Running %d test%s from %s", STARTS, TESTING },
	{ RUNNING, "[ RUN      ] %n", BEGINS | LISTS, TESTING },
	{ RUNNING, "%s[       OK ] %s", PASSES, TESTING },
	{ RUNNING, "%s[  SKIPPED ] %s", IS_SKIPPED, TESTING },
	{ RUNNING, "%s[  FAILED  ] %s", FAILS | MUTES, TESTING },
	{ RUNNING, "unknown file: Failure", 0, DIFF },
	{ RUNNING, "%m: Failure", PLACE, DIFF },
	{ IDLE, "[  FAILED  ] %n{, where %s| (%d ms)}", FAILS },
	{ IDLE, "[  FAILED  ] %n: SetUpTestSuite or TearDownTestSuite", FAILS | UNLISTED },
	{ RUNNING, "[==========] %d test%s from %s ran.%s", ENDS | EMPTY },
	{ IDLE, "[==========] 0 tests from %s ran.%s", ENDS | EMPTY },
	{ IDLE, "[==========] %d test%s from %s ran.%s", ENDS },
	{ DIFF, "Expected equality of these values:" },
	{ DIFF, "%s", SAYS },
	{ 0 },
};

#define CATCH2_ENDS (CLOSES | ENDS | LISTS_SOME)
#define DASHES_13 "-------------"
#define DASHES_79 DASHES_13 DASHES_13 DASHES_13 DASHES_13 DASHES_13 DASHES_13 "-"

/*
 * The names of a test and its sections stand between two lines of dashes. DIFF
 * is a failed assertion. It does not say which of them were allowed to fail.
 */
const struct rule catch2_rules[] = {
	{ IDLE, "> %s {-a|-a %s|-x %d%s|--abort%s}", FAILS_FAST },
	{ ANYWHERE, "Run with -? for options", STARTS, TESTING },
	{ RUNNING, DASHES_79, CLOSES | LEAVES_PART, HEADING },
	{ HEADING, DASHES_79, 0, TESTING },
	{ HEADING, "%a" },
	{ RUNNING, "%m: FAILED:", FAILS | PLACE, DIFF },
	{ RUNNING, "%s: PASSED:", BEGINS, TESTING },
	{ RUNNING, "%s: SKIPPED:", IS_SKIPPED, TESTING },
	{ DIFF, "due to a fatal error condition:", CRASHES | STOPS },
	{ DIFF, "  %s", SAYS },
	{ DIFF, "", 0, TESTING },
	{ ANYWHERE, "No tests ran", ENDS | EMPTY },
	{ ANYWHERE, "All tests passed (%d assertion%s in %d test case%s", CATCH2_ENDS },
	{ ANYWHERE, "test cases: %s failed as expected", CATCH2_ENDS | RETRACTS },
	{ ANYWHERE, "test cases: %_%d | %= skipped", CATCH2_ENDS | EMPTY },
	{ ANYWHERE, "test cases: %_%d | %s", CATCH2_ENDS },
	{ 0 },
};

/* Since version 1.1.6, the first and the last line name the group. */
const struct rule cmocka_rules[] = {
	{ ANYWHERE, "[==========] %sRunning %d test(s).", STARTS, TESTING },
	{ TESTING, "[ RUN      ] %n", BEGINS | LISTS },
	{ TESTING, "%s[       OK ] %n", PASSES },
	{ TESTING, "%s[  SKIPPED ] %s", IS_SKIPPED },
	{ TESTING, "%s[  FAILED  ] GROUP SETUP", STOPS },
	{ TESTING, "%s[  FAILED  ] %n", FAILS },
	{ TESTING, "%s[  ERROR   ] --- %m", SAYS },
	{ TESTING, "%s[   LINE   ] --- %m: error: %s", PLACE },
	{ TESTING, "%s[  ERROR   ] %n", FAILS },
	{ TESTING, "[==========] %s test(s) run.", ENDS | EMPTY },
	{ 0 },
};

/* The tests of the device tree compiler. Each is named by its command. */
const struct rule dtc_rules[] = {
	{ IDLE | TESTING, "%n:\tPASS", PASSES | IS_NEW, TESTING },
	{ IDLE | TESTING, "%n:\tFAIL%m", FAILS | SAYS | IS_NEW, TESTING },
	{ TESTING, "* %_Total testcases:\t%d", 0, SUMMARY },
	{ TESTING, "%n:\tBad configuration%s", IS_SKIPPED | IS_NEW },
	{ TESTING, "%n:\t%m", BEGINS | PRINTS | IS_NEW },
	{ TESTING, "PASS", PASSES },
	{ TESTING, "FAIL%m", FAILS | SAYS },
	{ SUMMARY, "* Strange test result:\t0", ENDS },
	{ SUMMARY, "* Strange test result:\t%d", ENDS | STOPS },
	{ 0 },
};

/*
 * A report is named after its kind and the first function that is not the
 * checker's own. HEADING awaits that after a fatal report, DETAILS after another.
 */
#define IN_STACK (HEADING | DETAILS)
#define FATAL (FAILS | CRASHES | STOPS)
#define UNDEFINED "%n:%d:%d: runtime error: "

const struct rule sanitizer_rules[] = {
	{ ANYWHERE, "==%d==ERROR: LeakSanitizer: %s" },
	{ ANYWHERE, "Direct %p of %d byte(s) in %d object(s) allocated from:", 0, DETAILS },
	{ ANYWHERE, "WARNING: ThreadSanitizer: %p (%s", 0, DETAILS },
	{ ANYWHERE, "==%d==ERROR: %sSanitizer: {attempting %p on|%p} %s", 0, HEADING },
	{ ANYWHERE, "==%d==WARNING: MemorySanitizer: %p", 0, HEADING },

	{ IN_STACK, "%_#%d %s{__interceptor_|__asan|/libsanitizer/|/compiler-rt/|/sysdeps/}%s" },
	{ IN_STACK, "%_#%d %w in {%salloc (|free (|operator }%s" },
	{ HEADING, "%_#%d 0x%w in %n (%s+0x%s", FATAL, IDLE },
	{ HEADING, "%_#%d 0x%w in %n %M%w", FATAL | PLACE, IDLE },
	{ HEADING, "SUMMARY: %s", FATAL, IDLE },
	{ DETAILS, "%_#%d 0x%w in %n (%s+0x%s", FAILS | RAN, IDLE },
	{ DETAILS, "%_#%d 0x%w in %n %M%w", PLACE | FAILS | RAN, IDLE },
	{ DETAILS, "%_#%d 0x%s" },
	{ DETAILS, "%_#%d %n %M%w (%s+0x%s", PLACE | FAILS | RAN, IDLE },
	{ DETAILS, "SUMMARY: %s", FAILS | RAN, IDLE },

	/* These have no stack, and do not tell whether the program goes on. */
	{ IDLE, UNDEFINED "%w is %p of repr%s", FAILS | SAYS | RAN | STOPS },
	{ IDLE, UNDEFINED "%p{: %s| -%d%s| %d%s|}", FAILS | SAYS | RAN | STOPS },
	{ 0 },
};

const struct rule valgrind_rules[] = {
	{ HEADING, "==%d==    %w 0x%w %s{/vgpreload_| (vg_replace_}%s" },
	{ HEADING, "==%d==    %w 0x%w %n (%m)", PLACE | FAILS | RAN, IDLE },
	{ ANYWHERE, "==%d==  %s" },
	{ ANYWHERE, "==%d== Process terminating with default action of signal %s", CRASHES | STOPS, IDLE },
	{ ANYWHERE, "==%d== %p of size %d", 0, HEADING },
	{ ANYWHERE, "==%d== %p() / delete / delete%s", 0, HEADING },
	{ ANYWHERE, "==%d== Conditional jump or move depends on %p(s)", 0, HEADING },
	{ ANYWHERE, "==%d== Syscall param %w %p(s)", 0, HEADING },
	{ ANYWHERE, "==%d== Source and destination %p in %s", 0, HEADING },
	{ ANYWHERE, "==%d== Possible %p during %s", 0, HEADING },
	{ ANYWHERE, "==%d== %s blocks are %p in loss record %s", 0, HEADING },
	{ 0 },
};

/* clang-format on */
