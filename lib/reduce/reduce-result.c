#include "base/compat.h"
#include "base/alloc.h"
#include "base/text.h"
#include "reduce/reduce-loop-internal.h"

static void describe_whole(const struct reduce_loop *loop,
			   struct search_result *result)
{
	const char *name = loop->options->whole_name;

	if (loop->whole.verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s", name,
					 loop->whole.reason);
		if (loop->whole.hint)
			strvec_push(&result->hints, loop->whole.hint);
		return;
	}
	result->reason = xstrfmt(
		"%s does not fail, so there is nothing to shrink", name);
	strvec_push(
		&result->hints,
		"the test must fail (exit 1) when the problem shows, and pass (exit 0) when it is gone; 'test --bad-when=pass' turns that round");
	if (!loop->reduction.flaky)
		strvec_push(&result->hints,
			    "if it fails only now and then, add --flaky");
}

static void describe_empty(const struct reduce_loop *loop,
			   struct search_result *result)
{
	const struct reduce_loop_options *options = loop->options;
	const struct probe_result *empty = &loop->empty;
	const char *why = empty->message ? empty->message : empty->reason;

	if (empty->verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s",
					 options->empty_name, empty->reason);
		return;
	}
	result->reason = xstrfmt("%s fails too, so no %s is to blame%s%s",
				 options->empty_name, options->unit_name,
				 why ? ": " : "", why ? why : "");
	strvec_push(
		&result->hints,
		"the test must fail (exit 1) only when the problem shows, and pass (exit 0) when it is gone; 'test --fail-pattern=<pattern>' picks out one failure");
}

void reduce_loop_describe(const struct reduce_loop *loop,
			  struct search_result *result)
{
	const struct reduction *reduction = &loop->reduction;

	result->outcome = OUTCOME_NO_TRANSITION;
	if (reduction->state == REDUCTION_WHOLE_PASSES) {
		describe_whole(loop, result);
	} else if (reduction->state == REDUCTION_EMPTY_FAILS) {
		describe_empty(loop, result);
	} else if (reduction->state == REDUCTION_WAVERS) {
		result->outcome = OUTCOME_UNCONFIRMED;
		result->reason =
			xstrdup("the recipe gave one candidate two verdicts");
		strvec_push(
			&result->hints,
			"without --no-flaky, each is repeated until its verdict can be trusted");
	} else if (reduction->state != REDUCTION_FOUND) {
		result->outcome = loop->reduced->kept.count ?
					  OUTCOME_NARROWED :
					  OUTCOME_UNCONFIRMED;
		result->reason =
			xstrfmt("stopped at the limit of %" PRIu64
				" run%s, before the result was certain",
				loop->max_runs, plural(loop->max_runs));
		strvec_push(&result->hints, "allow more with --max-runs");
	} else {
		result->outcome = OUTCOME_FOUND;
		if (reduction->flaky)
			result->confidence = reduction->options.confidence;
		result->bad_rate = reduction->bad_rate;
		result->good_rate = reduction->good_rate;
	}
	if (result->outcome == OUTCOME_FOUND && loop->other_failures &&
	    loop->reduced->kept.count > 1)
		strvec_pushf(
			&result->hints,
			"%" PRIu64
			" run%s failed with another message and did not count; --any-failure may shrink it further",
			loop->other_failures, plural(loop->other_failures));
}
