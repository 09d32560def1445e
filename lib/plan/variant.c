/* What is laid over a commit, or picked onto it, when it is probed. */

#include "base/compat.h"
#include "plan/plan-internal.h"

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
	struct evidence *evidence = &plan->evidence;
	unsigned char *has = xcalloc(plan->graph->nr, 1);

	mark_descendants(plan->graph, has, broke, 1);
	mark_descendants(plan->graph, has, repaired, 2);
	for (size_t c = 0; c < plan->graph->nr; c++) {
		if (has[c] == 1)
			evidence->repairs[c] |=
				(unsigned char)(1U << plan->repair_nr);
	}
	plan->broke[plan->repair_nr++] = broke;
	free(has);
}

enum rule_action plan_carry(struct plan *plan, const struct plan_layer *layer)
{
	struct evidence *evidence = &plan->evidence;

	mark_descendants(plan->graph, evidence->has_layer, layer->from,
			 1U << evidence->layer_nr);
	evidence->layer[evidence->layer_nr++] = *layer;
	evidence_count_again(evidence);
	plan->first_other = NO_COMMIT;
	plan_notify(plan, NOTICE_CARRYING, layer->from);
	return plan_start_over(plan);
}

size_t plan_list_layers(const struct plan *plan, size_t commit,
			const struct plan_layer *mix, struct plan_layer *layers)
{
	const struct evidence *evidence = &plan->evidence;
	size_t nr = 0;

	if (mix)
		layers[nr++] = *mix;
	for (size_t i = evidence->layer_nr; i--;) {
		size_t at = nr;

		if (evidence->has_layer[commit] & 1U << i)
			continue;
		for (nr++; at && layers[at - 1].from < evidence->layer[i].from;
		     at--)
			layers[at] = layers[at - 1];
		layers[at] = evidence->layer[i];
	}
	return nr;
}

struct variant plan_variant_for(const struct plan *plan,
				const struct need *need)
{
	struct variant variant = need->is_mix ?
					 layer_variant(&need->mix) :
					 evidence_variant_of(&plan->evidence,
							     need->commit);

	variant.reverted = need->purpose == PURPOSE_REVERT;
	variant.selected = selection_applies(plan, need, &variant);
	return variant;
}
