#include "base/compat.h"
#include "plan/plan-internal.h"

/* Tell the user when this many commits are skipped in the same way. */
#define SAME_SKIPS 3

#define SELECTION_TRIALS 20

const char *const plan_purpose_names[] = {
	"search",  "bad-end", "good-end", "merge-base", "parent",    "confirm",
	"compare", "select",  "new-test", "revert",	"committed", NULL,
};

bool plan_take_notice(struct plan *plan, struct plan_notice *notice)
{
	if (plan->notices_taken == plan->notice_nr)
		return false;
	*notice = plan->notice[plan->notices_taken++];
	return true;
}

static bool is_out_of_runs(const struct plan *plan)
{
	uint64_t most = plan->options.max_runs ? plan->options.max_runs :
						 plan->method->max_runs;

	return plan->method->max_runs && plan->evidence.runs_today >= most;
}

static enum rule_action apply(struct plan *plan, rule_fn *const *rule)
{
	enum rule_action action = RULE_NEXT;

	while (action == RULE_NEXT && *rule)
		action = (*rule++)(plan);
	return action;
}

static void apply_rules(struct plan *plan)
{
	enum rule_action action;

	do {
		plan->need_nr = 0;
		plan->searching = plan->confirming = false;
		plan->requesting = plan->done = false;
		action = apply(plan, plan->method->rules);
		if (action == RULE_AGAIN)
			continue;
		if (!plan->done && is_out_of_runs(plan))
			plan_end(plan, PLAN_MAX_RUNS, NO_COMMIT);
		if (plan->done)
			action = apply(plan, review_rules);
	} while (action == RULE_AGAIN);
}

static void check_graph(const struct graph *graph)
{
	const uint32_t *p;

	if (!graph->nr || (graph->flags[BAD_END] & COMMIT_OUTSIDE))
		BUG("a search needs a bad end");
	for (size_t c = 0; c < graph->nr; c++) {
		for_each_parent (p, graph, c) {
			if (*p <= c || *p >= graph->nr)
				BUG("commit %zu is not before its parents", c);
		}
	}
}

struct plan *plan_new(const struct graph *graph,
		      const struct plan_options *options)
{
	struct plan *plan = xcalloc(1, sizeof(*plan));

	check_graph(graph);
	plan->graph = graph;
	plan->options = *options;
	plan->trials_left = SELECTION_TRIALS;
	plan->first_other = plan->root = plan->skipped_revert = NO_COMMIT;
	plan->reworded = plan->new_test = NO_COMMIT;
	ancestor_counts_init(&plan->ancestors, graph);
	evidence_init(&plan->evidence, graph);
	plan->evidence.keeps_changes = options->keeps_changes;
	if (options->selection_works) {
		plan->selection = SELECTION_WORKS;
		evidence_begin_selecting(&plan->evidence);
	}
	range_init(&plan->range, graph, options->ancestry_path);
	for (size_t c = 0; c < graph->nr; c++) {
		if (graph->flags[c] & COMMIT_OUTSIDE)
			*ARRAY_PUSH(plan->outside, plan->outside_nr,
				    plan->outside_alloc) = c;
	}
	if (options->measure)
		plan_use(plan, &measure_method);
	else if (options->flaky == FLAKY_ALWAYS)
		plan_use(plan, &flaky_method);
	else
		plan_use(plan, &exact_method);
	apply_rules(plan);
	return plan;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	if (plan->method->finish)
		plan->method->finish(plan);
	evidence_release(&plan->evidence);
	range_release(&plan->range);
	ancestor_counts_release(&plan->ancestors);
	free(plan->outside);
	free(plan->fact);
	free(plan->need);
	free(plan->notice);
	free(plan->mark);
	free(plan->candidate);
	free(plan);
}

void plan_add_fact(struct plan *plan, const struct plan_fact *fact)
{
	*ARRAY_PUSH(plan->fact, plan->fact_nr, plan->fact_alloc) = *fact;
	apply_rules(plan);
}

static void notice_same_skips(struct plan *plan, const struct observation *skip)
{
	const struct evidence *evidence = &plan->evidence;
	size_t same = 0;

	if (plan_tally(plan, skip->commit)->skips != 1)
		return;
	for (size_t i = 0; i < evidence->tally_nr; i++)
		same += evidence->tally[i].skips &&
			evidence->tally[i].skip_signature == skip->signature;
	if (same == SAME_SKIPS)
		plan_notify(plan, NOTICE_SAME_SKIP, skip->commit);
}

void plan_observe(struct plan *plan, const struct observation *observation)
{
	struct observation seen = *observation;

	if (observation->commit >= plan->graph->nr ||
	    observation->verdict == VERDICT_ABORT)
		BUG("an observation needs a commit and a verdict");
	seen.fresh |= plan->options.no_rebuild;
	seen.parallel &= !plan->evidence.without_parallel;
	selection_observe(plan, &seen);
	evidence_add(&plan->evidence, &seen);
	if (seen.verdict == VERDICT_SKIP &&
	    evidence_counts(&plan->evidence,
			    &plan->evidence.log[plan->evidence.nr - 1]))
		notice_same_skips(plan, observation);
	apply_rules(plan);
}
