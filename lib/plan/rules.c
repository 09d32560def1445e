/* What the rules of every method use to ask for runs and to end a search. */

#include "base/compat.h"
#include "plan/plan-internal.h"

enum rule_action plan_need(struct plan *plan, size_t commit,
			   enum plan_purpose purpose, bool fresh)
{
	*ARRAY_PUSH(plan->need, plan->need_nr, plan->need_alloc) =
		(struct need){ commit, purpose, .fresh = fresh };
	return RULE_STOP;
}

enum rule_action plan_reopen(struct plan *plan, size_t commit,
			     enum plan_purpose purpose)
{
	plan->done = plan->searching = plan->confirming = false;
	plan->need_nr = 0;
	return plan_need(plan, commit, purpose, false);
}

enum rule_action plan_request(struct plan *plan, struct plan_move move)
{
	plan->done = false;
	plan->requesting = true;
	plan->request = move;
	return RULE_STOP;
}

size_t plan_find(const struct plan *plan, const struct oid *commit)
{
	return oid_is_set(commit) ?
		       plan->options.find(commit, plan->options.data) :
		       NO_COMMIT;
}

const struct search_fact *plan_fact(struct plan *plan, enum fact_kind kind,
				    size_t commit, size_t older)
{
	const struct search_journal *journal = plan->options.journal;
	struct plan_move move = { MOVE_LOOK_UP, commit, older, .fact = kind };

	for (size_t i = 0; i < journal->fact_nr; i++) {
		const struct search_fact *fact = &journal->fact[i];

		if (fact->kind == kind &&
		    plan_find(plan, &fact->commit) == commit &&
		    (kind != FACT_FILES ||
		     plan_find(plan, &fact->parent) == older))
			return fact;
	}
	if (kind == FACT_FILES)
		move.failure = plan_last_failure(plan, commit)->serial;
	plan_request(plan, move);
	return NULL;
}

enum rule_action plan_start_over(struct plan *plan)
{
	return plan->method->start_over ? plan->method->start_over(plan) :
					  RULE_AGAIN;
}

const struct observation *plan_last_failure(const struct plan *plan,
					    size_t commit)
{
	const struct observation *seen = NULL, *last = NULL, *alike = NULL;

	while (plan_each_run(plan, commit, &seen)) {
		if (seen->verdict != VERDICT_BAD || !seen->counts)
			continue;
		last = seen;
		if (tally_has_signature(plan_tally(plan, BAD_END),
					seen->signature))
			alike = seen;
	}
	return alike ? alike : last;
}

const struct probe_result *plan_run(const struct plan *plan, uint64_t serial)
{
	return &plan->options.journal->probe[serial - 1].result;
}

bool plan_has_candidates(const struct plan *plan)
{
	return !plan->done || plan->outcome <= PLAN_REPAIR_OR_STRETCH;
}

void plan_find_stretch(const struct plan *plan, size_t *broke, size_t *repaired)
{
	const struct range *range = &plan->range;

	*broke = *repaired = NO_COMMIT;
	for (size_t c = range->bad; c < range->end; c++) {
		if (range_has(range, c, RANGE_CANDIDATE) &&
		    tally_is_skipped(plan_tally(plan, c)))
			*broke = c;
	}
	if (*broke != NO_COMMIT &&
	    plan_commit_status(plan, range->bad) != COMMIT_IS_SKIP)
		*repaired = range->bad;
}

size_t plan_good_end(const struct plan *plan)
{
	for (size_t i = 0; i < plan->outside_nr; i++) {
		if (plan_flagged(plan, plan->outside[i], COMMIT_ANCHOR))
			return plan->outside[i];
	}
	return plan->outside[0];
}

void plan_notify(struct plan *plan, enum notice_kind kind, size_t commit)
{
	/* That the search has left the user's paths is told only once. */
	for (size_t i = 0; i < plan->notice_nr; i++) {
		if (plan->notice[i].kind == kind &&
		    (plan->notice[i].commit == commit ||
		     kind == NOTICE_WIDENED))
			return;
	}
	*ARRAY_PUSH(plan->notice, plan->notice_nr,
		    plan->notice_alloc) = (struct plan_notice){ kind, commit };
}

enum rule_action plan_end(struct plan *plan, enum plan_outcome outcome,
			  size_t stopped_at)
{
	plan->done = true;
	plan->outcome = outcome;
	plan->result.stopped_at = stopped_at;
	return RULE_STOP;
}

enum plan_purpose plan_purpose_of(const struct plan *plan, size_t commit,
				  enum plan_purpose otherwise)
{
	if (commit == BAD_END)
		return PURPOSE_BAD_END;
	if (plan_flagged(plan, commit, COMMIT_GOOD_END))
		return PURPOSE_GOOD_END;
	if (plan_flagged(plan, commit, COMMIT_MERGE_BASE))
		return PURPOSE_MERGE_BASE;
	return otherwise;
}

bool plan_has_probed(const struct plan *plan, size_t commit)
{
	return plan->tally_of[commit];
}

bool plan_is_skipped(const struct plan *plan, size_t commit)
{
	return plan_flagged(plan, commit, COMMIT_USER_SKIP) ||
	       tally_is_skipped(plan_tally(plan, commit));
}

bool plan_slot_holds(const struct plan *plan, const struct plan_slot *slot,
		     size_t commit)
{
	/* Another job's build may have replaced it, as "make install" does. */
	bool one_build = plan->options.jobs > 1 && !plan->flaky &&
			 !plan->measure;
	const struct variant usual = plan_variant_of(plan, commit);

	return slot->commit == commit &&
	       (!plan->only_changes ||
		slot->variant.user_files == USER_FILES_CHANGES) &&
	       variants_have_same_files(&slot->variant, &usual) &&
	       !(slot->moved && commit == plan->unexpected) &&
	       (!one_build || commit == plan->last_built);
}

enum rule_action plan_drop_runs(struct plan *plan, enum notice_kind why,
				size_t commit)
{
	plan_count_again(plan);
	plan->first_other = NO_COMMIT;
	plan_notify(plan, why, commit);
	return plan_start_over(plan);
}

size_t plan_find_untestable(const struct plan *plan, size_t suspect)
{
	const uint32_t *p;

	if (plan_commit_status(plan, suspect) == COMMIT_IS_SKIP)
		return suspect;
	for_each_parent (p, plan->graph, suspect) {
		if (range_has(&plan->range, *p, RANGE_ON_PATH) &&
		    plan_commit_status(plan, *p) == COMMIT_IS_SKIP)
			return *p;
	}
	return NO_COMMIT;
}

bool plan_has_one_suspect(const struct plan *plan)
{
	return plan->range.left == 1 &&
	       plan_find_untestable(plan, plan->range.bad) == NO_COMMIT;
}

/* A commit outside the range is a good end, unless it has an older bug. */
bool ends_disagree(const struct plan *plan, size_t commit)
{
	if (commit == BAD_END)
		return plan_commit_status(plan, commit) == COMMIT_IS_GOOD;
	return plan_commit_status(plan, commit) == COMMIT_IS_BAD &&
	       plan_flagged(plan, commit, COMMIT_OUTSIDE) &&
	       !range_has(&plan->range, commit, RANGE_OLDER_BUG);
}
