/* The "hammer" verb: run a command many times in parallel until it fails. */

#include "base/compat.h"
#include "base/event.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#define STUCK_SECONDS 2

/* One of the parallel copies. Its own log holds its latest run. */
struct slot {
	struct job *job;
	struct log *log;
};

struct hammer {
	struct probe *probe;
	const struct step *step;
	struct slot *slot;
	size_t slots;
	double began;
	uint64_t started, other_failures; /* counts of runs */

	/* The run to show: the deciding one, else the first other failure. */
	struct job *shown;
	struct judgement judgement;
	bool decided;

	bool warned;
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
	struct slot *slot = &hammer->slot[index];
	const char *path = tempfmt("%s.%" PRIu64, probe->log->path,
				   hammer->started);

	if (!slot->log && !(slot->log = log_open(path)))
		return probe_abort_for_log(probe, path);
	if (!(slot->job = judge_new_job(probe, hammer->step, index)))
		return -1;
	log_clear(slot->log);
	log_drop(slot->job->sink.log);
	slot->job->sink.log = log_share(slot->log);
	slot->job->skip_shell = true;
	hammer->started++;
	return job_start(probe, slot->job, hammer->step, NULL);
}

/* Make the slot's log the step's. The slot's next run gets a new one. */
static void keep_log(struct hammer *hammer, struct slot *slot)
{
	const char *path = hammer->probe->log->path;

	if (rename(slot->log->path, path) < 0)
		probe_abort_for_log(hammer->probe, path);
	log_drop(slot->log);
	slot->log = NULL;
}

static int finish_run(struct hammer *hammer, struct slot *slot)
{
	struct probe *probe = hammer->probe;
	struct job *job = slot->job;
	struct judgement judgement;
	bool other;

	/* Stop its children, or thousands of runs would pile them up. */
	job_stop(probe, job);
	if (judge_run(probe, hammer->step, job, job->process.status,
		      &judgement) < 0)
		return -1;
	slot->job = NULL;
	probe->record->runs++;
	other = judgement.finding == FOUND_OTHER_FAILURE;
	hammer->other_failures += other;
	if (judgement.verdict == VERDICT_GOOD || (other && hammer->shown)) {
		job_release(probe, job);
		return 0;
	}
	job_release(probe, hammer->shown);
	hammer->shown = job;
	hammer->judgement = judgement;
	hammer->decided = !other;
	keep_log(hammer, slot);
	return 0;
}

/* Keep the slots busy. Returns whether there is a run to wait for. */
static bool refill_slots(struct hammer *hammer)
{
	bool busy = false;

	for (size_t i = 0; i < hammer->slots; i++) {
		struct slot *slot = &hammer->slot[i];

		if (slot->job && slot->job->state != JOB_RUNNING &&
		    (finish_run(hammer, slot) < 0 || hammer->decided))
			return false;
		if (!slot->job && wants_more(hammer) &&
		    start_run(hammer, i) < 0)
			return false;
		busy |= slot->job != NULL;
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

static void empty_slots(struct hammer *hammer)
{
	bool has_log = hammer->shown != NULL;

	for (size_t i = 0; i < hammer->slots; i++) {
		if (hammer->slot[i].job)
			job_ask_to_end(hammer->probe, hammer->slot[i].job);
	}
	for (size_t i = 0; i < hammer->slots; i++) {
		struct slot *slot = &hammer->slot[i];

		if (slot->job)
			job_stop(hammer->probe, slot->job);
		job_release(hammer->probe, slot->job);
		if (slot->log && !has_log) {
			keep_log(hammer, slot);
			has_log = true;
		} else if (slot->log) {
			unlink(slot->log->path);
			log_drop(slot->log);
		}
	}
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
	probe->record->failures = hammer->decided &&
				  hammer->judgement.verdict == VERDICT_BAD;
	if (!probe->pending.decided &&
	    (hammer->decided || hammer->other_failures > runs / 2))
		judge_conclude(probe, hammer->step, hammer->shown,
			       &hammer->judgement, tally->buf);
}

void do_hammer(struct probe *probe, const struct step *step)
{
	struct hammer hammer = { .probe = probe, .step = step };

	hammer.slots = count_slots(step);
	hammer.slot = xcalloc(hammer.slots, sizeof(*hammer.slot));
	hammer.began = clock_now();
	while (refill_slots(&hammer)) {
		double deadline = NO_DEADLINE;

		warn_if_stuck(&hammer);
		/* A run may have ended while another one was being judged. */
		for (size_t i = 0; i < hammer.slots; i++) {
			const struct job *job = hammer.slot[i].job;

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
