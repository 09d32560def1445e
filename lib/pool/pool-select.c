/*
 * Choose the tests where no plan does: in "guide --auto", and in the probes
 * that "walk" and "explain" choose themselves. The pool's caller sees neither
 * the runs that this takes, nor one that has selected nothing.
 */

#include "base/compat.h"
#include "judge/failure.h"
#include "judge/verdict.h"
#include "pool/pool-internal.h"
#include "probe/select.h"

/* The purposes, and the tags, of the runs that follow the witness. */
static char trial_name[] = "select", committed_name[] = "committed";

static bool is_trial(const struct probe_start *start)
{
	return start->tag && !strcmp(start->tag, trial_name);
}

/* A trial that fails otherwise is discarded. */
bool pool_selection_works(const struct search_journal *journal)
{
	if (journal->options.no_select ||
	    !search_journal_hunted(journal)->names.nr)
		return false;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (is_trial(&journal->probe[i].start) &&
		    search_journal_is_evidence(journal, &journal->probe[i]))
			return true;
	}
	return false;
}

static bool may_select(const struct pool *pool)
{
	const struct search_journal *journal = &pool->session->journal;

	return !pool->replay && pool->options.place != POOL_AS_IS &&
	       journal->start.kind != SEARCH_REDUCE &&
	       !journal->options.no_select;
}

void pool_select_tests(const struct pool *pool, struct probe_start *start)
{
	const struct search_journal *journal = &pool->session->journal;

	if (may_select(pool) && pool_selection_works(journal))
		start->selected = search_journal_hunted(journal)->names;
}

static bool fails_alike(const struct search_journal *journal,
			const struct probe_result *trial)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	struct known_failure failure = { .by_name = true, .hunted = hunted };
	struct strvec missing = STRVEC_INIT;
	bool alike;

	if (trial->verdict != VERDICT_BAD || !hunted->witness)
		return false;
	known_failure_add(&failure,
			  &journal->probe[hunted->witness - 1].result);
	names_filter(&hunted->names, &trial->tests.failed, false, &missing);
	alike = !missing.nr && known_failure_matches(&failure, trial);
	known_failure_release(&failure);
	strvec_release(&missing);
	return alike;
}

const char *pool_select_check(const struct pool *pool, const struct slot *slot)
{
	const struct search_journal *journal = &pool->session->journal;
	struct probe_entry ended = journal->probe[slot->serial - 1];

	if (!may_select(pool) || slot->result.interrupted)
		return NULL;
	if (is_trial(&ended.start) && !fails_alike(journal, &slot->result))
		return "run alone, the hunted tests do not fail in the same way, so your command is run as it is";
	ended.result = slot->result;
	ended.own_verdict = slot->result.verdict;
	return judge_selects_nothing(journal, &ended) ?
		       "no hunted test was seen to run alone" :
		       NULL;
}

/* The witness is run again alone, and then without the user's changes. */
static bool follow_witness(const struct pool *pool, struct slot *slot,
			   const struct probe_entry *witness, bool was_tried,
			   struct probe_start *next)
{
	const struct session *session = pool->session;
	const struct strvec *names =
		&search_journal_hunted(&session->journal)->names;

	*next = witness->start;
	slot->witness = next->serial;
	next->repeat = !was_tried && may_select(pool) &&
		       selection_is_possible(&session->recipe,
					     &witness->result.tests);
	next->purpose = next->tag = next->repeat ? trial_name : committed_name;
	if (next->repeat)
		next->selected = *names;
	else
		next->user_files = USER_FILES_NONE;
	return !slot->cancelled &&
	       (next->repeat ||
		(names->nr > 1 && oid_is_set(&session->recipe.changes) &&
		 !session->journal.options.tests.nr));
}

bool pool_select_next(struct pool *pool, struct slot *slot, bool in_vain,
		      const struct probe_entry **entry,
		      struct probe_start *next)
{
	const struct search_journal *journal = &pool->session->journal;
	const struct probe_entry *ended = *entry;

	if (pool->replay || (ended->result.interrupted && !ended->discarded))
		return false;
	if (ended->start.user_files == USER_FILES_NONE) {
		memset(&slot->held, 0, sizeof(slot->held));
		*entry = &journal->probe[slot->witness - 1];
		return false;
	}
	if (is_trial(&ended->start)) {
		progress_flush(&pool->session->progress);
		if (!ended->discarded)
			note("from here on, only the hunted tests are run");
		else if (pool->options.silent)
			note("%s", ended->discarded);
		*entry = &journal->probe[slot->witness - 1];
	} else if (in_vain) {
		next->repeat = true;
		next->selected = (struct strvec)STRVEC_INIT;
		return !slot->cancelled;
	} else if (search_journal_hunted(journal)->witness !=
		   ended->start.serial) {
		return false;
	}
	return follow_witness(pool, slot, *entry, *entry != ended, next);
}
