#ifndef RESULT_RESULT_INTERNAL_H
#define RESULT_RESULT_INTERNAL_H

#include "result/result.h"

/* A plan's result, and the search's result that is being made from it. */
struct description {
	const struct search *search;
	const struct plan_result *answer;
	struct search_result *result;
	const char *bad, *good; /* the user's terms */
	const char *noun;
};

/* A hint gives options to those who gave options, and else a recipe's line. */
static inline const char *hint_words(const struct description *desc,
				     const char *for_command,
				     const char *for_recipe)
{
	return desc->search->session->recipe.is_command ? for_command :
							  for_recipe;
}

#define add_hint(desc, ...) strvec_pushf(&(desc)->result->hints, __VA_ARGS__)
#define add_detail(desc, ...) \
	strvec_pushf(&(desc)->result->details, __VA_ARGS__)

static inline const char *name_of(const struct description *desc, size_t commit)
{
	return search_name_commit(desc->search, commit);
}

static inline const char *failure_of(const struct description *desc,
				     size_t commit)
{
	return search_failure_message(desc->search, commit);
}

/* found.c */
void describe_found(const struct description *desc);

/* narrowed.c */
void describe_skips(const struct description *desc);
void describe_other_failure(const struct description *desc);
void describe_new_test(const struct description *desc);
void describe_root_or_merge(const struct description *desc);
void describe_repair_or_stretch(const struct description *desc);

/* no-culprit.c */
void describe_fails_everywhere(const struct description *desc);
void describe_fails_nowhere(const struct description *desc);
void describe_bad_merge_base(const struct description *desc);
void describe_contradiction(const struct description *desc);
void describe_no_change(const struct description *desc);
void describe_no_reference(const struct description *desc);
void describe_max_runs(const struct description *desc);
void describe_repeats_fail(const struct description *desc);
void describe_needs_users_tree(const struct description *desc);

/* Returns false unless a search for a fix has ended in a way of its own. */
bool describe_no_fix(const struct description *desc);

/*
 * next-command.c: hints that end in the command for a further search, which can
 * be pasted. The caller frees them.
 */

/*
 * Add the hint to search only the candidates, with an option that this search
 * lacked. There is none if the good end of that search was seen to fail.
 */
void hint_search_of_candidates(const struct description *desc,
			       const char *option);

/* Find where a bug that the merge base has came in; and where it was fixed. */
char *next_command_further_back(const struct search *search,
				const struct oid *base);
char *next_command_for_fix(const struct search *search, const struct oid *base);

/* Search from `commit`, which is in truth `verdict`, to the nearest other. */
char *next_command_for_wrong_mark(const struct search *search,
				  const struct oid *commit,
				  enum verdict verdict);

#endif /* RESULT_RESULT_INTERNAL_H */
