#ifndef RESULT_RESULT_INTERNAL_H
#define RESULT_RESULT_INTERNAL_H

#include "result/result.h"

/* A plan's result, and the search's result that is being made from it. */
struct description {
	const struct search *search;
	const struct search_journal *journal;
	const struct plan_result *answer;
	struct oid at; /* its `stopped_at` */
	struct search_result *result;
	const char *bad, *good; /* the user's terms */
	const char *noun;
};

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

static inline bool was_last_seen(const struct description *desc,
				 const struct oid *commit, enum verdict verdict)
{
	const struct probe_entry *entry =
		search_journal_last_probe(desc->journal, commit);

	return entry && entry->result.verdict == verdict;
}

/* endings.c: give the result its outcome and reason, and what goes with them.
 */
void describe_ending(const struct description *desc);

/* found.c */
void describe_found(const struct description *desc);

/* next-command.c */

/* Only the candidates, with this option; none if its good end has failed. */
void hint_search_of_candidates(const struct description *desc,
			       const char *option);

/* Where a bug that the merge base has came in; and where it was fixed. */
void hint_searches_from_base(const struct description *desc);

/*
 * Whether the end that proved wrong is a mark made along the way, not one of
 * the first two. It may be a slip; the second function then says how to go on.
 */
bool is_later_mark(const struct description *desc);
void hint_search_without_mark(const struct description *desc);

#endif /* RESULT_RESULT_INTERNAL_H */
