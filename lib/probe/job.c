#include "base/compat.h"
#include "base/event.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#define TICK_SECONDS 0.2

/* How often a followed file is read, and a missing port is opened again. */
#define REREAD_SECONDS 0.01

static void forget_group(struct probe *probe, struct job *job)
{
	if (job->group && tree_forget_group(probe->setup.tree, job->group) < 0)
		probe_abort_last_error(probe);
	job->group = 0;
}

bool job_is_alive(struct probe *probe, struct job *job)
{
	if (job->group && job->process.ended && !group_is_alive(job->group))
		forget_group(probe, job);
	return job->group != 0;
}

static bool has_open_pipe(const struct job *job)
{
	for (size_t i = 0; i < job->output_nr; i++) {
		if (job->output[i].kind == OUTPUT_PIPE &&
		    job->output[i].fd >= 0)
			return true;
	}
	return false;
}

static void read_outputs(struct job *job)
{
	for (size_t i = 0; i < job->output_nr; i++)
		output_read(&job->output[i], &job->sink);
}

void job_catch_up(struct job *job)
{
	read_outputs(job);
	for (size_t i = 0; i < job->output_nr; i++)
		scan_finish(&job->sink.scan, &job->output[i].text);
	log_flush(job->sink.log);
	if (job->sink.copy)
		log_flush(job->sink.copy);
}

static void job_free(struct probe *probe, struct job *job)
{
	struct job **link = &probe->jobs;

	while (*link && *link != job)
		link = &(*link)->next;
	*link = job->next;
	for (size_t i = 0; i < job->output_nr; i++)
		output_close(&job->output[i], &job->sink);
	log_drop(job->sink.log);
	log_drop(job->sink.copy);
	scan_release(&job->sink.scan);
	process_release(&job->process);
	free(job->empty_stdin);
	free(job);
}

static double job_deadline(const struct job *job)
{
	if (job->state != JOB_RUNNING || !job->group || job->timeout <= 0)
		return NO_DEADLINE;
	return job->started + job->timeout;
}

/* Note which jobs have ended or run out of time, and say if any has. */
static bool update_states(struct probe *probe)
{
	bool changed = false;

	for (struct job *job = probe->jobs; job; job = job->next) {
		if (job->state != JOB_RUNNING || !job->process.pid)
			continue;
		if (process_has_ended(&job->process))
			job->state = JOB_ENDED;
		else if (clock_now() >= job_deadline(job))
			job->state = JOB_TIMED_OUT;
		else
			continue;
		job->seconds = clock_now() - job->started;
		if (job->state == JOB_ENDED) {
			job_catch_up(job);
			job_return_terminal(job);
		}
		changed = true;
	}
	return changed;
}

static void tick(struct probe *probe)
{
	const struct probe_observer *observer = &probe->setup.observer;

	if (clock_now() < probe->last_tick + TICK_SECONDS)
		return;
	probe->last_tick = clock_now();
	for (struct job *job = probe->jobs; job; job = job->next) {
		for (size_t i = 0; i < job->output_nr; i++)
			output_tick(&job->output[i], &job->sink);
		log_flush(job->sink.log);
	}
	tree_note_activity(probe->setup.tree);
	if (observer->tick && !terminal_borrower() && !probe->prompting)
		observer->tick(observer->data);
}

/* List what to poll in `probe->poll`, and bring `*deadline` forward. */
static size_t fill_poll_list(struct probe *probe, double *deadline)
{
	size_t nr = 0;

	for (struct job *job = probe->jobs; job; job = job->next) {
		*deadline = fmin(*deadline, job_deadline(job));
		for (size_t i = 0; i < job->output_nr; i++) {
			struct pollfd *entry = ARRAY_PUSH(probe->poll, nr,
							  probe->poll_alloc);

			entry->fd = output_poll_fd(&job->output[i]);
			entry->events = POLLIN;
			if (output_needs_timer(&job->output[i]))
				*deadline = fmin(*deadline,
						 clock_now() + REREAD_SECONDS);
		}
	}
	return nr;
}

