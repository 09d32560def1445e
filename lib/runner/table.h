#ifndef RUNNER_TABLE_H
#define RUNNER_TABLE_H

#include "runner/select.h"
#include "runner/template.h"

/*
 * How to read each test runner. Each runner's rules are tried on each line, and
 * the first that fits applies. A field in its template sets the current test,
 * or the part (a file, package or class) that holds the tests. The command is
 * read first, as the line "> <command>", which is how npm shows a script too.
 */

/* Where a runner is in its output. All but IDLE mean what its rules say. */
enum section {
	IDLE = 1 << 0,
	TESTING = 1 << 1,
	HEADING = 1 << 2,
	DETAILS = 1 << 3,
	SUMMARY = 1 << 4,
	LISTING = 1 << 5,
	DIFF = 1 << 6
};
#define BUSY (TESTING | HEADING | DETAILS | SUMMARY | LISTING | DIFF)
#define ANYWHERE (IDLE | BUSY)

/*
 * What a line says. So that stray lines are not believed, what a runner has
 * read counts only if some line says RAN or what follows it here, or if the
 * runner started and the command failed before any summary.
 */
enum meaning {
	STARTS = 1 << 0, /* the runner starts, and owes a summary */
	OPENS = 1 << 1, /* if IDLE, it starts and goes to TESTING */
	BEGINS = 1 << 2, /* the test begins, and is to blame for a crash */
	CLOSES = 1 << 3, /* a test that began and did not fail has passed */
	PASSES = 1 << 4,
	FAILS = 1 << 5, /* the test does; without one, the part */
	IS_SKIPPED = 1 << 6, /* or it is expected to fail */
	IN_NEXT_PART = 1 << 7, /* a later line names the part of that test */
	RENAMES = 1 << 8, /* failures so far are getting better names */
	RETRACTS =
		1 << 9, /* those in a part that PASSES, or else any, are void */
	ENCLOSES = 1 << 10, /* what other runners say next is within the part */
	LEAVES_PART = 1 << 11,
	FAILS_FAST = 1 << 12, /* a failure will end the run without a word */
	CACHED = 1 << 13,
	CRASHES = 1 << 14, /* the last test to begin or fail caused a stop */

	/* It came to the task "%m", and may stop there; or else it goes on. */
	STAGE = 1 << 15,

	/* This test, or each in this part, is none of its name before. */
	IS_NEW = 1 << 16,

	/* A line that names a pass shows as well that all tests are named. */
	LISTS = 1 << 17,
	LISTS_SOME = 1 << 18, /* no, only some are */
	UNLISTED = 1 << 19, /* what fails here is not named when it passes */

	/* What the test said. If the line RENAMES it, only for want of more. */
	SAYS = 1 << 20,
	PLACE = 1 << 21, /* a frame of its stack */
	PRINTS = 1 << 22, /* a program's output, but for `left_out_rules` */
	MUTES = 1 << 23, /* it has said all */

	RAN = 1 << 24, /* some tests have run */
	EMPTY = 1 << 25, /* none have, unless some were seen to pass or fail */
	ENDS = 1 << 26, /* the summary; it goes to IDLE, and implies RAN */
	PART_NOT_LOADED = 1 << 27,
	NOT_LOADED = 1 << 28, /* there is no telling which tests it keeps out */
	PART_STOPS = 1 << 29, /* the rest of the part is not run */
	STOPS = 1 << 30
};

struct rule {
	unsigned in; /* the sections in which it applies */

	/*
	 * "{a|b}" in it makes a rule for each, in that order. In IDLE, one that
	 * starts with text is slower, and needs three plain bytes in a row.
	 */
	const char *template;

	unsigned meaning;
	unsigned next; /* the section that follows, or 0 for the same */
};

enum runner_kind {
	RUNS_TESTS,
	CHECKS, /* it reports on a program, whose tests name a crash better */
	BUILDS, /* what it says before a runner's summary is a test's output */
	WRAPS, /* it counts only if no runner before it names a failure */
	GUESSES /* it counts only in a failed run that no other recognises */
};

struct runner {
	const char *name;
	const struct rule *rules; /* they end with a NULL template */

	/* How to run some tests alone, and see them pass by name; or NULL. */
	const struct selector *selector;

	const char *joiner; /* of part and test; NULL for TEST_NAME_SEPARATOR */
	enum runner_kind kind;
	bool numbers_namesakes; /* as IS_NEW tells them apart */
};

extern const struct runner runners[];
extern const size_t runner_nr;

/* Call this before the three below. */
void table_prepare(void);

/* A bit for each IDLE runner that may take this line, or one of these lines. */
uint32_t table_runners_of_line(const char *line, const char *end);
uint32_t table_runners_of_text(const char *lines, const char *end);

/* The first rule that fits, or NULL. Runner `runner_nr` is `left_out_rules`. */
const struct rule *table_find_rule(size_t runner, unsigned section,
				   const struct field *line,
				   struct fields *fields);

/* rules-interpreted.c */
extern const struct rule pytest_rules[], unittest_rules[], jest_rules[],
	vitest_rules[], mocha_rules[], node_rules[], rspec_rules[], tap_rules[],
	prove_rules[];

/* rules-compiled.c */
extern const struct rule go_rules[], cargo_rules[], nextest_rules[],
	googletest_rules[], catch2_rules[], cmocka_rules[], dtc_rules[],
	sanitizer_rules[], valgrind_rules[];

/* rules-build-tools.c */
extern const struct rule ctest_rules[], meson_rules[], automake_rules[],
	maven_rules[], gradle_rules[], bazel_rules[], nix_rules[],
	compiler_rules[];

/* select-table.c */
extern const struct selector pytest_selector, unittest_selector, jest_selector,
	vitest_selector, mocha_selector, node_selector, tap_selector,
	rspec_selector, prove_selector, cargo_selector, nextest_selector,
	googletest_selector, catch2_selector, meson_selector, automake_selector,
	maven_selector, gradle_selector, go_selector, ctest_selector;

/* guessed-name.c */
extern const struct rule other_rules[];

#endif /* RUNNER_TABLE_H */
