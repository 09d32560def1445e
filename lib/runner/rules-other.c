/* The rules for output in which no runner of the table is recognised. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define NAMES (FAILS | RAN)

const struct rule other_rules[] = {
	{ IDLE, "> %s" },

	/* Minitest, test-unit, doctest, Check, CppUTest and shUnit2. */
	{ IDLE, "%_%d) Failure:", 0, HEADING },
	{ IDLE, "%_%d) Error:", 0, HEADING },
	{ HEADING, "%n [%s", NAMES, IDLE },
	{ HEADING, "%n", NAMES, IDLE },
	{ IDLE, "Failure: %n(%s)%s", NAMES },
	{ IDLE, "TEST CASE:  %n", 0, DETAILS },
	{ DETAILS, "TEST CASE:  %n" },
	{ DETAILS, "%s ERROR: %s", NAMES, IDLE },
	{ DETAILS, "[doctest] %s", 0, IDLE },
	{ IDLE, "%s:%d:F:%s:%n:%d: %s", NAMES },
	{ IDLE, "%s:%d:E:%s:%n:%d: %s", NAMES },
	{ IDLE, "%s: error: Failure in %n", NAMES },
	{ IDLE, "shunit2:ERROR %n() returned %s", NAMES },

	{ IDLE, "%_FAIL%w %n", NAMES },
	{ IDLE, "%_FAIL\t%n", NAMES },
	{ IDLE, "%_FAIL %n", NAMES },
	{ IDLE, "%_[%_FAIL%s] %n", NAMES },
	{ IDLE, "%_not ok %n", NAMES },
	{ IDLE, "%_✗ %n", NAMES },
	{ IDLE, "%_✘ %n", NAMES },
	{ IDLE, "%s:%d:%n:FAIL%s", NAMES },
	{ IDLE, "%sXFAIL%_" },
	{ IDLE, "%nFAIL%_", NAMES },
	{ IDLE, "%nFAILED%_", NAMES },
	{ IDLE, "%nFAILED (%s", NAMES },
	{ IDLE, "%n[%_FAIL%s]", NAMES },

	{ IDLE, "%_PASS%w %n", PASSES },
	{ IDLE, "%_PASS %n", PASSES },
	{ IDLE, "%_[%_PASS%s] %n", PASSES },
	{ IDLE, "%_ok %n", PASSES },
	{ IDLE, "%_✓ %n", PASSES },
	{ IDLE, "%n PASS", PASSES },
	{ IDLE, "%n PASSED", PASSES },
	{ IDLE, "%n... ok", PASSES },
	{ 0 },
};

/* Of a program's output: what is left out, and then what speaks of an error. */
const struct rule output_rules[] = {
	{ ANYWHERE, "%_PASS%s" },
	{ ANYWHERE, "%_ok %s" },
	{ ANYWHERE, "%_[%_OK%_]%s" },
	{ ANYWHERE, "%_[%_PASS%s" },
	{ ANYWHERE, "%_✓%s" },
	{ ANYWHERE, "%sPASS%_" },
	{ ANYWHERE, "%sPASSED%_" },
	{ ANYWHERE, "%s ok" },
	{ ANYWHERE, "%s OK" },
	{ ANYWHERE, "%s passed" },
	{ ANYWHERE, "%s%d passed%s" },
	{ ANYWHERE, "%s%d failed,%s" },
	{ ANYWHERE, "%s%d test%s failed%s" },
	{ ANYWHERE, "%s%d Failures%s" },
	{ ANYWHERE, "%s%d failures%s" },
	{ ANYWHERE, "%_FAIL%_" },
	{ ANYWHERE, "%_FAILED%_" },
	{ ANYWHERE, "--- %s" },
	{ ANYWHERE, "+++ %s" },
	{ ANYWHERE, "@@ %s" },

	{ ANYWHERE, "%sFAIL%s", SAYS },
	{ ANYWHERE, "%sFail%s", SAYS },
	{ ANYWHERE, "%sfail%s", SAYS },
	{ ANYWHERE, "%sERROR%s", SAYS },
	{ ANYWHERE, "%srror%s", SAYS },
	{ ANYWHERE, "%sssert%s", SAYS },
	{ ANYWHERE, "%sxception%s", SAYS },
	{ ANYWHERE, "%sxpected%s", SAYS },
	{ ANYWHERE, "%sSegmentation fault%s", SAYS },
	{ ANYWHERE, "%_not ok%s", SAYS },
	{ 0 },
};

/* clang-format on */
