#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "guide/guide-schedule.h"
#include "guide/guide.h"
#include "judge/failure.h"
#include "plan/plan.h"
#include "plan/stats.h"
#include "pool/start.h"
#include "pool/single-probe.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "session/recipe-setup.h"
#include "store/search-journal.h"

/* What the runs so far say of a commit, for "guide --auto". */

#define GUIDE_PURPOSE "guide"

struct runs {
	uint64_t passes, failures;
	double seconds; /* without the builds */
	const struct probe_entry *last, *last_pass, *last_failure; /* or NULL */
};

enum likeness {
	LIKENESS_OPEN, /* more runs must tell */
	LIKENESS_GOOD,
	LIKENESS_BAD
};

/* A flaky bad end runs until it has failed so often, or has run so often. */
#define FLAKY_END_FAILURES 4
#define FLAKY_END_RUNS 300

/* A good commit is taken to fail this many times less often than a bad one. */
#define RATE_RATIO 5
#define HIGHEST_RATE 0.9

/* A wrong "good" costs a whole search; a wrong "bad" only an older end. */
#define ODDS_FOR_GOOD 200.0
#define ODDS_FOR_BAD 20.0

/* Count the current recipe's runs on `commit`. */
static struct runs runs_count(const struct search_journal *journal,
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

/* Whether the user, or a commit that both passed and failed, says so. */
static bool runs_show_flakiness(const struct search_journal *journal)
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

/* Whether the bad end has had the runs that show how often it fails. */
static bool runs_suffice_for_bad_end(const struct search_journal *journal,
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

/* Whether a flaky test fails as often as on the bad end, or far less often. */
static enum likeness runs_compare(const struct runs *runs,
				  const struct runs *bad_end)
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

/* The bad commit that the first "guide --auto" started from. */
static struct oid runs_find_origin(const struct search_journal *journal,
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

enum finding {
	FINDING_ERROR = -1,
	FINDING_GOOD,
	FINDING_BAD,
	FINDING_NONE
};

struct guide_auto {
	struct pool *pool;
	struct session *session;
	struct tag_list line;
	struct known_failure failure; /* the bad end's */
	bool flaky;

	/* On the line: the oldest bad commit, and the next unjudged one. */
	size_t bad, unknown;
	size_t stepped_over;
	size_t partly_bad; /* `bad`, if some hunted tests pass there; else 0 */
};

/* The probe's entry, which may be discarded; or NULL after a message. */
static const struct probe_entry *probe_once(struct guide_auto *guide,
					    size_t index, bool repeat)
{
	struct session *session = guide->session;
	const struct probe_entry *entry = NULL;
	struct probe_start start = {
		.commit = guide->line.v[index].commit,
		.bad = session->bisection.bad,
		.repeat = repeat,
	};
	int ret = event_stop_signal() ? -1 :
					marks_set_head(session, &start.commit);

	start.purpose = xstrdup(index ? GUIDE_PURPOSE :
					plan_purpose_names[PURPOSE_BAD_END]);
	if (!ret)
		ret = pool_probe(guide->pool, &start, NULL, &entry);
	if (!ret && bisection_has_moved(session->repo, &session->bisection))
		ret = marks_read_again(session);
	probe_start_release(&start);
	return ret < 0 ? NULL : entry;
}

static struct runs runs_at(const struct guide_auto *guide, size_t index)
{
	return runs_count(&guide->session->journal,
			  &guide->line.v[index].commit);
}

/* The run that speaks for the commit, or NULL if it needs more. */
static const struct probe_entry *deciding_run(const struct guide_auto *guide,
					      size_t index)
{
	const struct search_journal *journal = &guide->session->journal;
	const struct runs runs = runs_at(guide, index),
			  bad_end = runs_at(guide, 0);
	enum likeness likeness;

	/* A person is not asked twice. */
	if (!runs.last || runs.last->result.verdict == VERDICT_SKIP ||
	    guide->session->recipe.asks)
		return runs.last;
	if (!index && !runs_suffice_for_bad_end(journal, &runs))
		return NULL;
	if (!index || !guide->flaky)
		return runs.last_failure ? runs.last_failure : runs.last;
	likeness = runs_compare(&runs, &bad_end);
	if (likeness == LIKENESS_OPEN)
		return NULL;
	return likeness == LIKENESS_BAD ? runs.last_failure : runs.last_pass;
}

/* Returns that run, or one that aborted; or NULL after a message. */
static const struct probe_entry *try_commit(struct guide_auto *guide,
					    size_t index)
{
	const struct probe_entry *entry;

	while (!(entry = deciding_run(guide, index))) {
		entry = probe_once(guide, index, runs_at(guide, index).last);
		if (!entry || (!entry->discarded && !probe_entry_counts(entry)))
			break;
	}
	return entry;
}

/* Mark a good or a bad commit, and pass the finding on. */
static enum finding mark(struct guide_auto *guide, size_t index,
			 enum finding finding)
{
	struct search_ends ends = { .bad = guide->line.v[index].commit };
	bool is_bad = finding == FINDING_BAD;

	/* With a good end, the search records both, and counts the range. */
	if (marks_set_end(guide->session, &ends.bad,
			  is_bad ? VERDICT_BAD : VERDICT_GOOD) < 0 ||
	    (is_bad && marks_record_ends(guide->session, &ends) < 0))
		return FINDING_ERROR;
	return finding;
}

static enum finding judge(struct guide_auto *guide, size_t index)
{
	const struct probe_entry *entry = try_commit(guide, index);
	const struct probe_result *probe;

	if (!entry)
		return FINDING_ERROR;
	probe = &entry->result;
	if (probe->verdict == VERDICT_GOOD)
		return FINDING_GOOD;
	if (probe->verdict == VERDICT_BAD &&
	    known_failure_matches(&guide->failure, probe))
		return FINDING_BAD;
	/* The recipe worked on the bad end, but the test may be absent here. */
	if (probe->verdict == VERDICT_ABORT && !guide_cannot_judge(entry) &&
	    (probe->setup_failed || probe->interrupted ||
	     probe_result_status(probe) != STATUS_NOT_FOUND))
		return pool_report_abort(guide->session, entry);
	progress_flush(&guide->session->progress);
	note("     it %s; stepping over it",
	     probe->verdict == VERDICT_BAD ? "fails differently" :
	     probe->build_failed	   ? "does not build" :
					     "cannot be judged");
	return FINDING_NONE;
}

static bool fails_only_some(const struct guide_auto *guide, size_t index)
{
	const struct search_journal *journal = &guide->session->journal;
	const struct probe_entry *entry = search_journal_last_probe(
		journal, &guide->line.v[index].commit);
	struct strvec others = STRVEC_INIT;
	bool some;

	names_filter(&search_journal_hunted(journal)->names,
		     &entry->result.tests.failed, false, &others);
	some = others.nr && entry->result.tests.state == TESTS_RAN;
	strvec_release(&others);
	return some;
}

static enum finding visit(struct guide_auto *guide, size_t index)
{
	int skipped = skips_contain(guide->session,
				    &guide->line.v[index].commit);
	enum finding finding = skipped ? FINDING_NONE : judge(guide, index);

	if (skipped < 0 || finding == FINDING_ERROR)
		return FINDING_ERROR;
	if (finding == FINDING_NONE) {
		guide->stepped_over++;
		if (guide->unknown <= guide->bad || index < guide->unknown)
			guide->unknown = index;
		return finding;
	}
	if (finding == FINDING_BAD) {
		guide->bad = index;
		guide->partly_bad = fails_only_some(guide, index) ? index : 0;
	}
	/*
	 * A few failures are too weak to cut the range of a flaky search, and
	 * the tests that still fail may always have.
	 */
	if (finding == FINDING_BAD && (guide->flaky || guide->partly_bad))
		return finding;
	return mark(guide, index, finding);
}

static enum finding walk_back(struct guide_auto *guide)
{
	enum finding finding = FINDING_NONE;
	bool *chosen = schedule_make(&guide->line, SCHEDULE_TO_ROOT);

	for (size_t i = guide->bad + 1;
	     finding > FINDING_GOOD && i < guide->line.nr; i++) {
		if (chosen[i])
			finding = visit(guide, i);
	}
	/* A good commit may lie between the bug and where the test breaks. */
	while (finding > FINDING_GOOD && guide->unknown > guide->bad + 1)
		finding = visit(guide,
				guide->bad + (guide->unknown - guide->bad) / 2);
	free(chosen);
	/* As a good end, it leaves hunted only the tests that pass there. */
	if (finding > FINDING_GOOD && guide->partly_bad)
		return mark(guide, guide->partly_bad, FINDING_GOOD);
	return finding;
}

/* Go on with the schedule of an earlier command, if the bad mark lies on it. */
static int load_line(struct guide_auto *guide)
{
	struct session *session = guide->session;
	struct oid bad = session->bisection.bad, origin;
	struct tag_list *line = &guide->line;

	if (!oid_is_set(&bad) && single_probe_commit(session, &bad) < 0)
		return -1;
	origin = runs_find_origin(&session->journal, &bad);
	if (schedule_load_line(line, session->repo, &origin, NULL, true) < 0)
		return -1;
	for (guide->bad = line->nr; guide->bad--;) {
		if (oid_equal(&line->v[guide->bad].commit, &bad))
			return 0;
	}
	guide->bad = line->nr = 0;
	return schedule_load_line(line, session->repo, &bad, NULL, true);
}

/* Learn what the failure looks like, and how often it comes. */
static enum finding try_bad_end(struct guide_auto *guide)
{
	const struct session *session = guide->session;
	const struct probe_entry *entry = try_commit(guide, 0);

	if (!entry)
		return FINDING_ERROR;
	if (entry->result.verdict == VERDICT_ABORT)
		return pool_report_abort(guide->session, entry);
	if (entry->result.verdict == VERDICT_GOOD)
		return FINDING_GOOD;
	guide->failure.any = session->journal.options.any_failure ||
			     session->recipe.asks;
	guide->failure.by_name =
		search_journal_hunted(&session->journal)->names.nr;
	if (entry->result.verdict == VERDICT_BAD)
		known_failure_add(&guide->failure, &entry->result);
	guide->flaky = !session->recipe.asks &&
		       runs_show_flakiness(&session->journal);
	return mark(guide, guide->bad, FINDING_BAD);
}

static void describe_failure(const struct guide_auto *guide, bool passes,
			     struct search_result *result)
{
	struct session *session = guide->session;
	const char *name = commit_text(
		session->repo, &guide->line.v[passes ? 0 : guide->bad].commit);

	result->outcome = OUTCOME_NO_TRANSITION;
	if (passes) {
		result->reason = xstrfmt(
			"no culprit: the recipe fails nowhere, and passes on the %s end %s too",
			verdict_term(&session->journal, VERDICT_BAD), name);
		strvec_push(&result->hints,
			    "if the bug shows only now and then, say --flaky");
	} else if (guide->bad + 1 == guide->line.nr) {
		result->reason = xstrfmt(
			"no good commit: the recipe fails even on the root, %s",
			name);
		strvec_push(
			&result->hints,
			session->repo->shallow ?
				"this clone is shallow; 'git fetch --unshallow' gets the rest" :
				"the bug is as old as the history, or its cause is outside it; check the recipe");
	} else {
		result->reason = xstrfmt(
			"no good commit: the recipe fails back to %s, and %zu older commit%s could not be judged",
			name, guide->stepped_over, plural(guide->stepped_over));
		strvec_push(
			&result->hints,
			"check the build on them; --any-failure counts other failures as this one");
	}
}

int guide_auto_run(struct pool *pool, struct search_result *result)
{
	struct guide_auto guide = { .pool = pool, .session = pool->session };
	enum finding finding = FINDING_ERROR;

	if (!setup_check_judges(guide.session) && !load_line(&guide)) {
		note("looking for a good commit before %s",
		     oid_short(&guide.line.v[guide.bad].commit));
		finding = try_bad_end(&guide);
	}
	if (finding == FINDING_GOOD)
		describe_failure(&guide, true, result);
	else if (finding == FINDING_BAD &&
		 (finding = walk_back(&guide)) > FINDING_GOOD)
		describe_failure(&guide, false, result);
	progress_flush(&guide.session->progress);
	tag_list_release(&guide.line);
	known_failure_release(&guide.failure);
	return finding == FINDING_ERROR ? -1 : 0;
}

/* Whether the search's runs of a flaky test cast doubt on an end we chose. */
static bool is_in_doubt(const struct search_journal *journal,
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
		    is_in_doubt(journal, &ends.bad, &mark))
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
