#ifndef RUNNER_TABLE_H
#define RUNNER_TABLE_H

/*
 * How to read each test runner. Every runner's rules see every line, and the
 * first that fits applies. A field in its template sets the current test, or
 * the part (a file, package or class) that holds the tests which follow.
 */

/* Where a runner is in its output. All but IDLE mean what its row says. */
enum section {
	IDLE = 1 << 0,
	TESTING = 1 << 1,
	HEADING = 1 << 2,
	DETAILS = 1 << 3,
	SUMMARY = 1 << 4
};
#define ANYWHERE (IDLE | TESTING | HEADING | DETAILS | SUMMARY)
#define BUSY (ANYWHERE & ~IDLE)

/*
 * What a line says. What a runner has read counts only after a line from RAN
 * on, or if it started and never ended, so that stray lines are not believed.
 */
enum meaning {
	STARTS = 1 << 0, /* the runner starts, and owes a summary */
	BEGINS = 1 << 1, /* the test begins, and is to blame for a crash */
	PASSES = 1 << 2,
	FAILS = 1 << 3, /* the test does; without one, the part */
	FAILS_IN_NEXT_PART = 1 << 4, /* a later line names its part */
	IS_OVER = 1 << 5, /* the test has no result, or has it later */
	LEAVES_PART = 1 << 6,
	FAILS_FAST = 1 << 7, /* a failure will end the run without a word */
	GOES_ON = 1 << 8, /* no, it will not */
	CACHED = 1 << 9,

	RAN = 1 << 10, /* some tests have run */
	EMPTY = 1 << 11, /* the runner, or a part, has no tests */
	ENDS = 1 << 12, /* its summary; it implies RAN, unless EMPTY */
	PART_NOT_LOADED = 1 << 13,
	NOT_LOADED = 1 << 14, /* there is no telling which tests it keeps out */
	PART_STOPS = 1 << 15, /* the rest of the part is not run */
	STOPS = 1 << 16,
	CRASHES = 1 << 17 /* with a stop: the last test to fail caused it */
};

struct rule {
	unsigned in; /* the sections in which it applies */
	const char *template; /* not in IDLE if it starts with text or a word */
	unsigned meaning;
	unsigned next; /* the section that follows, or 0 for the same */
};

enum runner_kind {
	RUNS_TESTS,
	RUNS_PROGRAMS, /* what others say within its part belongs to that part
			*/
	WATCHES /* it reports on a program, whose tests name a crash better */
};

struct runner {
	const char *name;
	enum runner_kind kind;
	const struct rule *rules; /* they end with a NULL template */
};

#define MOST_RUNNERS 32

extern const struct runner runners[];
extern const size_t runner_nr;

#endif /* RUNNER_TABLE_H */
