#include "base/compat.h"
#include "store/culprits.h"

size_t search_result_culprit_nr(const struct search_result *result)
{
	return result->culprits.nr ? result->culprits.nr :
				     oid_is_set(&result->culprit);
}

const struct oid *search_result_culprit(const struct search_result *result,
					size_t index)
{
	return index ? &result->culprits.v[index] : &result->culprit;
}

void search_result_tests(const struct search_result *result, size_t index,
			 struct strvec *names)
{
	if (index < result->culprit_tests.nr)
		strvec_split(names, result->culprit_tests.v[index],
			     strlen(result->culprit_tests.v[index]), '\n');
}
