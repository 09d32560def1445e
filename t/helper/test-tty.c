/*
 * "test-tty <cmd>..." runs <cmd> in the foreground of a new controlling
 * terminal at which nobody types, and exits as it does. Its three streams stay
 * as they are. SIGUSR1 or SIGTERM hangs the terminal up, and then prints "hung
 * up".
 */
#include "base/compat.h"

#include <sys/ioctl.h>
#include <sys/wait.h>

static volatile sig_atomic_t hang_up;

static void on_signal(int sig UNUSED)
{
	hang_up = 1;
}

static NORETURN void start(const char *name, char **args)
{
	int fd = setsid() < 0 ? -1 : open(name, O_RDWR);

	if (fd < 0)
		die("cannot open '%s': %s", name, strerror(errno));
#ifdef TIOCSCTTY
	/* On the BSDs, opening it is not enough. */
	(void)ioctl(fd, TIOCSCTTY, 0);
#endif
	execvp(args[0], args);
	die("cannot run '%s': %s", args[0], strerror(errno));
}

int main(int argc, char **argv)
{
	struct sigaction action = { .sa_handler = on_signal };
	struct pollfd master = { posix_openpt(O_RDWR | O_NOCTTY), POLLIN, 0 };
	const char *name;
	char dropped[4096];
	int status = 0;
	pid_t child;

	if (argc < 2)
		die("usage: test-tty <cmd>...");
	if (master.fd < 0 || grantpt(master.fd) < 0 ||
	    unlockpt(master.fd) < 0 || !(name = ptsname(master.fd)) ||
	    fcntl(master.fd, F_SETFD, FD_CLOEXEC) < 0)
		die("cannot make a terminal: %s", strerror(errno));
	sigaction(SIGUSR1, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	child = fork();
	if (child < 0)
		die("cannot fork: %s", strerror(errno));
	if (!child)
		start(name, argv + 1);
	while (!waitpid(child, &status, WNOHANG)) {
		if (hang_up && master.fd >= 0) {
			close(master.fd);
			master.fd = -1;
			if (puts("hung up") < 0 || fflush(stdout))
				return EXIT_ABORT;
		}
		if (poll(&master, 1, 10) > 0 &&
		    read(master.fd, dropped, sizeof(dropped)) <= 0)
			poll(NULL, 0, 10);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) :
				   EXIT_SIGNAL(WTERMSIG(status));
}
