/* Take back the ends that "guide --auto" chose, if a search refutes them. */

#include "base/compat.h"
#include "guide/guide-auto.h"
#include "guide/guide-runs.h"
#include "session/marks.h"

/*
 * Whether the search's runs of a flaky test have shaken an end that we chose.
 */
static bool is_shaken(const struct search_journal *journal,
		      const struct oid *origin, const struct mark *end)
{
	const struct runs runs = runs_count(journal, &end->commit);
	const struct runs bad_end = runs_count(journal, origin);

	return runs_show_flakiness(journal) &&
	       (end->verdict == VERDICT_BAD ||
		runs_compare(&runs, &bad_end) != LIKENESS_GOOD);
}

static bool is_end(const struct search_ends *ends, const struct mark *mark)
{
	return mark->verdict == VERDICT_BAD ?
		       oid_equal(&mark->commit, &ends->bad) :
		       oid_list_contains(&ends->good, &mark->commit);
}

int guide_auto_retract(struct session *session, bool first)
{
	const struct search_journal *journal = &session->journal;
	struct search_ends ends = { .bad = runs_find_origin(
					    journal, &journal->ends.bad) };
	struct mark_list doubted = { 0 };
	const char *why = NULL;
	int ret = 0;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct mark mark = { entry->start.commit,
					   entry->result.verdict };

		if (strcmp(entry->start.purpose, GUIDE_PURPOSE) ||
		    !probe_entry_counts(entry) || mark.verdict == VERDICT_SKIP)
			continue;
		if (search_journal_is_outdated(journal, entry) &&
		    is_end(&journal->ends, &mark) && first)
			why = "with an earlier recipe";
		if (mark_list_contains(&doubted, &mark.commit, mark.verdict))
			continue;
		mark_list_push(&doubted, &mark.commit, mark.verdict);
		if (!why && !session->recipe.asks &&
		    is_end(&journal->ends, &mark) &&
		    is_shaken(journal, &ends.bad, &mark))
			why = "with too few runs of a flaky test";
	}
	if (why) {
		note("the ends were found %s; looking for them again", why);
		ret = marks_take_back(session, &doubted, &ends.bad) < 0 ||
				      marks_record_ends(session, &ends) < 0 ?
			      -1 :
			      1;
	}
	mark_list_release(&doubted);
	return ret;
}
