#ifndef PROBE_SELECT_H
#define PROBE_SELECT_H

#include "recipe/recipe.h"
#include "store/test-results.h"

/*
 * Whether some step of the recipe can be told to run only some of the tests
 * that failed in `witness`. Only a run shows whether the runner obeys.
 */
bool selection_is_possible(const struct recipe *recipe,
			   const struct test_results *witness);

#endif /* PROBE_SELECT_H */
