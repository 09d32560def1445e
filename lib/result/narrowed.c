/* Describe a result that lists several candidates. */

#include "base/compat.h"
#include "result/result-internal.h"
#include "git/commit.h"
#include "pool/pool.h"

static const char *fail_pattern_words(const struct description *desc)
{
	return hint_words(desc, "--fail-pattern=<pattern>",
			  "'test --fail-pattern=<pattern>'");
}

static void describe_narrowed(const struct description *desc, const char *cause)
{
	struct search_result *result = desc->result;
	const struct plan_result *answer = desc->answer;

	result->outcome = OUTCOME_NARROWED;
	result->reason =
		result->candidates.nr > 1 ?
			xstrfmt("the first %s %s is one of these %zu%s; %s",
				desc->bad, desc->noun, result->candidates.nr,
				answer->may_be_older ? ", or an older one" : "",
				cause) :
			xstrfmt("the first %s %s may be this one; %s",
				desc->bad, desc->noun, cause);
	if (answer->may_be_older)
		add_detail(
			desc,
			"no %s before these could run this version of the test",
			desc->noun);
	for (size_t i = 0; i < answer->candidate_nr; i++) {
		if (!plan_has_probed(desc->search->replay.plan,
				     answer->candidate[i]))
			oid_list_push(&result->untested,
				      &result->candidates.v[i]);
	}
}

void describe_new_test(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;

	result->outcome = OUTCOME_NARROWED;
	result->reason = xstrfmt(
		"the test fails from its first day: this is the first commit that has this version of it, so the first %s commit is this one or an older one",
		desc->bad);
	if (answer->stopped_at == NO_COMMIT)
		add_detail(desc, "its parent cannot be judged by that version");
	else
		add_detail(
			desc,
			"with its tests, no commit passes, and %s fails too: %s",
			name_of(desc, desc->answer->stopped_at),
			failure_of(desc, answer->stopped_at));
	add_hint(
		desc,
		"to look further back, write a test that the older commits can run, and give its file to --keep");
}

void describe_repair_or_stretch(const struct description *desc)
{
	const struct search_journal *journal = &desc->search->session->journal;

	for (size_t i = 0; i < MAX_REPAIRS; i++) {
		if (desc->answer->guilty_repairs & 1U << i)
			oid_list_add(&desc->result->candidates,
				     &journal->repair[i].repaired);
	}
	describe_narrowed(
		desc,
		"where it first fails, it builds only with the last cherry-picked");
	add_hint(
		desc, "%s",
		hint_words(
			desc,
			"to tell them apart, make --build apply a patch that only repairs the build",
			"a 'fixup' with a patch that only repairs the build tells them apart"));
}

void describe_root_or_merge(const struct description *desc)
{
	describe_narrowed(
		desc,
		"the second merges in a history whose root, the first, fails already");
	add_hint(
		desc,
		"--first-parent judges the merge without the history that it merged");
}

static void describe_stretch(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	const struct probe_entry *entry = search_last_failure(search,
							      answer->broke);
	const char *repaired = name_of(desc, answer->repaired);
	bool is_laid = entry && (oid_is_set(&entry->start.tests_of) ||
				 search->session->recipe.keep.nr);
	bool builds = is_laid || (entry && !entry->result.build_failed),
	     may_open;
	bool was_tried = search->session->journal.repair_nr ||
			 search->session->journal.options.auto_fixup;

	add_detail(desc, "%s %s%s: %s", name_of(desc, answer->broke),
		   builds ? "is the first that is skipped" : "broke the build",
		   is_laid ? ", with newer tests laid over it" : "",
		   failure_of(desc, answer->broke));
	if (*repaired)
		strvec_pushf(&result->details,
			     builds ? "%s is the first after it that is not" :
				      "%s repaired it",
			     repaired);
	/* No cherry-pick makes up for a download that is missing. */
	may_open = *repaired && search->repo && entry &&
		   !oid_is_set(&entry->start.tests_of) &&
		   !entry->result.tests.failed.nr &&
		   probe_result_status(&entry->result) &&
		   (entry->result.builds || entry->result.runs);
	if (may_open && search->session->recipe.is_command) {
		if (!was_tried)
			add_hint(
				desc,
				"--auto-fixup may open the stretch, by cherry-picking %s",
				oid_short(&result->repaired));
	} else if (may_open) {
		add_hint(
			desc,
			"this line at the top of the recipe may open the stretch%s:\n"
			"  fixup --in-range=%.*s..%.*s --on-conflict=skip --cherry-pick=%.*s",
			was_tried ? "" : ", and --auto-fixup tries it",
			OID_SHORT, result->broke.hex, OID_SHORT,
			result->repaired.hex, OID_SHORT, result->repaired.hex);
	}
	if (may_open && !was_tried)
		hint_search_of_candidates(desc, "--auto-fixup");
}

/* Whether any commit was good or bad. */
static bool has_verdict(const struct search_journal *journal)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (probe_entry_counts(&journal->probe[i]) &&
		    journal->probe[i].result.verdict != VERDICT_SKIP)
			return true;
	}
	return false;
}

void describe_skips(const struct description *desc)
{
	const struct session *session = desc->search->session;
	const struct plan_result *answer = desc->answer;
	const struct graph *graph = &desc->search->range.graph;
	size_t newest = answer->candidate[answer->candidate_nr - 1];

	describe_narrowed(
		desc,
		answer->candidate_nr > 1 ?
			(desc->search->repo ? "skipped commits hide which" :
					      "skipped versions hide which") :
		desc->search->repo ? "it, or a parent, cannot be tested" :
				     "it, or the one before, cannot be tested");
	if (answer->broke != NO_COMMIT)
		describe_stretch(desc);
	if (graph_parent_nr(graph, newest) > 1)
		add_hint(
			desc,
			"the newest is a merge; --first-parent judges it without the branch that it merged");
	if (session->journal.start.worktree && !has_verdict(&session->journal))
		add_hint(desc, "%s", hint_for_worktrees(&session->recipe));
}

void describe_other_failure(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	const char *other = name_of(desc, answer->first_other);
	const char *same = name_of(desc, answer->first_same);

	describe_narrowed(desc, "another failure hides which");
	add_detail(desc, "the test first fails at %s: %s", other,
		   failure_of(desc, answer->first_other));
	add_detail(desc, "it first fails as the %s end does at %s: %s",
		   desc->bad, same, failure_of(desc, answer->first_same));
	add_hint(
		desc,
		"if they are one bug, --any-failure takes them as one;\nif not, %s tells them apart",
		fail_pattern_words(desc));
	hint_search_of_candidates(desc, "--any-failure");
}
