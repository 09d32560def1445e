/* The rules for the build tools that run tests, and for failures to compile. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define CTEST_AGAIN "%_Test %_#%d: %p ..%s"
#define CTEST_RESULT "%_%c/%t" CTEST_AGAIN

const struct rule ctest_rules[] = {
	{ IDLE, "Test project %s", STARTS, TESTING },
	{ BUSY, CTEST_RESULT "   Passed %s", PASSES | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***{Skipped|Not Run (Disabled)} %s", IS_SKIPPED | LISTS | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Not Run %s", PART_NOT_LOADED | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Failed %s", FAILS | LISTS | ENCLOSES, DETAILS },
	{ BUSY, CTEST_RESULT "***%m%_%d.%d sec", FAILS | LISTS | SAYS | ENCLOSES, DETAILS },
	{ BUSY, CTEST_RESULT "***%s", FAILS | LISTS | ENCLOSES, DETAILS },
	{ BUSY, CTEST_AGAIN "   Passed %s", PASSES | RETRACTS | ENCLOSES, TESTING },
	{ BUSY, CTEST_AGAIN "***%s", FAILS | LISTS | ENCLOSES, DETAILS },

	/* LISTING is a test's output under -V, as GoogleTest and cmocka write it. */
	{ BUSY, "test %d", 0, LISTING },
	{ LISTING, "%_Start %_%d: %p", ENCLOSES },
	{ LISTING, "%d: %s[       OK ] %n{ (%d ms)|}", PASSES },

	{ BUSY, "%_Start %_%d: %s", 0, TESTING },
	{ TESTING, "No tests were found!!!", ENDS | EMPTY },
	{ BUSY, "%d%% tests passed%s out of %d", ENDS | EMPTY },
	{ DETAILS, "%d: %s" },
	{ DETAILS, "Errors while running CTest" },
	{ DETAILS, "%s", PRINTS },
	{ 0 },
};

#define MESON_RESULT(word) "%_%d/%d %q %_" word "%_%d.%ds"
#define MESON_TEST (OPENS | ENCLOSES)

/* A test's project and suites are shown only while some test has a suite. */
const struct rule meson_rules[] = {
	{ IDLE, "> %smeson%s --maxfail%s", FAILS_FAST },
	{ ANYWHERE, MESON_RESULT("OK") "%s", MESON_TEST | PASSES },
	{ ANYWHERE, MESON_RESULT("{EXPECTEDFAIL|SKIP}") "%s", MESON_TEST | IS_SKIPPED },
	{ ANYWHERE, MESON_RESULT("FAIL") "%_%Mkilled by %s", MESON_TEST | FAILS | SAYS },
	{ ANYWHERE, MESON_RESULT("{FAIL|ERROR|UNEXPECTEDPASS}") "%s", MESON_TEST | FAILS },
	{ ANYWHERE, MESON_RESULT("TIMEOUT") "%_%m", MESON_TEST | FAILS | SAYS },
	{ ANYWHERE, MESON_RESULT("INTERRUPT") "%s", OPENS | STOPS },
	{ ANYWHERE, "%_%d/%d %q %_RUNNING%_", MESON_TEST },
	{ TESTING, "―%s ✀  ―%s", 0, DETAILS },
	{ DETAILS, "――%s", 0, TESTING },
	{ DETAILS, "Listing only the last %s" },
	{ DETAILS, "std%s:" },
	{ DETAILS, "%s", PRINTS },
	{ ANYWHERE, "Ok:     %_0%_", ENDS | EMPTY },
	{ ANYWHERE, "Ok:     %_%k%_", ENDS },
	{ IDLE, "No {suitable |}tests defined.", ENDS | EMPTY },
	{ IDLE, "ERROR: %s test name does not match any test", ENDS | EMPTY },
	{ 0 },
};

