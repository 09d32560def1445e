/*
 * While it narrows, a search takes a commit as good if no hunted test is seen
 * to fail. Before a result rests on such a commit, it must be shown that the
 * test could have failed there, and that it is not just the test that has
 * changed since. A commit that is to be named is checked against its parents; a
 * list, against the good commits that it starts from.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* A good commit, and the oldest bad one after it. */
struct bounds {
	struct plan *plan;
	size_t good, bad;
	const struct observation *failure; /* of `bad` */
};

/* The runs of one commit with the same files. */
struct runs {
	size_t passes, failures, others, skips;
	bool was_selected;
	unsigned signs; /* of the passes */
	const struct observation *last_pass;
};

static unsigned signs_of(const struct bounds *bounds,
			 const struct observation *seen)
{
	const struct plan *plan = bounds->plan;

	return parent_signs(plan->options.failure, plan_run(plan, seen),
			    plan_run(plan, bounds->failure));
}

static void add_pass(struct runs *runs, const struct observation *seen,
		     unsigned signs)
{
	/* A failure that is not in every run has not vanished, but is flaky. */
	unsigned in_every_run = SIGN_VANISHED | SIGN_SAME_WORDS;

	if (runs->passes++)
		signs &= runs->signs | ~in_every_run;
	runs->signs = (runs->signs & ~in_every_run) | signs;
	runs->last_pass = seen;
}

static struct runs count_runs(const struct bounds *bounds, size_t commit,
			      struct variant variant)
{
	const struct evidence *evidence = &bounds->plan->evidence;
	struct runs runs = { .last_pass = NULL };

	for (size_t i = 0; i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (seen->commit != commit || seen->old_recipe ||
		    !variants_have_same_files(&seen->variant, &variant))
			continue;
		runs.was_selected |= seen->variant.selected;
		if (seen->proves_nothing)
			runs.signs |= signs_of(bounds, seen) & SIGN_ABSENT;
		if (!evidence_is_valid(evidence, seen))
			continue;
		if (seen->verdict == VERDICT_GOOD)
			add_pass(&runs, seen, signs_of(bounds, seen));
		else if (seen->verdict == VERDICT_SKIP)
			runs.skips++;
		else if (seen->signature == bounds->failure->signature)
			runs.failures++;
		else
			runs.others++;
	}
	if (runs.signs & SIGN_PASSED)
		runs.signs = SIGN_PASSED;
	return runs;
}

/* Returns false if it has asked for a further run of `commit` with that mix. */
static bool try_mix(const struct bounds *bounds, size_t commit,
		    struct plan_layer mix, struct runs *runs)
{
	struct plan *plan = bounds->plan;

	*runs = count_runs(bounds, commit, layer_variant(&mix));
	if (runs->failures || runs->skips ||
	    runs->passes + runs->others >= plan_runs_to_clear(plan))
		return true;
	plan_reopen_mix(plan, commit, &mix, bounds->bad);
	return false;
}

static enum rule_action take_vanished(const struct bounds *bounds,
				      const struct observation *pass,
				      enum vanished how)
{
	struct plan *plan = bounds->plan;

	if (!parent_has_vanished(how, plan->options.failure,
				 plan_run(plan, pass),
				 plan_run(plan, bounds->failure))) {
		plan->new_test = bounds->bad;
		return RULE_NEXT;
	}
	return plan_request(
		plan, (struct plan_move){ .kind = MOVE_HUNT,
					  .commit = bounds->bad,
					  .vanished = how,
					  .pass = pass->serial,
					  .failure = bounds->failure->serial });
}

static bool has_tests_of_bad(const struct bounds *bounds)
{
	struct variant variant = evidence_variant_of(&bounds->plan->evidence,
						     bounds->good);

	return variant.laid && variant.tests_of == bounds->bad;
}

static bool is_in_doubt(const struct runs *runs)
{
	return runs->signs & (SIGN_ABSENT | SIGN_VANISHED);
}

/*
 * Try the good commit with the bad one's tests, and then with the files that
 * build and start them too. Returns RULE_NEXT with the last try in `mixed`.
 */
static enum rule_action try_newer_tests(const struct bounds *bounds,
					const struct plan_fact *files,
					const struct runs *own,
					struct runs *mixed)
{
	struct plan *plan = bounds->plan;
	struct plan_layer layer = { .from = bounds->bad,
				    .against = bounds->good };

