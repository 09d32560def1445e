/* What a search of versions adds to the words of a result. */

#include "base/compat.h"
#include "result/result-internal.h"

static bool has_wrong_end(const struct plan_result *answer)
{
	return answer->outcome == PLAN_FAILS_NOWHERE ||
	       answer->outcome == PLAN_FAILS_EVERYWHERE;
}

static bool was_last_seen(const struct search_journal *journal,
			  const struct oid *version, enum verdict verdict)
{
	const struct probe_entry *entry = search_journal_last_probe(journal,
								    version);

	return entry && entry->result.verdict == verdict;
}

static void describe_reversed(const struct search_ends *ends,
			      struct search_result *result)
{
	free(result->reason);
	result->reason = xstrfmt(
		"no culprit: the list seems to be newest first, since its first version, %s, is bad and its last, %s, is good",
		oid_short(ends->good.v), oid_short(&ends->bad));
	strvec_release(&result->hints);
	strvec_push(
		&result->hints,
		"reverse it, as with 'tac' or 'sort -V';\n"
		"if it is oldest first, the bug was fixed, and 'test --bad-when=pass <command>' finds where");
}

void versions_describe(const struct search *search,
		       const struct plan_result *answer,
		       struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	const struct search_ends *ends = &journal->ends;

	if (answer->candidate_nr && result->outcome <= OUTCOME_NARROWED &&
	    answer->candidate[0] < search->range.inside) {
		struct oid before = commit_range_oid(&search->range,
						     answer->candidate[0] + 1);

		if (result->outcome == OUTCOME_FOUND ||
		    was_last_seen(journal, &before, VERDICT_GOOD))
			result->last_good = before;
	}
	if (has_wrong_end(answer) &&
	    was_last_seen(journal, ends->good.v, VERDICT_BAD) &&
	    was_last_seen(journal, &ends->bad, VERDICT_GOOD))
		describe_reversed(ends, result);
}
