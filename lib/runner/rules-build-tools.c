/* The rules for the build tools that run tests, and for failures to compile. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define CTEST_RESULT "%_%c/%t Test %_#%d: %p ..%s"

const struct rule ctest_rules[] = {
	{ IDLE, "Test project %s", STARTS, TESTING },
	{ BUSY, CTEST_RESULT "   Passed %s", PASSES | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Skipped %s", IS_SKIPPED | LISTS | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Not Run (Disabled) %s", IS_SKIPPED | LISTS | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Not Run %s", PART_NOT_LOADED | ENCLOSES, TESTING },
	{ BUSY, CTEST_RESULT "***Failed %s", FAILS | LISTS | ENCLOSES, DETAILS },
	{ BUSY, CTEST_RESULT "***%m%_%d.%d sec", FAILS | LISTS | SAYS | ENCLOSES, DETAILS },
	{ BUSY, CTEST_RESULT "***%s", FAILS | LISTS | ENCLOSES, DETAILS },
	{ BUSY, "%_Start %_%d: %s", 0, TESTING },
	{ BUSY, "test %d", 0, TESTING },
	{ TESTING, "No tests were found!!!", ENDS | EMPTY },
	{ BUSY, "%d%% tests passed%s out of %d", ENDS | EMPTY },
	{ DETAILS, "%d: %s" },
	{ DETAILS, "Errors while running CTest" },
	{ DETAILS, "%s", PRINTS },
	{ 0 },
};

#define MESON_RESULT(word) "%_%d/%d %p %_" word "%_%d.%ds%s"

const struct rule meson_rules[] = {
	{ IDLE, "> %smeson%s --maxfail%s", FAILS_FAST },
	{ ANYWHERE, MESON_RESULT("OK"), OPENS | PASSES | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("EXPECTEDFAIL"), OPENS | PASSES | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("SKIP"), OPENS | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("FAIL"), OPENS | FAILS | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("ERROR"), OPENS | FAILS | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("TIMEOUT"), OPENS | FAILS | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("UNEXPECTEDPASS"), OPENS | FAILS | ENCLOSES },
	{ ANYWHERE, MESON_RESULT("INTERRUPT"), OPENS | STOPS },
	{ ANYWHERE, "%_%d/%d %p %_RUNNING%_", OPENS | ENCLOSES },
	{ ANYWHERE, "Ok:     %_0%_", ENDS | EMPTY },
	{ ANYWHERE, "Ok:     %_%d%_", ENDS },
	{ IDLE, "No suitable tests defined.", ENDS | EMPTY },
	{ IDLE, "No tests defined.", ENDS | EMPTY },
	{ IDLE, "ERROR: %s test name does not match any test", ENDS | EMPTY },
	{ 0 },
};

/* DETAILS is test-suite.log, which VERBOSE=1 shows. */
const struct rule automake_rules[] = {
	{ IDLE, "PASS: %p %d - %n", PASSES | LEAVES_PART },
	{ IDLE, "PASS: %n", PASSES },
	{ IDLE, "XFAIL: %n", PASSES },
	{ IDLE, "FAIL: %p %d - %n", FAILS | LEAVES_PART },
	{ IDLE, "FAIL: %p %d%n", FAILS | LEAVES_PART },
	{ IDLE, "FAIL: %w %s" },
	{ IDLE, "FAIL: %n", FAILS },
	{ IDLE, "XPASS: %n %s", FAILS },
	{ IDLE, "XPASS: %n", FAILS },
	{ IDLE, "ERROR: %n - %s", FAILS },
	{ IDLE, "ERROR: %w %s" },
	{ IDLE, "ERROR: %n", FAILS },
	{ IDLE, ".. contents:: :depth: 2", 0, DETAILS },
	{ DETAILS, "FAIL: %w %s" },
	{ DETAILS, "FAIL: %p", ENCLOSES },
	{ DETAILS, "SKIP: %p", ENCLOSES },
	{ DETAILS, "XFAIL: %p", ENCLOSES },
	{ ANYWHERE, "Testsuite summary for %s", ENDS | EMPTY },
	{ IDLE, "fatal: making %w failed to create %s.trs", EMPTY },

	/* With the option "serial-tests". */
	{ IDLE, "%d of %d test%s failed", ENDS },
	{ IDLE, "%d of %d test%s did not behave as expected%s", ENDS },
	{ IDLE, "All %d tests passed", ENDS },
	{ IDLE, "1 test passed", ENDS },
	{ 0 },
};

#define TOTALS "Tests run: %d, Failures: %d, Errors: %d, Skipped: %d"
#define NO_TOTALS "Tests run: 0, Failures: 0, Errors: 0, Skipped: 0"

