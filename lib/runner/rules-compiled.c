/* The rules for the runners of Go, Rust, C and C++, and for their checkers. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

/* A package whose tests ran to their end says "FAIL" on a line of its own. */
const struct rule go_rules[] = {
	{ IDLE, "> %s -%sfailfast%s", FAILS_FAST },
	{ TESTING, "    %_%s.go:%d: %s", SAYS },
	{ ANYWHERE, "%s--- FAIL: %n (%d.%ds)", FAILS | IN_NEXT_PART, TESTING },
	{ ANYWHERE, "%s--- PASS: %n (%d.%ds)", PASSES | IN_NEXT_PART, TESTING },
	{ ANYWHERE, "%s--- SKIP: %n (%d.%ds)", IS_SKIPPED | IN_NEXT_PART, TESTING },
	{ ANYWHERE, "=== RUN   %n", LISTS, TESTING },
	{ TESTING, "=== CONT  %n" },
	{ TESTING, "=== NAME  %n" },
	{ TESTING, "        %_Test: %s" },
	{ TESTING, "        %s", SAYS },
	{ TESTING, "panic: %m [recovered%s", SAYS, DETAILS },
	{ ANYWHERE, "\trunning tests:", 0, HEADING },
	{ HEADING, "\t\t%n (%d%w", FAILS | IN_NEXT_PART },
	{ HEADING, "%s", 0, DETAILS },
	{ DETAILS, "\t%s/src/testing/%s" },
	{ DETAILS, "\t%s/src/runtime/%s" },
	{ DETAILS, "\t_testmain.go:%s" },
	{ DETAILS, "\t%m +0x%w", PLACE },
	{ DETAILS, "\t%s.go:%d", PLACE },
	{ TESTING, "FAIL", RAN, SUMMARY },
	{ TESTING, "PASS", RAN, SUMMARY },
	{ ANYWHERE, "testing: warning: no tests to run", EMPTY, LISTING },
	{ ANYWHERE, "FAIL\t%p [%w failed]", PART_NOT_LOADED | LEAVES_PART, IDLE },
	{ SUMMARY, "FAIL\t%p\t%d.%ds%s", RAN | LEAVES_PART, IDLE },
	{ DETAILS, "FAIL\t%p\t%d.%ds%s", RAN | CRASHES | PART_STOPS | LEAVES_PART, IDLE },
	{ ANYWHERE, "FAIL\t%p\t%d.%ds%s", RAN | FAILS | PART_STOPS | LEAVES_PART, IDLE },
	{ ANYWHERE, "?   \t%w\t[no test files]", EMPTY },
	{ ANYWHERE, "ok  \t%p\t%s [no tests to run]", EMPTY | LEAVES_PART, IDLE },
	{ LISTING, "ok  \t%p\t%s", LEAVES_PART, IDLE },
	{ ANYWHERE, "ok  \t%p\t(cached)%s", RAN | CACHED | RENAMES | LEAVES_PART, IDLE },
	{ ANYWHERE, "ok  \t%p\t%d.%ds%s", RAN | RENAMES | LEAVES_PART, IDLE },
	{ 0 },
};

