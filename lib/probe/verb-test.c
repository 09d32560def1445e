/* The "test" verb: run a command until enough attempts pass or fail. */

#include "base/compat.h"
#include "probe/quorum.h"
#include "probe/probe-internal.h"

static void count(struct probe *probe, const struct step *step,
		  const struct job *job, const struct judgement *judgement,
		  struct quorum *quorum, enum quorum_state *state)
{
	char *tally;

	*state = quorum_count(quorum, judgement->verdict == VERDICT_GOOD);
	probe->record->failures = quorum->failures;
	if (*state == QUORUM_OPEN)
		return;
	tally = xstrfmt("%" PRIu64 " of %" PRIu64 " %s, %" PRIu64 " needed",
			quorum->passes, quorum->passes + quorum->failures,
			step->bad_when_pass ? "failed" : "passed",
			quorum->needed);
	if (quorum->attempts > 1)
		step_note(probe, "%s", tally);
	if (*state == QUORUM_MISSED)
		judge_conclude(probe, step, job, judgement,
			       quorum->attempts > 1 ? tally : NULL);
	else
		judge_keep_lines(probe, step, job, judgement);
	free(tally);
}

void do_test(struct probe *probe, const struct step *step)
{
	struct quorum quorum = { step->attempts, step->min_passes, 0, 0 };
	enum quorum_state state = QUORUM_OPEN;

	judge_warm_up(probe, step);
	while (state == QUORUM_OPEN && !probe->pending.decided) {
		struct job *job = judge_new_job(probe, step, 0);
		struct judgement judgement;

		if (job)
			job_watch_stdin(probe, job);
		if (job && !job_run(probe, job, step, NULL) &&
		    !job_lacked_terminal(probe, job) &&
		    !judge_run(probe, step, job, job->process.status,
			       &judgement)) {
			probe->record->runs++;
			if (job->asked)
				probe->result->answer = ANSWER_GIVEN;
			probe->record->status = (uint64_t)judgement.status;
			if (judgement.verdict == VERDICT_GOOD ||
			    judgement.verdict == VERDICT_BAD)
				count(probe, step, job, &judgement, &quorum,
				      &state);
			else
				judge_conclude(probe, step, job, &judgement,
					       NULL);
		}
		job_release(probe, job);
	}
}
