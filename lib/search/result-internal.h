#ifndef SEARCH_RESULT_INTERNAL_H
#define SEARCH_RESULT_INTERNAL_H

#include "search/search-internal.h"

/* A plan's result, and the search's result that is being made from it. */
struct description {
	const struct search *search;
	const struct plan_result *answer;
	struct search_result *result;
	const char *bad, *good; /* the user's terms */
	const char *noun;
	char *stopped_at; /* named with its subject */
};

/* A hint gives options to those who gave options, and else a recipe's line. */
static inline const char *hint_words(const struct description *desc,
				     const char *for_command,
				     const char *for_recipe)
{
	return desc->search->session->recipe.is_command ? for_command :
							  for_recipe;
}

static inline void add_hint(const struct description *desc, const char *text)
{
	strvec_push(&desc->result->hints, text);
}

/* result-found.c */
void describe_found(const struct description *desc);

/* result-narrowed.c */
void describe_skips(const struct description *desc);
void describe_other_failure(const struct description *desc);

/*
 * A cherry-picked repair brings all that it did, perhaps the bug too. Only a
 * good commit that had it clears the repair and the start of the stretch. If
 * there is none, describe that, and return true.
 */
bool repair_may_be_guilty(const struct description *desc);

/* Likewise for a merge of a failing root, which may fail for its sake. */
bool root_may_be_guilty(const struct description *desc);

/* result-no-culprit.c */
void describe_fails_everywhere(const struct description *desc);
void describe_fails_nowhere(const struct description *desc);
void describe_bad_merge_base(const struct description *desc);
void describe_contradiction(const struct description *desc);
void describe_no_change(const struct description *desc);
void describe_max_runs(const struct description *desc);
void describe_repeats_fail(const struct description *desc);
void describe_needs_users_tree(const struct description *desc);

#endif /* SEARCH_RESULT_INTERNAL_H */
