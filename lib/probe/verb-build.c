/* The "build" verb: take the artifacts from the cache, fetch them, or build. */

#include "base/compat.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

/* A failed fetch is a miss, unless its command could not be run at all. */
static int judge_fetch(struct probe *probe, const struct step *step,
		       const struct job *job, bool last)
{
	int code = job->process.status;
	bool cannot_run = status_means_not_run(code);

	if (job->state == JOB_ENDED && !code)
		return 1;
	if (!cannot_run && (step->command || !last))
		return 0;
	probe->record->status = (uint64_t)code;
	if (job->state == JOB_TIMED_OUT) {
		verdict_set_timeout(probe, step, job);
		return -1;
	}
	verdict_set(probe, cannot_run ? VERDICT_ABORT : VERDICT_SKIP,
		    "%s: --fetch gave %s",
		    cannot_run ? "cannot fetch" : "nothing is prebuilt",
		    status_describe(code));
	verdict_set_hint(
		probe,
		cannot_run ? HINT_CANNOT_RUN :
			     "give the step a command, to build such commits");
	verdict_quote_output(probe, job, true);
	return -1;
}

/* Returns 1 if every artifact was fetched, 0 after a miss, or -1. */
static int fetch_once(struct probe *probe, const struct step *step,
		      const struct artifacts *artifacts, bool last)
{
	struct job *job;
	int got;

	/* Old artifacts or a partial download must not count as fetched. */
	if (artifacts_begin_replace(artifacts, probe) < 0)
		return -1;
	job = job_new(probe);
	job->timeout = step->timeout;
	got = job_run(probe, job, step, step->fetch);
	if (!got)
		got = judge_fetch(probe, step, job, last);
	job_release(probe, job);
	if (got > 0 && artifacts_missing(artifacts)) {
		if (last && !step->command)
			verdict_set(
				probe, VERDICT_SKIP,
				"nothing is prebuilt: --fetch did not make '%s'",
				artifacts_missing(artifacts));
		got = probe->pending.decided ? -1 : 0;
	}
	/* Store them now, before the user's files are put back among them. */
	if (got > 0)
		artifacts_store(artifacts, probe, true);
	return artifacts_end_replace(artifacts, probe, got <= 0) < 0 ? -1 : got;
}

static int fetch(struct probe *probe, const struct step *step,
		 const struct artifacts *artifacts)
{
	int got = 0;

	/* A prebuilt commit lacks our changes to the tree, so build instead. */
	if (!step->fetch || (step->command &&
			     (probe->altered || edit_count(probe->setup.tree))))
		return 0;
	if (probe->patched) {
		verdict_set(probe, VERDICT_ABORT,
			    "a part of a commit cannot be fetched");
		verdict_set_hint(probe, "give the step a command that builds");
		return -1;
	}
	for (uint64_t i = 0; !got && i <= step->retries; i++)
		got = fetch_once(probe, step, artifacts, i == step->retries);
	return got;
}

static void build(struct probe *probe, const struct step *step,
		  const struct artifacts *artifacts)
{
	const char *missing;

	probe->result->builds = 1;
	if (setup_run(probe, step) < 0)
		return;
	missing = artifacts_missing(artifacts);
	if (missing) {
		setup_fail(probe, step, "did not make its artifact '%s'",
			   missing);
		verdict_set_hint(
			probe,
			"give --artifact as a path from the top of the work tree");
	} else {
		artifacts_store(artifacts, probe, probe->fresh);
	}
}

void do_build(struct probe *probe, const struct step *step)
{
	struct artifacts artifacts;
	int got;

	if (artifacts_init(&artifacts, probe, step) < 0)
		goto out;
	got = artifacts_restore(&artifacts, probe);
	if (!got && (got = fetch(probe, step, &artifacts)) > 0)
		step_note(probe, "fetched");
	if (got > 0)
		probe->record->state = STEP_CACHED;
	else if (!got)
		build(probe, step, &artifacts);
out:
	artifacts_release(&artifacts);
}
