#include "base/compat.h"
#include "base/alloc.h"
#include "base/text.h"
#include "reduce/reduce-loop-internal.h"

static void describe_whole(const struct shrink *shrink,
			   struct search_stop *stop)
{
	const char *name = shrink->options->whole_name;

	if (shrink->whole.verdict == VERDICT_SKIP) {
		stop->reason = xstrfmt("%s cannot be judged: %s", name,
				       shrink->whole.reason);
		if (shrink->whole.hint)
			strvec_push(&stop->hints, shrink->whole.hint);
		return;
	}
	stop->reason = xstrfmt(
		"%s does not fail, so there is nothing to shrink", name);
	strvec_push(
		&stop->hints,
		"the test must fail (exit 1) when the problem shows, and pass (exit 0) when it is gone; 'test --bad-when=pass' turns that round");
	if (!shrink->reduction.flaky)
		strvec_push(&stop->hints,
			    "if it fails only now and then, add --flaky");
}

static void describe_empty(const struct shrink *shrink,
			   struct search_stop *stop)
{
	const struct shrink_options *options = shrink->options;
	const struct probe_result *empty = &shrink->empty;
	const char *why = empty->message ? empty->message : empty->reason;

	if (empty->verdict == VERDICT_SKIP) {
		stop->reason = xstrfmt("%s cannot be judged: %s",
				       options->empty_name, empty->reason);
		return;
	}
	stop->reason = xstrfmt("%s fails too, so no %s is to blame%s%s",
			       options->empty_name, options->unit_name,
			       why ? ": " : "", why ? why : "");
	strvec_push(
		&stop->hints,
		"the test must fail (exit 1) only when the problem shows, and pass (exit 0) when it is gone; 'test --fail-pattern=<pattern>' picks out one failure");
}

void shrink_describe(const struct shrink *shrink, struct search_stop *stop)
{
	const struct reduction *reduction = &shrink->reduction;

	stop->outcome = OUTCOME_NO_TRANSITION;
	if (reduction->state == REDUCTION_WHOLE_PASSES) {
		describe_whole(shrink, stop);
	} else if (reduction->state == REDUCTION_EMPTY_FAILS) {
		describe_empty(shrink, stop);
	} else if (reduction->state == REDUCTION_WAVERS) {
		stop->outcome = OUTCOME_UNCONFIRMED;
		stop->reason =
			xstrdup("the recipe gave one candidate two verdicts");
		strvec_push(
			&stop->hints,
			"without --no-flaky, each is repeated until its verdict can be trusted");
	} else if (reduction->state != REDUCTION_FOUND) {
		stop->outcome = shrink->result->kept.count ?
					OUTCOME_NARROWED :
					OUTCOME_UNCONFIRMED;
		stop->reason = xstrfmt("stopped at the limit of %" PRIu64
				       " run%s, before the result was certain",
				       shrink->max_runs,
				       plural(shrink->max_runs));
		strvec_push(&stop->hints, "allow more with --max-runs");
	} else {
		stop->outcome = OUTCOME_FOUND;
		if (reduction->flaky)
			stop->confidence = reduction->options.confidence;
		stop->bad_rate = reduction->bad_rate;
		stop->good_rate = reduction->good_rate;
	}
	if (stop->outcome == OUTCOME_FOUND && shrink->other_failures &&
	    shrink->result->kept.count > 1)
		strvec_pushf(
			&stop->hints,
			"%" PRIu64
			" run%s failed with another message and did not count; --any-failure may shrink it further",
			shrink->other_failures, plural(shrink->other_failures));
}
