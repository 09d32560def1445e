#include "base/compat.h"
#include "judge/hunted.h"
#include "judge/verdict.h"
#include "plan/replay.h"
#include "store/answers.h"

static size_t find(const struct replay *replay, const struct oid *commit)
{
	return oid_is_set(commit) ? replay->find(commit, replay->data) :
				    NO_COMMIT;
}

/* A probe of the bad end without a culprit counts as one of that culprit. */
static size_t find_reverted(const struct replay *replay,
			    const struct probe_start *start)
{
	for (size_t i = 0; i < replay->journal->fact_nr; i++) {
		const struct search_fact *fact = &replay->journal->fact[i];

		if (fact->kind == FACT_REVERT &&
		    oid_equal(&fact->reverted, &start->stands_for))
			return find(replay, &fact->commit);
	}
	return NO_COMMIT;
}

static bool is_for(const struct probe_start *start, enum plan_purpose purpose)
{
	return !strcmp(start->purpose, plan_purpose_names[purpose]);
}

size_t replay_commit_of(const struct replay *replay,
			const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;

	if (is_for(start, PURPOSE_REVERT))
		return find_reverted(replay, start);
	if (start->user_files == USER_FILES_NONE)
		return replay->is_side ? NO_COMMIT :
					 find(replay, &start->commit);
	if (start->manual || strcmp(start->tag ? start->tag : "",
				    replay->tag ? replay->tag : "") != 0)
		return NO_COMMIT;
	return find(replay, oid_is_set(&start->stands_for) ?
				    &start->stands_for :
				    &start->commit);
}

struct variant replay_variant_of(const struct replay *replay,
				 const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;

	return (struct variant){
		.laid = oid_is_set(&start->tests_of),
		.tests_of = find(replay, &start->tests_of),
		.with_build_files = start->with_build_files,
		.reverted = is_for(start, PURPOSE_REVERT),
		.selected = start->selected.nr,
		.user_files = start->user_files,
	};
}

/*
 * Whether the commit had that verdict before the ends were last marked. If it
 * had both, the test is flaky, and dropping one kind would skew its rate.
 */
static bool was_seen(const struct search_journal *journal,
		     const struct oid *commit, enum verdict verdict)
{
	for (size_t i = 0; i < journal->probes_before_ends; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (oid_equal(&entry->start.commit, commit) &&
		    search_journal_is_evidence(journal, entry) &&
		    entry->result.verdict == verdict)
			return true;
	}
	return false;
}

/* The user's later mark or answer overrules a verdict. */
static bool is_overruled(const struct replay *replay,
			 const struct probe_entry *entry)
{
	const struct search_journal *journal = replay->journal;
	const struct oid *commit = &entry->start.commit;
	const struct probe_entry *opposite = answers_find_opposite(journal,
								   entry);

	if (opposite && opposite > entry)
		return true;
	if (replay->is_side ||
	    entry->start.serial > journal->probes_before_ends)
		return false;
	if (entry->result.verdict == VERDICT_BAD)
		return oid_list_contains(&journal->ends.good, commit) &&
		       !was_seen(journal, commit, VERDICT_GOOD);
	return oid_equal(&journal->ends.bad, commit) &&
	       !was_seen(journal, commit, VERDICT_BAD);
}

/* The first release did not record which tests failed. */
static bool only_steers(const struct replay *replay,
			const struct probe_entry *entry)
{
	return search_journal_is_outdated(replay->journal, entry) ||
	       (replay->names_tests && entry->result.verdict == VERDICT_BAD &&
		entry->result.judged_by == JUDGED_UNRECORDED);
}

/* As in an earlier round, or before those proved to fail at a good end. */
static bool selects_others(const struct search_journal *journal,
			   const struct probe_start *start)
{
	for (size_t i = 0; i < start->selected.nr; i++) {
		if (strvec_contains(&search_journal_hunted(journal)->names,
				    start->selected.v[i]))
			return false;
	}
	return start->selected.nr && search_journal_hunted(journal)->names.nr;
}

static bool is_evidence(const struct replay *replay,
			const struct probe_entry *entry)
{
	return probe_entry_counts(entry) &&
	       replay_commit_of(replay, entry) != NO_COMMIT &&
	       (!entry->start.clean || replay->options.clean_checkout) &&
	       !(only_steers(replay, entry) &&
		 (entry->result.verdict == VERDICT_SKIP ||
		  oid_is_set(&entry->start.tests_of))) &&
	       !is_overruled(replay, entry) &&
	       !selects_others(replay->journal, &entry->start);
}

