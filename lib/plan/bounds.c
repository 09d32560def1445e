/*
 * While it narrows, a search takes a commit as good if no hunted test is seen
 * to fail. Before a result rests on such a commit, it must be shown that the
 * test could have failed there, and that it is not just the test that has
 * changed since. A commit that is to be named is checked against its parents; a
 * list, against the good commits that it starts from.
 */

#include "base/compat.h"
#include "plan/plan-internal.h"

/* The runs of one commit with the same files. */
struct runs {
	size_t passes, failures, others, skips;
	bool was_selected;
	unsigned signs; /* of the passes */
	uint64_t last_pass; /* a serial */
};

/* A good commit, and the oldest bad one after it. */
struct bounds {
	struct plan *plan;
	size_t good, bad;
	const struct observation *failure; /* of `bad` */
	const struct search_fact *files;
	struct runs own; /* of `good`, with its usual files */
};

static unsigned signs_of(const struct bounds *bounds,
			 const struct observation *seen)
{
	const struct plan *plan = bounds->plan;

	return parent_signs(plan->options.failure, plan_run(plan, seen->serial),
			    plan_run(plan, bounds->failure->serial));
}

static void add_pass(struct runs *runs, const struct observation *seen,
		     unsigned signs)
{
	/* A failure that is not in every run has not vanished, but is flaky. */
	unsigned in_every_run = SIGN_VANISHED | SIGN_SAME_WORDS;

	if (runs->passes++)
		signs &= runs->signs | ~in_every_run;
	runs->signs = (runs->signs & ~in_every_run) | signs;
	runs->last_pass = seen->serial;
}

static struct runs count_runs(const struct bounds *bounds, size_t commit,
			      struct variant variant)
{
	const struct observation *seen = NULL;
	struct runs runs = { 0 };

