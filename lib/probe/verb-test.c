/* The "test" verb: run a command until enough attempts pass or fail. */

#include "base/compat.h"
#include "probe/probe-internal.h"
#include "probe/quorum.h"

enum quorum_state quorum_count(struct quorum *quorum, bool passed)
{
	if (passed)
		quorum->passes++;
	else
		quorum->failures++;
	if (quorum->passes >= quorum->needed)
		return QUORUM_MET;
	if (quorum->attempts - quorum->failures < quorum->needed)
		return QUORUM_MISSED;
	return QUORUM_OPEN;
}

/* Returns whether it takes more runs to decide. */
static bool count_run(struct probe *probe, const struct step *step,
		      const struct job *job, const struct judgement *judgement,
		      struct quorum *quorum)
{
	enum quorum_state state = QUORUM_MISSED;
	const char *tally = NULL;

	probe->record->runs++;
	probe->record->status = (uint64_t)judgement->status;
	if (job->asked)
		probe->result->answer = ANSWER_GIVEN;
	if (judgement->verdict == VERDICT_GOOD ||
	    judgement->verdict == VERDICT_BAD) {
		state = quorum_count(quorum,
				     judgement->verdict == VERDICT_GOOD);
		probe->record->failures = quorum->failures;
		if (state != QUORUM_OPEN && quorum->attempts > 1) {
			tally = tempfmt("%" PRIu64 " of %" PRIu64
					" %s, %" PRIu64 " needed",
					quorum->passes,
					quorum->passes + quorum->failures,
					step->bad_when_pass ? "failed" :
							      "passed",
					quorum->needed);
			step_note(probe, "%s", tally);
		}
	}
	if (state == QUORUM_MISSED)
		judge_conclude(probe, step, job, judgement, tally);
	else if (state == QUORUM_MET)
		judge_keep_lines(probe, step, job, judgement);
	return state == QUORUM_OPEN;
}

void do_test(struct probe *probe, const struct step *step)
{
	struct quorum quorum = { step->attempts, step->min_passes, 0, 0 };
	bool more = !judge_warm_up(probe, step);

	while (more && !probe->pending.decided) {
		struct job *job = judge_new_job(probe, step, 0);
		struct judgement judgement;

		if (!job)
			return;
		job_watch_stdin(probe, job);
		if (!job_run(probe, job, step, NULL) &&
		    !job_lacked_terminal(probe, job) &&
		    !judge_run(probe, step, job, job->process.status,
			       &judgement))
			more = count_run(probe, step, job, &judgement, &quorum);
		job_release(probe, job);
	}
}
