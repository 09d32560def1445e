#include "base/compat.h"
#include "store/answers.h"

const struct step_result *probe_waiting_step(const struct probe_result *result)
{
	for (size_t i = 0; i < result->step_nr; i++) {
		if (result->step[i].state == STEP_WAITING)
			return &result->step[i];
	}
	return NULL;
}

const struct probe_entry *answers_open_question(
	const struct search_journal *journal)
{
	if (journal->in_memory || search_journal_is_over(journal) ||
	    !search_kind_bisects(journal->start.kind))
		return NULL;
	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (entry->start.manual || entry->start.ahead)
			continue;
		return !entry->discarded && probe_waiting_step(&entry->result) ?
			       entry :
			       NULL;
	}
	return NULL;
}

static bool is_answer(const struct probe_entry *entry)
{
	return entry->result.answer == ANSWER_GIVEN && !entry->start.manual &&
	       probe_entry_counts(entry);
}

const struct probe_entry *answers_last(const struct search_journal *journal)
{
	for (size_t i = journal->probe_nr; i--;) {
		if (is_answer(&journal->probe[i]))
			return &journal->probe[i];
	}
	return NULL;
}

/* An answer on an altered commit, which has a tag, is about something else. */
static bool is_good_or_bad(const struct probe_entry *entry)
{
	return is_answer(entry) && !entry->start.tag &&
	       entry->result.verdict != VERDICT_SKIP;
}

const struct probe_entry *answers_find_opposite(
	const struct search_journal *journal, const struct probe_entry *entry)
{
	for (size_t i = is_good_or_bad(entry) ? journal->probe_nr : 0; i--;) {
		const struct probe_entry *other = &journal->probe[i];

		if (is_good_or_bad(other) &&
		    other->result.verdict != entry->result.verdict &&
		    oid_equal(&other->start.commit, &entry->start.commit))
			return other;
	}
	return NULL;
}
