#include "base/compat.h"
#include "base/alloc.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "bisect/result.h"
#include "bisect/progress-notes.h"
#include "bisect/next-command.h"

struct ending {
	const struct hunt *hunt;
	const struct plan_result *result;
	struct search_stop *stop;
	const char *bad, *good; /* the user's terms */
	char *witness; /* named with its subject */
};

static char *name_commit(const struct hunt *hunt, size_t commit)
{
	const struct oid oid = revs_oid(&hunt->range, commit);
	struct strbuf name = STRBUF_INIT;

	if (commit != NO_COMMIT)
		words_add_commit(&name, hunt->repo, &oid);
	return strbuf_detach(&name);
}

static void describe_narrowed(const struct ending *ending, const char *cause)
{
	struct search_stop *stop = ending->stop;
	const struct plan_result *result = ending->result;

	stop->outcome = OUTCOME_NARROWED;
	stop->reason =
		stop->candidates.nr > 1 ?
			xstrfmt("the first %s commit is one of these %zu; %s",
				ending->bad, stop->candidates.nr, cause) :
			xstrfmt("the first %s commit may be this one; %s",
				ending->bad, cause);
	for (size_t i = 0; i < result->candidate_nr; i++) {
		if (!plan_has_probed(ending->hunt->plan, result->candidate[i]))
			oid_list_push(&stop->untested, &stop->candidates.v[i]);
	}
}

/* "18% slower, 16 to 20" */
static void describe_ratio(const struct ending *ending)
{
	const struct plan_result *result = ending->result;
	const struct ledger *ledger = &ending->hunt->session->ledger;
	const struct probe_entry *entry =
		ledger_last_probe(ledger, &ending->stop->culprit);
	bool is_time = entry && entry->result.value_is_time,
	     up = result->ratio > 1;
	double change = fabs(result->ratio - 1) * 100, sign = up ? 100 : -100;
	double near = ((up ? result->ratio_low : result->ratio_high) - 1) *
		      sign;
	double far = ((up ? result->ratio_high : result->ratio_low) - 1) * sign;
	int digits = change < 1 ? 3 : change < 10;
	struct strbuf line = STRBUF_INIT;

	strbuf_addf(&line, "against its parent: %.*f%% %s", digits, change,
		    is_time ? (up ? "slower" : "faster") :
			      (up ? "higher" : "lower"));
	if (far > near)
		strbuf_addf(&line, ", %.*f to %.*f", digits, near, digits, far);
	strvec_take(&ending->stop->details, strbuf_detach(&line));
}

/*
 * A cherry-picked repair brings all that it did, perhaps the bug too. Only a
 * good commit that had it clears it, and with it the start of the stretch.
 */
static bool repair_may_be_guilty(const struct ending *ending)
{
	const struct repairs *repairs = &ending->hunt->repairs;
	const struct plan_result *result = ending->result;
	struct search_stop *stop = ending->stop;
	size_t nr = result->candidate_nr;

	for (size_t i = 0; nr && i < repairs->nr; i++) {
		const struct search_repair *repair = repairs->v[i].record;

		if (repairs->v[i].applies[result->candidate[nr - 1]] &&
		    oid_list_contains(&stop->candidates, &repair->broke))
			oid_list_add(&stop->candidates, &repair->repaired);
	}
	if (stop->candidates.nr == nr)
		return false;
	describe_narrowed(
		ending,
		"where it first fails, it builds only with the last cherry-picked");
	strvec_push(
		&stop->hints,
		"a 'fixup' with a patch that only repairs the build tells them apart");
	return true;
}

/* A merge that brings in a failing root may fail for its sake, or not. */
static bool root_may_be_guilty(const struct ending *ending)
{
	const struct hunt *hunt = ending->hunt;
	const struct graph *graph = &hunt->range.graph;
	size_t merge = ending->result->culprit, with_root = 0;
	struct oid_list *candidates = &ending->stop->candidates;
	const uint32_t *p;

	if (!oid_is_set(&hunt->root))
		return false;
	for_each_parent (p, graph, merge) {
		const struct oid parent = revs_oid(&hunt->range, *p);

		with_root += commit_is_ancestor(hunt->repo, &hunt->root,
						&parent) != 0;
	}
	if (!with_root || with_root == graph_parent_nr(graph, merge))
		return false;
	revs_push(&hunt->range, merge, candidates);
	candidates->v[0] = hunt->root;
	describe_narrowed(
		ending,
		"the second merges in a history whose root, the first, fails already");
	strvec_push(
		&ending->stop->hints,
		"--first-parent judges the merge without the history that it merged");
	return true;
}

