/*
 * A search for a fix. Its bad commits are those that pass, so the rules of any
 * search apply; but a test also stops failing when it is deleted or weakened.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* The run of the suspect with that mix; or NULL, once it has been asked for. */
static const struct observation *try_mix(struct plan *plan,
					 const struct plan_layer *mix)
{
	const struct variant variant = layer_variant(mix);
	const struct observation *last = NULL;
	size_t runs = 0;

	for (size_t i = 0; i < plan->evidence.nr; i++) {
		const struct observation *seen = &plan->evidence.log[i];

		if (seen->commit != mix->against || seen->old_recipe ||
		    !variants_have_same_files(&seen->variant, &variant) ||
		    !evidence_is_valid(&plan->evidence, seen))
			continue;
		if (seen->verdict != VERDICT_BAD)
			return seen;
		last = seen;
		runs++;
	}
	if (runs >= (plan->flaky ? (size_t)DEFAULT_CONFIRM : 1))
		return last;
	plan_reopen_mix(plan, mix->against, mix, mix->against);
	return NULL;
}

enum rule_action rule_check_fix(struct plan *plan)
{
	struct plan_layer older = { .from = plan->range.good,
				    .against = plan->range.bad };
	const struct observation *run = plan_last_failure(plan, older.against);
	const struct plan_fact *files;
	bool by_name;

	if (!plan->options.checks_fix || !run || older.from == NO_COMMIT ||
	    plan->evidence.layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	files = plan_fact(plan, FACT_FILES, older.against, older.from);
	by_name = run->passes_by_name;
	if (!files || (files->has_tests && !(run = try_mix(plan, &older))))
		return RULE_STOP;
	if (run->verdict == VERDICT_SKIP && !by_name &&
	    plan_has_one_suspect(plan)) {
		plan->new_test = older.against;
		return plan_end(plan, PLAN_NEW_TEST, NO_COMMIT);
	}
	if (run->verdict == VERDICT_BAD && !run->passes_by_name &&
	    files->has_build_files && plan->options.hunts_tests) {
		older.with_build_files = true;
		if (!(run = try_mix(plan, &older)))
			return RULE_STOP;
	}
	return run->verdict == VERDICT_GOOD ? plan_carry(plan, &older) :
					      RULE_NEXT;
}