/* Before version 2.20, Surefire's lines do not start with a level. */
const struct rule maven_rules[] = {
	{ IDLE, "> %sskipAfterFailureCount%s", FAILS_FAST },
	{ ANYWHERE, "[ERROR] " TOTALS ", %s <<< FAILURE! -%s in %p", 0, DETAILS },
	{ ANYWHERE, TOTALS ", %s <<< FAILURE!%s", 0, DETAILS },
	{ DETAILS, "[ERROR] %n -- Time elapsed: %s <<< %w", FAILS },
	{ DETAILS, "[ERROR] %n(%s)  Time elapsed: %s <<< %w", FAILS },
	{ DETAILS, "[ERROR] %n  Time elapsed: %s <<< %w", FAILS },
	{ DETAILS, "%n(%p)  Time elapsed: %s <<< %w", FAILS },
	{ DETAILS, "%p  Time elapsed: %s <<< %w", FAILS },
	{ ANYWHERE, "[INFO] " NO_TOTALS, ENDS | EMPTY },
	{ ANYWHERE, NO_TOTALS, ENDS | EMPTY },
	{ ANYWHERE, "[INFO] " TOTALS, ENDS },
	{ ANYWHERE, "[WARNING] " TOTALS, ENDS },
	{ ANYWHERE, "[WARNING] " TOTALS ", Flakes: %d", ENDS },
	{ ANYWHERE, "[ERROR] " TOTALS, ENDS },
	{ ANYWHERE, "[ERROR] " TOTALS ", Flakes: %d", ENDS },
	{ ANYWHERE, TOTALS, ENDS },
	{ ANYWHERE, "[INFO] No tests to run.", EMPTY },
	{ ANYWHERE, "[INFO] Tests are skipped.", EMPTY },
	{ ANYWHERE, "[ERROR] Failed to execute goal %s: No tests %s", EMPTY },
	{ ANYWHERE, "[ERROR] Failed to execute goal %s: Compilation failure%s", NOT_LOADED },
	{ ANYWHERE, "[ERROR] %sThe forked VM terminated without %s", STOPS },
	{ 0 },
};

/* Only a task that fails has a summary; the others have their heading. */
const struct rule gradle_rules[] = {
	{ ANYWHERE, "> Task %s:compile%s FAILED", NOT_LOADED },
	{ ANYWHERE, "> Task %s:test", ENDS, TESTING },
	{ ANYWHERE, "> Task %s:test UP-TO-DATE", ENDS | CACHED, TESTING },
	{ ANYWHERE, "> Task %s:test FROM-CACHE", ENDS | CACHED, TESTING },
	{ ANYWHERE, "> Task %s:test NO-SOURCE", EMPTY, TESTING },
	{ ANYWHERE, "> Task :%s", 0, TESTING },
	{ IDLE, "> %sgradle%s --fail-fast%s", FAILS_FAST },
	{ ANYWHERE, "%_> Process 'Gradle Test Executor %d' finished with %s", STOPS },
	{ ANYWHERE, "> No tests found for given includes: %s", EMPTY },
	{ TESTING, " %s" },
	{ TESTING, "%p > classMethod FAILED", FAILS },
	{ TESTING, "%p > initializationError FAILED", FAILS },
	{ TESTING, "%p > %n FAILED", FAILS },
	{ TESTING, "%p > %n PASSED", PASSES },
	{ ANYWHERE, "%d test%s completed, %d failed%s", ENDS, TESTING },
	{ TESTING, "BUILD %w in %s", 0, IDLE },
	{ 0 },
};

/* For a test command that also builds, whatever its runner. */
const struct rule compiler_rules[] = {
	{ IDLE, "make%s: *** [%s.o] Error %d", NOT_LOADED },
	{ IDLE, "make%s: *** [%s.lo] Error %d", NOT_LOADED },
	{ IDLE, "make%s: *** No rule to make target %s", NOT_LOADED },
	{ IDLE, "gmake%s: *** [%s.o] Error %d", NOT_LOADED },
	{ IDLE, "FAILED: %s.o%_", NOT_LOADED },
	{ IDLE, "collect2: error: ld returned %d exit status", NOT_LOADED },
	{ IDLE, "clang%s: error: linker command failed %s", NOT_LOADED },
	{ IDLE, "%d error%s generated.", NOT_LOADED },
	{ IDLE, "compilation terminated.", NOT_LOADED },
	{ IDLE, "SyntaxError: %s", NOT_LOADED },
	{ IDLE, "IndentationError: %s", NOT_LOADED },
	{ IDLE, "ImportError: %s", NOT_LOADED },
	{ IDLE, "ModuleNotFoundError: %s", NOT_LOADED },
	{ IDLE, "Error: Cannot find module %s", NOT_LOADED },
	{ 0 },
};

/* clang-format on */
