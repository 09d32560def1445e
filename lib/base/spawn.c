#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/spawn.h"

#include <spawn.h>

extern char **environ;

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

/* posix_spawn() cannot set the child's directory, so change ours briefly. */
int spawn_child(struct process *process, const char *program,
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