const struct rule cargo_rules[] = {
	{ ANYWHERE, "     Running %s/deps/%p-%s" },
	{ ANYWHERE, "   Doc-tests %p" },
	{ IDLE | TESTING, "running %d test%s", STARTS, TESTING },
	{ TESTING, "test %n ... %s ... %s", BEGINS },
	{ TESTING, "test %n - should panic ... ok", PASSES },
	{ TESTING, "test %n ... ok", PASSES },
	{ TESTING, "test %s ... ignored%s", IS_SKIPPED },
	{ TESTING, "test %n (line %d)%s ... FAILED", FAILS },
	{ TESTING, "test %n - should panic ... FAILED", FAILS },
	{ TESTING, "test %n ... FAILED", FAILS },
	{ TESTING, "test %n ... error: test failed%s", BEGINS | CRASHES | STOPS, IDLE },
	{ TESTING, "thread '%n'%s has overflowed its stack", BEGINS | CRASHES | STOPS, IDLE },
	{ TESTING, "%serror: test failed, to rerun %s", STOPS, IDLE },
	{ BUSY, "failures:", 0, SUMMARY },
	{ BUSY, "---- %s stdout ----", 0, DETAILS },
	{ SUMMARY, "    %n (line %d)%s", FAILS },
	{ SUMMARY, "    %n", FAILS },
	{ BUSY, "test result: %w 0 passed; 0 failed;%s", ENDS | EMPTY },
	{ BUSY, "test result: %s", ENDS },
	{ IDLE, "error: could not compile `%s", NOT_LOADED },
	{ IDLE, "error: no test target named `%s", EMPTY },
	{ 0 },
};

#define TIME "[%_%d.%ds]"

/* Older versions do not count the tests, as in "(1/3)". */
const struct rule nextest_rules[] = {
	{ ANYWHERE, "    Starting %d test%s across %d binar%s", STARTS, TESTING },
	{ TESTING, "%_PASS " TIME " (%s) %p %n", PASSES },
	{ TESTING, "%_PASS " TIME " %p %n", PASSES },
	{ TESTING, "     Summary " TIME " 0 tests run: %s", ENDS | EMPTY },
	{ TESTING, "     Summary " TIME " %d/%d test%s", ENDS | STOPS, SUMMARY },
	{ TESTING, "     Summary " TIME " %d test%s", ENDS, SUMMARY },
	{ SUMMARY, "%sPASS [%s" },
	{ SUMMARY, "%_FLAKY %s" },
	{ SUMMARY, "%_SLOW %s" },
	{ SUMMARY, "%_LEAK %s" },
	{ SUMMARY, "%s " TIME " (%s) %p %n", FAILS },
	{ SUMMARY, "%s " TIME " %p %n", FAILS },
	{ SUMMARY, "error: test run failed", 0, IDLE },
	{ 0 },
};

/* A test's own output may leave a line unfinished before its result. */
const struct rule googletest_rules[] = {
	{ IDLE, "> %s--gtest_fail_fast%s", FAILS_FAST },
	{ IDLE, "> %sGTEST_FAIL_FAST=1%s", FAILS_FAST },
	{ ANYWHERE, "[==========] Running %d test%s from %s", STARTS, TESTING },
	{ TESTING, "[ RUN      ] %n", BEGINS },
	{ TESTING, "%s[       OK ] %s", PASSES },
	{ TESTING, "%s[  SKIPPED ] %s", IS_SKIPPED },
	{ TESTING, "%s[  FAILED  ] %s", FAILS },
	{ IDLE, "[  FAILED  ] %n, where %s", FAILS },
	{ IDLE, "[  FAILED  ] %n (%d ms)", FAILS },
	{ IDLE, "[  FAILED  ] %n: SetUpTestSuite or TearDownTestSuite", FAILS },
	{ TESTING, "[==========] %d test%s from %s ran.%s", ENDS | EMPTY },
	{ IDLE, "[==========] 0 tests from %s ran.%s", ENDS | EMPTY },
	{ IDLE, "[==========] %d test%s from %s ran.%s", ENDS },
	{ 0 },
};

#define DASHES_13 "-------------"
#define DASHES_79 DASHES_13 DASHES_13 DASHES_13 DASHES_13 DASHES_13 DASHES_13 "-"