/* Learn of the failure. Returns whether earlier runs may now count otherwise.
 */
static bool learn(struct replay *replay, const struct probe_entry *entry)
{
	const struct probe_result *run = &entry->result;
	const struct probe_start *start = &entry->start;
	struct known_failure *failure = &replay->failure;
	bool learnt;

	if (!is_evidence(replay, entry) || is_for(start, PURPOSE_REVERT) ||
	    start->user_files == USER_FILES_NONE)
		return false;
	if (run->verdict == VERDICT_GOOD)
		return known_failure_add_pass(failure, run);
	if (run->verdict != VERDICT_BAD)
		return false;
	learnt = known_failure_watch(failure, entry);
	/* The user saw it in their tree, with their command and their files. */
	if (replay_commit_of(replay, entry) == BAD_END && !start->clean &&
	    !oid_is_set(&start->tests_of) &&
	    !(start->selected.nr && is_for(start, PURPOSE_SELECT)))
		learnt |= known_failure_add(failure, run);
	return learnt;
}

static bool fails_only_some(const struct search_journal *journal,
			    const struct probe_entry *entry)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct strvec *selected = &entry->start.selected;
	struct strvec failed = STRVEC_INIT;
	bool some = false;

	if (entry->result.verdict != VERDICT_BAD)
		return false;
	strvec_append(&failed, &entry->result.tests.failed);
	names_add_renamed(&failed, hunted);
	for (size_t i = 0; !some && i < hunted->names.nr; i++)
		some = !strvec_contains(&failed, hunted->names.v[i]) &&
		       (!selected->nr ||
			strvec_contains(selected, hunted->names.v[i]));
	strvec_release(&failed);
	return some;
}

static size_t count_repairs_before(const struct search_journal *journal,
				   uint64_t serial)
{
	size_t nr = 0;

	while (nr < journal->repair_nr && journal->repair[nr].after < serial)
		nr++;
	return nr;
}

static struct observation observation_of(const struct replay *replay,
					 const struct probe_entry *entry)
{
	const struct search_journal *journal = replay->journal;
	const struct probe_result *result = &entry->result;
	const struct probe_start *start = &entry->start;
	bool ran_tests = result->tests.failed.nr &&
			 result->tests.state != TESTS_NOT_LOADED;
	struct observation seen = {
		.serial = start->serial,
		.commit = replay_commit_of(replay, entry),
		.variant = replay_variant_of(replay, entry),
		.repairs = count_repairs_before(journal, start->serial),
		.verdict = result->verdict,
		.signature = result->signature,
		.names_tests = hunted_names_tests(journal, entry),
		.fails_only_some = !replay->options.finds_fix &&
				   fails_only_some(journal, entry),
		.names_several = result->tests.failed.nr > 1 &&
				 !replay->options.finds_fix,
		.tries_selection = is_for(start, PURPOSE_SELECT),
		.passes_by_name = judge_passes_by_name(journal, entry),
		.build_failed = result->build_failed,
		.cannot_start = result->verdict == VERDICT_SKIP && !ran_tests,
		.fails_others = judge_mirror(journal, entry, result->verdict) !=
					entry->own_verdict &&
				ran_tests,
		.proves_nothing = judge_selects_nothing(journal, entry),
		.fresh = (result->fresh || start->moved) &&
			 start->clean == replay->options.clean_checkout,
		.moved = start->moved && !result->fresh,
		.needed_rebuild = result->needed_rebuild,
		.parallel = replay->options.jobs > 1 &&
			    !is_for(start, PURPOSE_CONFIRM),
		.repeat = start->repeat,
		.old_recipe = only_steers(replay, entry),
		.build_seconds = result->build_seconds,
		.run_seconds = fmax(0, result->seconds - result->build_seconds),
		.has_value = result->has_value,
		.value = result->value,
	};

	if (replay->inverted && seen.verdict != VERDICT_SKIP) {
		seen.verdict = verdict_opposite(seen.verdict);
		/* All passes are of one kind. */
		seen.signature = seen.verdict == VERDICT_BAD;
	} else if (seen.verdict == VERDICT_BAD &&
		   (replay->options.finds_fix || result->output)) {
		seen.signature = SIGNATURE_KNOWN;
	} else if (seen.verdict == VERDICT_BAD) {
		seen.signature = known_failure_signature(&replay->failure,
							 result);
	}
	return seen;
}

