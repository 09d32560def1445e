#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "store/search-journal.h"

/*
 * The verdict that counts. A runner's exit status may be any test's, so where
 * tests are hunted, they decide. These set `result.verdict` and `result.reason`
 * from the recipe's own and from the journal's hunted tests; nothing else
 * changes a verdict that has been recorded.
 */
void judge_probe(const struct search_journal *journal,
		 struct probe_entry *entry);
void judge_journal(struct search_journal *journal);

/* The verdict of `run` for these tests alone, which fail in `witness`. */
enum verdict judge_for_tests(const struct probe_result *run,
			     const struct strvec *tests,
			     const struct probe_result *witness);

/*
 * Whether a run of selected tests proves nothing, as none of them was seen to
 * pass or fail.
 */
bool judge_selects_nothing(const struct search_journal *journal,
			   const struct probe_entry *entry);

/* The outcomes that `tests` have in `run`, together. */
unsigned judge_outcomes(const struct probe_result *run,
			const struct strvec *tests,
			const struct probe_result *witness);

/* Whether both end in the same step; and with the same status too. */
bool runs_end_in_one_step(const struct probe_result *a,
			  const struct probe_result *b);
bool failures_end_alike(const struct probe_result *a,
			const struct probe_result *b);

/* Whether a hunted test is seen to pass in it. */
bool judge_passes_by_name(const struct search_journal *journal,
			  const struct probe_entry *entry);

/* In a search for a fix, swap good and bad; in either direction. */
enum verdict judge_mirror(const struct search_journal *journal,
			  const struct probe_entry *entry,
			  enum verdict verdict);

/* output.c: with --compare-output, a run must print what the good end does. */

/* Whether this is one of the runs that the others are compared with. */
bool output_is_reference(const struct search_journal *journal,
			 const struct probe_entry *entry);

/*
 * Whether the run differs in a line that is the same in all of those. If so,
 * `shown` gets the first few, each after "-" for the good end or "+".
 */
bool output_differs(const struct search_journal *journal,
		    const struct probe_result *run, struct strvec *shown);

#endif /* JUDGE_VERDICT_H */
