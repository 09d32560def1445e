/* What the rules of every method use to ask for runs and to end a search. */

#include "base/compat.h"
#include "plan/plan-internal.h"

struct need *plan_need(struct plan *plan, size_t commit,
		       enum plan_purpose purpose, bool fresh)
{
	struct need *need = ARRAY_PUSH(plan->need, plan->need_nr,
				       plan->need_alloc);

	need->commit = commit;
	need->purpose = purpose;
	need->fresh = fresh;
	return need;
}

struct need *plan_reopen(struct plan *plan, size_t commit,
			 enum plan_purpose purpose)
{
	plan->done = plan->searching = plan->confirming = false;
	plan->need_nr = 0;
	return plan_need(plan, commit, purpose, false);
}

void plan_reopen_mix(struct plan *plan, size_t commit,
		     const struct plan_layer *mix, size_t suspect)
{
	struct need *need = plan_reopen(plan, commit, PURPOSE_MIX);

	plan_notify(plan, NOTICE_MIXING, suspect);
	need->mix = *mix;
}

enum rule_action plan_request(struct plan *plan, struct plan_move move)
{
	plan->done = false;
	plan->requesting = true;
	plan->request = move;
	return RULE_STOP;
}

const struct plan_fact *plan_fact(struct plan *plan, enum fact_kind kind,
				  size_t commit, size_t older)
{
	for (size_t i = 0; i < plan->fact_nr; i++) {
		const struct plan_fact *fact = &plan->fact[i];

		if (fact->kind == kind && fact->commit == commit &&
		    (kind != FACT_FILES || fact->other == older))
			return fact;
	}
	plan_request(plan,
		     (struct plan_move){
			     .kind = MOVE_LOOK_UP,
			     .fact = kind,
			     .commit = commit,
			     .other = older,
			     .failure = kind == FACT_FILES ?
						plan_last_failure(plan, commit)
							->serial :
						0 });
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
	const struct observation *other = NULL;

	for (size_t i = plan->evidence.nr; i--;) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit != commit || seen->verdict != VERDICT_BAD ||
		    seen->old_recipe || !evidence_counts(&plan->evidence, seen))
			continue;
		if (tally_has_signature(plan_tally(plan, BAD_END),
					seen->signature))
			return seen;
		other = other ? other : seen;
	}
	return other;
}

const struct probe_result *plan_run(const struct plan *plan,
				    const struct observation *seen)
{
	return &plan->options.journal->probe[seen->serial - 1].result;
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

size_t plan_runs_to_clear(const struct plan *plan)
{
	const double doubt = 0.01, most = 300;
	const struct score *score = &plan_tally(plan, plan->range.bad)->today;
	double rate = (double)score->bad / ((double)score_runs(score) + 1);

	return plan->flaky ?
		       (size_t)fmin(most, ceil(log(doubt) /
					       log(1 - fmax(rate, doubt)))) :
		       1;
}

void plan_notify(struct plan *plan, enum notice_kind kind, size_t commit)
{
	struct plan_notice *notice;

	for (size_t i = 0; i < plan->notice_nr; i++) {
		if (plan->notice[i].kind == kind &&
		    plan->notice[i].commit == commit)
			return;
	}
	notice = ARRAY_PUSH(plan->notice, plan->notice_nr, plan->notice_alloc);
	notice->kind = kind;
	notice->commit = commit;
}

enum rule_action plan_end(struct plan *plan, enum plan_outcome outcome,
			  size_t stopped_at)
{
	plan->done = true;
	plan->outcome = outcome;
	plan->stopped_at = stopped_at;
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

enum rule_action plan_use(struct plan *plan, const struct method *method)
{
	plan->method = method;
	if (method->begin)
		method->begin(plan);
	return RULE_AGAIN;
}

bool plan_has_probed(const struct plan *plan, size_t commit)
{
	return plan->evidence.place[commit];
}

bool plan_is_skipped(const struct plan *plan, size_t commit)
{
	return plan_flagged(plan, commit, COMMIT_USER_SKIP) ||
	       tally_is_skipped(plan_tally(plan, commit));
}

bool plan_may_move(const struct plan *plan)
{
	return !plan->options.no_moves && !plan->evidence.builds_fresh &&
	       plan->evidence.unexpected == NO_COMMIT;
}

bool plan_slot_holds(const struct plan *plan, const struct plan_slot *slot,
		     size_t commit)
{
	const struct evidence *evidence = &plan->evidence;
	/* Another job's build may have replaced it, as "make install" does. */
	bool one_build = plan->options.jobs > 1 && !plan->flaky &&
			 !plan->measure;
	const struct variant usual = evidence_variant_of(evidence, commit);

	return slot->commit == commit &&
	       (!evidence->only_changes ||
		slot->variant.user_files == USER_FILES_CHANGES) &&
	       variants_have_same_files(&slot->variant, &usual) &&
	       !(slot->moved && commit == evidence->unexpected) &&
	       (!one_build || commit == evidence->last_built);
}

void plan_drop_runs(struct plan *plan, bool *flag, enum notice_kind why,
		    size_t commit)
{
	*flag = true;
	evidence_count_again(&plan->evidence);
	plan->first_other = NO_COMMIT;
	plan_notify(plan, why, commit);
}

void plan_drop_stale_runs(struct plan *plan, size_t commit)
{
	plan->evidence.builds_fresh = true;
	plan_drop_runs(plan, &plan->evidence.only_fresh, NOTICE_STALE_BUILDS,
		       commit);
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
static bool is_good_end(const struct plan *plan, size_t commit)
{
	return plan_flagged(plan, commit, COMMIT_OUTSIDE) &&
	       !range_has(&plan->range, commit, RANGE_OLDER_BUG);
}

bool ends_disagree(const struct plan *plan, size_t commit,
		   enum commit_status status)
{
	if (commit == BAD_END)
		return status == COMMIT_IS_GOOD;
	return status == COMMIT_IS_BAD && is_good_end(plan, commit);
}
