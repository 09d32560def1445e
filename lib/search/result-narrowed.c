/* Describe a result that lists several candidates. */

#include "base/compat.h"
#include "search/result-internal.h"
#include "git/commit.h"
#include "pool/abort-hints.h"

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
			xstrfmt("the first %s %s is one of these %zu; %s",
				desc->bad, desc->noun, result->candidates.nr,
				cause) :
			xstrfmt("the first %s %s may be this one; %s",
				desc->bad, desc->noun, cause);
	for (size_t i = 0; i < answer->candidate_nr; i++) {
		if (!plan_has_probed(desc->search->plan, answer->candidate[i]))
			oid_list_push(&result->untested,
				      &result->candidates.v[i]);
	}
}

bool repair_may_be_guilty(const struct description *desc)
{
	const struct repairs *repairs = &desc->search->repairs;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	size_t nr = answer->candidate_nr;

	for (size_t i = 0; nr && i < repairs->nr; i++) {
		const struct search_repair *repair = repairs->v[i].record;

		if (repairs->v[i].applies[answer->candidate[nr - 1]] &&
		    oid_list_contains(&result->candidates, &repair->broke))
			oid_list_add(&result->candidates, &repair->repaired);
	}
	if (result->candidates.nr == nr)
		return false;
	describe_narrowed(
		desc,
		"where it first fails, it builds only with the last cherry-picked");
	add_hint(
		desc,
		hint_words(
			desc,
			"to tell them apart, make --build apply a patch that only repairs the build",
			"a 'fixup' with a patch that only repairs the build tells them apart"));
	return true;
}

bool root_may_be_guilty(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct graph *graph = &search->range.graph;
	size_t merge = desc->answer->culprit, with_root = 0;
	struct oid_list *candidates = &desc->result->candidates;
	const uint32_t *p;

	if (!oid_is_set(&search->root))
		return false;
	for_each_parent (p, graph, merge) {
		const struct oid parent = commit_range_oid(&search->range, *p);

		with_root += commit_is_ancestor(search->repo, &search->root,
						&parent) != 0;
	}
	if (!with_root || with_root == graph_parent_nr(graph, merge))
		return false;
	commit_range_push(&search->range, merge, candidates);
	candidates->v[0] = search->root;
	describe_narrowed(
		desc,
		"the second merges in a history whose root, the first, fails already");
	add_hint(
		desc,
		"--first-parent judges the merge without the history that it merged");
	return true;
}

static void describe_stretch(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	const struct probe_entry *entry = search_journal_last_probe(
		&search->session->journal, &result->broke);
	bool builds = entry && !entry->result.build_failed, may_open;
	char *broke = search_name_commit(search, answer->broke);
	char *repaired = search_name_commit(search, answer->repaired);

	strvec_pushf(&result->details, "%s %s: %s", broke,
		     builds ? "is the first that is skipped" :
			      "broke the build",
		     search_failure_message(search, answer->broke));
	if (*repaired)
		strvec_pushf(&result->details,
			     builds ? "%s is the first after it that is not" :
				      "%s repaired it",
			     repaired);
	/* No cherry-pick makes up for a download that is missing. */
	may_open = *repaired && search->repo && entry &&
		   probe_result_status(&entry->result) &&
		   (entry->result.builds || entry->result.runs);
	if (may_open && search->session->recipe.is_command) {
		if (!search->repairs.nr)
			strvec_pushf(
				&result->hints,
				"--auto-fixup may open the stretch, by cherry-picking %s",
				oid_short(&result->repaired));
	} else if (may_open) {
		strvec_pushf(
			&result->hints,
			"this line at the top of the recipe may open the stretch%s:\n"
			"  fixup --in-range=%.*s..%.*s --on-conflict=skip --cherry-pick=%.*s",
			search->repairs.nr ? "" : ", and --auto-fixup tries it",
			OID_SHORT, result->broke.hex, OID_SHORT,
			result->repaired.hex, OID_SHORT, result->repaired.hex);
	}
	free(broke);
	free(repaired);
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
		add_hint(desc, hint_for_worktrees(&session->recipe));
	if (desc->search->repo && has_verdict(&session->journal))
		strvec_take(&desc->result->hints,
			    next_command_for_candidates(desc->search, answer));
}

void describe_other_failure(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	char *other = search_name_commit(search, answer->first_other);
	char *same = search_name_commit(search, answer->first_same);

	describe_narrowed(desc, "another failure hides which");
	strvec_pushf(&desc->result->details, "the test first fails at %s: %s",
		     other,
		     search_failure_message(search, answer->first_other));
	strvec_pushf(&desc->result->details,
		     "it first fails as the %s end does at %s: %s", desc->bad,
		     same, search_failure_message(search, answer->first_same));
	strvec_pushf(
		&desc->result->hints,
		"if they are one bug, --any-failure takes them as one;\nif not, %s tells them apart",
		fail_pattern_words(desc));
	if (desc->search->repo)
		strvec_take(&desc->result->hints,
			    next_command_for_candidates(desc->search, answer));
	free(other);
	free(same);
}
