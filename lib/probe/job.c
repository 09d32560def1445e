#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#define TICK_SECONDS 0.2

/* How often a followed file is read, and a missing port is opened again. */
#define REREAD_SECONDS 0.01

struct job *job_new(struct probe *probe)
{
	struct job *job = xcalloc(1, sizeof(*job));

	job->sink.secrets = &probe->secrets;
	job->sink.log = log_share(probe->log);
	job->sink.verbose = probe->setup.verbose;
	strbuf_init(&job->sink.kept);
	scan_init(&job->sink.scan);
	process_init(&job->process);
	strvec_append(&job->process.env, &probe->env);
	job->line = probe->line;
	job->next = probe->jobs;
	probe->jobs = job;
	return job;
}

struct output *job_add_output(struct job *job, enum output_kind kind, int fd)
{
	if (job->output_nr == ARRAY_SIZE(job->output))
		BUG("a command has too many streams");
	job->output[job->output_nr] =
		(struct output){ .kind = kind,
				 .fd = fd,
				 .text.line = STRBUF_INIT,
				 .unlogged = STRBUF_INIT };
	return &job->output[job->output_nr++];
}

/*
 * Send the output to an unlinked file, not a pipe, so that a job that outlives
 * us gets no SIGPIPE.
 */
static int connect_file(struct probe *probe, struct job *job)
{
	const char *path = tempfmt("%s.raw", job->sink.log->path);
	int in = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);

	job->process.out = open(path,
				O_WRONLY | O_APPEND | O_TRUNC | O_CLOEXEC);
	job_add_output(job, OUTPUT_FILE, in);
	if (in < 0 || job->process.out < 0 || unlink(path) < 0)
		return probe_abort_errno(probe, "write", path, NULL);
	return 0;
}

static int connect_streams(struct probe *probe, struct job *job)
{
	struct process *process = &job->process;

	if (job->terminal != TERMINAL_NEVER &&
	    (process->in = terminal_fd()) < 0)
		return probe_abort_errno(probe, "open", "/dev/tty", NULL);
	process->out = job->terminal == TERMINAL_AT_START ? terminal_fd() :
							    STREAM_PIPE;
	process->err = job->sink.kept_limit ? STREAM_PIPE : STREAM_STDOUT;
	if (job->input &&
	    (process->in = open(job->input, O_RDONLY | O_CLOEXEC)) < 0)
		return probe_abort_errno(probe, "read", job->input, NULL);
	return job->outlives ? connect_file(probe, job) : 0;
}

static void adopt_pipe(struct job *job, int *fd, bool is_stdout)
{
	if (*fd < 0)
		return;
	(void)fd_set_nonblocking(*fd);
	job_add_output(job, OUTPUT_PIPE, *fd)->is_stdout = is_stdout;
	*fd = -1;
}

static int abort_for_failed_start(struct probe *probe, const char *dir)
{
	int cause = errno;

	if (!path_is_dir(dir))
		return probe_abort(
			probe,
			tempfmt("cannot run in '%s': there is no such directory",
				dir),
			"check --cwd and 'set cwd', which start from the top of the work tree;\n"
			"if only some commits have the directory, guard the step with --in-range");
	/* The process could not be journalled; the error is already printed. */
	if ((errno = cause) == ECANCELED)
		return probe_abort_last_error(probe);
	return probe_abort_errno(
		probe, "start '" SHELL_PATH "' in", dir,
		cause == EMFILE || cause == EAGAIN ?
			"run fewer --jobs, or raise the limit with 'ulimit'" :
			NULL);
}

/* Returns 0; 1, with errno set, if the program cannot be started; or -1. */
static int launch(struct probe *probe, struct job *job)
{
	struct process *process = &job->process;
	int cause;

	if (tree_watch_group(probe->setup.tree, process) < 0)
		return probe_abort_last_error(probe);
	process->foreground = job->terminal == TERMINAL_AT_START;
	job->started = clock_now();
	if (process_start(process) < 0) {
		cause = errno;
		job_return_terminal(job);
		if (process->pid > 0)
			tree_forget_group(probe->setup.tree, process->pid);
		process->pid = 0;
		errno = cause;
		return 1;
	}
	job->group = process->pid;
	adopt_pipe(job, &process->out_pipe, true);
	adopt_pipe(job, &process->err_pipe, false);
	return 0;
}

/*
 * True if `command` is a program's path, so not a built-in, followed by words
 * that the shell would not expand.
 */
static bool needs_no_shell(const char *command)
{
	for (const char *p = command; *p; p++) {
		if (!isalnum((unsigned char)*p) && !strchr(" +,-./:=@_", *p))
			return false;
	}
	return command[strcspn(command, "/= ")] == '/';
}

