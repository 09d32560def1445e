#ifndef JUDGE_HUNTED_H
#define JUDGE_HUNTED_H

#include "store/search-journal.h"

/*
 * The tests that a command hunts: those that fail at the bad end, but for those
 * that fail at a good end too, or only by chance.
 */

/* What the choice goes by, besides the journal. Zeroes are the default. */
struct hunt {
	bool by_status; /* no test is hunted */
	const struct search_ends *ends; /* of the change that a walk refines */
	struct strvec new_files; /* the user's untracked tests */
	struct strvec done; /* tests that an earlier round has dealt with */
};

/*
 * Choose the `names`, and list those that are left out. If --test picks none,
 * there is only a `witness`.
 */
void hunted_choose(struct hunted_tests *hunted,
		   const struct search_journal *journal,
		   const struct hunt *hunt);

/*
 * Add the tests that the probe `entry` shows to be flaky. Returns whether the
 * choice may now be another.
 */
bool hunted_learn(struct hunted_tests *hunted,
		  const struct search_journal *journal, const struct hunt *hunt,
		  const struct probe_entry *entry);

/*
 * What the runner said where the hunted tests failed; without any, where the
 * bad end's tests failed to load. Otherwise NULL.
 */
const struct test_results *hunted_witness(const struct search_journal *journal);

/*
 * Fill the empty `selected` with the hunted tests, or with a few of many; or
 * with the last file that failed to load, or "." if the runner named none.
 */
void hunted_select(const struct search_journal *journal,
		   struct strvec *selected);

bool hunted_are_equal(const struct hunted_tests *a,
		      const struct hunted_tests *b);

/* Whether a probe is evidence, and failed by its status with tests named. */
bool hunted_names_tests(const struct search_journal *journal,
			const struct probe_entry *entry);

/* Append the names in `names` that are in `filter`; or without `in`, not. */
void names_filter(const struct strvec *names, const struct strvec *filter,
		  bool in, struct strvec *out);

/* Keep only those; and add those of `more` that are new. */
void names_narrow(struct strvec *names, const struct strvec *filter, bool in);
void names_add(struct strvec *names, const struct strvec *more);

/* Add the other names that these tests have had. */
void names_add_renamed(struct strvec *names, const struct hunted_tests *hunted);

/* A few names, and how many more there are, as a temporary string. */
const char *names_text(const struct strvec *names);

#endif /* JUDGE_HUNTED_H */
