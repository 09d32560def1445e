#ifndef PROBE_JUDGE_H
#define PROBE_JUDGE_H

#include "probe/probe-internal.h"

/* One run of a verdict step's command, and what is made of it. */

enum finding {
	FOUND_TIMEOUT,
	FOUND_ABORT_CODE,
	FOUND_SKIP_CODE,
	FOUND_OTHER_FAILURE, /* not the one that the patterns describe */
	FOUND_STATUS,
	FOUND_PASSED_ANSWER,
	FOUND_FAIL_MATCH,
	FOUND_PASS_MATCH,
	FOUND_NO_MATCH,
	FOUND_SLOW
};

struct judgement {
	enum verdict verdict; /* good for a run that counts as a pass */
	enum finding finding;
	int status;
};

/*
 * A job for one run, ready to be started; or NULL, with the probe aborted.
 * Runs that go on side by side need a `slot` each.
 */
struct job *judge_new_job(struct probe *probe, const struct step *step,
			  size_t slot);

/* Judge a run that is over, or that counts as having ended with `status`. */
int judge_run(struct probe *probe, const struct step *step,
	      const struct job *job, int status, struct judgement *judgement);

/* End the probe by a run that did not pass. `tally`, unless NULL, is added. */
void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, const struct judgement *judgement,
		    const char *tally);

/* Make the runs of --warmup, which only an error of ours can spoil. */
int judge_warm_up(struct probe *probe, const struct step *step);

#endif /* PROBE_JUDGE_H */
