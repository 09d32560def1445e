#include "base/compat.h"
#include "base/text.h"
#include "base/process.h"
#include "store/probe-result.h"

const char *const step_state_names[] = {
	"running",  "passed", "failed",	 "timed-out",
	"left-out", "cached", "waiting", NULL,
};

static const char *const answer_names[] = { "none", "given", "later", "undo",
					    NULL };

static const char *const judged_by_names[] = { "unrecorded", "status", "recipe",
					       NULL };

const struct member step_result_members[] = {
	MEMBER("verb", struct step_result, verb, MEMBER_STRING),
	MEMBER("command", struct step_result, command, MEMBER_STRING),
	MEMBER("line", struct step_result, line, MEMBER_COUNT),
	MEMBER_NAMED("state", struct step_result, state, step_state_names),
	MEMBER("status", struct step_result, status, MEMBER_COUNT),
	MEMBER("seconds", struct step_result, seconds, MEMBER_NUMBER),
	MEMBER("log", struct step_result, log, MEMBER_STRING),
	MEMBER("note", struct step_result, note, MEMBER_STRING),
	MEMBER("dir", struct step_result, dir, MEMBER_STRING),
	MEMBER("runs", struct step_result, runs, MEMBER_COUNT),
	MEMBER("failures", struct step_result, failures, MEMBER_COUNT),
	MEMBER("has_value", struct step_result, has_value, MEMBER_BOOL),
	MEMBER("value", struct step_result, value, MEMBER_NUMBER),
	MEMBER_END,
};

const struct member probe_result_members[] = {
	MEMBER("commit", struct probe_result, commit, MEMBER_OID),
	MEMBER_NAMED("verdict", struct probe_result, verdict, verdict_names),
	MEMBER("reason", struct probe_result, reason, MEMBER_STRING),
	MEMBER("hint", struct probe_result, hint, MEMBER_STRING),
	MEMBER("interrupted", struct probe_result, interrupted, MEMBER_BOOL),
	MEMBER("only_built", struct probe_result, only_built, MEMBER_BOOL),
	MEMBER_NAMED("answer", struct probe_result, answer, answer_names),
	MEMBER("fresh", struct probe_result, fresh, MEMBER_BOOL),
	MEMBER("cured", struct probe_result, needed_rebuild, MEMBER_BOOL),
	MEMBER("first_failure", struct probe_result, first_failure,
	       MEMBER_STRINGS),
	MEMBER("repeat", struct probe_result, repeat, MEMBER_BOOL),
	MEMBER("checkout_failed", struct probe_result, checkout_failed,
	       MEMBER_BOOL),
	MEMBER("hook_failed", struct probe_result, hook_failed, MEMBER_BOOL),
	MEMBER("build_failed", struct probe_result, build_failed, MEMBER_BOOL),
	MEMBER("setup_failed", struct probe_result, setup_failed, MEMBER_BOOL),
	MEMBER("deciding_step", struct probe_result, deciding_step,
	       MEMBER_COUNT),
	MEMBER("tail", struct probe_result, tail, MEMBER_STRING),
	MEMBER("message", struct probe_result, message, MEMBER_STRING),
	MEMBER("output", struct probe_result, output, MEMBER_STRING),
	MEMBER_NAMED("judged_by", struct probe_result, judged_by,
		     judged_by_names),
	MEMBER("failure_line", struct probe_result, failure_lines,
	       MEMBER_STRINGS),
	MEMBER("place", struct probe_result, places, MEMBER_STRINGS),
	MEMBER("signature", struct probe_result, signature, MEMBER_COUNT),
	MEMBER_NAMED("tests", struct probe_result, tests.state,
		     tests_state_names),
	MEMBER("runner", struct probe_result, tests.runner, MEMBER_STRING),
	MEMBER("run_failed", struct probe_result, tests.run_failed,
	       MEMBER_BOOL),
	MEMBER("tests_cached", struct probe_result, tests.cached, MEMBER_BOOL),
	MEMBER("failed_test", struct probe_result, tests.failed,
	       MEMBER_STRINGS),
	MEMBER("cutoff", struct probe_result, tests.cutoff, MEMBER_COUNT),
	MEMBER("crashed_test", struct probe_result, tests.crashed,
	       MEMBER_STRING),
	MEMBER("unfinished", struct probe_result, tests.unfinished,
	       MEMBER_STRINGS),
	MEMBER("cut_short", struct probe_result, tests.cut_short, MEMBER_BOOL),
	MEMBER("summaries", struct probe_result, tests.summaries, MEMBER_COUNT),
	MEMBER("last_stage", struct probe_result, tests.last_stage,
	       MEMBER_STRING),
	MEMBER("passed_tests", struct probe_result, tests.passed,
	       MEMBER_STRING),
	MEMBER("skipped_tests", struct probe_result, tests.skipped,
	       MEMBER_STRING),
	MEMBER("wanted_tests", struct probe_result, tests.wanted,
	       MEMBER_STRING),
	MEMBER("some_left_out", struct probe_result, tests.some_left_out,
	       MEMBER_BOOL),
	MEMBER_NAMED("listed", struct probe_result, tests.listed,
		     tests_listed_names),
	MEMBER("unlisted_failure", struct probe_result,
	       tests.has_unlisted_failure, MEMBER_BOOL),
	MEMBER("said", struct probe_result, tests.said, MEMBER_STRINGS),
	MEMBER("has_value", struct probe_result, has_value, MEMBER_BOOL),
	MEMBER("value_is_time", struct probe_result, value_is_time,
	       MEMBER_BOOL),
	MEMBER("value", struct probe_result, value, MEMBER_NUMBER),
	MEMBER("unit", struct probe_result, unit, MEMBER_STRING),
	MEMBER("seconds", struct probe_result, seconds, MEMBER_NUMBER),
	MEMBER("build_seconds", struct probe_result, build_seconds,
	       MEMBER_NUMBER),
	MEMBER("builds", struct probe_result, builds, MEMBER_COUNT),
	MEMBER("runs", struct probe_result, runs, MEMBER_COUNT),
	MEMBER_END,
};

const struct step_result *probe_result_step(const struct probe_result *result)
{
	uint64_t nr = result->deciding_step;

	return nr && nr <= result->step_nr ? &result->step[nr - 1] : NULL;
}

uint64_t probe_result_status(const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);

	return step ? step->status : 0;
}

const char *probe_result_place_text(const struct probe_result *result,
				    const char *place)
{
	for (size_t i = 0; *place && i < result->places.nr; i++) {
		const char *rest = after_prefix(result->places.v[i], place);

		if (rest && *rest == '\n')
			return rest + 1;
	}
	return NULL;
}

bool probe_result_does_not_build(const struct probe_result *result)
{
	return result->build_failed && !result->interrupted &&
	       !status_means_not_run((int)probe_result_status(result));
}

void probe_result_copy(struct probe_result *to, const struct probe_result *from)
{
	members_copy(probe_result_members, to, from);
	for (size_t i = 0; i < from->step_nr; i++)
		members_copy(step_result_members,
			     ARRAY_PUSH(to->step, to->step_nr, to->step_alloc),
			     &from->step[i]);
}

void probe_result_release(struct probe_result *result)
{
	for (size_t i = 0; i < result->step_nr; i++)
		members_release(step_result_members, &result->step[i]);
	free(result->step);
	members_release(probe_result_members, result);
	memset(result, 0, sizeof(*result));
}
