/*
 * Run only the hunted tests. That is tried once on a commit that fails, since a
 * runner may not obey, and a test may fail only after another.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* The latest run of the user's own command that shows the failure there. */
static const struct observation *find_whole_failure(const struct plan *plan,
						    size_t commit)
{
	for (size_t i = plan->evidence.nr; i--;) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit == commit && !seen->old_recipe &&
		    !seen->variant.selected && seen->verdict == VERDICT_BAD &&
		    evidence_counts(&plan->evidence, seen))
			return seen;
	}
	return NULL;
}

void selection_observe(struct plan *plan, struct observation *seen)
{
	const struct observation *whole;

	if (!seen->variant.selected || seen->old_recipe ||
	    plan->selection == SELECTION_WORKS)
		return;
	whole = find_whole_failure(plan, seen->commit);
	if (whole && seen->verdict == VERDICT_BAD &&
	    seen->signature == whole->signature) {
		plan->selection = SELECTION_WORKS;
		plan_notify(plan, NOTICE_SELECTING, NO_COMMIT);
		evidence_begin_selecting(&plan->evidence);
		if (plan->flaky)
			plan_start_over(plan);
		return;
	}
	plan->selection = SELECTION_FAILS;
	plan_notify(plan, NOTICE_CANNOT_SELECT, seen->commit);
	seen->proves_nothing = true;
}

bool selection_is_open(const struct plan *plan)
{
	return plan->options.may_select && plan->selection != SELECTION_FAILS;
}

enum rule_action selection_try(struct plan *plan, size_t failing)
{
	plan_reopen(plan, failing, PURPOSE_SELECT);
	return RULE_STOP;
}

bool selection_applies(const struct plan *plan, const struct need *need,
		       const struct variant *variant)
{
	const struct evidence *evidence = &plan->evidence;

	if (need->purpose == PURPOSE_SELECT)
		return true;
	/* Where it has selected nothing, the user's own command runs. */
	for (size_t i = 0; evidence->selecting && i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (seen->proves_nothing && !seen->old_recipe &&
		    seen->commit == need->commit &&
		    variants_have_same_files(&seen->variant, variant))
			return false;
	}
	return evidence->selecting;
}
