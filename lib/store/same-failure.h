#ifndef STORE_SAME_FAILURE_H
#define STORE_SAME_FAILURE_H

#include "base/strset.h"
#include "store/probe-result.h"

/*
 * The one rule for "the same failure", which every command uses.
 *
 * Where a runner names its tests, the hunted ones decide: see
 * hunted_tests_judge(). What is still bad after that is compared with the runs
 * that show the failure, by its step, its signal and its lines. Two failures
 * differ only on evidence.
 */

/* The tests that a search hunts. Zeroes mean none: exit statuses decide. */
struct hunted_tests {
	struct strvec names;
	uint64_t witness; /* the serial of a probe in which they failed */

	/* Failures that are not hunted, by cause. */
	struct strvec at_good_end, flaky;

	/* Pairs of a name and what a commit made of it. */
	struct strvec renames;

	/* A run that fails one of these, and no hunted test, is a skip. */
	struct strvec hiding;

	/* A run that fails one of these, and a hunted test too, is a skip. */
	struct strvec accompanying;
};

extern const struct member hunted_tests_members[];

/*
 * The verdict that counts for `run`, whose exit status says `verdict`. If that
 * is another one, `why` gets the reason.
 */
enum verdict hunted_tests_judge(const struct hunted_tests *hunted,
				const struct probe_result *witness,
				const struct probe_result *run,
				enum verdict verdict, struct strbuf *why);

/* Append a few names, and how many more there are. */
void test_names_add(struct strbuf *out, const struct strvec *names);

/* A failure, as the runs that are known to have it show it. */
struct known_failure {
	/* The caller may set these, and zeroes the rest. */
	bool any; /* --any-failure */
	bool by_name; /* tests are hunted, and every bad verdict is theirs */

	/* Runs get parts of it, and may quote them. */
	const struct strbuf *input;

	struct probe_result *run;
	size_t nr, alloc;
	struct strset passing; /* the gists of lines that passing runs print */
};

/* These return whether the failure is now known better. */
bool known_failure_add(struct known_failure *failure,
		       const struct probe_result *run);
bool known_failure_add_pass(struct known_failure *failure,
			    const struct probe_result *run);

/* Whether the bad `run` has that failure. If none is known, every run has. */
bool known_failure_matches(const struct known_failure *failure,
			   const struct probe_result *run);

/* Whether the hunted names are guessed, so that lines count as well. */
bool known_failure_is_guessed(const struct known_failure *failure);

/* Whether `run` has an own word, not of a test's name, that `other` lacks. */
bool known_failure_says_more(const struct known_failure *failure,
			     const struct probe_result *run,
			     const struct probe_result *other);

/* Whether both end in the same step, with the same status. */
bool failures_end_alike(const struct probe_result *a,
			const struct probe_result *b);

/*
 * Find a line of the known failure that `run`, which matches it, lacks or has
 * with other values. Returns it or NULL; `own` gets the line of `run`.
 */
const char *known_failure_find_difference(const struct known_failure *failure,
					  const struct probe_result *run,
					  const char **own);

/* The line of `run` that best says how it fails, or NULL. */
const char *known_failure_own_line(const struct known_failure *failure,
				   const struct probe_result *run);

/* Add the words of the lines of `run` that no passing run prints. */
void known_failure_own_words(const struct known_failure *failure,
			     const struct probe_result *run,
			     struct strset *words);

void known_failure_release(struct known_failure *failure);

#endif /* STORE_SAME_FAILURE_H */
