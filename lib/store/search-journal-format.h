#ifndef STORE_SEARCH_JOURNAL_FORMAT_H
#define STORE_SEARCH_JOURNAL_FORMAT_H

#include "store/search-journal.h"

/*
 * The fields of a search journal's records. These keys are on disk, so they can
 * be added to, but never changed. Private to lib/store/.
 */

/* What ties a "step" or a "verdict" record to its probe. */
struct probe_link {
	uint64_t serial, index;
	double elapsed;
};

extern const struct member search_start_members[];
extern const struct member search_ends_members[];
extern const struct member search_options_members[];
extern const struct member probe_start_members[];
extern const struct member search_result_members[];
extern const struct member search_repair_members[];
extern const struct member search_suspects_members[];
extern const struct member search_sizes_members[];
extern const struct member search_command_members[];
extern const struct member search_answer_members[];
extern const struct member search_carry_members[];
extern const struct member mark_members[];
extern const struct member probe_link_members[];

#endif /* STORE_SEARCH_JOURNAL_FORMAT_H */
