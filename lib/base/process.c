#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

/* The descriptors that exist only while a child is being started. */
struct launch {
	int child_end[3];
	int gate[2]; /* a byte lets the child go on */
	int report[2]; /* errno if it cannot, end of file once it runs */
};

void process_init(struct process *process)
{
	*process = (struct process)PROCESS_INIT;
}

static int open_pipes(struct process *process, struct launch *launch)
{
	const int stream[3] = { process->in, process->out, process->err };
	int *const ours[3] = { &process->in_pipe, &process->out_pipe,
			       &process->err_pipe };

	for (int i = 0; i < 3; i++) {
		int fd[2];

		if (stream[i] != STREAM_PIPE)
			continue;
		if (fd_pipe(fd) < 0)
			return -1;
		launch->child_end[i] = fd[i != STDIN_FILENO];
		*ours[i] = fd[i == STDIN_FILENO];
	}
	return 0;
}

/* Whether one of `changes` from `first` on sets or unsets that variable. */
static bool is_changed(const char *variable, const struct strvec *changes,
		       size_t first)
{
	size_t len = strcspn(variable, "=");

	for (size_t i = first; i < changes->nr; i++) {
		const char *change = changes->v[i];

		if (*change == *variable && !strncmp(change, variable, len) &&
		    (!change[len] || change[len] == '='))
			return true;
	}
	return false;
}

/* The array is the caller's to free; the strings are not. */
static char **make_environment(const struct strvec *changes)
{
	size_t ours = 0, nr = 0;
	char **env;

	while (environ[ours])
		ours++;
	env = xcalloc(ours + changes->nr + 1, sizeof(*env));
	for (size_t i = 0; i < ours; i++) {
		if (!is_changed(environ[i], changes, 0))
			env[nr++] = environ[i];
	}
	for (size_t i = 0; i < changes->nr; i++) {
		if (strchr(changes->v[i], '=') &&
		    !is_changed(changes->v[i], changes, i + 1))
			env[nr++] = changes->v[i];
	}
	return env;
}

static int child_connect(int target, int stream, int pipe_end)
{
	int fd = stream;

	if (stream == STREAM_NULL)
		fd = open("/dev/null", O_RDWR | O_CLOEXEC);
	else if (stream == STREAM_PIPE)
		fd = pipe_end;
	else if (stream == STREAM_STDOUT)
		fd = STDOUT_FILENO;
	return fd < 0 || dup2(fd, target) < 0 ? -1 : 0;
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
	if (process->announce && read(launch->gate[0], &go, 1) != 1)
		return;
	if (child_connect(STDIN_FILENO, process->in, launch->child_end[0]) ||
	    child_connect(STDOUT_FILENO, process->out, launch->child_end[1]) ||
	    child_connect(STDERR_FILENO, process->err, launch->child_end[2]))
		return;
	if (process->inherit >= 0 && fcntl(process->inherit, F_SETFD, 0) < 0)
		return;
	if (process->dir && chdir(process->dir) < 0)
		return;
	environ = make_environment(&process->env);
	execvp(process->args.v[0], process->args.v);
}

static int fork_child(struct process *process, struct launch *launch)
{
	int cause;

	if ((process->announce && fd_pipe(launch->gate) < 0) ||
	    fd_pipe(launch->report) < 0)
		return -1;
	event_hold_signals(true);
	process->pid = fork();
	if (!process->pid) {
		child_exec(process, launch);
		cause = errno;
		(void)fd_write_all(launch->report[1], &cause, sizeof(cause));
		_exit(STATUS_NOT_FOUND);
	}
	cause = errno;
	event_hold_signals(false);
	errno = cause;
	return process->pid < 0 ? -1 : 0;
}

/* Let the forked child call exec. Returns 0, or an errno value. */
static int release_child(struct process *process, struct launch *launch)
{
	int cause = 0;

	fd_close(&launch->report[1]);
	if (process->announce &&
	    !process->announce(process, process->announce_data) &&
	    fd_write_all(launch->gate[1], "", 1) < 0)
		cause = errno;
	fd_close(&launch->gate[1]);
	if (read(launch->report[0], &cause, sizeof(cause)) < 0)
		cause = errno;
	return cause;
}