/* Failures count as one although their numbers differ; let the user judge. */
static void compare_messages(const struct ending *ending)
{
	const struct ledger *ledger = &ending->hunt->session->ledger;
	const struct probe_entry *first =
		ledger_last_probe(ledger, &ending->stop->culprit);
	const struct probe_entry *end =
		ledger_last_probe(ledger, &hunt_ends(ending->hunt)->bad);

	if (first && end && first->result.message && end->result.message &&
	    !ledger->tuning.any_failure &&
	    strcmp(first->result.message, end->result.message))
		strvec_pushf(
			&ending->stop->hints,
			"the culprit fails with: %s\nthe %s end fails with: %s\n"
			"if these are two bugs, 'test --fail-pattern=<pattern>' picks out yours",
			first->result.message, ending->bad,
			end->result.message);
}

static void describe_found(const struct ending *ending)
{
	const struct plan_result *result = ending->result;
	struct search_stop *stop = ending->stop;

	if (root_may_be_guilty(ending))
		return;
	stop->outcome = OUTCOME_FOUND;
	stop->culprit = revs_oid(&ending->hunt->range, result->culprit);
	compare_messages(ending);
	if (result->has_ratio)
		describe_ratio(ending);
	if (result->confidence > 0)
		strvec_pushf(
			&stop->details,
			"confidence %.1f%%; the test fails %.0f%% of the time before it, and %.0f%% from it on",
			floor(result->confidence * 1000) / 10,
			result->good_rate * 100, result->bad_rate * 100);
	if (result->first_other != NO_COMMIT) {
		char *other = name_commit(ending->hunt, result->first_other);

		strvec_pushf(
			&stop->details,
			"the test also fails earlier, in another way, as at %s: %s",
			other,
			notice_failure_of(ending->hunt, result->first_other));
		free(other);
	}
}

static void describe_stretch(const struct ending *ending)
{
	const struct hunt *hunt = ending->hunt;
	const struct plan_result *result = ending->result;
	struct search_stop *stop = ending->stop;
	const struct probe_entry *entry =
		ledger_last_probe(&hunt->session->ledger, &stop->broke);
	bool builds = entry && !entry->result.build_failed;
	char *broke = name_commit(hunt, result->broke);
	char *repaired = name_commit(hunt, result->repaired);

	strvec_pushf(&stop->details, "%s %s: %s", broke,
		     builds ? "is the first that is skipped" :
			      "broke the build",
		     notice_failure_of(hunt, result->broke));
	if (*repaired)
		strvec_pushf(&stop->details,
			     builds ? "%s is the first after it that is not" :
				      "%s repaired it",
			     repaired);
	/* No cherry-pick makes up for a download that is missing. */
	if (*repaired && entry && probe_result_status(&entry->result) &&
	    (entry->result.builds || entry->result.runs)) {
		strvec_pushf(
			&stop->hints,
			"this line at the top of the recipe may open the stretch%s:\n"
			"  fixup --in-range=%.*s..%.*s --on-conflict=skip --cherry-pick=%.*s",
			hunt->repairs.nr ? "" : ", and --auto-fixup tries it",
			OID_SHORT, stop->broke.hex, OID_SHORT,
			stop->repaired.hex, OID_SHORT, stop->repaired.hex);
	}
	free(broke);
	free(repaired);
}

