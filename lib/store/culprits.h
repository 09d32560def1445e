#ifndef STORE_CULPRITS_H
#define STORE_CULPRITS_H

#include "store/search-journal.h"

/* A result's culprits, oldest first: none, one, or after --all several. */
size_t search_result_culprit_nr(const struct search_result *result);
const struct oid *search_result_culprit(const struct search_result *result,
					size_t index);

/* Append the names of the tests that one of them breaks, if they are known. */
void search_result_tests(const struct search_result *result, size_t index,
			 struct strvec *names);

#endif /* STORE_CULPRITS_H */
