#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/message.h"
#include "base/text.h"
#include "plan/plan.h"
#include "report/phrases.h"
#include "guide/guide.h"
#include "guide/first-parents.h"
#include "session/single-probe.h"
#include "session/marks.h"
#include "guide/guide-auto.h"
#include "session/recipe-setup.h"

#define GUIDE_PURPOSE "guide"

/* Runs on a bad end that passes, before that is believed. */
#define END_RUNS 6
#define FLAKY_END_RUNS 300

/* Where failures come by chance, a good commit passes this many mean gaps. */
#define GAPS_FOR_GOOD 7
#define FLAKY_GOOD_RUNS 50

enum finding {
	FINDING_ERROR = -1,
	FINDING_GOOD,
	FINDING_BAD,
	FINDING_NONE
};

struct scout {
	struct pool *pool;
	struct session *session;
	struct line line;
	uint64_t target; /* the bad end's signature, or 0 for any */
	uint64_t runs_for_good;

	/* On the line: the oldest bad commit, and the next unjudged one. */
	size_t bad, unknown;
	size_t stepped_over;
};

/* How often today's recipe has run on the commit, and the last time it did. */
static uint64_t recall(const struct scout *scout, const struct oid *commit,
		       const struct probe_entry **last)
{
	const struct ledger *ledger = &scout->session->ledger;
	uint64_t runs = 0;

	for (size_t i = 0; i < ledger->probe_nr; i++) {
		const struct probe_entry *entry = &ledger->probe[i];

		if (oid_equal(&entry->start.commit, commit) &&
		    ledger_is_evidence(ledger, entry)) {
			*last = entry;
			runs++;
		}
	}
	return runs;
}

static const struct probe_entry *probe_once(struct scout *scout, size_t index,
					    bool repeat)
{
	struct session *session = scout->session;
	const struct probe_entry *entry = NULL;
	struct probe_start start = {
		.commit = scout->line.commits.v[index],
		.bad = session->bisection.bad,
		.repeat = repeat,
	};
	int ret = event_stop_signal() ? -1 :
					marks_set_head(session, &start.commit);

	start.purpose = xstrdup(index ? GUIDE_PURPOSE :
					plan_purpose_names[PURPOSE_BAD_END]);
	if (!ret)
		ret = pool_probe(scout->pool, &start, NULL, &entry);
	if (!ret && entry && entry->discarded)
		ret = pool_report_abort(session, entry);
	probe_start_release(&start);
	return ret < 0 ? NULL : entry;
}

/*
 * Run the recipe until it fails, or has passed `wanted` times in all. Returns
 * the last run, or NULL after a message.
 */
static const struct probe_entry *try_commit(struct scout *scout, size_t index,
					    uint64_t wanted)
{
	const struct probe_entry *entry = NULL;
	uint64_t runs = recall(scout, &scout->line.commits.v[index], &entry);

	while (!entry ||
	       (runs < wanted && entry->result.verdict == VERDICT_GOOD)) {
		entry = probe_once(scout, index, runs++ > 0);
		if (!entry)
			break;
	}
	return entry;
}

static int mark(struct scout *scout, size_t index, enum verdict verdict)
{
	struct session *session = scout->session;
	struct search_ends ends = { .bad = scout->line.commits.v[index] };

	if (marks_set_end(session, &scout->line.commits.v[index], verdict) < 0)
		return -1;
	/* With a good end, the search records both, and counts the range. */
	return verdict == VERDICT_BAD ? marks_record_ends(session, &ends) : 0;
}

static bool lacks_the_test(const struct probe_result *result)
{
	return !result->setup_failed && !result->interrupted &&
	       probe_result_status(result) == STATUS_NOT_FOUND;
}

static enum finding judge(struct scout *scout, size_t index)
{
	const struct probe_entry *entry = try_commit(scout, index,
						     scout->runs_for_good);
	const struct probe_result *result;