	*mixed = (struct runs){ .signs = own->signs };
	if (files->has_tests && !try_mix(bounds, bounds->good, layer, mixed))
		return RULE_STOP;
	if (!mixed->failures && files->has_build_files &&
	    is_in_doubt(mixed->passes ? mixed : own)) {
		layer.with_build_files = true;
		if (!try_mix(bounds, bounds->good, layer, mixed))
			return RULE_STOP;
	}
	if (!mixed->failures || plan->evidence.layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	if (files->rewrites_failing_line && !is_in_doubt(own) &&
	    plan_has_one_suspect(plan)) {
		struct runs oldest;

		if (!try_mix(bounds, plan_good_end(plan), layer, &oldest))
			return RULE_STOP;
		/* No code passes the line as it is now, so its change is the
		 * fault. */
		plan->rewrites_test = oldest.failures;
		if (oldest.failures)
			return RULE_NEXT;
	}
	if (own->signs & SIGN_VANISHED) {
		layer.pass = own->last_pass->serial;
		layer.failure = bounds->failure->serial;
	}
	return plan_carry(plan, &layer);
}

/* Neither mix runs, but the test that passed is the test that fails. */
static bool is_the_old_test(const struct bounds *bounds,
			    const struct plan_fact *files,
			    const struct runs *own, const struct runs *older,
			    const struct runs *newer)
{
	if (older->passes || newer->passes || newer->failures)
		return false;
	if (own->signs & SIGN_PASSED)
		return files->failing_line_is_old;
	/* A command that names no test is the test; only its build broke. */
	return !bounds->failure->names_tests && older->skips && newer->skips;
}

static enum rule_action check_tests(const struct bounds *bounds,
				    struct runs *own)
{
	struct plan *plan = bounds->plan;
	const struct plan_layer old_tests = { .from = bounds->good,
					      .against = bounds->bad };
	const struct plan_fact *files = plan_fact(plan, FACT_FILES, bounds->bad,
						  bounds->good);
	struct runs older = { .last_pass = NULL }, newer;
	enum rule_action action;

	if (!files)
		return RULE_STOP;
	/* The change may be what starts the runner at all. */
	if ((own->signs & SIGN_SILENT) && files->has_build_files)
		own->signs |= SIGN_ABSENT;
	if (!is_in_doubt(own) &&
	    (!files->has_tests || has_tests_of_bad(bounds)))
		return RULE_NEXT;
	if (!is_in_doubt(own) &&
	    !try_mix(bounds, bounds->bad, old_tests, &older))
		return RULE_STOP;
	if (older.failures)
		return RULE_NEXT;
	action = try_newer_tests(bounds, files, own, &newer);
	if (action != RULE_NEXT || plan->rewrites_test ||
	    (newer.passes && !newer.failures && !is_in_doubt(&newer)) ||
	    is_the_old_test(bounds, files, own, &older, &newer))
		return action;
	if (own->signs & SIGN_VANISHED)
		return take_vanished(bounds, own->last_pass, VANISHED_HIDING);
	plan->new_test = bounds->bad;
	return RULE_NEXT;
}

static enum rule_action check_bounds(const struct bounds *bounds)
{
	struct plan *plan = bounds->plan;
	struct runs own =
		count_runs(bounds, bounds->good,
			   evidence_variant_of(&plan->evidence, bounds->good));

	if (!own.passes)
		return RULE_NEXT;
	/* Run alone, the test says whether it is there. */
	if (!(own.signs & SIGN_PASSED) && !own.was_selected &&
	    own.signs != SIGN_ABSENT && bounds->failure->names_tests &&
	    plan->options.may_select && plan->selection != SELECTION_FAILS) {
		if (plan->selection == SELECTION_UNTRIED)
			return selection_try(plan, bounds->bad);
		plan_reopen(plan, bounds->good, PURPOSE_PARENT);
		return RULE_STOP;
	}
	/* A failure has not vanished from a run that left its test out. */
	if ((own.signs & (SIGN_VANISHED | SIGN_SAME_WORDS)) &&
	    bounds->failure->variant.selected &&
	    !plan_last_whole_run(plan, bounds->bad)) {
		plan_reopen(plan, bounds->bad, PURPOSE_COMPARE)->is_whole =
			true;
		return RULE_STOP;
	}
	if (own.signs & SIGN_SAME_WORDS)
		return take_vanished(bounds, own.last_pass,
				     VANISHED_SAME_WORDS);
	if ((own.signs & SIGN_VANISHED) && own.passes == 1 &&
	    plan->options.confirm) {
		plan_reopen(plan, bounds->good, PURPOSE_PARENT);
		return RULE_STOP;
	}
	if (plan->options.may_lay)
		return check_tests(bounds, &own);
	return own.signs & SIGN_VANISHED ?
		       take_vanished(bounds, own.last_pass, VANISHED_HIDING) :
		       RULE_NEXT;
}

static bool is_lower_bound(const struct plan *plan, size_t commit)
{
	const struct range *range = &plan->range;
	const uint32_t *p;

	if (plan_commit_status(plan, commit) != COMMIT_IS_GOOD ||
	    !range_has(range, commit, RANGE_ON_PATH))
		return false;
	for (size_t c = range->bad; c < range->end; c++) {
		for_each_parent (p, plan->graph, c) {
			if (*p == commit &&
			    range_has(range, c, RANGE_CANDIDATE))
				return true;
		}
	}
	return false;
}

/* One suspect is confirmed later, but the newest commit of a list is not. */
static size_t runs_to_trust(const struct bounds *bounds)
{
	const struct plan *plan = bounds->plan;

	if (plan_tally(plan, bounds->bad)->skips || bounds->bad == BAD_END ||
	    !bounds->failure->names_tests)
		return 0;
	if (bounds->failure->fails_only_some && !plan->evidence.selecting)
		return 4;
	return plan_has_one_suspect(plan) ? 0 : 2;
}

enum rule_action rule_check_bounds(struct plan *plan)
{
	struct bounds bounds = { .plan = plan, .bad = plan->range.bad };
	enum rule_action action = RULE_NEXT;
	const struct observation *whole;

