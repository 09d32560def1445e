#include "base/compat.h"
#include "search/failure.h"
#include "search/search-internal.h"
#include "session/hunted.h"

#define SIGNATURE_OF_BAD_END 1

static bool add_run(struct search *search, const struct probe_entry *entry)
{
	size_t commit = search_commit_of(search, entry);

	if (commit == NO_COMMIT || !probe_entry_counts(entry))
		return false;
	if (entry->result.verdict == VERDICT_GOOD)
		return known_failure_add_pass(&search->failure, &entry->result);
	return entry->result.verdict == VERDICT_BAD && commit == BAD_END &&
	       !entry->start.clean &&
	       known_failure_add(&search->failure, &entry->result);
}

void failure_load(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;

	known_failure_release(&search->failure);
	search->failure.any = journal->options.any_failure ||
			      search->session->recipe.asks;
	search->failure.by_name = search_journal_hunted(journal)->names.nr;
	search->judgings = journal->judgings;
	for (size_t i = 0; i < journal->probe_nr; i++)
		add_run(search, &journal->probe[i]);
}

bool failure_learn(struct search *search, const struct probe_entry *entry)
{
	const struct search_journal *journal = &search->session->journal;
	bool learnt = add_run(search, entry);

	if (search->judgings != journal->judgings)
		return true;
	if (search->failure.by_name &&
	    !known_failure_is_guessed(&search->failure))
		return !entry->start.repeat &&
		       journal->probe[0].result.judged_by == JUDGED_UNRECORDED;
	return learnt && search->runs;
}

uint64_t failure_signature_of(const struct search *search,
			      const struct probe_result *run)
{
	if (run->verdict == VERDICT_BAD && search->failure.nr &&
	    known_failure_matches(&search->failure, run))
		return SIGNATURE_OF_BAD_END;
	return run->signature;
}

const struct probe_entry *failure_last_run(const struct search *search,
					   size_t commit)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    search_commit_of(search, entry) == commit)
			return entry;
	}
	return NULL;
}

static bool has_recorded_run(const struct search *search, size_t commit)
{
	const struct probe_entry *last = failure_last_run(search, commit);

	return last && last->result.judged_by != JUDGED_UNRECORDED;
}

bool failure_is_superseded(const struct search *search,
			   const struct probe_entry *entry)
{
	return search->failure.by_name &&
	       entry->result.verdict == VERDICT_BAD &&
	       entry->result.judged_by == JUDGED_UNRECORDED &&
	       has_recorded_run(search, search_commit_of(search, entry));
}

/* Whether a run has named failed tests, and the bad end has yet to. */
static bool needs_bad_end(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	const struct probe_entry *end;
	size_t named = 0;

	if (search->side || search->failure.any || search->failure.by_name ||
	    search->options.measure ||
	    search->range.graph.flags[BAD_END] & COMMIT_USER_SKIP)
		return false;
	while (named < journal->probe_nr &&
	       !hunted_names_tests(journal, &journal->probe[named]))
		named++;
	if (named == journal->probe_nr)
		return false;
	end = failure_last_run(search, BAD_END);
	return !end || (end->result.judged_by == JUDGED_UNRECORDED &&
			end->start.serial <= named);
}

/* Whether a run has failed some hunted tests, which no run has yet passed. */
static bool may_always_fail(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *hunted = &search_journal_hunted(journal)->names;
	struct strvec always = STRVEC_INIT;
	bool some;

	if (!journal->probe)
		return false;
	strvec_append(&always, hunted);
	for (size_t i = 0; always.nr && i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->result.verdict != VERDICT_SKIP)
			names_narrow(&always, &entry->result.tests.failed,
				     true);
	}
	some = always.nr && always.nr < hunted->nr;
	strvec_release(&always);
	return some;
}

size_t failure_end_to_consult(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	size_t good;

	if (needs_bad_end(search))
		return BAD_END;
	if (search->side || search_journal_hunted(journal)->names.nr < 2)
		return NO_COMMIT;
	good = commit_range_find(&search->range, &journal->ends.good.v[0]);
	if (good == NO_COMMIT || failure_last_run(search, good) ||
	    !may_always_fail(search))
		return NO_COMMIT;
	return good;
}

/*
 * Whether the only run of a commit failed some hunted tests and not others. If
 * that was chance, a repeat shows it before it has cost any builds.
 */
static bool may_be_chance(const struct search *search, size_t commit)
{
	const struct search_journal *journal = &search->session->journal;
	const struct strvec *hunted = &search_journal_hunted(journal)->names;
	const struct probe_entry *run;
	struct strvec passed = STRVEC_INIT, failed = STRVEC_INIT;
	size_t runs = 0;
	bool partly;

	if (commit == NO_COMMIT || hunted->nr < 2 || !search->options.confirm)
		return false;
	run = failure_last_run(search, commit);
	if (!run || run->result.verdict != VERDICT_BAD)
		return false;
	for (size_t i = 0; i < journal->probe_nr; i++)
		runs += oid_equal(&journal->probe[i].start.commit,
				  &run->start.commit);
	if (runs != 1)
		return false;
	strvec_append(&failed, &run->result.tests.failed);
	names_add_renamed(&failed, search_journal_hunted(journal));
	names_filter(hunted, &failed, false, &passed);
	partly = passed.nr;
	strvec_release(&passed);
	strvec_release(&failed);
	return partly;
}

void failure_adjust_move(const struct search *search,
			 const struct plan_slot *slots, size_t nr,
			 struct plan_move *move)
{
	size_t end = move->kind == MOVE_WAIT ? NO_COMMIT :
					       failure_end_to_consult(search);
	size_t idle = 0;

	for (size_t i = 0; move->kind == MOVE_PROBE && i < nr; i++) {
		if (slots[i].busy || !may_be_chance(search, slots[i].commit))
			continue;
		*move = (struct plan_move){ .kind = MOVE_PROBE,
					    .commit = slots[i].commit,
					    .slot = i,
					    .purpose = PURPOSE_COMPARE,
					    .repeat = true };
		return;
	}
	if (end == NO_COMMIT)
		return;
	while (idle < nr && slots[idle].busy)
		idle++;
	if (idle == nr || plan_slots_run(slots, nr, end)) {
		move->kind = MOVE_WAIT;
		return;
	}
	*move = (struct plan_move){
		.kind = MOVE_PROBE,
		.commit = end,
		.slot = idle,
		.purpose = end == BAD_END ? PURPOSE_BAD_END : PURPOSE_GOOD_END,
	};
}

void failure_tests_of(const struct search *search, size_t commit, bool every,
		      struct strvec *names)
{
	const struct search_journal *journal = &search->session->journal;
	bool first = true;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_commit_of(search, entry) != commit ||
		    !search_journal_is_evidence(journal, entry) ||
		    entry->result.judged_by != JUDGED_BY_STATUS)
			continue;
		if (first || !every)
			names_add(names, &entry->result.tests.failed);
		else
			names_narrow(names, &entry->result.tests.failed, true);
		first = false;
	}
}
