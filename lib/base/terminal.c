#include "base/compat.h"
#include "base/event.h"
#include "base/terminal.h"

#include <sys/wait.h>
#include <termios.h>

static pid_t borrower;
static struct termios our_modes;

bool terminal_is_attended(void)
{
	return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

int terminal_fd(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open("/dev/tty", O_RDWR | O_CLOEXEC);
	return fd;
}

void terminal_replace_stdin(void)
{
	if (tcgetpgrp(STDERR_FILENO) == getpgrp() && terminal_fd() >= 0)
		(void)dup2(terminal_fd(), STDIN_FILENO);
}

int terminal_await_foreground(void)
{
	pid_t owner;

	while ((owner = tcgetpgrp(terminal_fd())) != getpgrp()) {
		unsigned before = event_count_suspensions();

		if (event_stop_signal())
			return -1;
		if (owner < 0 || kill(0, SIGTTIN) < 0)
			return error_errno("cannot use the terminal");
		/* The signal is discarded if no parent could continue us. */
		if (event_count_suspensions() == before)
			return error(
				"cannot use the terminal from the background");
	}
	return 0;
}

/* `modes`, unless NULL, are those that the group had before it was stopped. */
static int lend(pid_t group, const struct termios *modes)
{
	if (borrower && borrower != group)
		BUG("the terminal is lent twice");
	message_transient("");
	if (tcgetpgrp(terminal_fd()) != group &&
	    terminal_await_foreground() < 0)
		return -1;
	if ((!borrower && tcgetattr(terminal_fd(), &our_modes) < 0) ||
	    (modes && tcsetattr(terminal_fd(), TCSADRAIN, modes) < 0) ||
	    tcsetpgrp(terminal_fd(), group) < 0)
		return error_errno("cannot lend the terminal");
	borrower = group;
	kill(-group, SIGCONT);
	return 0;
}

int terminal_lend(pid_t group)
{
	return lend(group, NULL);
}

pid_t terminal_borrower(void)
{
	return borrower;
}

bool terminal_hides_line(void)
{
	struct termios modes;

	return !tcgetattr(terminal_fd(), &modes) &&
	       (modes.c_lflag & (ICANON | ECHO)) == ICANON;
}

void terminal_withhold(void)
{
	if (!borrower || tcgetpgrp(terminal_fd()) != borrower)
		return;
	event_hold_signals(true);
	(void)tcsetpgrp(terminal_fd(), getpgrp());
	event_hold_signals(false);
	/* A read that is under way then starts again, in the background. */
	kill(-borrower, SIGSTOP);
	kill(-borrower, SIGCONT);
}

void terminal_take_back(void)
{
	if (!borrower)
		return;
	borrower = 0;
	/* With SIGTTOU blocked, this is allowed from the background. */
	event_hold_signals(true);
	if (!tcsetpgrp(terminal_fd(), getpgrp()))
		(void)tcsetattr(terminal_fd(), TCSADRAIN, &our_modes);
	event_hold_signals(false);
}

int terminal_follow_stop(void)
{
	struct termios its_modes;
	pid_t group = borrower;
	siginfo_t info = { .si_code = 0 };

	if (!group || waitid(P_PID, (id_t)group, &info, WSTOPPED | WNOHANG) ||
	    info.si_code != CLD_STOPPED)
		return 0;
	/* It asked for the terminal just before it got it. */
	if (info.si_status == SIGTTIN || info.si_status == SIGTTOU) {
		kill(-group, SIGCONT);
		return 0;
	}
	if (tcgetattr(terminal_fd(), &its_modes) < 0)
		its_modes = our_modes;
	terminal_take_back();
	kill(0, SIGTSTP);
	return lend(group, &its_modes);
}
