#ifndef SESSION_SEARCH_OPTIONS_H
#define SESSION_SEARCH_OPTIONS_H

#include "store/search-journal.h"

/* What the options of a search come to, with the defaults filled in. */

/* The repeats that confirm a result; 0 under --no-confirm. */
uint64_t tuning_confirm(const struct search_tuning *tuning);

double tuning_confidence(const struct search_tuning *tuning);

/* Take from `old` each option that `tuning` does not give. */
void tuning_inherit(struct search_tuning *tuning,
		    const struct search_tuning *old);

#endif /* SESSION_SEARCH_OPTIONS_H */
