/* --check-revert: probe the bad end with the culprit reverted. */

#include "base/compat.h"
#include "base/text.h"
#include "search/revert-commit.h"
#include "search/search-internal.h"
#include "report/phrases.h"
#include "store/culprits.h"

/* The purpose of its probes, and the tag that keeps them out of the search. */
#define REVERT "revert"

#define MOST_PATHS 5

/* How often a measurement is taken, and a flaky test run at most. */
#define MEASURE_RUNS 9
#define MOST_RUNS 200

/* A flaky test's runs must be this much likelier one way than the other. */
#define LEAST_ODDS 100

struct revert {
	struct search *search;
	const struct search_result *result;
	struct oid culprit;
	struct strvec tests; /* that it breaks */
	struct oid bad;
	struct revert_commit made;

	const char *outcome;
	struct strvec conflicts;
};

/* What the journal has on the revert, and on the bad end without it. */
struct runs {
	const struct probe_entry *last, *end; /* the latest of each, or NULL */
	uint64_t good, bad;
	struct numbers values, end_values;
	bool fresh; /* the search came to distrust incremental builds */
};

/* Only the culprit's own tests count: other culprits may have broken more. */
static enum verdict verdict_of(const struct revert *revert,
			       const struct runs *runs,
			       const struct probe_result *run)
{
	enum verdict verdict = VERDICT_GOOD;

	if (!revert->tests.nr || !runs->end || !run->tests.failed.nr ||
	    run->verdict == VERDICT_ABORT)
		return run->verdict;
	for (size_t i = 0; i < revert->tests.nr; i++) {
		enum test_outcome outcome =
			test_results_outcome(&run->tests, revert->tests.v[i],
					     &runs->end->result.tests);

		if (outcome == TEST_FAILED)
			return VERDICT_BAD;
		if (outcome == TEST_UNDECIDED)
			verdict = VERDICT_SKIP;
	}
	return verdict;
}

static void count_runs(const struct revert *revert, struct runs *runs)
{
	const struct search_journal *journal =
		&revert->search->session->journal;

	runs->last = runs->end = NULL;
	runs->good = runs->bad = runs->values.nr = runs->end_values.nr = 0;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct probe_result *result = &entry->result;
		bool reverted = oid_equal(&entry->start.stands_for,
					  &revert->made.commit);

		if (!search_journal_is_evidence(journal, entry))
			continue;
		if (!strcmp(entry->start.purpose, "search"))
			runs->fresh = entry->result.fresh;
		if (!entry->start.tag &&
		    oid_equal(&entry->start.commit, &revert->bad))
			runs->end = entry;
		if (result->has_value && (reverted || runs->end == entry))
			numbers_push(reverted ? &runs->values :
						&runs->end_values,
				     result->value);
		if (!reverted)
			continue;
		runs->last = entry;
		runs->good += verdict_of(revert, runs, result) == VERDICT_GOOD;
		runs->bad += verdict_of(revert, runs, result) == VERDICT_BAD;
	}
}

/* The logarithm of the odds that a flaky test's runs are of a bad commit. */
static double log_odds(const struct search_result *result,
		       const struct runs *runs)
{
	double bad = fmin(fmax(result->bad_rate, 0.002), 0.999);
	double good = fmax(result->good_rate, 0.001);

	return (double)runs->bad * log(bad / good) +
	       (double)runs->good * log((1 - bad) / (1 - good));
}

static bool needs_run(const struct revert *revert, const struct runs *runs)
{
	if (!runs->last)
		return true;
	if (verdict_of(revert, runs, &runs->last->result) == VERDICT_SKIP)
		return false;
	if (revert->search->options.measure)
		return runs->good + runs->bad < MEASURE_RUNS;
	return revert->result->confidence > 0 &&
	       runs->good + runs->bad < MOST_RUNS &&
	       fabs(log_odds(revert->result, runs)) < log(LEAST_ODDS);
}

/* As an edit, so that guards such as --in-range still see the bad end. */
static int probe_once(struct revert *revert, const struct runs *runs,
		      const struct probe_entry **entry)
{
	const struct probe_request request = {
		.pick = &revert->made.commit,
		.pick_nr = !revert->made.moves_submodule,
		.judges_picks = true
	};
	struct probe_start start = {
		.commit = revert->made.moves_submodule ? revert->made.commit :
							 revert->bad,
		.stands_for = revert->made.commit,
		.purpose = xstrdup(REVERT),
		.tag = xstrdup(REVERT),
		.repeat = runs->last,
		.fresh = runs->fresh,
	};
	int ret = pool_probe(revert->search->pool, &start, &request, entry);

	probe_start_release(&start);
	if (ret < 0 || (*entry)->result.interrupted)
		return -1;
	/* The search waits, and comes back here with the answer. */
	return (*entry)->result.answer == ANSWER_LATER ? -1 : 0;
}

/* A measurement passes if most of what the culprit added is gone. */
static const char *judge_values(const struct revert *revert, struct runs *runs,
				struct strbuf *line)
{
	const struct probe_result *last = &runs->last->result;
	double value = numbers_median(&runs->values);
	double end = numbers_median(&runs->end_values);
	double ratio = revert->result->ratio;
	bool passes = fabs(value - end / ratio) < fabs(value - end);