	while (plan_each_run(bounds->plan, commit, &seen)) {
		if (!variants_have_same_files(&seen->variant, &variant))
			continue;
		runs.was_selected |= seen->variant.selected;
		if (seen->proves_nothing)
			runs.signs |= signs_of(bounds, seen) & SIGN_ABSENT;
		if (!seen->is_valid)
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

/* How many passes show that a commit lacks the bug. */
static size_t runs_to_clear(const struct plan *plan)
{
	const double doubt = 0.01, most = 300;
	const struct score *score = &plan_tally(plan, plan->range.bad)->today;
	double rate = fmax((double)score->bad / (double)(score->runs + 1),
			   doubt);

	if (!plan->flaky)
		return 1;
	return (size_t)fmin(most, ceil(log(doubt) / log(1 - rate)));
}

/* Ask for a run with that mix, which tries the tests of `suspect`. */
static void need_mix(struct plan *plan, const struct plan_layer *mix,
		     size_t commit, size_t suspect)
{
	plan_reopen(plan, commit, PURPOSE_MIX);
	plan->need->mix = *mix;
	plan_notify(plan, NOTICE_MIXING, suspect);
}

/* Returns false if it has asked for a further run of `commit` with that mix. */
static bool try_mix(const struct bounds *bounds, size_t commit,
		    struct plan_layer mix, struct runs *runs)
{
	struct plan *plan = bounds->plan;

	*runs = count_runs(bounds, commit, layer_variant(&mix));
	if (runs->failures || runs->skips ||
	    runs->passes + runs->others >= runs_to_clear(plan))
		return true;
	need_mix(plan, &mix, commit, bounds->bad);
	return false;
}

/* Hunt what has vanished between the two runs of `layer`, if anything has. */
static bool hunt(struct plan *plan, const struct plan_layer *layer,
		 enum vanished how)
{
	struct plan_move move = { MOVE_HUNT, layer->from, .vanished = how,
				  .pass = layer->pass,
				  .failure = layer->failure };

	if (!parent_has_vanished(how, plan->options.failure,
				 plan_run(plan, move.pass),
				 plan_run(plan, move.failure)))
		return false;
	plan_request(plan, move);
	return true;
}

/* Failing that, the test is new in the bad commit. */
static enum rule_action take_vanished(const struct bounds *bounds,
				      enum vanished how)
{
	const struct plan_layer runs = { .from = bounds->bad,
					 .pass = bounds->own.last_pass,
					 .failure = bounds->failure->serial };

	if (hunt(bounds->plan, &runs, how))
		return RULE_STOP;
	bounds->plan->new_test = bounds->bad;
	return RULE_NEXT;
}

static bool has_tests_of_bad(const struct bounds *bounds)
{
	struct variant variant = plan_variant_of(bounds->plan, bounds->good);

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
					struct runs *mixed)
{
	const struct search_fact *files = bounds->files;
	const struct runs *own = &bounds->own;
	struct plan *plan = bounds->plan;
	struct plan_layer layer = { .from = bounds->bad,
				    .against = bounds->good };

	*mixed = (struct runs){ .signs = own->signs };
	if (files->tests.nr && !try_mix(bounds, bounds->good, layer, mixed))
		return RULE_STOP;
	if (!mixed->failures && files->build_files.nr &&
	    is_in_doubt(mixed->passes ? mixed : own)) {
		layer.with_build_files = true;
		if (!try_mix(bounds, bounds->good, layer, mixed))
			return RULE_STOP;
	}
	if (!mixed->failures || plan->layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	if (files->rewrites_failing_line && !is_in_doubt(own) &&
	    plan_has_one_suspect(plan)) {
		struct runs oldest;

		if (!try_mix(bounds, plan_good_end(plan), layer, &oldest))
			return RULE_STOP;
		/* No code passes the line as it is now, so its change is the
		 * fault. */
		plan->result.rewrites_test = oldest.failures;
		if (oldest.failures)
			return RULE_NEXT;
	}
	if (own->signs & SIGN_VANISHED) {
		layer.pass = own->last_pass;
		layer.failure = bounds->failure->serial;
	}
	return plan_carry(plan, &layer);
}

/* Neither mix runs, but the test that passed is the test that fails. */
static bool is_the_old_test(const struct bounds *bounds,
			    const struct runs *older, const struct runs *newer)
{
	if (older->passes || newer->passes || newer->failures)
		return false;
	if (bounds->own.signs & SIGN_PASSED)
		return bounds->files->failing_line_is_old;

	/* A command that names no test is the test; only its build broke. */
	return !bounds->failure->names_tests && older->skips && newer->skips;
}

static enum rule_action check_tests(struct bounds *bounds)
{
	struct plan *plan = bounds->plan;
	const struct plan_layer old_tests = { bounds->good, bounds->bad };
	struct runs *own = &bounds->own, older = { 0 }, newer;
	enum rule_action action;

	bounds->files = plan_fact(plan, FACT_FILES, bounds->bad, bounds->good);
	if (!bounds->files)
		return RULE_STOP;

	/* The change may be what starts the runner at all. */
	if ((own->signs & SIGN_SILENT) && bounds->files->build_files.nr)
		own->signs |= SIGN_ABSENT;
	if (!is_in_doubt(own)) {
		if (!bounds->files->tests.nr || has_tests_of_bad(bounds))
			return RULE_NEXT;
		if (!try_mix(bounds, bounds->bad, old_tests, &older))
			return RULE_STOP;
		if (older.failures)
			return RULE_NEXT;
	}
	action = try_newer_tests(bounds, &newer);
	if (action != RULE_NEXT || plan->result.rewrites_test ||
	    (newer.passes && !newer.failures && !is_in_doubt(&newer)) ||
	    is_the_old_test(bounds, &older, &newer))
		return action;
	if (own->signs & SIGN_VANISHED)
		return take_vanished(bounds, VANISHED_HIDING);
	plan->new_test = bounds->bad;
	return RULE_NEXT;
}

static enum rule_action check_bounds(struct bounds *bounds)
{
	struct plan *plan = bounds->plan;
	struct runs *own = &bounds->own;

	*own = count_runs(bounds, bounds->good,
			  plan_variant_of(plan, bounds->good));
	if (!own->passes)
		return RULE_NEXT;

	/* Run alone, the test says whether it is there. */
	if (!(own->signs & SIGN_PASSED) && !own->was_selected &&
	    own->signs != SIGN_ABSENT && bounds->failure->names_tests &&
	    plan->options.may_select && !plan->selection_failed)
		return plan->selecting ?
			       plan_reopen(plan, bounds->good, PURPOSE_PARENT) :
			       plan_reopen(plan, bounds->bad, PURPOSE_SELECT);

	/* A failure has not vanished from a run that left its test out. */
	if ((own->signs & (SIGN_VANISHED | SIGN_SAME_WORDS)) &&
	    bounds->failure->variant.selected &&
	    !plan_last_whole_run(plan, bounds->bad)) {
		plan_reopen(plan, bounds->bad, PURPOSE_COMPARE);
		plan->need->is_whole = true;
		return RULE_STOP;
	}
	if (own->signs & SIGN_SAME_WORDS)
		return take_vanished(bounds, VANISHED_SAME_WORDS);
	if ((own->signs & SIGN_VANISHED) && own->passes == 1 &&
	    plan->options.confirm)
		return plan_reopen(plan, bounds->good, PURPOSE_PARENT);
	if (plan->options.may_lay)
		return check_tests(bounds);
	if (own->signs & SIGN_VANISHED)
		return take_vanished(bounds, VANISHED_HIDING);
	return RULE_NEXT;
}

static bool is_lower_bound(const struct range *range, size_t commit)
{
	if (range->status[commit] != COMMIT_IS_GOOD ||
	    !range_has(range, commit, RANGE_ON_PATH))
		return false;
	for (size_t c = range->bad; c < range->end; c++) {
		if (range_has(range, c, RANGE_CANDIDATE) &&
		    graph_is_parent(range->graph, commit, c))
			return true;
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
	if (bounds->failure->fails_only_some && !plan->selecting)
		return 4;
	return plan_has_one_suspect(plan) ? 0 : 2;
}

enum rule_action rule_check_bounds(struct plan *plan)
{
	struct bounds bounds = { .plan = plan, .bad = plan->range.bad };
	const struct observation *whole;
	enum rule_action action;

	plan->new_test = NO_COMMIT;
	plan->result.rewrites_test = false;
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
	    plan_tally(plan, bounds.bad)->today.runs < runs_to_trust(&bounds))
		return plan_reopen(plan, bounds.bad, PURPOSE_COMPARE);
	for (const struct tally *t = plan->tallies; t; t = t->next) {
		bounds.good = t->commit;
		if (is_lower_bound(&plan->range, bounds.good) &&
		    (action = check_bounds(&bounds)) != RULE_NEXT)
			return action;
	}
	if (plan->new_test == NO_COMMIT || !plan_has_one_suspect(plan))
		return RULE_NEXT;
	return plan_end(plan, PLAN_NEW_TEST, NO_COMMIT);
}

enum rule_action bounds_try_parent(struct plan *plan, size_t parent,
				   bool says_the_same)
{
	const struct bounds bounds = { plan, parent, plan->range.bad,
				       plan_last_failure(plan,
							 plan->range.bad) };
	struct plan_layer layer = { .from = bounds.bad, .against = parent };
	const struct search_fact *files;
	struct runs mixed;

	if (has_tests_of_bad(&bounds) || plan->layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	files = plan_fact(plan, FACT_FILES, bounds.bad, parent);
	layer.with_build_files = files && files->build_files.nr &&
				 says_the_same;
	if (files && !files->tests.nr && !layer.with_build_files)
		return RULE_NEXT;
	if (!files || !try_mix(&bounds, parent, layer, &mixed))
		return RULE_STOP;
	return mixed.failures || (mixed.passes && !is_in_doubt(&mixed)) ?
		       plan_carry(plan, &layer) :
		       RULE_NEXT;
}

enum rule_action rule_carried_files_break(struct plan *plan)
{
	const struct plan_layer *layer = plan->layer + plan->layer_nr;
	const struct observation *seen = NULL;

	if (!plan->layer_nr || !(--layer)->pass)
		return RULE_NEXT;
	while (plan_each_run(plan, NO_COMMIT, &seen)) {
		if (seen->verdict == VERDICT_SKIP && seen->variant.laid &&
		    seen->counts && hunt(plan, layer, VANISHED_RENAMED))
			return RULE_STOP;
	}
	return RULE_NEXT;
}

/*
 * A search for a fix. Its bad commits are those that pass, so the rules of any
 * search apply; but a test also stops failing when it is deleted or weakened.
 */

/* The run of the suspect with that mix; or NULL, once it has been asked for. */
static const struct observation *run_mix(struct plan *plan,
					 const struct plan_layer *mix)
{
	const struct variant variant = layer_variant(mix);
	const struct observation *seen = NULL, *last = NULL;
	size_t runs = 0;

	while (plan_each_run(plan, mix->against, &seen)) {
		if (!seen->is_valid ||
		    !variants_have_same_files(&seen->variant, &variant))
			continue;
		if (seen->verdict != VERDICT_BAD)
			return seen;
		last = seen;
		runs++;
	}
	if (runs >= (plan->flaky ? (size_t)DEFAULT_CONFIRM : 1))
		return last;
	need_mix(plan, mix, mix->against, mix->against);
	return NULL;
}

enum rule_action rule_check_fix(struct plan *plan)
{
	struct plan_layer older = { .from = plan->range.good,
				    .against = plan->range.bad };
	const struct observation *run = plan_last_failure(plan, older.against);
	const struct search_fact *files;
	bool by_name;

	if (!plan->options.checks_fix || !run || older.from == NO_COMMIT ||
	    plan->layer_nr == MAX_LAYERS)
		return RULE_NEXT;
	files = plan_fact(plan, FACT_FILES, older.against, older.from);
	by_name = run->passes_by_name;
	if (!files || (files->tests.nr && !(run = run_mix(plan, &older))))
		return RULE_STOP;
	if (run->verdict == VERDICT_SKIP && !by_name &&
	    plan_has_one_suspect(plan)) {
		plan->new_test = older.against;
		return plan_end(plan, PLAN_NEW_TEST, NO_COMMIT);
	}
	if (run->verdict == VERDICT_BAD && !run->passes_by_name &&
	    files->build_files.nr && plan->options.hunts_tests) {
		older.with_build_files = true;
		if (!(run = run_mix(plan, &older)))
			return RULE_STOP;
	}
	return run->verdict == VERDICT_GOOD ? plan_carry(plan, &older) :
					      RULE_NEXT;
}
