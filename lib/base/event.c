#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/units.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static volatile sig_atomic_t stop_signal, stop_time, stop_again;
static volatile sig_atomic_t suspensions;
static int wake[2] = { -1, -1 };

static void on_signal(int sig)
{
	int saved = errno;

	if (sig == SIGCONT) {
		suspensions = (suspensions + 1) % 100;
	} else if (sig != SIGCHLD) {
		sig_atomic_t now = (sig_atomic_t)(time(NULL) & 0xffffff);

		if (!stop_signal) {
			stop_signal = sig;
			stop_time = now;
		} else if (now - stop_time > 1) {
			stop_again = 1;
		}
	}
	/* This fails if the pipe is full, but then the reader wakes anyway. */
	if (write(wake[1], "", 1) < 0)
		errno = saved;
}

static void set_handler(int sig, void (*handler)(int))
{
	struct sigaction action = { .sa_flags = SA_RESTART | SA_NOCLDSTOP };

	action.sa_handler = handler;
	sigfillset(&action.sa_mask);
	sigaction(sig, &action, NULL);
}

static bool is_ignored(int sig)
{
	struct sigaction action;

	return !sigaction(sig, NULL, &action) && action.sa_handler == SIG_IGN;
}

void event_init(void)
{
	/* Read-only, so that writing to a closed stdout still fails. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
			die("cannot open '/dev/null': %s", strerror(errno));
	}
	if (fd_pipe(wake) < 0 || fd_set_nonblocking(wake[0]) < 0 ||
	    fd_set_nonblocking(wake[1]) < 0)
		die("cannot make a pipe: %s", strerror(errno));
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		/* Keep ignoring SIGHUP if our parent, such as nohup, did. */
		if (stop_signals[i] != SIGHUP || !is_ignored(SIGHUP))
			set_handler(stop_signals[i], on_signal);
	}
	set_handler(SIGCHLD, on_signal);
	set_handler(SIGCONT, on_signal);
	set_handler(SIGPIPE, SIG_IGN);
	set_handler(SIGXFSZ, SIG_IGN);
	/*
	 * A shell ignores these inside $(...). Restore them, so that a step
	 * that uses the terminal is stopped, which we can detect, rather than
	 * failing.
	 */
	set_handler(SIGTTIN, SIG_DFL);
	set_handler(SIGTTOU, SIG_DFL);
	event_hold_signals(false);
}

int event_stop_signal(void)
{
	return stop_signal;
}

bool event_stop_is_urgent(void)
{
	return stop_again;
}

unsigned event_count_suspensions(void)
{
	return (unsigned)suspensions;
}

int event_wait(struct pollfd *fds, size_t nr, double deadline)
{
	struct pollfd *all = xcalloc(nr + 1, sizeof(*all));
	double milliseconds = fmin(deadline - clock_now(), 3600) * 1000;
	char drain[256];
	int ret = 0;

	for (size_t i = 0; i < nr; i++)
		all[i] = (struct pollfd){ fds[i].fd, fds[i].events, 0 };
	all[nr] = (struct pollfd){ wake[0], POLLIN, 0 };
	if (poll(all, (nfds_t)nr + 1, (int)ceil(fmax(0, milliseconds))) < 0 &&
	    errno != EINTR)
		ret = error_errno("cannot wait for events");
	for (size_t i = 0; i < nr; i++)
		fds[i].revents = all[i].revents;
	if (all[nr].revents && read(wake[0], drain, sizeof(drain)) < 0 &&
	    errno != EAGAIN)
		ret = error_errno("cannot read the signal pipe");
	free(all);
	return ret;
}

void event_hold_signals(bool hold)
{
	sigset_t set;

	if (hold)
		sigfillset(&set);
	else
		sigemptyset(&set);
	sigprocmask(SIG_SETMASK, &set, NULL);
}

void event_reset_in_child(bool shielded)
{
	sigset_t held;

	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		int sig = stop_signals[i];

		if (shielded && sig != SIGTERM)
			sigaddset(&held, sig);
		/*
		 * Ignoring the signal first drops one that came from the
		 * terminal before the child had left our group.
		 */
		if (!is_ignored(sig)) {
			set_handler(sig, SIG_IGN);
			set_handler(sig, SIG_DFL);
		}
	}
	set_handler(SIGCHLD, SIG_DFL);
	set_handler(SIGPIPE, SIG_DFL);
	set_handler(SIGXFSZ, SIG_DFL);
	sigprocmask(SIG_SETMASK, &held, NULL);
}
