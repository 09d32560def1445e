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
	MEMBER("verb", step_result, verb, STRING),
	MEMBER("command", step_result, command, STRING),
	MEMBER("line", step_result, line, COUNT),
	MEMBER_NAMED("state", step_result, state, step_state_names),
	MEMBER("status", step_result, status, COUNT),
	MEMBER("seconds", step_result, seconds, NUMBER),
	MEMBER("log", step_result, log, STRING),
	MEMBER("note", step_result, note, STRING),
	MEMBER("dir", step_result, dir, STRING),
	MEMBER("runs", step_result, runs, COUNT),
	MEMBER("failures", step_result, failures, COUNT),
	MEMBER("has_value", step_result, has_value, BOOL),
	MEMBER("value", step_result, value, NUMBER),
	MEMBER_END,
};

const struct member probe_result_members[] = {
	MEMBER("commit", probe_result, commit, OID),
	MEMBER_NAMED("verdict", probe_result, verdict, verdict_names),
	MEMBER("reason", probe_result, reason, STRING),
	MEMBER("hint", probe_result, hint, STRING),
	MEMBER("interrupted", probe_result, interrupted, BOOL),
	MEMBER("only_built", probe_result, only_built, BOOL),
	MEMBER_NAMED("answer", probe_result, answer, answer_names),
	MEMBER("fresh", probe_result, fresh, BOOL),
	MEMBER("cured", probe_result, needed_rebuild, BOOL),
	MEMBER("first_failure", probe_result, first_failure, STRINGS),
	MEMBER("repeat", probe_result, repeat, BOOL),
	MEMBER("checkout_failed", probe_result, checkout_failed, BOOL),
	MEMBER("hook_failed", probe_result, hook_failed, BOOL),
	MEMBER("build_failed", probe_result, build_failed, BOOL),
	MEMBER("setup_failed", probe_result, setup_failed, BOOL),
	MEMBER("deciding_step", probe_result, deciding_step, COUNT),
	MEMBER("tail", probe_result, tail, STRING),
	MEMBER("message", probe_result, message, STRING),
	MEMBER("output", probe_result, output, STRING),
	MEMBER_NAMED("judged_by", probe_result, judged_by, judged_by_names),
	MEMBER("failure_line", probe_result, failure_lines, STRINGS),
	MEMBER("place", probe_result, places, STRINGS),
	MEMBER("signature", probe_result, signature, COUNT),
	MEMBER_NAMED("tests", probe_result, tests.state, tests_state_names),
	MEMBER("runner", probe_result, tests.runner, STRING),
	MEMBER("run_failed", probe_result, tests.run_failed, BOOL),
	MEMBER("tests_cached", probe_result, tests.cached, BOOL),
	MEMBER("failed_test", probe_result, tests.failed, STRINGS),
	MEMBER("cutoff", probe_result, tests.cutoff, COUNT),
	MEMBER("crashed_test", probe_result, tests.crashed, STRING),
	MEMBER("unfinished", probe_result, tests.unfinished, STRINGS),
	MEMBER("cut_short", probe_result, tests.cut_short, BOOL),
	MEMBER("summaries", probe_result, tests.summaries, COUNT),
	MEMBER("last_stage", probe_result, tests.last_stage, STRING),
	MEMBER("passed_tests", probe_result, tests.passed, STRING),
	MEMBER("skipped_tests", probe_result, tests.skipped, STRING),
	MEMBER("wanted_tests", probe_result, tests.wanted, STRING),
	MEMBER("some_left_out", probe_result, tests.some_left_out, BOOL),
	MEMBER_NAMED("listed", probe_result, tests.listed, tests_listed_names),
	MEMBER("unlisted_failure", probe_result, tests.has_unlisted_failure,
	       BOOL),
	MEMBER("said", probe_result, tests.said, STRINGS),
	MEMBER("has_value", probe_result, has_value, BOOL),
	MEMBER("value_is_time", probe_result, value_is_time, BOOL),
	MEMBER("value", probe_result, value, NUMBER),
	MEMBER("unit", probe_result, unit, STRING),
	MEMBER("seconds", probe_result, seconds, NUMBER),
	MEMBER("build_seconds", probe_result, build_seconds, NUMBER),
	MEMBER("builds", probe_result, builds, COUNT),
	MEMBER("runs", probe_result, runs, COUNT),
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
