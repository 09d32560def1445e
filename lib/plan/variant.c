/* How a commit is probed: which tests run, and what is laid or picked onto it.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* The verdict of a run in which the hunted tests fail. */
static enum verdict failing(const struct plan *plan)
{
	return plan->options.finds_fix ? VERDICT_GOOD : VERDICT_BAD;
}

const struct observation *plan_last_whole_run(const struct plan *plan,
					      size_t commit)
{
	const struct observation *seen = NULL, *last = NULL;

	while (plan_each_run(plan, commit, &seen)) {
		if (seen->counts && !seen->variant.selected &&
		    (!last || last->verdict != failing(plan) ||
		     seen->verdict == failing(plan)))
			last = seen;
	}
	return last;
}

void selection_observe(struct plan *plan, struct observation *seen)
{
	const struct observation *whole;

	if (!seen->tries_selection || seen->old_recipe || plan->selecting)
		return;
	whole = plan_last_whole_run(plan, seen->commit);
	if (whole && whole->verdict == failing(plan) &&
	    seen->verdict == failing(plan) &&
	    (plan->options.finds_fix || seen->signature == whole->signature)) {
		plan->selecting = true;
		plan->selection_failed = false;
		plan_notify(plan, NOTICE_SELECTING, NO_COMMIT);
		/* So far, other tests may have been in the way. */
		plan->selecting_from = plan->log_nr;
		plan_count_again(plan);
		plan_start_over(plan);
		return;
	}
	plan->selection_failed = true;
	plan->trials_left = seen->verdict == VERDICT_GOOD && plan->trials_left ?
				    plan->trials_left - 1 :
				    0;
	if (!plan->flaky || !plan->trials_left)
		plan_notify(plan, NOTICE_CANNOT_SELECT, seen->commit);
	seen->proves_nothing = true;
}

/* A flaky test may have passed its trial by chance. */
enum rule_action rule_try_selection(struct plan *plan)
{
	size_t end = plan->options.finds_fix ? plan_good_end(plan) : BAD_END;
	const struct observation *whole =
		plan->options.may_select ? plan_last_whole_run(plan, end) :
					   NULL;

	if (!whole || whole->verdict != failing(plan) || plan->selecting ||
	    (plan->selection_failed && !(plan->flaky && plan->trials_left)))
		return RULE_NEXT;
	return plan_reopen(plan, end, PURPOSE_SELECT);
}

/* The bad end without the user's files shows which failures are theirs. */
enum rule_action rule_users_files(struct plan *plan)
{
	const struct observation *seen = NULL;
	bool is_due = false, was_tried = false;

	while (plan_each_run(plan, NO_COMMIT, &seen)) {
		was_tried |= seen->variant.user_files == USER_FILES_NONE;
		is_due |= seen->commit == BAD_END && seen->names_several;
		if (!plan->only_changes && seen->commit != BAD_END &&
		    seen->counts && plan_may_need_changes(plan, seen)) {
			plan->only_changes = true;
			plan_count_again(plan);
			plan_notify(plan, NOTICE_ONLY_CHANGES, seen->commit);
			return plan_start_over(plan);
		}
	}
	if (!is_due || was_tried || !plan->options.prefers_users_tests)
		return RULE_NEXT;
	return plan_reopen(plan, BAD_END, PURPOSE_COMMITTED);
}

static bool selection_applies(const struct plan *plan, const struct need *need,
			      const struct variant *variant)
{
	const struct observation *seen = NULL;

	if (need->purpose == PURPOSE_SELECT)
		return true;
	if (!plan->selecting || need->is_whole ||
	    need->purpose == PURPOSE_COMMITTED)
		return false;

	/* That end is to show all the tests that are not worth hunting. */
	if (plan->options.selects_some &&
	    need->purpose == (plan->options.finds_fix ? PURPOSE_BAD_END :
							PURPOSE_GOOD_END))
		return false;

	/* Where it has selected nothing, the user's own command runs. */
	while (plan_each_run(plan, need->commit, &seen)) {
		if (seen->proves_nothing &&
		    variants_have_same_files(&seen->variant, variant))
			return false;
	}
	return true;
}

/* Set `bit` on `commit`, which may be NO_COMMIT, and on its descendants. */
static void mark_descendants(const struct graph *graph, unsigned char *bits,
			     size_t commit, unsigned bit)
{
	if (commit == NO_COMMIT)
		return;
	bits[commit] |= (unsigned char)bit;
	graph_spread_up(graph, bits, bit);
}

void plan_add_repair(struct plan *plan, size_t broke, size_t repaired)
{
	unsigned char *has = xcalloc(plan->graph->nr, 1);
	unsigned char bit = (unsigned char)(1U << plan->repair_nr);

	mark_descendants(plan->graph, has, broke, 1);
	mark_descendants(plan->graph, has, repaired, 2);
	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (has[c] == 1)
			plan->repairs[c] |= bit;
	}
	plan->broke[plan->repair_nr++] = broke;
	free(has);
}

enum rule_action plan_carry(struct plan *plan, const struct plan_layer *layer)
{
	unsigned bit = 1U << plan->layer_nr;
	bool forward = plan->options.finds_fix;

	mark_descendants(plan->graph, plan->has_layer,
			 forward ? layer->against : layer->from, bit);
	for (size_t c = 0; forward && c < plan->graph->nr; c++)
		plan->has_layer[c] ^= (unsigned char)bit;
	plan->layer[plan->layer_nr++] = *layer;
	return plan_drop_runs(plan, NOTICE_CARRYING, layer->from);
}

size_t plan_list_layers(const struct plan *plan, size_t commit,
			const struct plan_layer *mix, struct plan_layer *layers)
{
	size_t nr = 0;

	if (mix)
		layers[nr++] = *mix;
	for (size_t i = plan->layer_nr; i--;) {
		size_t at = nr;

		if (plan->has_layer[commit] & 1U << i)
			continue;
		for (nr++; at && !plan->options.finds_fix &&
			   layers[at - 1].from < plan->layer[i].from;
		     at--)
			layers[at] = layers[at - 1];
		layers[at] = plan->layer[i];
	}
	return nr;
}

struct variant plan_variant_for(const struct plan *plan,
				const struct need *need)
{
	struct variant variant = need->purpose == PURPOSE_MIX ?
					 layer_variant(&need->mix) :
					 plan_variant_of(plan, need->commit);

	variant.reverted = need->purpose == PURPOSE_REVERT;
	if (need->purpose == PURPOSE_COMMITTED)
		variant.user_files = USER_FILES_NONE;
	else if (plan->only_changes)
		variant.user_files = USER_FILES_CHANGES;
	variant.selected = selection_applies(plan, need, &variant);
	return variant;
}
