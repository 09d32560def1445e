#ifndef JUDGE_OUTPUT_H
#define JUDGE_OUTPUT_H

#include "store/search-journal.h"

/* --compare-output: a run is good while it prints what the good end does. */

/* Whether this is one of the runs that the others are compared with. */
bool output_is_reference(const struct search_journal *journal,
			 const struct probe_entry *entry);

/*
 * Whether the run differs in a line that is the same in all of those. If so,
 * `shown` gets the first few, each after "-" for the good end or "+".
 */
bool output_differs(const struct search_journal *journal,
		    const struct probe_result *run, struct strvec *shown);

#endif /* JUDGE_OUTPUT_H */