/* DETAILS is test-suite.log, which VERBOSE=1 shows. */
const struct rule automake_rules[] = {
	{ IDLE, "PASS: %p %d - %n", PASSES | LEAVES_PART },
	{ IDLE, "PASS: %n", PASSES },
	{ IDLE, "XFAIL: %n", IS_SKIPPED },
	{ IDLE, "SKIP: %p %d - %n # SKIP%s", IS_SKIPPED | LEAVES_PART },
	{ IDLE, "SKIP: %n", IS_SKIPPED },
	{ IDLE, "FAIL: %p %d{ - |}%n", FAILS | LEAVES_PART },
	{ IDLE, "FAIL: %w %s" },
	{ IDLE, "FAIL: %n", FAILS | LISTS },
	{ IDLE, "XPASS: %n{ %s|}", FAILS },
	{ IDLE, "ERROR: %n - %s", FAILS },
	{ IDLE, "ERROR: %w %s" },
	{ IDLE, "ERROR: %n", FAILS },
	{ IDLE, ".. contents:: :depth: 2", 0, DETAILS },
	{ DETAILS, "FAIL: %w %s" },
	{ DETAILS, "FAIL: %p", ENCLOSES | UNLISTED },
	{ DETAILS, "{SKIP|XFAIL}: %p", ENCLOSES },
	{ ANYWHERE, "Testsuite summary for %s", ENDS | EMPTY },
	{ DETAILS, "FAIL %s (exit status: %d)", MUTES },
	{ DETAILS, "===%s" },
	{ DETAILS, "%s", PRINTS },
	{ IDLE, "fatal: making %w failed to create %s.trs", EMPTY },

	/* With the option "serial-tests". */
	{ IDLE, "%d of %d test%s {failed|did not behave as expected%s}", ENDS },
	{ IDLE, "{All %d tests|1 test} passed", ENDS },
	{ 0 },
};

#define EQUALS_20 "===================="

/* DETAILS is a test's log, which --test_output=errors shows. */
const struct rule bazel_rules[] = {
	{ ANYWHERE, "=%s= Test output for %p:", ENCLOSES, DETAILS },
	{ DETAILS, EQUALS_20 EQUALS_20 EQUALS_20 EQUALS_20, 0, IDLE },
	{ DETAILS, "%s", PRINTS },
	{ ANYWHERE, "//%P %_(cached) PASSED in %s", CACHED | PASSES | ENCLOSES },
	{ ANYWHERE, "//%P %_PASSED in %s", PASSES | ENCLOSES },
	{ ANYWHERE, "//%P %_FLAKY, failed in %s", PASSES | RETRACTS | ENCLOSES },
	{ ANYWHERE, "//%P %_FAILED TO BUILD", PART_NOT_LOADED | LEAVES_PART },
	{ ANYWHERE, "//%P %_FAILED in %s", FAILS | LISTS | ENCLOSES },
	{ ANYWHERE, "//%P %_%MTIMEOUT in %s", FAILS | SAYS | LISTS | ENCLOSES },
	{ ANYWHERE, "//%P %_SKIPPED", IS_SKIPPED | LEAVES_PART },
	{ ANYWHERE, "//%P %_NO STATUS", PART_STOPS | LEAVES_PART },
	{ ANYWHERE, "Executed %d out of %d test%s{: %k test%s pass%s|}", ENDS },
	{ ANYWHERE, "ERROR: No test targets were found, %s", ENDS | EMPTY },
	{ ANYWHERE, "ERROR: Couldn't start the build. Unable to run tests", NOT_LOADED },
	{ 0 },
};

#define DERIVATION "'%s/store/%s-%p"

/*
 * A derivation is named without its hash and version. Nix stops at the first
 * that fails. LISTING is a log as it is written, and DETAILS its end. In newer
 * versions, HEADING awaits the reason.
 */
const struct rule nix_rules[] = {
	{ ANYWHERE, "error: builder for " DERIVATION "{-%d%s|}.drv' failed %s", FAILS | RAN | FAILS_FAST, DETAILS },
	{ ANYWHERE, "error: Cannot build " DERIVATION "{-%d%s|}.drv'.", 0, HEADING },
	{ HEADING, "%_Reason: builder failed %s", FAILS | RAN | FAILS_FAST, DETAILS },
	{ ANYWHERE, "building " DERIVATION "{-%d%s|}.drv'...", 0, LISTING },
	{ LISTING, "%s", PRINTS },
	{ DETAILS, "%_> %m", PRINTS },
	{ DETAILS, "  %s" },
	{ BUSY, "%s", 0, IDLE },
	{ 0 },
};

#define TOTALS "Tests run: %d, Failures: %d, Errors: %d, Skipped: %d"
#define NO_TOTALS "Tests run: 0, Failures: 0, Errors: 0, Skipped: 0"

/* A stack of Java's, without the frames of the platform and of the runner. */
#define JAVA_STACK(in) \
	{ in, "%_at {org.junit|org.opentest4j|org.apache.maven|java|jdk}.%s" }, \
	{ in, "%_at %s)", PLACE }, \
	{ in, "%_... %d more" }

/*
 * Before version 2.20, Surefire's lines do not start with a level. It names
 * passes in its "plain" format.
 */
