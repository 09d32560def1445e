#ifndef STORE_ANSWERS_H
#define STORE_ANSWERS_H

#include "store/search-journal.h"

/* What a search's journal says of the questions of "ask", and their answers. */

/* The probe's step that waits for an answer, or NULL. */
const struct step_result *probe_waiting_step(const struct probe_result *result);

/* The probe that "git bisectx answer" would answer, or NULL. */
const struct probe_entry *answers_open_question(
	const struct search_journal *journal);

/* The probe whose answer "undo" would take back, or NULL. */
const struct probe_entry *answers_last(const struct search_journal *journal);

/* The answer that says the opposite of `entry`'s on its commit, or NULL. */
const struct probe_entry *answers_find_opposite(
	const struct search_journal *journal, const struct probe_entry *entry);

#endif /* STORE_ANSWERS_H */
