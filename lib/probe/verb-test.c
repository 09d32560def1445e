/* The "test" verb: run a command until enough attempts pass or fail. */

#include "base/compat.h"
#include "probe/probe-internal.h"

bool quorum_is_open(const struct step *step, uint64_t passes, uint64_t failures)
{
	return passes < step->min_passes &&
	       step->attempts - failures >= step->min_passes;
}

/* Returns whether it takes more runs to decide. */
static bool count_run(struct probe *probe, const struct step *step,
		      const struct job *job, enum finding finding)
{
	struct step_result *record = probe->record;
	enum verdict verdict = finding_verdict(step, finding);
	bool counts = verdict == VERDICT_GOOD || verdict == VERDICT_BAD;
	const char *tally = NULL;
	uint64_t passes;

	record->failures += verdict == VERDICT_BAD;
	record->status = (uint64_t)job->process.status;
	passes = ++record->runs - record->failures;
	if (job->asked)
		probe->result->answer = ANSWER_GIVEN;
	if (counts && quorum_is_open(step, passes, record->failures))
		return true;
	if (counts && step->attempts > 1) {
		tally = tempfmt("%" PRIu64 " of %" PRIu64 " %s, %" PRIu64
				" needed",
				passes, record->runs,
				step->bad_when_pass ? "failed" : "passed",
				step->min_passes);
		step_note(probe, "%s", tally);
	}
	judge_conclude(probe, step, job, finding, tally);
	return false;
}

void do_test(struct probe *probe, const struct step *step)
{
	bool more = !judge_warm_up(probe, step);

	while (more && !probe->pending.decided) {
		struct job *job = judge_new_job(probe, step, 0);
		enum finding finding;

		if (!job)
			return;
		job_watch_stdin(probe, job);
		if (!job_run(probe, job, step, NULL) &&
		    !job_lacked_terminal(probe, job) &&
		    (finding = judge_run(probe, step, job)) != FOUND_ERROR)
			more = count_run(probe, step, job, finding);
		job_release(probe, job);
	}
}