static void describe_skips(const struct ending *ending)
{
	const struct plan_result *result = ending->result;
	const struct graph *graph = &ending->hunt->range.graph;
	size_t newest = result->candidate[result->candidate_nr - 1];

	describe_narrowed(ending, result->candidate_nr > 1 ?
					  "skipped commits hide which" :
					  "it, or a parent, cannot be tested");
	if (result->broke != NO_COMMIT)
		describe_stretch(ending);
	if (graph_parent_nr(graph, newest) > 1)
		strvec_push(
			&ending->stop->hints,
			"the newest is a merge; --first-parent judges it without the branch that it merged");
	strvec_take(&ending->stop->hints,
		    sequel_for_candidates(ending->hunt, result));
}

static void describe_other_failure(const struct ending *ending)
{
	const struct hunt *hunt = ending->hunt;
	const struct plan_result *result = ending->result;
	char *other = name_commit(hunt, result->first_other);
	char *same = name_commit(hunt, result->first_same);

	describe_narrowed(ending, "another failure hides which");
	strvec_pushf(&ending->stop->details, "the test first fails at %s: %s",
		     other, notice_failure_of(hunt, result->first_other));
	strvec_pushf(&ending->stop->details,
		     "it first fails as the %s end does at %s: %s", ending->bad,
		     same, notice_failure_of(hunt, result->first_same));
	strvec_push(
		&ending->stop->hints,
		"if they are one bug, --any-failure takes them as one; if not, 'test --fail-pattern=<pattern>' tells them apart");
	strvec_take(&ending->stop->hints,
		    sequel_for_candidates(ending->hunt, result));
	free(other);
	free(same);
}

/* Whether the end that proved to be `verdict` is a mark made along the way. */
static bool blames_later_mark(const struct ending *ending, enum verdict verdict)
{
	const struct hunt *hunt = ending->hunt;
	const struct ledger *ledger = &hunt->session->ledger;
	const struct oid end = revs_oid(&hunt->range, ending->result->witness);
	bool is_bad = verdict == VERDICT_BAD;

	if (hunt->side ||
	    (is_bad ? !oid_list_contains(&ledger->ends.good, &end) ||
			      oid_list_contains(&ledger->original.good, &end) :
		      oid_equal(&ledger->original.bad, &end)))
		return false;
	ending->stop->outcome = OUTCOME_UNCONFIRMED;
	ending->stop->reason = xstrfmt(
		"no culprit: %s was marked %s, but the recipe finds it %s",
		ending->witness, is_bad ? ending->good : ending->bad,
		is_bad ? ending->bad : ending->good);
	strvec_take(&ending->stop->hints,
		    sequel_for_wrong_mark(hunt, &end, verdict));
	return true;
}

static void describe_fails_everywhere(const struct ending *ending)
{
	struct search_stop *stop = ending->stop;

	if (blames_later_mark(ending, VERDICT_BAD))
		return;

	stop->outcome = OUTCOME_NO_TRANSITION;
	stop->reason = xstrfmt(
		"no culprit: the recipe fails everywhere, on the %s end %s too: %s",
		ending->good, ending->witness,
		notice_failure_of(ending->hunt, ending->result->witness));
	strvec_push(
		&stop->hints,
		"check the recipe on that commit with 'git bisectx probe', or start from an older one");
	strvec_push(&stop->hints,
		    "if the test also fails by chance, say --flaky");
}

static void describe_fails_nowhere(const struct ending *ending)
{
	struct search_stop *stop = ending->stop;

	if (blames_later_mark(ending, VERDICT_GOOD))
		return;

	stop->outcome = OUTCOME_NO_TRANSITION;
	stop->reason = xstrfmt(
		"no culprit: the recipe fails nowhere, and passes on the %s end %s too",
		ending->bad, ending->witness);
	strvec_push(
		&stop->hints,
		"check with 'git bisectx probe' that the recipe shows the bug on that commit");
	strvec_push(&stop->hints,
		    "if the bug shows only now and then, say --flaky");
}

static void describe_bad_merge_base(const struct ending *ending)
{
	const struct oid base = revs_oid(&ending->hunt->range,
					 ending->result->witness);
	struct search_stop *stop = ending->stop;

	stop->outcome = OUTCOME_NO_TRANSITION;
	stop->reason = xstrfmt(
		"no culprit: the merge base %s is %s already, so the bug was fixed on the %s branch",
		ending->witness, ending->bad, ending->good);
	strvec_take(&stop->hints, sequel_for_fix(ending->hunt, &base));
}