/* The names of a test and its sections stand between two lines of dashes. */
const struct rule catch2_rules[] = {
	{ IDLE, "> %s -a", FAILS_FAST },
	{ IDLE, "> %s -a %s", FAILS_FAST },
	{ IDLE, "> %s -x %d%s", FAILS_FAST },
	{ IDLE, "> %s --abort%s", FAILS_FAST },
	{ ANYWHERE, "Run with -? for options", STARTS, TESTING },
	{ TESTING, DASHES_79, LEAVES_PART, HEADING },
	{ HEADING, DASHES_79, 0, TESTING },
	{ HEADING, "%a" },
	{ TESTING, "%s: FAILED:", FAILS },
	{ TESTING, "due to a fatal error condition:", CRASHES | STOPS },
	{ ANYWHERE, "No tests ran", ENDS | EMPTY },
	{ ANYWHERE, "All tests passed (%d assertion%s in %d test case%s", ENDS },
	{ ANYWHERE, "test cases: %_%d | %s", ENDS },
	{ 0 },
};

/* Since version 1.1.6, the first and the last line name the group. */
const struct rule cmocka_rules[] = {
	{ ANYWHERE, "[==========] %sRunning %d test(s).", STARTS, TESTING },
	{ TESTING, "[ RUN      ] %n", BEGINS },
	{ TESTING, "%s[       OK ] %n", PASSES },
	{ TESTING, "%s[  SKIPPED ] %s", IS_SKIPPED },
	{ TESTING, "%s[  FAILED  ] GROUP SETUP", STOPS },
	{ TESTING, "%s[  FAILED  ] %n", FAILS },
	{ TESTING, "%s[  ERROR   ] --- %s" },
	{ TESTING, "%s[  ERROR   ] %n", FAILS },
	{ TESTING, "[==========] %s test(s) run.", ENDS | EMPTY },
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
	{ ANYWHERE, "==%d==ERROR: %sSanitizer: attempting %p on %s", 0, HEADING },
	{ ANYWHERE, "==%d==ERROR: %sSanitizer: %p %s", 0, HEADING },
	{ ANYWHERE, "==%d==WARNING: MemorySanitizer: %p", 0, HEADING },

	{ IN_STACK, "%_#%d %s__interceptor_%s" },
	{ IN_STACK, "%_#%d %s__asan%s" },
	{ IN_STACK, "%_#%d %s/libsanitizer/%s" },
	{ IN_STACK, "%_#%d %s/compiler-rt/%s" },
	{ IN_STACK, "%_#%d %s/sysdeps/%s" },
	{ IN_STACK, "%_#%d %w in %salloc (%s" },
	{ IN_STACK, "%_#%d %w in free (%s" },
	{ IN_STACK, "%_#%d %w in operator %s" },
	{ HEADING, "%_#%d 0x%w in %n (%s+0x%s", FATAL, IDLE },
	{ HEADING, "%_#%d 0x%w in %n %w", FATAL, IDLE },
	{ HEADING, "SUMMARY: %s", FATAL, IDLE },
	{ DETAILS, "%_#%d 0x%w in %n (%s+0x%s", FAILS | RAN, IDLE },
	{ DETAILS, "%_#%d 0x%w in %n %w", FAILS | RAN, IDLE },
	{ DETAILS, "%_#%d 0x%s" },
	{ DETAILS, "%_#%d %n %w (%s+0x%s", FAILS | RAN, IDLE },
	{ DETAILS, "SUMMARY: %s", FAILS | RAN, IDLE },

	/* These have no stack, and do not tell whether the program goes on. */
	{ IDLE, UNDEFINED "%w is %p of repr%s", FAILS | RAN | STOPS },
	{ IDLE, UNDEFINED "%p: %s", FAILS | RAN | STOPS },
	{ IDLE, UNDEFINED "%p -%d%s", FAILS | RAN | STOPS },
	{ IDLE, UNDEFINED "%p %d%s", FAILS | RAN | STOPS },
	{ IDLE, UNDEFINED "%p", FAILS | RAN | STOPS },
	{ 0 },
};

const struct rule valgrind_rules[] = {
	{ HEADING, "==%d==    %w 0x%w %s/vgpreload_%s" },
	{ HEADING, "==%d==    %w 0x%w %s (vg_replace_%s" },
	{ HEADING, "==%d==    %w 0x%w %n (%s)", FAILS | RAN, IDLE },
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
