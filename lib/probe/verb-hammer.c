/* The "hammer" verb: run a command many times in parallel until it fails. */

#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#define STUCK_SECONDS 2

struct hammer {
	struct probe *probe;
	const struct step *step;
	struct job **slot; /* the parallel runs, each with a log of its own */
	size_t slots;
	double began;
	uint64_t started, other_failures; /* counts of runs */

	/* The deciding run, else the first other failure, else the latest. */
	struct job *shown;
	enum finding finding;
	bool decided, warned;
};

static size_t count_slots(const struct step *step)
{
	uint64_t jobs = step->jobs;

#ifdef _SC_NPROCESSORS_ONLN
	if (!jobs && sysconf(_SC_NPROCESSORS_ONLN) > 0)
		jobs = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
#endif
	if (step->runs && step->runs < jobs)
		jobs = step->runs;
	return jobs ? (size_t)jobs : 1;
}

static bool wants_more(const struct hammer *hammer)
{
	const struct step *step = hammer->step;

	if (step->runs && hammer->started >= step->runs)
		return false;
	return !hammer->started || step->duration <= 0 ||
	       clock_now() - hammer->began < step->duration;
}

static int start_run(struct hammer *hammer, size_t index)
{
	struct probe *probe = hammer->probe;
	struct job *job = judge_new_job(probe, hammer->step, index);
	const char *path = tempfmt("%s.%" PRIu64, probe->log->path,
				   hammer->started++);
	struct log *log;

	if (!job)
		return -1;
	if (!(log = log_open(path))) {
		probe_abort_for_log(probe, path);
		job_release(probe, job);
		return -1;
	}
	log_drop(job->sink.log);
	job->sink.log = log;
	job->skip_shell = true;
	hammer->slot[index] = job;
	return job_start(probe, job, hammer->step, NULL);
}

/* Stop a run; then drop it with its log, or the one that it is shown for. */
static void retire(struct hammer *hammer, struct job *job, bool shows)
{
	struct job *dropped = shows ? hammer->shown : job;

	job_stop(hammer->probe, job);
	if (shows)
		hammer->shown = job;
	if (dropped)
		unlink(dropped->sink.log->path);
	job_release(hammer->probe, dropped);
}

static int finish_run(struct hammer *hammer, size_t index)
{
	struct job *job = hammer->slot[index];
	enum finding finding;
	bool shows;

	/* Stop its children, or thousands of runs would pile them up. */
	job_stop(hammer->probe, job);
	finding = judge_run(hammer->probe, hammer->step, job);
	if (finding == FOUND_ERROR)
		return -1;
	hammer->slot[index] = NULL;
	hammer->probe->record->runs++;
	hammer->decided = finding != FOUND_OTHER_FAILURE &&
			  finding_verdict(hammer->step, finding) !=
				  VERDICT_GOOD;
	shows = hammer->decided || !hammer->other_failures;
	if (shows)
		hammer->finding = finding;
	retire(hammer, job, shows);
	hammer->other_failures += finding == FOUND_OTHER_FAILURE;
	return 0;
}

/* Keep the slots busy. Returns whether there is a run to wait for. */
static bool refill_slots(struct hammer *hammer)
{
	struct job **slot = hammer->slot;
	bool busy = false;

	for (size_t i = 0; i < hammer->slots; i++) {
		if (slot[i] && slot[i]->state != JOB_RUNNING &&
		    (finish_run(hammer, i) < 0 || hammer->decided))
			return false;
		if (!slot[i] && wants_more(hammer) && start_run(hammer, i) < 0)
			return false;
		busy |= slot[i] != NULL;
	}
	return busy && !hammer->probe->pending.decided;
}

/* Keep waiting for a slow run: any verdict on it would be a guess. */
static void warn_if_stuck(struct hammer *hammer)
{
	const struct step *step = hammer->step;

	if (hammer->warned || step->timeout > 0 || step->duration <= 0 ||
	    clock_now() < hammer->began + step->duration +
				  fmax(step->duration, STUCK_SECONDS))
		return;
	hammer->warned = true;
	warning("hammer is still waiting for a run, long after its time ran out");
	hint("if the bug is a hang, add --timeout=<duration> --on-timeout=bad");
}

/* Stop the runs, and make the log of the one that is shown the step's. */
static void empty_slots(struct hammer *hammer)
{
	const char *path = hammer->probe->log->path;

	for (size_t i = 0; i < hammer->slots; i++) {
		if (hammer->slot[i])
			job_ask_to_end(hammer->probe, hammer->slot[i]);
	}
	for (size_t i = 0; i < hammer->slots; i++) {
		if (hammer->slot[i])
			retire(hammer, hammer->slot[i], !hammer->shown);
	}
	if (hammer->shown && rename(hammer->shown->sink.log->path, path) < 0)
		probe_abort_for_log(hammer->probe, path);
}

static void conclude(struct hammer *hammer)
{
	struct probe *probe = hammer->probe;
	uint64_t runs = probe->record->runs;
	struct strbuf *tally = strbuf_temp();

	strbuf_addf(tally, "%s, %s, %s", count_text(runs, "run"),
		    count_text(hammer->slots, "job"),
		    duration_text(clock_now() - hammer->began));
	if (hammer->other_failures)
		strbuf_addf(tally, ", %" PRIu64 " failed differently",
			    hammer->other_failures);
	step_note(probe, "%s", tally->buf);
	probe->record->failures =
		finding_verdict(hammer->step, hammer->finding) == VERDICT_BAD;
	if (!probe->pending.decided &&
	    (hammer->decided || hammer->other_failures > runs / 2))
		judge_conclude(probe, hammer->step, hammer->shown,
			       hammer->finding, tally->buf);
}

void do_hammer(struct probe *probe, const struct step *step)
{
	struct hammer hammer = { .probe = probe, .step = step };

	hammer.slots = count_slots(step);
	hammer.slot = xcalloc(hammer.slots, sizeof(struct job *));
	hammer.began = clock_now();
	while (refill_slots(&hammer)) {
		double deadline = NO_DEADLINE;

		warn_if_stuck(&hammer);
		/* A run may have ended while another one was being judged. */
		for (size_t i = 0; i < hammer.slots; i++) {
			const struct job *job = hammer.slot[i];

			if (job && job->state != JOB_RUNNING)
				deadline = 0;
		}
		if (jobs_serve(probe, deadline) < 0)
			break;
	}
	empty_slots(&hammer);
	conclude(&hammer);
	job_release(probe, hammer.shown);
	free(hammer.slot);
}