static int add_stream(posix_spawn_file_actions_t *actions, int target,
		      int stream, int pipe_end)
{
	if (stream == STREAM_NULL)
		return posix_spawn_file_actions_addopen(actions, target,
							"/dev/null", O_RDWR, 0);
	if (stream < 0)
		stream = stream == STREAM_PIPE ? pipe_end : STDOUT_FILENO;
	return posix_spawn_file_actions_adddup2(actions, stream, target);
}

/* Restore the signals that we ignore. The exec itself resets handlers. */
static int set_attributes(posix_spawnattr_t *attributes,
			  const struct process *process)
{
	short flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
	sigset_t ignored, held;

	if (process->own_group)
		flags |= POSIX_SPAWN_SETPGROUP;
	event_child_mask(process->shielded, &held);
	sigemptyset(&ignored);
	sigaddset(&ignored, SIGPIPE);
	sigaddset(&ignored, SIGXFSZ);
	return posix_spawnattr_setsigdefault(attributes, &ignored) ||
	       posix_spawnattr_setsigmask(attributes, &held) ||
	       posix_spawnattr_setflags(attributes, flags);
}

static int spawn_here(struct process *process, const char *program,
		      const int child_end[3])
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	bool failed = true;

	if (posix_spawn_file_actions_init(&actions))
		return -1;
	if (!posix_spawnattr_init(&attributes)) {
		char **env = make_environment(&process->env);

		failed = add_stream(&actions, STDIN_FILENO, process->in,
				    child_end[0]) ||
			 add_stream(&actions, STDOUT_FILENO, process->out,
				    child_end[1]) ||
			 add_stream(&actions, STDERR_FILENO, process->err,
				    child_end[2]) ||
			 set_attributes(&attributes, process) ||
			 (process->inherit >= 0 &&
			  fcntl(process->inherit, F_SETFD, 0) < 0) ||
			 posix_spawn(&process->pid, program, &actions,
				     &attributes, process->args.v, env);
		posix_spawnattr_destroy(&attributes);
		free(env);
	}
	posix_spawn_file_actions_destroy(&actions);
	return failed ? -1 : 0;
}

/*
 * Start a process as the file `program`, without fork(). `child_end` has the
 * child's ends of its pipes. Returns 0 with `pid` set, or -1 if nothing was
 * started; the caller then tries fork(), which reports the cause.
 *
 * posix_spawn() cannot set the child's directory, so change ours briefly.
 */
static int spawn_child(struct process *process, const char *program,
		       const int child_end[3])
{
	int here = open(".", O_RDONLY | O_CLOEXEC), ret = -1;

	if (here >= 0 && !fchdir(here) &&
	    (!process->dir || !chdir(process->dir))) {
		ret = spawn_here(process, program, child_end);
		if (fchdir(here) < 0)
			die("cannot return to the current directory: %s",
			    strerror(errno));
	}
	fd_close(&here);
	return ret;
}

/*
 * The path of the program to start with posix_spawn(), to be freed; or NULL to
 * use fork(). That takes longer the more memory we hold, so each probe of a
 * long walk would cost more than the one before.
 */
static char *program_to_spawn(const struct process *process)
{
	const char *name = process->args.v[0];
	char *path;

	if (!process->use_spawn &&
	    (process->announce || process->inherit >= 0 || process->own_group))
		return NULL;
	if (strchr(name, '/'))
		return xstrdup(name);
	if (is_changed("PATH", &process->env, 0))
		return NULL;
	path = process_find_program(name);
	if (path && *path == '/')
		return path;
	free(path);
	return NULL;
}

/* Start the child. Returns 0, or an errno value. */
static int start_child(struct process *process, struct launch *launch)
{
	char *program = program_to_spawn(process);
	bool spawned = program &&
		       !spawn_child(process, program, launch->child_end);

	free(program);
	if (!spawned) {
		process->pid = 0;
		return fork_child(process, launch) < 0 ?
			       errno :
			       release_child(process, launch);
	}
	if (!process->announce ||
	    !process->announce(process, process->announce_data))
		return 0;
	kill(process->own_group ? -process->pid : process->pid, SIGKILL);
	return ECANCELED;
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

	if (!process->args.nr)
		BUG("a process without a program");
	process->ended = false;
	process->pid = 0;
	cause = open_pipes(process, &launch) < 0 ?
			errno :
			start_child(process, &launch);
	for (size_t i = 0; i < 3; i++)
		fd_close(&launch.child_end[i]);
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