	if (!entry)
		return FINDING_ERROR;
	result = &entry->result;
	if (result->verdict == VERDICT_GOOD)
		return FINDING_GOOD;
	if (result->verdict == VERDICT_BAD &&
	    (!scout->target || result->signature == scout->target))
		return FINDING_BAD;
	/* The bad end has shown that the recipe itself works. */
	if (result->verdict == VERDICT_ABORT && !guide_cannot_judge(entry) &&
	    !lacks_the_test(result))
		return pool_report_abort(scout->session, entry);
	progress_flush(&scout->session->progress);
	note("     it %s; stepping over it",
	     result->verdict == VERDICT_BAD ? "fails differently" :
	     result->build_failed	    ? "does not build" :
					      "cannot be judged");
	return FINDING_NONE;
}

static enum finding visit(struct scout *scout, size_t index)
{
	enum finding finding = judge(scout, index);
	enum verdict verdict = finding == FINDING_BAD ? VERDICT_BAD :
							VERDICT_GOOD;

	if (finding == FINDING_ERROR)
		return finding;
	if (finding == FINDING_NONE) {
		scout->stepped_over++;
		if (scout->unknown <= scout->bad || index < scout->unknown)
			scout->unknown = index;
		return finding;
	}
	if (finding == FINDING_BAD)
		scout->bad = index;
	return mark(scout, index, verdict) < 0 ? FINDING_ERROR : finding;
}

static enum finding walk_back(struct scout *scout)
{
	const struct line_times times = line_times(&scout->line);
	enum finding finding = FINDING_NONE;
	struct schedule schedule = { 0 };

	schedule_make(&schedule, &times, true);
	for (size_t i = 0; finding > FINDING_GOOD && i < schedule.nr; i++) {
		if (schedule.v[i] > scout->bad)
			finding = visit(scout, schedule.v[i]);
	}
	/* A good commit may lie between the bug and where the test breaks. */
	while (finding > FINDING_GOOD && scout->unknown > scout->bad + 1)
		finding = visit(scout,
				scout->bad + (scout->unknown - scout->bad) / 2);
	schedule_release(&schedule);
	return finding;
}

/* The bad commit that the first walk started from. */
static struct oid find_origin(const struct ledger *ledger,
			      const struct oid *otherwise)
{
	for (size_t i = 0; i < ledger->probe_nr; i++) {
		const struct probe_start *start = &ledger->probe[i].start;

		if (!strcmp(start->purpose,
			    plan_purpose_names[PURPOSE_BAD_END]))
			return start->commit;
	}
	return *otherwise;
}

/* Go on with the schedule of an earlier command, if the bad mark lies on it. */
static int load_line(struct scout *scout)
{
	struct session *session = scout->session;
	const struct ledger *ledger = &session->ledger;
	struct oid bad = session->bisection.bad, origin;
	struct oid_list *commits = &scout->line.commits;

	if (!oid_is_set(&bad) && lone_commit(session, &bad) < 0)
		return -1;
	origin = find_origin(ledger, &bad);
	if (line_load(&scout->line, session->repo, &origin, NULL, LINE_WHOLE) <
	    0)
		return -1;
	while (scout->bad < commits->nr &&
	       !oid_equal(&commits->v[scout->bad], &bad))
		scout->bad++;
	if (scout->bad < commits->nr)
		return 0;
	scout->bad = 0;
	line_release(&scout->line);
	return line_load(&scout->line, session->repo, &bad, NULL, LINE_WHOLE);
}

/* Learn what the failure looks like, and how often it comes. */
static enum finding try_bad_end(struct scout *scout)
{
	const struct search_tuning *tuning = &scout->session->ledger.tuning;
	const struct probe_entry *entry =
		try_commit(scout, 0, tuning->flaky ? FLAKY_END_RUNS : END_RUNS);
	uint64_t runs;

