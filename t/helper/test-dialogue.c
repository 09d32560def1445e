/*
 * "test-dialogue <cmd>..." runs <cmd> as a foreground job on a new terminal,
 * copies what appears there to stdout, and does what the lines of stdin say:
 *
 *	expect <text>	wait until that appears, after the last such text
 *	send <text>	type that, and Enter
 *	ctrl <letter>	type that control key
 *	run <command>	run a shell command, which must succeed
 *
 * A job that stops is shown as "[stopped]", and goes on after Enter. The exit
 * code is the job's; or 99 if the dialogue fails, or if the job has not left
 *the terminal as it found it.
 */
#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"

#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>

#define FAILED 99

struct screen {
	int master;
	struct strbuf text;
	size_t seen;
};

static NORETURN void fail(const char *what, const char *text)
{
	error("test-dialogue: %s%s", what, text);
	exit(FAILED);
}

static bool has_modes(const struct termios *modes)
{
	struct termios now;

	return !tcgetattr(STDIN_FILENO, &now) &&
	       now.c_lflag == modes->c_lflag && now.c_iflag == modes->c_iflag &&
	       now.c_oflag == modes->c_oflag;
}

static pid_t start_job(char **args)
{
	pid_t job = fork();

	if (job)
		return job;
	(void)setpgid(0, 0);
	(void)tcsetpgrp(STDIN_FILENO, getpid());
	(void)signal(SIGTTOU, SIG_DFL);
	(void)signal(SIGTSTP, SIG_DFL);
	(void)signal(SIGINT, SIG_DFL);
	execvp(args[0], args);
	fail("cannot run ", args[0]);
}

/* Do what an interactive shell does for one command. */
static NORETURN void be_shell(const char *name, char **args)
{
	int fd = setsid() < 0 ? -1 : open(name, O_RDWR), status = 0;
	struct termios modes;
	char line[80];
	pid_t job;

#ifdef TIOCSCTTY
	(void)ioctl(fd, TIOCSCTTY, 0);
#endif
	if (fd < 0 || dup2(fd, 0) < 0 || dup2(fd, 1) < 0 || dup2(fd, 2) < 0 ||
	    tcgetattr(fd, &modes) < 0)
		fail("cannot open ", name);
	(void)signal(SIGTTOU, SIG_IGN);
	job = start_job(args);
	while (waitpid(job, &status, WUNTRACED) == job) {
		/* Git exits so when its child was killed. */
		if (WIFEXITED(status) &&
		    WEXITSTATUS(status) == EXIT_SIGNAL(SIGKILL))
			break;
		if (tcgetpgrp(fd) != job || !has_modes(&modes))
			fail("the terminal is not as it was", "");
		if (!WIFSTOPPED(status))
			break;
		(void)tcsetpgrp(fd, getpgrp());
		note("[stopped]");
		if (read(fd, line, sizeof(line)) < 0 || tcsetpgrp(fd, job) < 0)
			fail("cannot continue the job", "");
		kill(-job, SIGCONT);
	}
	exit(WIFEXITED(status) ? WEXITSTATUS(status) :
				 EXIT_SIGNAL(WTERMSIG(status)));
}

/* Returns false if nothing came for a moment. */
static bool watch(struct screen *screen)
{
	struct pollfd master = { screen->master, POLLIN, 0 };
	size_t old = screen->text.len;

	if (poll(&master, 1, 20) <= 0 ||
	    fd_read_some(master.fd, &screen->text) <= 0)
		return false;
	(void)fd_write_all(STDOUT_FILENO, screen->text.buf + old,
			   screen->text.len - old);
	return true;
}

static double deadline_from_now(void)
{
	const char *patience = getenv("TEST_PATIENCE");

	return clock_now() + (patience ? strtod(patience, NULL) : 60);
}

static void expect(struct screen *screen, const char *text)
{
	double deadline = deadline_from_now();
	const char *found;

	while (!(found = strstr(screen->text.buf + screen->seen, text))) {
		if (!watch(screen) && !poll(NULL, 0, 5) &&
		    clock_now() > deadline)
			fail("this never appeared: ", text);
	}
	screen->seen = (size_t)(found - screen->text.buf) + strlen(text);
}

static void type(const struct screen *screen, const char *text, size_t len)
{
	if (fd_write_all(screen->master, text, len) < 0)
		fail("cannot type", "");
}

static void run(const char *command)
{
	struct process shell = PROCESS_INIT;

	strvec_pushl(&shell.args, SHELL_PATH, "-c", command, NULL);
	shell.out = shell.err = STDERR_FILENO;
	if (process_start(&shell) < 0 || process_wait(&shell))
		fail("this failed: ", command);
	process_release(&shell);
}

static void obey(struct screen *screen, const char *line)
{
	const char *rest;

	if ((rest = after_prefix(line, "expect "))) {
		expect(screen, rest);
	} else if ((rest = after_prefix(line, "send"))) {
		rest += *rest == ' ';
		type(screen, rest, strlen(rest));
		type(screen, "\r", 1);
	} else if ((rest = after_prefix(line, "ctrl "))) {
		const char key = (char)(*rest & 0x1f);

		type(screen, &key, 1);
	} else if ((rest = after_prefix(line, "run "))) {
		run(rest);
	} else if (*line) {
		fail("unknown line: ", line);
	}
}

int main(int argc, char **argv)
{
	struct screen screen = { posix_openpt(O_RDWR | O_NOCTTY), STRBUF_INIT,
				 0 };
	struct strbuf script = STRBUF_INIT;
	struct strvec lines = STRVEC_INIT;
	const char *name;
	double deadline;
	int status = 0;
	pid_t shell;

	if (argc < 2 || fd_read_all(STDIN_FILENO, &script, SIZE_MAX) < 0)
		die("usage: test-dialogue <cmd>... <script");
	if (screen.master < 0 || grantpt(screen.master) < 0 ||
	    unlockpt(screen.master) < 0 || !(name = ptsname(screen.master)) ||
	    fcntl(screen.master, F_SETFD, FD_CLOEXEC) < 0 ||
	    (shell = fork()) < 0)
		fail("cannot make a terminal: ", strerror(errno));
	if (!shell) {
		fd_close(&screen.master);
		be_shell(name, argv + 1);
	}
	strvec_split(&lines, script.buf, script.len, '\n');
	for (size_t i = 0; i < lines.nr; i++)
		obey(&screen, lines.v[i]);
	deadline = deadline_from_now();
	while (watch(&screen) || !waitpid(shell, &status, WNOHANG)) {
		if (clock_now() > deadline)
			fail("the job does not end", "");
	}
	while (watch(&screen))
		continue;
	strvec_release(&lines);
	strbuf_release(&script);
	strbuf_release(&screen.text);
	return WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}