static void observe(struct replay *replay, const struct probe_entry *entry)
{
	struct observation seen;

	if (!is_evidence(replay, entry))
		return;
	seen = observation_of(replay, entry);
	plan_observe(replay->plan, &seen);
	replay->build_seconds += seen.build_seconds;
	replay->run_seconds += seen.run_seconds;
	if (!replay->runs || seen.run_seconds < replay->fastest_run)
		replay->fastest_run = seen.run_seconds;
	replay->builds += !seen.repeat;
	replay->runs++;
}

/* Make a new plan from all that the journal has, but for its `newest` probe. */
static void start_plan(struct replay *replay)
{
	const struct search_journal *journal = replay->journal;
	struct plan_options options = replay->options;

	options.journal = journal;
	options.find = replay->find;
	options.data = replay->data;
	options.failure = replay->failure.any || replay->inverted ||
					  options.finds_fix ||
					  options.compares_output ||
					  options.measure ?
				  NULL :
				  &replay->failure;
	options.checks_fix = options.finds_fix && options.may_lay &&
			     !options.any_failure && !options.measure;
	options.may_lay &= !!options.failure;
	options.may_select &= !replay->inverted;
	replay->plan = plan_new(replay->graph, &options);
	replay->builds = replay->runs = 0;
	replay->build_seconds = replay->run_seconds = 0;
	for (size_t i = 0; i < journal->repair_nr && i < MAX_REPAIRS; i++)
		plan_add_repair(replay->plan,
				find(replay, &journal->repair[i].broke),
				find(replay, &journal->repair[i].repaired));
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (i + 1 != replay->newest)
			observe(replay, &journal->probe[i]);
	}
}

static void learn_all(struct replay *replay)
{
	const struct search_journal *journal = replay->journal;
	struct known_failure *failure = &replay->failure;

	known_failure_release(failure);
	failure->any = replay->options.any_failure;
	failure->hunted = search_journal_hunted(journal);
	failure->by_name = failure->hunted->names.nr;
	replay->revisions = journal->revisions;
	for (size_t i = 0; i < journal->probe_nr; i++)
		replay->names_tests |= hunted_names_tests(journal,
							  &journal->probe[i]);
	for (size_t i = 0; i < journal->probe_nr; i++)
		learn(replay, &journal->probe[i]);
}

void replay_update(struct replay *replay, const struct probe_entry *ended)
{
	const struct search_journal *journal = replay->journal;
	struct plan_notice heard_before;

	if (ended)
		replay->newest = ended->start.serial;
	if (!ended || replay->revisions != journal->revisions ||
	    ended->result.answer || !replay->plan ||
	    (!replay->names_tests && hunted_names_tests(journal, ended)) ||
	    (learn(replay, ended) &&
	     (replay->runs || replay->options.may_select))) {
		plan_free(replay->plan);
		learn_all(replay);
		start_plan(replay);
		while (plan_take_notice(replay->plan, &heard_before))
			continue;
	}
	if (replay->newest)
		observe(replay, &journal->probe[replay->newest - 1]);
}

enum verdict replay_taken_as(const struct replay *replay,
			     const struct probe_entry *entry)
{
	if (entry->result.verdict != VERDICT_BAD || replay->inverted ||
	    replay_commit_of(replay, entry) == BAD_END ||
	    is_for(&entry->start, PURPOSE_REVERT))
		return entry->result.verdict;
	return plan_takes_failure_as(
		replay->plan,
		known_failure_signature(&replay->failure, &entry->result));
}

struct plan *replay_suppose(const struct replay *replay, size_t commit,
			    enum verdict verdict)
{
	const struct observation guess = { .commit = commit,
					   .verdict = verdict };
	struct replay copy = *replay;

	copy.newest = 0;
	start_plan(&copy);
	plan_observe(copy.plan, &guess);
	return copy.plan;
}

double replay_seconds_left(const struct replay *replay, double builds,
			   double runs)
{
	if (!replay->builds)
		return 0;
	return (fmax(0, builds) * replay->build_seconds /
			(double)replay->builds +
		fmax(0, runs) * replay->run_seconds / (double)replay->runs) /
	       (double)replay->options.jobs;
}

void replay_release(struct replay *replay)
{
	plan_free(replay->plan);
	replay->plan = NULL;
	known_failure_release(&replay->failure);
}
