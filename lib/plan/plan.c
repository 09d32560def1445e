#include "base/compat.h"
#include "plan/flaky-model.h"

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

	return plan->method->max_runs && plan->runs_today >= most;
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
	plan->method = &exact_method;
	plan->next_tally = &plan->tallies;
	plan->tally_of = xcalloc(graph->nr, sizeof(struct tally *));
	plan->repairs = xcalloc(graph->nr, 1);
	plan->has_layer = xcalloc(graph->nr, 1);
	plan->trials_left = SELECTION_TRIALS;
	plan->first_other = plan->root = plan->skipped_revert = NO_COMMIT;
	plan->unexpected = plan->last_built = plan->new_test = NO_COMMIT;
	plan->result.reworded = NO_COMMIT;
	plan->selecting = options->selection_works;
	ancestor_counts_init(&plan->ancestors, graph);
	range_init(&plan->range, graph, options->ancestry_path);
	for (size_t c = 0; c < graph->nr; c++) {
		if (graph->flags[c] & COMMIT_OUTSIDE)
			*ARRAY_PUSH(plan->outside, plan->outside_nr,
				    plan->outside_alloc) = c;
	}
	if (options->measure)
		measure_begin(plan);
	else if (options->flaky == FLAKY_ALWAYS)
		flaky_begin(plan);
	apply_rules(plan);
	return plan;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	for (struct tally *t = plan->tallies, *next; t; t = next) {
		next = t->next;
		free(t->signature);
		free(t);
	}
	posterior_free(plan->flaky);
	range_release(&plan->range);
	ancestor_counts_release(&plan->ancestors);
	free(plan->measure);
	free(plan->outside);
	free(plan->log);
	free(plan->tally_of);
	free(plan->recount);
	free(plan->repairs);
	free(plan->has_layer);
	free(plan->need);
	free(plan->notice);
	free(plan->mark);
	free(plan->candidate);
	free(plan);
}

static void notice_same_skips(struct plan *plan, const struct observation *skip)
{
	size_t same = 0;

	for (const struct tally *t = plan->tallies; t; t = t->next)
		same += t->skips && t->skip_signature == skip->signature;
	if (same == SAME_SKIPS && plan_tally(plan, skip->commit)->skips == 1)
		plan_notify(plan, NOTICE_SAME_SKIP, skip->commit);
}

void plan_observe(struct plan *plan, const struct observation *observation)
{
	struct observation seen = *observation;

	if (observation->commit >= plan->graph->nr ||
	    observation->verdict == VERDICT_ABORT)
		BUG("an observation needs a commit and a verdict");
	seen.fresh |= plan->options.no_rebuild;
	seen.parallel &= !plan->without_parallel;
	selection_observe(plan, &seen);
	plan_add_run(plan, &seen);
	if (seen.verdict == VERDICT_SKIP && plan->log[plan->log_nr - 1].counts)
		notice_same_skips(plan, observation);
	apply_rules(plan);
}
