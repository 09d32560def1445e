/* Turn the plan's result into the search's, with its words and hints. */

#include "base/compat.h"
#include "report/phrases.h"
#include "result/result-internal.h"

static void list_candidates(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	bool is_list = answer->outcome != PLAN_FOUND &&
		       answer->outcome != PLAN_NEW_TEST;

	for (size_t i = 0; i < answer->candidate_nr; i++) {
		size_t commit = answer->candidate[i];

		commit_range_push(&search->range, commit, &result->candidates);
		if (is_list && !plan_has_probed(search->replay.plan, commit))
			commit_range_push(&search->range, commit,
					  &result->untested);
	}
	for (size_t i = 0; i < MAX_REPAIRS; i++) {
		if (answer->outcome == PLAN_REPAIR_OR_STRETCH &&
		    answer->guilty_repairs & 1U << i)
			oid_list_add(&result->candidates,
				     &desc->journal->repair[i].repaired);
	}
	if (is_list && answer->candidate_nr && answer->may_be_older)
		add_detail(
			desc,
			"no %s before these could run this version of the test",
			desc->noun);
}

static void note_last_good_version(const struct description *desc)
{
	const struct commit_range *range = &desc->search->range;
	const struct plan_result *answer = desc->answer;
	struct oid before;

	if (desc->search->repo || !answer->candidate_nr ||
	    desc->result->outcome > OUTCOME_NARROWED ||
	    answer->candidate[0] >= range->inside)
		return;
	before = commit_range_oid(range, answer->candidate[0] + 1);
	if (answer->outcome == PLAN_FOUND ||
	    was_last_seen(desc, &before, VERDICT_GOOD))
		desc->result->last_good = before;
}

/* The failures since the last pass say nothing of their commits. */
static int report_broken_rig(const struct description *desc)
{
	struct search_journal *journal = &desc->search->session->journal;
	uint64_t serial = desc->answer->last_pass;

	error("the recipe passed on %s earlier, and now fails there and on the %s end: %s",
	      oid_short(&journal->probe[serial - 1].start.commit), desc->good,
	      failure_of(desc, desc->answer->stopped_at));
	hint("something outside the %ss has changed, or the test does not pass on a fresh build",
	     desc->noun);
	(void)search_journal_put_void(journal, serial);
	return -1;
}

static void note_carried(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	struct search_carry *carried = &desc->result->carried, all = { 0 };

	search_list_files(desc->search, answer->layer, answer->layer_nr, &all);
	for (size_t i = 0; i < all.paths.nr; i++) {
		if (strvec_contains(&carried->paths, all.paths.v[i]))
			continue;
		strvec_push(&carried->paths, all.paths.v[i]);
		oid_list_push(&carried->from, &all.from.v[i]);
	}
	search_carry_release(&all);
	if (carried->paths.nr && answer->outcome != PLAN_NEW_TEST)
		add_detail(
			desc,
			desc->result->is_fix ?
				"newer commits were judged with %s from %s, where the tests last show the failure" :
				"older commits were judged with %s from %s, where the tests first show the failure",
			names_text(&carried->paths),
			oid_short(carried->from.v));
}

static void note_changes(const struct description *desc)
{
	const struct session *session = desc->search->session;

	if (!oid_is_set(&session->recipe.changes) || desc->search->side)
		return;
	add_detail(desc, "each commit was judged with your changes");
	if (desc->answer->outcome == PLAN_FAILS_EVERYWHERE)
		add_hint(
			desc,
			"your uncommitted changes may be the cause, or test what never worked; --autostash leaves them out");
}

int result_describe(const struct search *search, struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	struct plan_result answer;
	struct description desc = {
		.search = search,
		.journal = journal,
		.answer = &answer,
		.result = result,
		.bad = verdict_term(journal, VERDICT_BAD),
		.good = verdict_term(journal, VERDICT_GOOD),
		.noun = search_noun(journal),
	};

	plan_result(search->replay.plan, &answer);
	if (answer.outcome == PLAN_BROKEN_RIG)
		return report_broken_rig(&desc);
	desc.at = commit_range_oid(&search->range, answer.stopped_at);
	result->broke = commit_range_oid(&search->range, answer.broke);
	result->repaired = commit_range_oid(&search->range, answer.repaired);
	result->selected = answer.selected;
	result->is_fix = !search->side &&
			 journal->start.finds_fix !=
				 search->session->recipe.bad_when_pass;
	result->has_ratio = answer.has_ratio;
	result->ratio = answer.ratio;
	result->ratio_low = answer.ratio_low;
	result->ratio_high = answer.ratio_high;
	result->confidence = answer.confidence;
	result->good_rate = answer.good_rate;
	result->bad_rate = answer.bad_rate;
	list_candidates(&desc);
	describe_ending(&desc);
	note_carried(&desc);
	note_changes(&desc);
	note_last_good_version(&desc);
	return 0;
}
