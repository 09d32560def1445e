#include "base/compat.h"
#include "base/terminal.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process.h"

#include <sys/resource.h>
#include <sys/wait.h>

/* The descriptors that exist only while a child is being started. */
struct launch {
	int stream[3]; /* the child's */
	int gate[2]; /* a byte lets the child go on */
	int report[2]; /* errno if it cannot, end of file once it runs */
};

void process_init(struct process *process)
{
	*process = (struct process)PROCESS_INIT;
}

/* A new descriptor for the child's stream `number`, or -1. */
static int open_stream(int wanted, int number, int *our_end)
{
	int fd[2];

	if (wanted >= 0)
		return fcntl(wanted, F_DUPFD_CLOEXEC, 3);
	if (wanted == STREAM_NULL)
		return open("/dev/null", O_RDWR | O_CLOEXEC);
	if (fd_pipe(fd) < 0)
		return -1;
	*our_end = fd[number == STDIN_FILENO];
	return fd[number != STDIN_FILENO];
}

/* Returns only if the program cannot be run, with the reason in errno. */
static void child_exec(const struct process *process, struct launch *launch)
{
	char go;

	if (process->own_group && setpgid(0, 0) < 0)
		return;
	event_reset_in_child(process->shielded);
	fd_close(&launch->gate[1]);
	errno = ECANCELED;
	if (read(launch->gate[0], &go, 1) != 1)
		return;
	for (int i = 0; i < 3; i++) {
		if (dup2(launch->stream[i], i) < 0)
			return;
	}
	if ((process->inherit >= 0 &&
	     fcntl(process->inherit, F_SETFD, 0) < 0) ||
	    (process->dir && chdir(process->dir) < 0))
		return;
	for (size_t i = 0; i < process->env.nr; i++) {
		char *change = process->env.v[i];

		if (strchr(change, '=') ? putenv(change) : unsetenv(change))
			return;
	}
	execvp(process->args.v[0], process->args.v);
}

static int announce(const struct process *process)
{
	if (process->announce &&
	    process->announce(process, process->announce_data) < 0)
		return -1;
	if (!process->foreground)
		return 0;
	/* The child may not have made its group yet. */
	(void)setpgid(process->pid, process->pid);
	return terminal_lend(process->pid);
}

/* Fork, announce the child, and let it exec. Returns 0 or an errno value. */
static int fork_child(struct process *process, struct launch *launch)
{
	int *const ours[] = { &process->in_pipe, &process->out_pipe,
			      &process->err_pipe };
	int wanted[] = { process->in, process->out, process->err }, cause;

	for (int i = 0; i < 3; i++) {
		if (wanted[i] == STREAM_STDOUT)
			wanted[i] = launch->stream[STDOUT_FILENO];
		launch->stream[i] = open_stream(wanted[i], i, ours[i]);
		if (launch->stream[i] < 0)
			return errno;
	}
	if (fd_pipe(launch->gate) < 0 || fd_pipe(launch->report) < 0)
		return errno;
	event_hold_signals(true);
	process->pid = fork();
	if (!process->pid) {
		child_exec(process, launch);
		cause = errno;
		(void)fd_write_all(launch->report[1], &cause, sizeof(cause));
		_exit(STATUS_NOT_FOUND);
	}
	cause = process->pid < 0 ? errno : 0;
	event_hold_signals(false);
	fd_close(&launch->report[1]);
	if (!cause && !announce(process) &&
	    fd_write_all(launch->gate[1], "", 1) < 0)
		cause = errno;
	fd_close(&launch->gate[1]);
	return read(launch->report[0], &cause, sizeof(cause)) < 0 ? errno :
								    cause;
}

static void close_pipes(struct process *process)
{
	fd_close(&process->in_pipe);
	fd_close(&process->out_pipe);
	fd_close(&process->err_pipe);
}

int process_start(struct process *process)
{
	struct launch launch = { { -1, -1, -1 }, { -1, -1 }, { -1, -1 } };
	int cause;

	process->ended = false;
	process->pid = 0;
	cause = fork_child(process, &launch);
	for (size_t i = 0; i < 3; i++)
		fd_close(&launch.stream[i]);
	for (size_t i = 0; i < 2; i++) {
		fd_close(&launch.gate[i]);
		fd_close(&launch.report[i]);
	}
	if (!cause)
		return 0;
	close_pipes(process);
	if (process->pid > 0)
		process_wait(process);
	errno = cause;
	return -1;
}