	strbuf_addstr(line, passes ? "passes, with " : "still fails, with ");
	phrase_add_measurement(line, value, last->value_is_time, last->unit);
	strbuf_addstr(line, " against ");
	phrase_add_measurement(line, end, last->value_is_time, last->unit);
	return passes ? "passes" : "fails";
}

/* Append the outcome in words, and return its name. */
static const char *judge(const struct revert *revert, struct runs *runs,
			 const struct probe_result *last, struct strbuf *line)
{
	const struct probe_entry *end = runs->end;
	enum verdict verdict = verdict_of(revert, runs, last);
	bool fails = runs->bad > runs->good;

	if (verdict == VERDICT_SKIP || verdict == VERDICT_ABORT) {
		strbuf_addf(line, "cannot be tested: %s", last->reason);
		return "untested";
	}
	if (revert->search->options.measure && !fails) {
		if (runs->values.nr && runs->end_values.nr &&
		    revert->result->has_ratio)
			return judge_values(revert, runs, line);
		strbuf_addstr(line, "cannot be compared with the bad end");
		return "untested";
	}
	if (revert->result->confidence > 0)
		fails = log_odds(revert->result, runs) > 0;
	strbuf_addstr(line, fails ? "still fails" : "passes");
	if (runs->good + runs->bad > 1)
		strbuf_addf(line, ", in %" PRIu64 " of %" PRIu64 " runs",
			    fails ? runs->bad : runs->good,
			    runs->good + runs->bad);
	else if (!fails && last->tests.failed.nr)
		strbuf_addf(line, ", apart from %zu other test%s",
			    last->tests.failed.nr,
			    plural(last->tests.failed.nr));
	else if (fails && !revert->tests.nr && end &&
		 end->result.signature != last->signature)
		strbuf_addf(line, ", but in another way: %s",
			    last->message ? last->message : last->reason);
	return fails ? "fails" : "passes";
}

static int probe_revert(struct revert *revert, struct strbuf *line)
{
	const struct probe_entry *entry = NULL;
	struct runs runs = { .last = NULL };
	int ret = 0;

	for (count_runs(revert, &runs); needs_run(revert, &runs);
	     count_runs(revert, &runs)) {
		ret = probe_once(revert, &runs, &entry);
		if (ret < 0 ||
		    (!entry->discarded && !probe_entry_counts(entry)))
			break;
		entry = NULL;
	}
	if (!ret)
		revert->outcome = judge(revert, &runs,
					&(entry ? entry : runs.last)->result,
					line);
	free(runs.values.v);
	free(runs.end_values.v);
	return ret;
}

static void add_paths(struct strbuf *out, const struct strvec *paths)
{
	for (size_t i = 0; i < paths->nr && i < MOST_PATHS; i++)
		strbuf_addf(out, "%s%s", i ? ", " : "", paths->v[i]);
	if (paths->nr > MOST_PATHS)
		strbuf_addf(out, " and %zu more", paths->nr - MOST_PATHS);
}

static int check(struct revert *revert, struct strbuf *line)
{
	const struct session *session = revert->search->session;
	int ret = session->journal.start.no_checkout ?
			  error("'--check-revert' needs a checkout") :
			  revert_commit_make(&revert->made, session,
					     &revert->culprit,
					     &revert->conflicts);

	/* The culprit stands, whatever git makes of its revert. */
	if (ret < 0) {
		revert->outcome = "untested";
		strbuf_addf(line, "cannot be tested: %s", message_last_error());
	} else if (!ret) {
		revert->outcome = "conflicts";
		strbuf_addstr(line, "conflicts in ");
		add_paths(line, &revert->conflicts);
	} else if (probe_revert(revert, line) < 0) {
		return -1;
	} else if (revert->conflicts.nr) {
		strbuf_addstr(line, " (not reverted, for a conflict: ");
		add_paths(line, &revert->conflicts);
		strbuf_addch(line, ')');
	}
	return 0;
}

static int check_culprit(struct search *search, struct search_result *result,
			 size_t index)
{
	const struct search_journal *journal = &search->session->journal;
	struct revert revert = {
		.search = search,
		.result = result,
		.culprit = *search_result_culprit(result, index),
		.bad = journal->original.bad,
	};
	struct strbuf line = STRBUF_INIT;
	int ret;

	search_result_tests(result, index, &revert.tests);
	if (result->culprits.nr > 1)
		strbuf_addf(&line, "%s ", oid_short(&revert.culprit));
	strbuf_addf(&line, "reverted on the %s end: ",
		    verdict_term(journal, VERDICT_BAD));
	ret = check(&revert, &line);
	strvec_take(&result->details, strbuf_detach(&line));
	if (!index) {
		xstrset(&result->revert, revert.outcome);
		strvec_append(&result->revert_conflicts, &revert.conflicts);
	}
	strvec_release(&revert.tests);
	strvec_release(&revert.conflicts);
	return ret;
}

int revert_check(struct search *search, struct search_result *result)
{
	for (size_t i = 0; i < search_result_culprit_nr(result); i++) {
		if (check_culprit(search, result, i) < 0)
			return -1;
	}
	return 0;
}
