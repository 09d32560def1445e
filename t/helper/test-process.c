/*
 * What a shell cannot do portably with processes.
 *
 *	test-process lead <cmd>...	become <cmd>, leading a new process
 *group, with the signals that "&" ignores restored test-process limit <s>
 *<cmd>...	the same in a child; TERM it after <s> seconds test-process
 *alive <pid>	exit 0 if it runs, 1 if gone or a zombie test-process await
 *<pid>	wait until it no longer runs test-process await-group <pid>	the same
 *for all of the group that it leads
 */

#include "base/compat.h"
#include "base/file.h"
#include "base/process-group.h"
#include "patience.h"

#include <sys/wait.h>

static const int terminal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
static volatile pid_t child;

static int parse_positive(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (*end || value <= 0 || value > INT_MAX)
		die("'%s' is not a positive number", text);
	return (int)value;
}

static NORETURN void lead(char **args)
{
	for (size_t i = 0; i < ARRAY_SIZE(terminal_signals); i++)
		signal(terminal_signals[i], SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	if (!setpgid(0, 0))
		execvp(args[0], args);
	error_errno("cannot run '%s'", args[0]);
	_exit(127);
}

static void end_child(int sig UNUSED)
{
	kill(-child, SIGTERM);
}

static int limit(int seconds, char **args)
{
	struct sigaction action = { .sa_handler = end_child };
	int status;

	child = fork();
	if (child < 0)
		die("cannot fork: %s", strerror(errno));
	if (!child)
		lead(args);
	for (size_t i = 0; i < ARRAY_SIZE(terminal_signals); i++)
		sigaction(terminal_signals[i], &action, NULL);
	sigaction(SIGALRM, &action, NULL);
	alarm((unsigned)seconds);
	while (waitpid(child, &status, 0) < 0) {
		if (errno != EINTR)
			die("cannot wait: %s", strerror(errno));
	}
	if (!alarm(0))
		error("stopped after %d seconds", seconds);
	return WIFEXITED(status) ? WEXITSTATUS(status) :
				   EXIT_SIGNAL(WTERMSIG(status));
}

/* Zombies linger where the first process reaps nobody, as in a container. */
static bool is_alive(pid_t pid)
{
	char *path = xstrfmt("/proc/%ld/stat", (long)pid);
	struct strbuf stat = STRBUF_INIT;
	const char *name_end;
	bool alive;

	if (!file_read(path, &stat) && (name_end = strrchr(stat.buf, ')')))
		alive = name_end[2] != 'Z' && name_end[2] != 'X';
	else
		alive = !kill(pid, 0) || errno != ESRCH;
	strbuf_release(&stat);
	free(path);
	return alive;
}

/* The leader may not have made its group yet. */
static bool leader_or_group_is_alive(pid_t pid)
{
	return is_alive(pid) || group_is_alive(pid);
}

static int await_end(bool (*runs)(pid_t), pid_t pid)
{
	limit_patience();
	while (runs(pid))
		poll(NULL, 0, 5);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc >= 3 && !strcmp(argv[1], "lead"))
		lead(argv + 2);
	if (argc >= 4 && !strcmp(argv[1], "limit"))
		return limit(parse_positive(argv[2]), argv + 3);
	if (argc == 3 && !strcmp(argv[1], "alive"))
		return !is_alive(parse_positive(argv[2]));
	if (argc == 3 && !strcmp(argv[1], "await"))
		return await_end(is_alive, parse_positive(argv[2]));
	if (argc == 3 && !strcmp(argv[1], "await-group"))
		return await_end(leader_or_group_is_alive,
				 parse_positive(argv[2]));
	die("usage: test-process (lead | limit | alive | await | await-group) ...");
}
