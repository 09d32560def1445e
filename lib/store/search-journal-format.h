#ifndef STORE_SEARCH_JOURNAL_FORMAT_H
#define STORE_SEARCH_JOURNAL_FORMAT_H

#include "store/search-journal.h"

/*
 * The fields of a ledger's records. Journals on disk hold these names, so they
 * can be added to, but never changed. Private to store/search-journal.h.
 */

/* What ties a "step" or a "verdict" record to its probe. */
struct tie {
	uint64_t serial, index;
	double elapsed;
};

extern const struct member ledger_start_members[];
extern const struct member ledger_ends_members[];
extern const struct member ledger_tuning_members[];
extern const struct member ledger_probe_members[];
extern const struct member ledger_stop_members[];
extern const struct member ledger_repair_members[];
extern const struct member ledger_mark_members[];
extern const struct member ledger_tie_members[];

/* A journal_fn, whose data is a ledger. */
int ledger_take_record(const struct record *record, void *data);

#endif /* STORE_SEARCH_JOURNAL_FORMAT_H */
