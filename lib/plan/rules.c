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
	       plan->evidence.misled == NO_COMMIT;
}

bool plan_slot_holds(const struct plan *plan, const struct plan_slot *slot,
		     size_t commit)
{
	const struct evidence *evidence = &plan->evidence;
	/* Another job's build may have replaced it, as "make install" does. */
	bool one_build = plan->options.jobs > 1 && !plan->flaky &&
			 !plan->measure;

	return slot->commit == commit &&
	       !(slot->moved && commit == evidence->misled) &&
	       (!one_build || commit == evidence->last_built);
}

void plan_drop_stale_runs(struct plan *plan, size_t commit)
{
	plan_notify(plan, NOTICE_STALE_BUILDS, commit);
	evidence_drop_stale(&plan->evidence);
	plan->first_other = NO_COMMIT;
}
