/* Start a job: its arguments, environment, streams and process group. */

#include "base/compat.h"
#include "base/file.h"
#include "base/terminal.h"
#include "base/units.h"
#include "probe/braces.h"
#include "probe/probe-internal.h"

struct job *job_new(struct probe *probe)
{
	struct job *job = xcalloc(1, sizeof(*job));

	job->sink.secrets = &probe->secrets;
	job->sink.log = log_share(probe->log);
	job->sink.verbose = probe->setup.verbose;
	scan_init(&job->sink.scan);
	process_init(&job->process);
	job->line = probe->line;
	job->next = probe->jobs;
	probe->jobs = job;
	return job;
}

struct output *job_add_output(struct job *job, enum output_kind kind, int fd)
{
	if (job->output_nr == ARRAY_SIZE(job->output))
		BUG("a command has too many streams");
	output_init(&job->output[job->output_nr], kind, fd);
	return &job->output[job->output_nr++];
}

static void push_words(const struct probe *probe, struct strvec *args,
		       const struct step *step)
{
	if (probe->commit.version)
		braces_push_version(args, &step->argv, probe->commit.version);
	else
		braces_push_words(args, &step->argv, probe->input);
}

static void set_arguments(const struct probe *probe, struct strvec *args,
			  const struct step *step, const char *command)
{
	strvec_pushl(args, SHELL_PATH, "-c", command ? command : "\"$@\"", "sh",
		     NULL);
	if (!command)
		push_words(probe, args, step);
}

/*
 * Send the output to an unlinked file, not a pipe, so that a job that outlives
 * us gets no SIGPIPE.
 */
static int connect_file(struct probe *probe, struct job *job)
{
	char *path = xstrfmt("%s.raw", job->sink.log->path);
	int in = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	int out = open(path, O_WRONLY | O_APPEND | O_TRUNC | O_CLOEXEC);
	int ret = 0;

	if (in < 0 || out < 0 || unlink(path) < 0)
		ret = probe_abort_errno(probe, "cannot write '%s'", path);
	job_add_output(job, OUTPUT_FILE, in);
	job->process.out = out;
	free(path);
	return ret;
}

static int connect_streams(struct probe *probe, struct job *job)
{
	struct process *process = &job->process;

	if (job->terminal != TERMINAL_NEVER && !job->input &&
	    (process->in = fcntl(terminal_fd(), F_DUPFD_CLOEXEC, 0)) < 0)
		return probe_abort_errno(probe, "cannot use the terminal");
	if (job->terminal == TERMINAL_AT_START) {
		process->out = fcntl(terminal_fd(), F_DUPFD_CLOEXEC, 0);
		process->err = STREAM_STDOUT;
		return process->out < 0 ?
			       probe_abort_errno(probe,
						 "cannot use the terminal") :
			       0;
	}
	process->out = STREAM_PIPE;
	process->err = job->kept ? STREAM_PIPE : STREAM_STDOUT;
	if (job->input &&
	    (process->in = open(job->input, O_RDONLY | O_CLOEXEC)) < 0)
		return probe_abort_errno(probe, "cannot read '%s'", job->input);
	return job->outlives ? connect_file(probe, job) : 0;
}

static int adopt_pipe(struct job *job, int *fd, struct strbuf *kept)
{
	struct output *output;

	if (*fd < 0)
		return 0;
	output = job_add_output(job, OUTPUT_PIPE, *fd);
	output->kept = kept;
	output->kept_limit = job->kept_limit;
	*fd = -1;
	if (!fd_set_nonblocking(output->fd))
		return 0;
	fd_close(&output->fd);
	return -1;
}

static int abort_for_failed_start(struct probe *probe,
				  const struct process *process)
{
	int cause = errno;

	if (!path_is_dir(process->dir)) {
		verdict_set(probe, VERDICT_ABORT,
			    "cannot run in '%s': there is no such directory",
			    process->dir);
		verdict_set_hint(
			probe,
			"check --cwd and 'set cwd', which start from the top of the work tree;\n"
			"if only some commits have the directory, guard the step with --in-range");
		return -1;
	}
	/* The process could not be journalled; the error is already printed. */
	if (cause == ECANCELED)
		return probe_abort_last_error(probe);
	errno = cause;
	probe_abort_errno(probe, "cannot start '%s' in '%s'", SHELL_PATH,
			  process->dir);
	if (cause == EMFILE || cause == EAGAIN)
		verdict_set_hint(
			probe,
			"run fewer --jobs, or raise the limit with 'ulimit'");
	return -1;
}

/* Returns 0; 1, with errno set, if the program cannot be started; or -1. */
static int launch(struct probe *probe, struct job *job)
{
	struct process *process = &job->process;
	int cause;

	if (tree_watch_group(probe->setup.tree, process) < 0)
		return probe_abort_last_error(probe);
	if (job->terminal == TERMINAL_AT_START)
		job_lend_terminal_at_start(job);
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
	if (adopt_pipe(job, &process->out_pipe, job->kept) < 0 ||
	    adopt_pipe(job, &process->err_pipe, NULL) < 0)
		return probe_abort_errno(probe, "cannot set up a pipe");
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

static int launch_command(struct probe *probe, struct job *job,
			  const struct step *step, const char *command)
{
	struct process *process = &job->process;
	int ret;

	if (!command)
		command = step->command;
	if (!command || (job->skip_shell && needs_no_shell(command))) {
		if (command)
			strvec_split(&process->args, command, strlen(command),
				     ' ');
		else
			push_words(probe, &process->args, step);
		strvec_pushf(&process->env, "PWD=%s", process->dir);
		ret = launch(probe, job);
		if (ret <= 0)
			return ret;
		/* Let the shell give its usual status and message. */
		strvec_release(&process->args);
	}
	set_arguments(probe, &process->args, step, command);
	ret = launch(probe, job);
	return ret > 0 ? abort_for_failed_start(probe, process) : ret;
}

int job_start(struct probe *probe, struct job *job, const struct step *step,
	      const char *command)
{
	struct process *process = &job->process;
	struct strvec own = process->env;
	char *dir = step_directory(probe, step);
	int ret = -1;

	memset(&process->env, 0, sizeof(process->env));
	strvec_append(&process->env, &probe->env);
	strvec_append(&process->env, &own);
	strvec_release(&own);
	process->dir = dir;
	if (!probe_check_interrupt(probe) && !connect_streams(probe, job))
		ret = launch_command(probe, job, step, command);
	fd_close(&process->in);
	fd_close(&process->out);
	process->dir = NULL;
	free(dir);
	return ret;
}