const struct rule maven_rules[] = {
	{ IDLE, "> %sskipAfterFailureCount%s", FAILS_FAST },
	{ ANYWHERE, "[ERROR] " TOTALS ", %s <<< FAILURE! -%s in %p", MUTES, DETAILS },
	{ ANYWHERE, TOTALS ", %s <<< FAILURE!%s", MUTES, DETAILS },
	{ ANYWHERE, "[%s] " TOTALS ", Time elapsed: %s -%s in %p", MUTES, DETAILS },
	{ DETAILS, "[%w %n{ --|(%s) | } Time elapsed: %w s", PASSES },
	{ DETAILS, "[%w %n{(%s)|} skipped", IS_SKIPPED },
	{ DETAILS, "[ERROR] %n{ --|(%s) | } Time elapsed: %s <<< %w", FAILS },
	{ DETAILS, "{%n(%p)|%p}  Time elapsed: %s <<< %w", FAILS },
	{ ANYWHERE, "{[INFO] |}" NO_TOTALS, ENDS | EMPTY },
	{ ANYWHERE, "[{WARNING|ERROR}] " TOTALS "{|, Flakes: %d}", ENDS },
	{ ANYWHERE, "{[INFO] |}" TOTALS, ENDS },
	{ ANYWHERE, "[INFO] {No tests to run|Tests are skipped}.", EMPTY },
	{ ANYWHERE, "[ERROR] Failed to execute goal %s: No tests %s", EMPTY },
	{ ANYWHERE, "[ERROR] Failed to execute goal %s: Compilation failure%s", NOT_LOADED },
	{ ANYWHERE, "[ERROR] %sThe forked VM terminated without %s", STOPS },
	{ ANYWHERE, "[INFO] --- %ssurefire%s @ %m ---", STAGE | LISTS_SOME },
	JAVA_STACK(DETAILS),
	{ DETAILS, "[%s", MUTES },
	{ DETAILS, "", MUTES },
	{ DETAILS, "%s", SAYS },
	{ 0 },
};

/*
 * Only a task that fails has a summary; the others have their heading. No task
 * starts after that.
 */
const struct rule gradle_rules[] = {
	{ ANYWHERE, "> Task %s:compile%s FAILED", NOT_LOADED },
	{ ANYWHERE, "> Task %M%s{:test|Test}", ENDS | STAGE, TESTING },
	{ ANYWHERE, "> Task %s{:test|Test} {UP-TO-DATE|FROM-CACHE}", ENDS | CACHED, TESTING },
	{ ANYWHERE, "> Task %s:test NO-SOURCE", EMPTY, TESTING },
	{ ANYWHERE, "> Task :%s %s", 0, TESTING },
	{ ANYWHERE, "> Task %M:%s", STAGE, TESTING },
	{ ANYWHERE, "Execution failed for task '%m'%s", STAGE },
	{ IDLE, "> %sgradle%s --fail-fast%s", FAILS_FAST },
	{ ANYWHERE, "%_> Process 'Gradle Test Executor %d' finished with %s", STOPS },
	{ ANYWHERE, "> No tests found for given includes: %s", EMPTY },
	JAVA_STACK(TESTING),
	{ TESTING, " %s", SAYS },
	{ TESTING, "", MUTES },
	{ TESTING, "%p > {classMethod|initializationError|%n} FAILED", FAILS },
	{ TESTING, "%p > %n PASSED", PASSES },
	{ TESTING, "%p > %n SKIPPED", IS_SKIPPED },
	{ ANYWHERE, "%d test%s completed, %d failed%s", ENDS | LISTS_SOME, TESTING },
	{ TESTING, "BUILD %w in %s", 0, IDLE },
	{ 0 },
};

/* For a test command that also builds, whatever its runner. */
const struct rule compiler_rules[] = {
	{ IDLE, "make%s: *** [%s.{o|lo}] Error %d", NOT_LOADED },
	{ IDLE, "make%s: *** No rule to make target %s", NOT_LOADED },
	{ IDLE, "gmake%s: *** [%s.o] Error %d", NOT_LOADED },
	{ IDLE, "FAILED: %s.o%_", NOT_LOADED },
	{ IDLE, "collect2: error: ld returned %d exit status", NOT_LOADED },
	{ IDLE, "clang%s: error: linker command failed %s", NOT_LOADED },
	{ IDLE, "%d error%s generated.", NOT_LOADED },
	{ IDLE, "compilation terminated.", NOT_LOADED },
	{ IDLE, "{Syntax|Indentation|Import|ModuleNotFound}Error: %s", NOT_LOADED },
	{ IDLE, "Error: Cannot find module %s", NOT_LOADED },
	{ 0 },
};

/* clang-format on */