static int serve_once(struct probe *probe, double deadline)
{
	size_t nr;

	/* Another wait may have consumed the SIGCHLD, so check first. */
	if (update_states(probe))
		deadline = 0;
	deadline = fmin(deadline, probe->last_tick + TICK_SECONDS);
	nr = fill_poll_list(probe, &deadline);
	if (event_wait(probe->poll, nr, deadline) < 0)
		return probe_abort_last_error(probe);
	nr = 0;
	for (struct job *job = probe->jobs; job; job = job->next) {
		for (size_t i = 0; i < job->output_nr; i++) {
			if (probe->poll[nr++].revents ||
			    output_needs_timer(&job->output[i]))
				output_read(&job->output[i], &job->sink);
		}
	}
	update_states(probe);
	tick(probe);
	return 0;
}

static int check_log(struct probe *probe, const struct log *log)
{
	if (!log || !log->error)
		return 0;
	errno = log->error;
	probe_abort_errno(probe, "cannot write the log '%s'", log->path);
	verdict_set_hint(probe, "make room there%s",
			 probe->setup.recipe->is_command ?
				 "" :
				 ", or move the logs with 'set logs <dir>'");
	return -1;
}

static int check_interrupt_and_logs(struct probe *probe)
{
	if (probe_check_interrupt(probe) < 0)
		return -1;
	for (const struct job *job = probe->jobs; job; job = job->next) {
		/* A log that cannot be written must not stop the clean-up. */
		if (!probe->cleaning && (check_log(probe, job->sink.log) < 0 ||
					 check_log(probe, job->sink.copy) < 0))
			return -1;
	}
	return 0;
}

/* Free the released jobs that have no open pipe and no process left. */
static void free_finished_jobs(struct probe *probe)
{
	struct job *next;

	for (struct job *job = probe->jobs; job; job = next) {
		next = job->next;
		if (job->released && !has_open_pipe(job) &&
		    !job_is_alive(probe, job))
			job_free(probe, job);
	}
}

int jobs_serve(struct probe *probe, double deadline)
{
	double last_tick = probe->last_tick;
	struct job *refused = NULL;
	int ret;

	if (check_interrupt_and_logs(probe) < 0 ||
	    serve_once(probe, deadline) < 0)
		return -1;
	if (probe->last_tick > last_tick)
		free_finished_jobs(probe);
	if (check_interrupt_and_logs(probe) < 0)
		return -1;
	ret = jobs_check_terminal(probe, probe->last_tick > last_tick,
				  &refused);
	if (refused)
		job_ask_to_end(probe, refused);
	return ret;
}

int job_run(struct probe *probe, struct job *job, const struct step *step,
	    const char *command)
{
	int ret = 0;

	if (job_start(probe, job, step, command) < 0)
		return -1;
	while (!ret && job->state == JOB_RUNNING)
		ret = jobs_serve(probe, NO_DEADLINE);
	if (job->state != JOB_ENDED)
		job_stop(probe, job);
	return ret;
}

static void serve_meanwhile(void *probe)
{
	serve_once(probe, 0);
}

void job_ask_to_end(struct probe *probe, struct job *job)
{
	if (job->kill_time > 0 || !job_is_alive(probe, job))
		return;
	group_ask_to_end(job->group);
	job->kill_time = clock_now() + GROUP_GRACE_SECONDS;
}

void job_stop(struct probe *probe, struct job *job)
{
	job_ask_to_end(probe, job);
	if (!job->group)
		return;
	group_await_end(job->group, &job->process, job->kill_time,
			serve_meanwhile, probe);
	job_return_terminal(job);
	forget_group(probe, job);
	update_states(probe);
	job_catch_up(job);
}

void job_release(struct probe *probe, struct job *job)
{
	if (!job)
		return;
	if (!job->process.ended)
		job_stop(probe, job);
	if (job->outlives && !job->process.status)
		forget_group(probe, job);
	if (!job_is_alive(probe, job) && !has_open_pipe(job)) {
		job_free(probe, job);
		return;
	}
	/* Stop scanning: the step that owns the patterns and `kept` is over. */
	for (size_t i = 0; i < job->output_nr; i++)
		job->output[i].muted = true;
	scan_release(&job->sink.scan);
	log_drop(job->sink.copy);
	job->sink.copy = NULL;
	job->released = true;
}

void jobs_end(struct probe *probe, size_t line)
{
	struct job *job, *next;

	for (job = probe->jobs; job; job = job->next) {
		if (job->line >= line)
			job_ask_to_end(probe, job);
	}
	for (job = probe->jobs; job; job = next) {
		next = job->next;
		if (job->line < line)
			continue;
		job_stop(probe, job);
		read_outputs(job);
		job_free(probe, job);
	}
}
