/* The "service" verb: start a server, wait until it is ready, and watch it. */

#include "base/compat.h"
#include "base/event.h"
#include "base/units.h"
#include "probe/probe-internal.h"
#include "judge/last-words.h"

#define FIRST_PAUSE 0.005
#define LONGEST_PAUSE 0.25

/* How long a server may take to die after its last client saw it fail. */
#define DYING_SECONDS 0.05

/* A server that put itself in the background is alive while its group is. */
static bool has_died(struct probe *probe, struct job *job)
{
	return job->state != JOB_RUNNING &&
	       (job->process.status || !job_is_alive(probe, job));
}

/* Whether --ready succeeds by `deadline`: 1 or 0, or -1. */
static int ask_ready(struct probe *probe, const struct step *step,
		     double deadline)
{
	struct job *job = job_new(probe);
	int ret;

	job->timeout = fmax(deadline - clock_now(), FIRST_PAUSE);
	ret = job_run(probe, job, step, step->ready);
	if (!ret && job->state == JOB_ENDED)
		ret = !job->process.status;
	if (!ret && job->process.status == STATUS_NOT_FOUND)
		ret = job_fail(probe, job, VERDICT_ABORT,
			       tempfmt("the --ready command '%s' was not found",
				       step->ready),
			       "check its spelling, and PATH");
	job_release(probe, job);
	return ret;
}

static int wait_until_ready(struct probe *probe, const struct step *step,
			    struct job *job)
{
	double deadline = clock_now() + step->timeout;
	double pause = FIRST_PAUSE, next = 0;
	const char *advice = NULL;

	for (;;) {
		bool seen = !step->ready_pattern || job->sink.scan.pass.line;
		int ready = seen && !step->ready;

		if (seen && step->ready && clock_now() >= next) {
			ready = ask_ready(probe, step, deadline);
			next = clock_now() + pause;
			pause = fmin(pause * 1.5, LONGEST_PAUSE);
		}
		if (ready < 0)
			return -1;
		if (has_died(probe, job))
			break;
		if (ready)
			return 0;
		if (clock_now() >= deadline) {
			job_catch_up(job);
			probe->pending.setup_failed = step->on_timeout !=
						      REACT_BAD;
			return verdict_set_timeout(probe, step, job);
		}
		if (jobs_serve(probe, seen ? fmin(next, deadline) : deadline))
			return -1;
	}
	probe->record->status = (uint64_t)job->process.status;
	if (!job->process.status)
		advice = "keep the server in the foreground";
	else if (!step->skip_on_error)
		advice =
			"to skip the commits where it does not start, write 'service --skip-on-error'";
	return job_fail(probe, job, setup_note_failure(probe, step),
			tempfmt("service ended with %s before it was ready",
				status_describe(job->process.status)),
			advice);
}

void do_service(struct probe *probe, const struct step *step)
{
	struct job *job;

	/* Without a server, a client may wait for ever. */
	if (step->ready &&
	    ask_ready(probe, step, clock_now() + fmin(step->timeout / 2, 2)) >
		    0)
		probe_abort(
			probe,
			"--ready succeeds before the service has started",
			"some other server would answer for this commit: stop it, or use another\n"
			"port, or a socket in $BISECTX_TMP");
	if (probe->pending.decided)
		return;
	job = job_new(probe);
	job->timeout = NO_DEADLINE;
	job->sink.scan.pass.pattern = step->ready_pattern;
	if (job_start(probe, job, step, NULL) < 0 ||
	    wait_until_ready(probe, step, job) < 0) {
		job_stop(probe, job);
		job_release(probe, job);
		return;
	}
	job->sink.scan.pass.pattern = NULL;
	job->serving = true;
	job->was_ready = step->ready || step->ready_pattern;
}

void service_stop(struct probe *probe, size_t line)
{
	for (struct job *job = probe->jobs; job; job = job->next) {
		if (job->serving && job->line == line) {
			job->serving = false;
			job_stop(probe, job);
			job_release(probe, job);
			return;
		}
	}
}

static bool has_services(const struct probe *probe)
{
	for (const struct job *job = probe->jobs; job; job = job->next) {
		if (job->serving)
			return true;
	}
	return false;
}

static struct job *find_dead(struct probe *probe)
{
	for (struct job *job = probe->jobs; job; job = job->next) {
		if (job->serving && !job->reported_dead && has_died(probe, job))
			return job;
	}
	return NULL;
}

static const char *describe_death(const struct probe *probe,
				  const struct job *job)
{
	return tempfmt("the service on line %zu died with %s; its log is '%s'",
		       probe->setup.recipe->line[job->line].line,
		       status_describe(job->process.status),
		       job->sink.log->path);
}

static int abort_for_death(struct probe *probe, const struct job *job)
{
	pending_verdict_release(&probe->pending);
	probe->pending.setup_failed = true;
	return job_fail(
		probe, job, VERDICT_ABORT, describe_death(probe, job),
		"the commit cannot be tested without its server;\n"
		"keep the server in the foreground, and give it a --ready");
}

int services_require(struct probe *probe)
{
	const struct job *dead;

	if (has_services(probe) && jobs_serve(probe, 0) < 0)
		return -1;
	dead = find_dead(probe);
	return dead ? abort_for_death(probe, dead) : 0;
}

/* These signals come from outside, as when memory runs out: not a crash. */
static bool was_killed(const struct job *job)
{
	int sig = job->process.status - EXIT_SIGNAL(0);

	return sig == SIGKILL || sig == SIGTERM || sig == SIGHUP ||
	       sig == SIGINT;
}

static void warn_of_death(struct probe *probe, struct job *job)
{
	char *tail = failure_tail(probe_mask(probe, job->sink.scan.recent.buf));
	const char *text = describe_death(probe, job);
	struct pending_verdict *pending = &probe->pending;

	job->reported_dead = true;
	/* A repeat would not start it again. */
	if (job->line < probe->repeat_line)
		probe->built.set = false;
	warning("%s%s%s", text, tail ? ", and ends with:\n" : "",
		tail ? tail : "");
	step_note(probe, "a service died");
	if (pending->decided)
		xstrset(&pending->reason,
			tempfmt("%s; %s", pending->reason, text));
	free(tail);
}

void services_report_deaths(struct probe *probe)
{
	bool failed = probe->pending.decided;
	double deadline = clock_now() + (failed ? DYING_SECONDS : 0);
	struct job *dead;

	if (!has_services(probe) ||
	    (failed && probe->pending.verdict == VERDICT_ABORT))
		return;
	do {
		if (jobs_serve(probe, deadline) < 0)
			return;
	} while (!find_dead(probe) && clock_now() < deadline);
	while ((dead = find_dead(probe))) {
		/* Blame the commit only if a ready server has crashed. */
		if (!dead->was_ready || (failed && was_killed(dead))) {
			abort_for_death(probe, dead);
			return;
		}
		warn_of_death(probe, dead);
	}
}
