/*
 * Run only the hunted tests where no plan decides that: in "guide --auto", and
 * in the probes that "walk" and "explain" choose themselves. The pool's caller
 * sees neither the trial nor a run that has selected nothing.
 */

#include "base/compat.h"
#include "judge/failure.h"
#include "judge/verdict.h"
#include "pool/pool-internal.h"
#include "probe/select.h"

/* The purpose and the tag of the trial. */
static char trial_name[] = "select";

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

static bool wants_trial(const struct pool *pool, const struct slot *slot,
			const struct probe_entry *entry)
{
	return may_select(pool) && !slot->cancelled &&
	       search_journal_hunted(&pool->session->journal)->witness ==
		       entry->start.serial &&
	       selection_is_possible(&pool->session->recipe,
				     &entry->result.tests);
}

bool pool_select_next(struct pool *pool, struct slot *slot, bool in_vain,
		      const struct probe_entry **entry,
		      struct probe_start *next)
{
	const struct search_journal *journal = &pool->session->journal;

	*next = (*entry)->start;
	next->repeat = true;
	if (is_trial(next)) {
		if ((*entry)->result.interrupted && !(*entry)->discarded)
			return false;
		progress_flush(&pool->session->progress);
		if (!(*entry)->discarded)
			note("from here on, only the hunted tests are run");
		else if (pool->options.silent)
			note("%s", (*entry)->discarded);
		*entry = &journal->probe[slot->before_trial - 1];
		return false;
	}
	if (in_vain) {
		next->selected = (struct strvec)STRVEC_INIT;
		return !slot->cancelled;
	}
	if (!wants_trial(pool, slot, *entry))
		return false;
	slot->before_trial = next->serial;
	next->purpose = next->tag = trial_name;
	next->selected = search_journal_hunted(journal)->names;
	return true;
}