static void describe_contradiction(const struct ending *ending)
{
	struct search_stop *stop = ending->stop;

	stop->outcome = OUTCOME_UNCONFIRMED;
	stop->reason =
		xstrfmt("no culprit: the verdicts contradict each other%s%s",
			*ending->witness ? ", at " : "", ending->witness);
	strvec_push(
		&stop->hints,
		"if the test is flaky, --flaky weighs its runs; 'git bisectx doctor --runs=20' measures how flaky");
}

static bool has_ever_failed(const struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->probe_nr; i++) {
		const struct probe_entry *entry = &ledger->probe[i];

		if (probe_entry_counts(entry) &&
		    entry->result.verdict == VERDICT_BAD)
			return true;
	}
	return false;
}

static void describe_no_change(const struct ending *ending)
{
	const struct ledger *ledger = &ending->hunt->session->ledger;
	struct search_stop *stop = ending->stop;

	stop->outcome = OUTCOME_NO_TRANSITION;
	if (ending->hunt->options.measure) {
		stop->reason = xstrdup(
			"no culprit: measured side by side, the commits do not differ");
		strvec_push(
			&stop->hints,
			"a change under 2% may be dismissed; 'git bisectx walk' shows a slow creep");
	} else if (!has_ever_failed(ledger)) {
		stop->reason = xstrfmt(
			"no culprit: the recipe fails nowhere, in %" PRIu64
			" runs",
			ledger->runs);
		strvec_push(
			&stop->hints,
			"check that it shows the bug on the bad commit; 'hammer' hunts a rarer failure");
	} else {
		stop->reason = xstrfmt(
			"no culprit: the test fails as often on the %s end as on the %s one",
			ending->good, ending->bad);
		strvec_push(
			&stop->hints,
			"the flakiness may be older than the range; start from an older commit");
	}
}

static void describe_max_runs(const struct ending *ending)
{
	struct search_stop *stop = ending->stop;

	stop->outcome = OUTCOME_UNCONFIRMED;
	stop->reason = xstrdup(
		"no culprit: the runs are used up, and no commit is certain enough");
	strvec_push(
		&stop->hints,
		"allow more with --max-runs, ask for less with --confidence, or make the bug show more often with 'hammer'");
}

void ending_describe(const struct hunt *hunt, struct search_stop *stop)
{
	static void (*const describe[])(const struct ending *) = {
		[ENDING_FOUND] = describe_found,
		[ENDING_SKIPS] = describe_skips,
		[ENDING_OTHER_FAILURE] = describe_other_failure,
		[ENDING_FAILS_EVERYWHERE] = describe_fails_everywhere,
		[ENDING_FAILS_NOWHERE] = describe_fails_nowhere,
		[ENDING_BAD_MERGE_BASE] = describe_bad_merge_base,
		[ENDING_CONTRADICTION] = describe_contradiction,
		[ENDING_NO_CHANGE] = describe_no_change,
		[ENDING_MAX_RUNS] = describe_max_runs,
	};
	const struct ledger *ledger = &hunt->session->ledger;
	struct plan_result result;
	struct ending ending = {
		hunt,
		&result,
		stop,
		verdict_term(ledger, VERDICT_BAD),
		verdict_term(ledger, VERDICT_GOOD),
		NULL,
	};

	plan_result(hunt->plan, &result);
	for (size_t i = 0; i < result.candidate_nr; i++)
		revs_push(&hunt->range, result.candidate[i], &stop->candidates);
	stop->broke = revs_oid(&hunt->range, result.broke);
	stop->repaired = revs_oid(&hunt->range, result.repaired);
	stop->has_ratio = result.has_ratio;
	stop->ratio = result.ratio;
	stop->ratio_low = result.ratio_low;
	stop->ratio_high = result.ratio_high;
	stop->confidence = result.confidence;
	stop->good_rate = result.good_rate;
	stop->bad_rate = result.bad_rate;
	ending.witness = name_commit(hunt, result.witness);
	if (!repair_may_be_guilty(&ending))
		describe[result.ending](&ending);
	free(ending.witness);
}