/* Of all the children that we have waited for. */
static double children_cpu_seconds(void)
{
	struct rusage usage;

	if (getrusage(RUSAGE_CHILDREN, &usage) < 0)
		die("cannot read the CPU time: %s", strerror(errno));
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static bool reap(struct process *process, int flags)
{
	double before;
	pid_t pid;
	int raw;

	if (process->ended)
		return true;
	if (process->pid <= 0)
		BUG("waiting for a process that was not started");
	before = children_cpu_seconds();
	do
		pid = waitpid(process->pid, &raw, flags);
	while (pid < 0 && errno == EINTR);
	if (pid < 0)
		die("lost track of a child process: %s", strerror(errno));
	if (!pid)
		return false;
	process->ended = true;
	process->cpu_seconds = children_cpu_seconds() - before;
	process->signal = WIFSIGNALED(raw) ? WTERMSIG(raw) : 0;
	process->status = process->signal ? EXIT_SIGNAL(process->signal) :
					    WEXITSTATUS(raw);
	return true;
}

bool process_has_ended(struct process *process)
{
	return reap(process, WNOHANG);
}

int process_wait(struct process *process)
{
	reap(process, 0);
	return process->status;
}

/* Write as much of `input`, from offset `*sent`, as the pipe accepts. */
static void feed(int *fd, const struct strbuf *input, size_t *sent)
{
	ssize_t done = write(*fd, input->buf + *sent, input->len - *sent);

	if (done > 0)
		*sent += (size_t)done;
	/* If the child stops reading, its exit status reports the problem. */
	if (*sent == input->len || (done < 0 && errno != EAGAIN))
		fd_close(fd);
}

static int drain(int *fd, struct strbuf *into)
{
	ssize_t got = fd_read_some(*fd, into);

	if (got <= 0)
		fd_close(fd);
	return got < 0 ? -1 : 0;
}

static int pump(struct process *process, const struct strbuf *input,
		struct strbuf *out, struct strbuf *err)
{
	size_t sent = 0;

	if (input && fd_set_nonblocking(process->in_pipe) < 0)
		return -1;
	while (process->out_pipe >= 0 || process->err_pipe >= 0 ||
	       process->in_pipe >= 0) {
		struct pollfd fds[] = {
			{ process->in_pipe, POLLOUT, 0 },
			{ process->out_pipe, POLLIN, 0 },
			{ process->err_pipe, POLLIN, 0 },
		};
		/* Do not wait for EOF: a daemon may keep the pipes open. */
		bool ended = process_has_ended(process);

		if (!ended && event_stop_is_urgent())
			kill(process->pid, SIGTERM);
		if (event_wait(fds, ARRAY_SIZE(fds), ended ? 0 : NO_DEADLINE) <
		    0)
			return -1;
		if (input && fds[0].revents)
			feed(&process->in_pipe, input, &sent);
		if ((out && fds[1].revents && drain(&process->out_pipe, out)) ||
		    (err && fds[2].revents && drain(&process->err_pipe, err)))
			return -1;
		if (process->consume &&
		    !process->consume(out, process->consume_data)) {
			if (!ended)
				kill(process->pid, SIGTERM);
			break;
		}
		if (ended && !fds[1].revents && !fds[2].revents)
			break;
	}
	return 0;
}

int process_capture(struct process *process, const struct strbuf *input,
		    struct strbuf *out, struct strbuf *err)
{
	int ret, cause;

	if (input)
		process->in = STREAM_PIPE;
	if (out)
		process->out = STREAM_PIPE;
	if (err)
		process->err = STREAM_PIPE;
	if (process_start(process) < 0)
		return -1;
	ret = pump(process, input, out, err);
	cause = errno;
	close_pipes(process);
	process_wait(process);
	errno = cause;
	return ret < 0 ? -1 : process->status;
}

void process_release(struct process *process)
{
	close_pipes(process);
	strvec_release(&process->args);
	strvec_release(&process->env);
}

static bool is_program(const char *path)
{
	return !access(path, X_OK) && !path_is_dir(path);
}

char *process_find_program(const char *name)
{
	const char *dirs = getenv("PATH");

	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;
	while (dirs) {
		int len = (int)strcspn(dirs, ":");
		char *path = xstrfmt("%.*s%s/%s", len, dirs, len ? "" : ".",
				     name);

		if (is_program(path))
			return path;
		free(path);
		dirs = dirs[len] ? dirs + len + 1 : NULL;
	}
	return NULL;
}

bool status_means_not_run(int status)
{
	return status == STATUS_NOT_EXECUTABLE || status == STATUS_NOT_FOUND;
}

const char *status_describe(int status)
{
	static const struct {
		int status;
		const char *meaning;
	} known[] = {
		{ STATUS_NOT_EXECUTABLE, "command not executable" },
		{ STATUS_NOT_FOUND, "command not found" },
		{ EXIT_SIGNAL(SIGABRT), "SIGABRT" },
		{ EXIT_SIGNAL(SIGBUS), "SIGBUS" },
		{ EXIT_SIGNAL(SIGFPE), "SIGFPE" },
		{ EXIT_SIGNAL(SIGHUP), "SIGHUP" },
		{ EXIT_SIGNAL(SIGILL), "SIGILL" },
		{ EXIT_SIGNAL(SIGINT), "SIGINT" },
		{ EXIT_SIGNAL(SIGKILL), "SIGKILL" },
		{ EXIT_SIGNAL(SIGPIPE), "SIGPIPE" },
		{ EXIT_SIGNAL(SIGSEGV), "SIGSEGV" },
		{ EXIT_SIGNAL(SIGTERM), "SIGTERM" },
		{ EXIT_SIGNAL(SIGTRAP), "SIGTRAP" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (known[i].status == status)
			return tempfmt("exit %d (%s)", status,
				       known[i].meaning);
	}
	return tempfmt("exit %d", status);
}