	plan->new_test = NO_COMMIT;
	plan->rewrites_test = false;
	bounds.failure = plan_last_failure(plan, bounds.bad);
	if (!plan->options.failure || !bounds.failure ||
	    plan_commit_status(plan, bounds.bad) != COMMIT_IS_BAD)
		return RULE_NEXT;
	whole = plan_last_whole_run(plan, bounds.bad);
	if (whole && whole->verdict == VERDICT_BAD &&
	    whole->signature == bounds.failure->signature)
		bounds.failure = whole;
	/* A test that fails here by chance would send each check astray. */
	if (plan->options.confirm && !plan->flaky &&
	    score_runs(&plan_tally(plan, bounds.bad)->today) <
		    runs_to_trust(&bounds)) {
		plan_reopen(plan, bounds.bad, PURPOSE_COMPARE);
		return RULE_STOP;
	}
	for (size_t i = 0; action == RULE_NEXT && i < plan->evidence.tally_nr;
	     i++) {
		bounds.good = plan->evidence.tally[i].commit;
		if (is_lower_bound(plan, bounds.good))
			action = check_bounds(&bounds);
	}
	if (action != RULE_NEXT || plan->new_test == NO_COMMIT ||
	    !plan_has_one_suspect(plan))
		return action;
	return plan_end(plan, PLAN_NEW_TEST, NO_COMMIT);
}

enum rule_action bounds_try_parent(struct plan *plan, size_t parent,
				   bool says_the_same)
{
	const struct bounds bounds = { plan, parent, plan->range.bad,
				       plan_last_failure(plan,
							 plan->range.bad) };
	struct plan_layer layer = { .from = bounds.bad, .against = parent };
	const struct plan_fact *files;
	struct runs mixed;

	if (has_tests_of_bad(&bounds) || plan->evidence.layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	files = plan_fact(plan, FACT_FILES, bounds.bad, parent);
	layer.with_build_files = files && files->has_build_files &&
				 says_the_same;
	if (files && !files->has_tests && !layer.with_build_files)
		return RULE_NEXT;
	if (!files || !try_mix(&bounds, parent, layer, &mixed))
		return RULE_STOP;
	return mixed.failures || (mixed.passes && !is_in_doubt(&mixed)) ?
		       plan_carry(plan, &layer) :
		       RULE_NEXT;
}

enum rule_action rule_carried_files_break(struct plan *plan)
{
	const struct evidence *evidence = &plan->evidence;
	const struct plan_layer *layer;

	if (!evidence->layer_nr)
		return RULE_NEXT;
	layer = &evidence->layer[evidence->layer_nr - 1];
	for (size_t i = 0; layer->pass && i < evidence->nr; i++) {
		const struct observation *seen = &evidence->log[i];

		if (seen->verdict == VERDICT_SKIP && seen->variant.laid &&
		    evidence_counts(evidence, seen) &&
		    parent_has_vanished(
			    VANISHED_RENAMED, plan->options.failure,
			    &plan->options.journal->probe[layer->pass - 1]
				     .result,
			    &plan->options.journal->probe[layer->failure - 1]
				     .result))
			return plan_request(
				plan, (struct plan_move){
					      .kind = MOVE_HUNT,
					      .commit = layer->from,
					      .vanished = VANISHED_RENAMED,
					      .pass = layer->pass,
					      .failure = layer->failure });
	}
	return RULE_NEXT;
}
