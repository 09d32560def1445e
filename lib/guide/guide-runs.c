#include "base/compat.h"
#include "guide/guide-runs.h"
#include "plan/plan.h"
#include "plan/stats.h"
#include "pool/search-options.h"

/* A flaky bad end runs until it has failed so often, or has run so often. */
#define FLAKY_END_FAILURES 4
#define FLAKY_END_RUNS 300

/* A good commit is taken to fail this many times less often than a bad one. */
#define RATE_RATIO 5
#define HIGHEST_RATE 0.9

/* A wrong "good" costs a whole search; a wrong "bad" only an older end. */
#define ODDS_FOR_GOOD 200.0
#define ODDS_FOR_BAD 20.0

struct runs runs_count(const struct search_journal *journal,
		       const struct oid *commit)
{
	struct runs runs = { 0 };

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct probe_result *result = &entry->result;

		if (!oid_equal(&entry->start.commit, commit) ||
		    !search_journal_is_evidence(journal, entry))
			continue;
		runs.last = entry;
		runs.seconds += result->seconds - result->build_seconds;
		runs.passes += result->verdict == VERDICT_GOOD;
		runs.failures += result->verdict == VERDICT_BAD;
		if (result->verdict == VERDICT_BAD)
			runs.last_failure = entry;
		if (result->verdict == VERDICT_GOOD)
			runs.last_pass = entry;
	}
	return runs;
}

bool runs_show_flakiness(const struct search_journal *journal)
{
	struct strset seen = STRSET_INIT;
	bool flaky = journal->options.flaky;

	for (size_t i = 0; !flaky && i < journal->probe_nr; i++) {
		const struct oid *commit = &journal->probe[i].start.commit;
		struct runs runs;

		if (strset_contains(&seen, commit->hex))
			continue;
		strset_add(&seen, commit->hex);
		runs = runs_count(journal, commit);
		flaky = runs_are_flaky(runs.passes, runs.failures);
	}
	strset_release(&seen);
	return flaky && !journal->options.no_flaky;
}

bool runs_suffice_for_bad_end(const struct search_journal *journal,
			      const struct runs *runs)
{
	uint64_t confirm = search_options_confirm(&journal->options);
	uint64_t nr = runs->passes + runs->failures;

	if (runs_show_flakiness(journal))
		return runs->failures >= FLAKY_END_FAILURES ||
		       nr >= FLAKY_END_RUNS;
	if (journal->options.no_confirm)
		return true;
	/* Flakiness that shows now saves a search between wrong ends. */
	if (runs->failures)
		return nr > confirm || journal->options.no_flaky ||
		       repeats_are_used_up(nr, runs->seconds);
	return nr > confirm && repeats_are_used_up(nr, runs->seconds);
}

/* A sequential test of the bad end's rate against a far lower one. */
enum likeness runs_compare(const struct runs *runs, const struct runs *bad_end)
{
	double bad =
		fmin(HIGHEST_RATE,
		     fmax(1, (double)bad_end->failures) /
			     (double)(bad_end->passes + bad_end->failures + 1));
	double for_bad = stats_log_odds(runs->failures, runs->passes, bad,
					bad / RATE_RATIO);

	if (for_bad >= log(ODDS_FOR_BAD))
		return LIKENESS_BAD;
	return -for_bad >= log(ODDS_FOR_GOOD) ? LIKENESS_GOOD : LIKENESS_OPEN;
}

struct oid runs_find_origin(const struct search_journal *journal,
			    const struct oid *otherwise)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_start *start = &journal->probe[i].start;

		if (!strcmp(start->purpose,
			    plan_purpose_names[PURPOSE_BAD_END]))
			return start->commit;
	}
	return *otherwise;
}
