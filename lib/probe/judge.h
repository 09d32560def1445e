#ifndef PROBE_JUDGE_H
#define PROBE_JUDGE_H

#include "probe/probe-internal.h"

/* Turn one run of a verdict step's command into a verdict. */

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
 * Make the job for one run. Returns NULL if the probe is aborted. Runs that go
 * on at the same time need a different `slot` each.
 */
struct job *judge_new_job(struct probe *probe, const struct step *step,
			  size_t slot);

/* Judge a finished run, taking `status` as its exit status. Returns 0 or -1. */
int judge_run(struct probe *probe, const struct step *step,
	      const struct job *job, int status, struct judgement *judgement);

/*
 * Set the probe's verdict from a run that did not pass. `tally`, unless NULL,
 * is appended to the reason.
 */
void judge_conclude(struct probe *probe, const struct step *step,
		    const struct job *job, const struct judgement *judgement,
		    const char *tally);

/* Make the runs of --warmup, and ignore their results. Returns 0 or -1. */
int judge_warm_up(struct probe *probe, const struct step *step);

#endif /* PROBE_JUDGE_H */
