/* The rules for output in which no runner of the table is recognised. */

#include "base/compat.h"
#include "runner/table.h"

/* clang-format off */

#define NAMES (FAILS | RAN)
#define BETWEEN (IDLE | LISTING)

/* LISTING is what follows a failure. */
const struct rule other_rules[] = {
	{ IDLE, "> %s" },

	/* Minitest, test-unit, doctest, Check, CppUTest and shUnit2. */
	{ BETWEEN, "%_%d) {Failure|Error}:", 0, HEADING },
	{ HEADING, "%n [%m]:", NAMES | PLACE, DIFF },
	{ HEADING, "%n", NAMES, DIFF },
	{ DIFF, "", 0, IDLE },
	{ DIFF, "%s", SAYS },
	{ IDLE, "Failure: %n(%s)%s", NAMES },
	{ IDLE, "TEST CASE:  %n", 0, DETAILS },
	{ DETAILS, "TEST CASE:  %n" },
	{ DETAILS, "%s ERROR: %s", NAMES | SAYS, DIFF },
	{ DETAILS, "[doctest] %s", 0, IDLE },
	{ BETWEEN, "%s:%d:{F|E}:%s:%n:%d: %m", NAMES | SAYS },
	{ IDLE, "%m: error: Failure in %n", NAMES | PLACE, DIFF },
	{ IDLE, "shunit2:ERROR %n() returned %s", NAMES },

	{ BETWEEN, "%_FAIL{%w |\t| }%n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%_[%_FAIL%s] %n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%_{not ok|✗|✘} %n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%s:%d:%n:FAIL: %m", NAMES | SAYS, LISTING },
	{ BETWEEN, "%s:%d:%n:FAIL", NAMES, LISTING },
	{ BETWEEN, "%sXFAIL%_" },
	{ BETWEEN, "%n{FAIL%_|FAILED%_|FAILED (%s|[%_FAIL%s]}", NAMES | SAYS, LISTING },

	{ BETWEEN, "%_PASS{%w|} %n", PASSES, IDLE },
	{ BETWEEN, "%_[%_PASS%s] %n", PASSES, IDLE },
	{ BETWEEN, "%_{ok|✓} %n", PASSES, IDLE },
	{ BETWEEN, "%s:%d:%n:PASS", PASSES, IDLE },
	{ BETWEEN, "%sXPASS" },
	{ BETWEEN, "%n{PASS| PASSED|... ok}", PASSES, IDLE },
	{ LISTING, " %s", PRINTS },
	{ LISTING, "\t%s", PRINTS },
	{ LISTING, "%s", MUTES, IDLE },
	{ 0 },
};

/* The lines of a program's output that tell no failure from another. */
const struct rule left_out_rules[] = {
	{ ANYWHERE, "%s:%_PASS" },
	{ ANYWHERE, "%s%d {passed|failed,|test%s failed|Failures|failures}%s" },
	{ ANYWHERE, "FAIL{|ED}" },
	{ ANYWHERE, "{---|+++|@@} %s" },
	{ 0 },
};

/* clang-format on */