int job_start(struct probe *probe, struct job *job, const struct step *step,
	      const char *command)
{
	struct process *process = &job->process;
	int ret = 1;

	process->dir = step->cwd;
	if (!(job->timeout > 0))
		job->timeout = step->timeout > 0 ? step->timeout : NO_DEADLINE;
	if (!command)
		command = step->command;
	if (probe_check_interrupt(probe) < 0 ||
	    connect_streams(probe, job) < 0) {
		ret = -1;
	} else if (!command || (job->skip_shell && needs_no_shell(command))) {
		if (command)
			strvec_split(&process->args, command, strlen(command),
				     ' ');
		else
			strvec_append(&process->args, &step->argv);
		strvec_pushf(&process->env, "PWD=%s", step->cwd);
		ret = launch(probe, job);
	}
	/* If it could not start, the shell gives its usual status and words. */
	if (ret > 0) {
		strvec_release(&process->args);
		strvec_pushl(&process->args, SHELL_PATH, "-c",
			     command ? command : "\"$@\"", "sh", NULL);
		if (!command)
			strvec_append(&process->args, &step->argv);
		ret = launch(probe, job);
	}
	if (ret > 0)
		ret = abort_for_failed_start(probe, step->cwd);
	if (job->input)
		fd_close(&process->in);
	if (job->outlives)
		fd_close(&process->out);
	return ret;
}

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

/* Whether it has no open pipe and no process left. */
static bool is_finished(struct probe *probe, struct job *job)
{
	bool finished = !job_is_alive(probe, job);

	for (size_t i = 0; i < job->output_nr; i++)
		finished &= job->output[i].kind != OUTPUT_PIPE ||
			    job->output[i].fd < 0;
	return finished;
}

void job_catch_up(struct job *job)
{
	for (size_t i = 0; i < job->output_nr; i++)
		output_read(&job->output[i], &job->sink);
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
	strbuf_release(&job->sink.kept);
	scan_release(&job->sink.scan);
	process_release(&job->process);
	free(job->empty_stdin);
	free(job);
}

static double job_deadline(const struct job *job)
{
	if (job->state != JOB_RUNNING || !job->group)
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
			const struct output *output = &job->output[i];
			struct pollfd *entry = ARRAY_PUSH(probe->poll, nr,
							  probe->poll_alloc);

			entry->fd = output->kind == OUTPUT_FILE ? -1 :
								  output->fd;
			entry->events = POLLIN;
			if (output_needs_timer(output))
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

static int check_interrupt_and_logs(struct probe *probe)
{
	if (probe_check_interrupt(probe) < 0)
		return -1;
	/* A log that cannot be written must not stop the clean-up. */
	for (const struct job *job = probe->jobs; job && !probe->cleaning;
	     job = job->next) {
		const struct log *log = job->sink.log, *copy = job->sink.copy;

		if (copy && copy->error)
			log = copy;
		if (log && (errno = log->error))
			return probe_abort_for_log(probe, log->path);
	}
	return 0;
}

int jobs_serve(struct probe *probe, double deadline)
{
	double last_tick = probe->last_tick;
	struct job *refused = NULL, *next;
	bool ticked;
	int ret;

	if (check_interrupt_and_logs(probe) < 0 ||
	    serve_once(probe, deadline) < 0)
		return -1;
	ticked = probe->last_tick > last_tick;
	for (struct job *job = probe->jobs; ticked && job; job = next) {
		next = job->next;
		if (job->released && is_finished(probe, job))
			job_free(probe, job);
	}
	if (check_interrupt_and_logs(probe) < 0)
		return -1;
	ret = jobs_check_terminal(probe, ticked, &refused);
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

const char *job_describe_end(const struct job *job)
{
	if (job->state != JOB_ENDED)
		return "timed out";
	return tempfmt("gave %s", status_describe(job->process.status));
}

int job_ask(struct probe *probe, struct job *job, const struct step *step,
	    const char *option, const char *command)
{
	int answer = job_run(probe, job, step, command);

	if (!answer && job->state == JOB_ENDED && job->process.status <= 1)
		answer = !job->process.status;
	else if (!answer)
		answer = job_fail(
			probe, job, VERDICT_ABORT,
			tempfmt("the %s command '%s' %s", option, command,
				job_describe_end(job)),
			"it must exit with 0 for yes, or with 1 for no");
	job_release(probe, job);
	return answer;
}

bool job_succeeded(const struct job *job)
{
	return job->state == JOB_ENDED && !job->process.status;
}

int job_conclude(struct probe *probe, const struct step *step,
		 const struct job *job, enum verdict verdict, const char *what,
		 const char *advice)
{
	int status = job->process.status;

	probe->record->status = (uint64_t)status;
	if (job->state == JOB_TIMED_OUT)
		return verdict_set_timeout(probe, step, job);
	if (!advice && verdict == VERDICT_ABORT && status_means_not_run(status))
		advice = HINT_CANNOT_RUN;
	return job_fail(probe, job, verdict,
			tempfmt("%s %s", what, status_describe(status)),
			advice);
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
	if (is_finished(probe, job)) {
		job_free(probe, job);
		return;
	}
	/* Stop scanning: the step that owns the patterns is over. */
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
		job_catch_up(job);
		job_free(probe, job);
	}
}
