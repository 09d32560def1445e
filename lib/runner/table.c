#include "base/compat.h"
#include "runner/table.h"

static const struct rule pytest[] = {
	{ ANYWHERE, "=%s= test session starts =%s", STARTS, TESTING },
	{ ANYWHERE, "=%s= short test summary info =%s", 0, SUMMARY },
	{ SUMMARY, "FAILED %n - %s", FAILS },
	{ SUMMARY, "FAILED %n", FAILS },
	{ ANYWHERE, "!%s! Interrupted: %d error%s during collection !%s",
	  NOT_LOADED },
	{ ANYWHERE, "!%s! stopping after %d failures !%s", STOPS },
	{ ANYWHERE, "ERROR: not found: %s", EMPTY },
	{ ANYWHERE, "no tests ran in %d.%ds%s", ENDS | EMPTY },
	{ ANYWHERE, "=%s= no tests ran in %d.%ds%s", ENDS | EMPTY },
	{ ANYWHERE, "%d failed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "%d passed%s in %d.%ds%s", ENDS },
	{ ANYWHERE, "=%s= %d %s in %d.%ds%s", ENDS },
	{ 0 },
};

static const struct rule cargo[] = {
	{ ANYWHERE, "running %d test%s", STARTS, TESTING },
	{ TESTING, "test %n ... ok", PASSES },
	{ TESTING, "test %n ... FAILED", FAILS },
	{ BUSY, "test result: %w 0 passed; 0 failed;%s", ENDS | EMPTY },
	{ BUSY, "test result: %s", ENDS },
	{ IDLE, "error: could not compile %s", NOT_LOADED },
	{ 0 },
};

static const struct rule go[] = {
	{ ANYWHERE, "%_--- FAIL: %n (%d.%ds)", FAILS_IN_NEXT_PART },
	{ ANYWHERE, "FAIL\t%p [%w failed]", PART_NOT_LOADED },
	{ ANYWHERE, "FAIL\t%p\t%d.%ds", FAILS | RAN },
	{ ANYWHERE, "ok  \t%s [no tests to run]", EMPTY },
	{ ANYWHERE, "ok  \t%w\t(cached)%s", RAN | CACHED },
	{ ANYWHERE, "ok  \t%w\t%s", RAN },
	{ 0 },
};

const struct runner runners[] = {
	{ "pytest", RUNS_TESTS, pytest },
	{ "Cargo", RUNS_TESTS, cargo },
	{ "Go", RUNS_TESTS, go },
};

const size_t runner_nr = ARRAY_SIZE(runners);
