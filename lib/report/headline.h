#ifndef REPORT_HEADLINE_H
#define REPORT_HEADLINE_H

#include "store/search-journal.h"

/* How many digits of a recipe's fingerprint people see: "%.*s". */
#define FINGERPRINT_SHORT 8

/* The start of the latest probe, which tells how far the search is; or NULL. */
const struct probe_start *headline_latest(const struct ledger *ledger);

/*
 * Append, as plain text, where a search stands that has stopped so: "12 of 63
 * commits left", "1f0e3c2b7a is the first bad commit", "no culprit".
 */
void headline_add(struct strbuf *out, const struct ledger *ledger,
		  const struct search_stop *stop);

#endif /* REPORT_HEADLINE_H */
