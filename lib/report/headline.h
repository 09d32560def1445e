#ifndef REPORT_HEADLINE_H
#define REPORT_HEADLINE_H

#include "store/search-journal.h"

/* How many digits of a recipe's fingerprint people see: "%.*s". */
#define FINGERPRINT_SHORT 8

/* The start of the latest probe, which tells how far the search is; or NULL. */
const struct probe_start *latest_probe_start(
	const struct search_journal *journal);

/*
 * Append, as plain text, where a search stands that has stopped so: "12 of 63
 * commits left", "1f0e3c2b7a is the first bad commit", "no culprit".
 */
void phrase_add_state(struct strbuf *out, const struct search_journal *journal,
		      const struct search_result *result);

#endif /* REPORT_HEADLINE_H */
