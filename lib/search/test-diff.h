#ifndef SEARCH_TEST_DIFF_H
#define SEARCH_TEST_DIFF_H

#include "base/strset.h"
#include "git/changed-lines.h"

/* What a commit's diff does to a test, which is known only by its name. */

enum test_addition {
	TEST_NOT_ADDED,
	TEST_PERHAPS_ADDED,
	TEST_ADDED
};

/* These add to `paths` the files in which the test seems to be added. */
enum test_addition test_diff_adds(const struct changed_lines *diff,
				  const char *name, struct strset *paths);

/* For a failure that has these words, and no name. It is never sure. */
enum test_addition test_diff_adds_words(const struct changed_lines *diff,
					const struct strset *words,
					struct strset *paths);

/* Whether it takes a test's "skip" away, or does nothing but add to tests. */
bool test_diff_tests_more(const struct changed_lines *diff);

/* Add the other test files that the commit adds or changes. */
void test_diff_add_test_files(const struct changed_lines *diff,
			      struct strset *paths);

/* Whether the test `old` is moved, numbered anew, or renamed and otherwise left
 * as it was. */
bool test_diff_renames(const struct changed_lines *diff, const char *old,
		       const char *new);

#endif /* SEARCH_TEST_DIFF_H */