	if (!entry)
		return FINDING_ERROR;
	if (entry->result.verdict == VERDICT_ABORT)
		return pool_report_abort(scout->session, entry);
	if (entry->result.verdict == VERDICT_GOOD)
		return FINDING_GOOD;
	if (entry->result.verdict == VERDICT_BAD && !tuning->any_failure)
		scout->target = entry->result.signature;
	runs = recall(scout, &scout->line.commits.v[0], &entry);
	scout->runs_for_good = runs > 1 ? runs * GAPS_FOR_GOOD : 1;
	if (tuning->flaky && scout->runs_for_good < FLAKY_GOOD_RUNS)
		scout->runs_for_good = FLAKY_GOOD_RUNS;
	return mark(scout, scout->bad, VERDICT_BAD) < 0 ? FINDING_ERROR :
							  FINDING_BAD;
}

static void describe_failure(const struct scout *scout, bool passes,
			     struct search_stop *stop)
{
	struct session *session = scout->session;
	struct strbuf name = STRBUF_INIT;

	words_add_commit(&name, session->repo,
			 &scout->line.commits.v[passes ? 0 : scout->bad]);
	stop->outcome = OUTCOME_NO_TRANSITION;
	if (passes) {
		stop->reason = xstrfmt(
			"no culprit: the recipe fails nowhere, and passes on the %s end %s too",
			verdict_term(&session->ledger, VERDICT_BAD), name.buf);
		strvec_push(&stop->hints,
			    "if the bug shows only now and then, say --flaky");
	} else if (scout->bad + 1 == scout->line.commits.nr) {
		stop->reason = xstrfmt(
			"no good commit: the recipe fails even on the root, %s",
			name.buf);
		strvec_push(
			&stop->hints,
			session->repo->shallow ?
				"this clone is shallow; 'git fetch --unshallow' gets the rest" :
				"the bug is as old as the history, or its cause is outside it; check the recipe");
	} else {
		stop->reason = xstrfmt(
			"no good commit: the recipe fails back to %s, and %zu older commit%s could not be judged",
			name.buf, scout->stepped_over,
			plural(scout->stepped_over));
		strvec_push(
			&stop->hints,
			"a 'fixup' may make them build; --any-failure counts other failures as this one");
	}
	strbuf_release(&name);
}

int scout_run(struct pool *pool, struct search_stop *stop)
{
	struct scout scout = { .pool = pool, .session = pool->session };
	enum finding finding = FINDING_ERROR;

	if (!setup_check_judges(scout.session) && !load_line(&scout)) {
		note("looking for a good commit before %.*s", OID_SHORT,
		     scout.line.commits.v[scout.bad].hex);
		finding = try_bad_end(&scout);
	}
	if (finding == FINDING_GOOD)
		describe_failure(&scout, true, stop);
	else if (finding == FINDING_BAD &&
		 (finding = walk_back(&scout)) > FINDING_GOOD)
		describe_failure(&scout, false, stop);
	progress_flush(&scout.session->progress);
	line_release(&scout.line);
	return finding == FINDING_ERROR ? -1 : 0;
}

int scout_retract(struct session *session)
{
	const struct ledger *ledger = &session->ledger;
	struct search_ends ends = { .bad = find_origin(ledger,
						       &ledger->ends.bad) };
	struct mark_list doubted = { 0 };
	bool stands = false;
	int ret = 0;

	for (size_t i = 0; i < ledger->probe_nr; i++) {
		const struct probe_entry *entry = &ledger->probe[i];
		const struct mark mark = { entry->start.commit,
					   entry->result.verdict };

		if (strcmp(entry->start.purpose, GUIDE_PURPOSE) ||
		    !probe_entry_counts(entry) || mark.verdict == VERDICT_SKIP)
			continue;
		mark_list_push(&doubted, &mark.commit, mark.verdict);
		stands |= ledger_is_outdated(ledger, entry) &&
			  (oid_equal(&mark.commit, &ledger->ends.bad) ||
			   oid_list_contains(&ledger->ends.good, &mark.commit));
	}
	if (stands) {
		note("the ends were found with an earlier recipe; looking for them again");
		ret = marks_take_back(session, &doubted, &ends.bad) < 0 ||
				      marks_record_ends(session, &ends) < 0 ?
			      -1 :
			      1;
	}
	mark_list_release(&doubted);
	return ret;
}
