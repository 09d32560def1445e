/* What the loop says while it runs, and in its result. */

#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "reduce/reduce-loop-internal.h"
#include "pool/time-limit.h"

/* Print a line once the best set has shrunk to this share, or after so long. */
#define NEWS_SHARE 0.9
#define QUIET_SECONDS 30

/* The cost is stated for one unit that matters, and for this many. */
#define MANY_UNITS 10

/*
 * Append the probes and the time that it takes if `needed` units matter, at the
 * pace of the first probe, and return the time.
 */
static double add_cost(struct strbuf *out, const struct reduce_loop *loop,
		       size_t needed, const char *noun)
{
	const struct probe_result *first = &loop->whole;
	double build = loop->shares_build ? 0 : first->build_seconds;
	double run = first->seconds - first->build_seconds;
	double confirm = (double)loop->reduction.options.confirm;
	double jobs = (double)loop->pool->nr;
	double probes = ceil(minimizer_cost(loop->options->units, needed)) + 2;
	double seconds = probes * (build + run) / log2(jobs + 1);

	if (confirm > 0)
		seconds += ((double)needed + 1) * (build + confirm * run) /
			   jobs;
	strbuf_addf(out, "%.0f%s (%s)", probes, noun, duration_text(seconds));
	return seconds;
}

void loop_show_start(struct reduce_loop *loop)
{
	const struct reduce_loop_options *options = loop->options;
	size_t many = options->units < MANY_UNITS ? options->units : MANY_UNITS;
	struct strbuf line = STRBUF_INIT;
	double seconds;

	note("%s has %zu %s%s, and fails: %s", options->whole_name,
	     options->units, options->unit_name, plural(options->units),
	     loop->whole.message ? loop->whole.message : loop->whole.reason);
	seconds = add_cost(&line, loop, 1, " probes");
	if (many > 1) {
		strbuf_addf(&line, " if 1 %s matters, or ", options->unit_name);
		seconds = add_cost(&line, loop, many, "");
		strbuf_addf(&line, " if %zu do", many);
	}
	note("expect about %s", line.buf);
	time_limit_suggest(loop->pool->session, seconds);
	loop->last_line = clock_now();
	loop->last_count = options->units;
	strbuf_release(&line);
}

void loop_show_progress(struct reduce_loop *loop, bool starts_confirming)
{
	const struct reduce_loop_options *options = loop->options;
	size_t count = loop->reduced->kept.count;

	if (!count || ((double)count > NEWS_SHARE * (double)loop->last_count &&
		       !starts_confirming &&
		       clock_now() - loop->last_line < QUIET_SECONDS))
		return;
	loop->last_line = clock_now();
	loop->last_count = count;
	note("[%" PRIu64 "] %zu of %zu %s%s left%s", loop->reduced->probes,
	     count, options->units, options->unit_name, plural(options->units),
	     starts_confirming ? ", confirming" : "");
}

/* " in 3 of 40 runs", if the test is flaky; else nothing. */
static const char *how_often(const struct reduction *reduction, size_t id)
{
	const struct reduction_tally *tally = &reduction->tally[id];

	if (!reduction->flaky)
		return "";
	return tempfmt(" in %" PRIu64 " of %" PRIu64 " runs", tally->hits,
		       tally->runs);
}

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
		"the test must fail when the problem shows, and exit 0 when it is gone");
	strvec_push(&result->hints,
		    "if yours does the reverse, give it --bad-when=pass");
	if (!loop->reduction.flaky)
		strvec_push(&result->hints,
			    "if it fails only now and then, add --flaky");
}

static void describe_empty(const struct reduce_loop *loop,
			   struct search_result *result)
{
	const struct reduce_loop_options *options = loop->options;
	const struct probe_result *empty = &loop->empty;
	const char *why = empty->message;

	if (empty->verdict == VERDICT_SKIP) {
		result->reason = xstrfmt("%s cannot be judged: %s",
					 options->empty_name, empty->reason);
		return;
	}
	result->reason = xstrfmt(
		"%s fails too%s, so no %s is to blame%s%s", options->empty_name,
		how_often(&loop->reduction, loop->reduction.empty),
		options->unit_name, why ? ": " : "", why ? why : "");
	strvec_push(
		&result->hints,
		"the test must fail only when the problem shows, and exit 0 otherwise");
	strvec_push(
		&result->hints,
		loop->pool->session->recipe.is_command ?
			"--fail-pattern=<pattern> picks out one failure among several" :
			"'test --fail-pattern=<pattern>' picks out one failure among several");
}

void loop_describe_result(const struct reduce_loop *loop,
			  struct search_result *result)
{
	const struct reduction *reduction = &loop->reduction;

	result->outcome = OUTCOME_NO_TRANSITION;
	if (reduction->state == REDUCTION_WHOLE_PASSES) {
		describe_whole(loop, result);
	} else if (reduction->state == REDUCTION_EMPTY_FAILS) {
		describe_empty(loop, result);
	} else if (reduction->state == REDUCTION_TOO_RARE) {
		result->outcome = OUTCOME_UNCONFIRMED;
		result->reason = xstrfmt(
			"%s failed%s, which is too seldom to shrink it by",
			loop->options->whole_name,
			how_often(reduction, reduction->whole));
		strvec_push(
			&result->hints,
			"if a run leaves something behind, such as a database, have the test remove it first");
	} else if (reduction->state == REDUCTION_INCONSISTENT) {
		result->outcome = OUTCOME_UNCONFIRMED;
		result->reason = xstrdup(
			"one candidate got two verdicts, so the test is flaky");
		strvec_push(
			&result->hints,
			"leave out --no-flaky to repeat each until its verdict can be trusted");
	} else if (loop->pool->session->time_limit.reached) {
		time_limit_describe(loop->pool->session, result);
	} else if (reduction->state != REDUCTION_FOUND) {
		result->outcome = loop->reduced->kept.count ?
					  OUTCOME_NARROWED :
					  OUTCOME_UNCONFIRMED;
		result->reason = xstrfmt(
			"stopped at the limit of %s, before the result was certain",
			count_text(loop->max_runs, "run"));
		strvec_push(
			&result->hints,
			"the same command goes on from here; --max-runs allows more runs");
	} else {
		result->outcome = OUTCOME_FOUND;
		if (reduction->flaky) {
			result->confidence = reduction->options.confidence;
			note("%s failed%s, and the result%s",
			     loop->options->whole_name,
			     how_often(reduction, reduction->whole),
			     how_often(reduction, reduction->best));
		}
		result->bad_rate = reduction->bad_rate;
		result->good_rate = reduction->good_rate;
	}
	if (result->outcome == OUTCOME_FOUND && loop->other_failures &&
	    loop->reduced->kept.count > 1)
		strvec_pushf(
			&result->hints,
			"%s failed in another way; --any-failure may shrink it further",
			count_text(loop->other_failures, "run"));
}
