#ifndef STORE_TEST_RESULTS_H
#define STORE_TEST_RESULTS_H

#include "base/strvec.h"

/*
 * What test runners said in the output of one run. Zeroes mean that no runner
 * was recognised.
 *
 * A test's name is the same in every commit and work tree. It is the runner's
 * own, such as "test_calc.py::test_add"; what holds the test comes first if the
 * runner names that apart, as in "example.com/calc > TestAdd".
 */

#define TEST_NAME_SEPARATOR " > "

/* Ends the name of the second or a later test that has it: "works (#2)". */
#define TEST_NUMBER_START " (#"

/* The `runner` of guessed names. Journals store it. */
#define GUESSED_RUNNER "another runner"

/* The most names in one list, and the most bytes in one part of a name. */
#define LIMIT_TEST_NAMES 1000
#define LIMIT_TEST_NAME_BYTES 300

/* If several apply, the last one counts. */
enum tests_state {
	TESTS_UNKNOWN, /* no runner was recognised */
	TESTS_NONE, /* the runner found no test to run */
	TESTS_RAN, /* tests ran to their end */
	TESTS_NOT_LOADED, /* some code or tests did not compile or import */
	TESTS_STOPPED /* the runner crashed, or stopped at a failure */
};

/* Which of the tests that ran the runners have named. */
enum tests_listed {
	LISTED_SOME,
	LISTED_PROGRAMS, /* all, but not the tests within one that passed */
	LISTED_ALL
};

struct test_results {
	enum tests_state state;
	char *runner; /* such as "pytest", or "CTest, GoogleTest" */
	bool run_failed; /* its status was not 0, or it timed out */
	bool cached; /* the runner repeated a result instead of testing */

	/*
	 * The failed tests, sorted. If there were too many, `cutoff` is not 0,
	 * and these are the ones whose test_name_rank() is below it. So every
	 * run leaves out the same names.
	 */
	struct strvec failed;
	uint64_t cutoff;
	char *crashed; /* the one among them that ended the runner, or NULL */

	/* The files or packages that did not load, or that stopped early. */
	struct strvec unfinished;
	bool cut_short; /* any other test may have had no chance, too */

	/* How many times a runner came to its summary. */
	uint64_t summaries;

	/*
	 * The target or task whose failure ended the run, or NULL. Those before
	 * it that the runner named are among `passed`.
	 */
	char *last_stage;

	/*
	 * Each is test_name_digest() of some tests, or NULL. If some names were
	 * left out, here or from `failed`, those in `wanted` still were not.
	 */
	char *passed, *skipped, *wanted;
	bool some_left_out; /* of those that passed or were skipped */
	enum tests_listed listed;

	/* Some failure is of a thing that is never named when it passes. */
	bool has_unlisted_failure;

	/* Each is test_name_digest() of a failed test, and a line it said. */
	struct strvec said;
};

/* By state, and ending with NULL. */
extern const char *const tests_state_names[];
extern const char *const tests_listed_names[];

static inline bool test_results_only_fail_to_load(
	const struct test_results *results)
{
	return results->state == TESTS_NOT_LOADED && !results->failed.nr;
}

enum test_outcome {
	TEST_FAILED = 1 << 0,
	TEST_PASSED = 1 << 1, /* the runner said so by name */
	TEST_NOT_RUN = 1 << 2, /* the runner shows it as absent or skipped */
	TEST_DID_NOT_FAIL = 1 << 3, /* the run ended, and does not list it */
	TEST_UNDECIDED = 1 << 4 /* it may have had no chance, or was left out */
};

/*
 * What became of the test `name` in a run. `witness` is a run in which that
 * test failed, and shows how far a run must get to reach it.
 */
enum test_outcome test_results_outcome(const struct test_results *results,
				       const char *name,
				       const struct test_results *witness);

/*
 * Whether the names are from lines such as "FAIL: add", of a runner that is not
 * known. One may be a suite's or a message, and the runner may have stopped at
 * it.
 */
bool test_results_are_guessed(const struct test_results *results);

/*
 * Append what the failed test `name` said: its message, then its places, as
 * the runner printed them but for the top directory and secrets. Nothing is
 * known of a test that was not wanted if many others failed too.
 */
void test_results_said(const struct test_results *results, const char *name,
		       struct strvec *lines);

/* The part of `name` after the last TEST_NAME_SEPARATOR. */
const char *test_name_last_part(const char *name);

/* The length of `name` without the number that tells it from a namesake. */
size_t test_name_own_length(const char *name);

/* Whether the `rest` of a name is within what comes before, as "::test" is. */
bool test_name_starts_part(const char *rest);

/* A hash of the last part of `name`; never 0. */
uint64_t test_name_rank(const char *name);

/* A short hash of the whole name, and a comma. It lasts until the next call. */
const char *test_name_digest(const char *name);

/*
 * Add the results of a later step, and release those. If that step `failed`,
 * the state is its own.
 */
void test_results_add_step(struct test_results *results,
			   struct test_results *step, bool failed);

void test_results_release(struct test_results *results);

#endif /* STORE_TEST_RESULTS_H */
