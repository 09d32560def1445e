#ifndef SESSION_SEARCH_OPTIONS_H
#define SESSION_SEARCH_OPTIONS_H

#include "store/search-journal.h"

/* What the options of a search come to, with the defaults filled in. */

/* The repeats that confirm a result; 0 under --no-confirm. */
uint64_t search_options_confirm(const struct search_options *search_options);

double search_options_confidence(const struct search_options *search_options);

/* Take from `old` each option that `tuning` does not give. */
void search_options_inherit(struct search_options *search_options,
			    const struct search_options *old);

#endif /* SESSION_SEARCH_OPTIONS_H */
