/*
 * A library for LD_PRELOAD that numbers the points at which a program changes
 * a file or starts a process, and makes one of them go wrong. It needs glibc.
 *
 *	FAULT_PROGRAM	the name of the processes whose points count
 *	FAULT_LOG	a file that gets a line for each point
 *	FAULT_AT	the number of the point; without it they are only listed
 *	FAULT_KIND	kill: the process gets KILL
 *			crash: its whole process group does
 *			fail: the call fails with ENOSPC, a write half way
 *			full: so do all later ones
 */

#define _GNU_SOURCE /* for RTLD_NEXT and the program's name */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* All lines are this long, so that the end of one gives its number. */
#define LINE 128

/* Declares `real`, the function that `name` hides. */
#define REAL(name)                                                 \
	__typeof__(name) *real = __extension__(__typeof__(name) *) \
		dlsym(RTLD_NEXT, #name)

static bool has_written, has_started;

static bool is_set_to(const char *name, const char *value)
{
	const char *found = getenv(name);

	return found && !strcmp(found, value);
}

static long log_point(const char *call, const char *path)
{
	REAL(write);
	const char *log = getenv("FAULT_LOG");
	size_t len = strlen(path), room = LINE - 12;
	int fd = log ? openat(AT_FDCWD, log, O_WRONLY | O_APPEND) : -1;
	char line[LINE + 1];
	off_t end;

	if (fd < 0 ||
	    snprintf(line, sizeof(line), "%-10s %-*s\n", call, (int)room,
		     len > room ? path + len - room : path) != LINE ||
	    real(fd, line, LINE) != LINE)
		abort();
	end = lseek(fd, 0, SEEK_CUR);
	close(fd);
	return end / LINE;
}

/* Returns whether the call is to fail. */
static bool point(const char *call, const char *path, bool needs_space)
{
	bool full = is_set_to("FAULT_KIND", "full");
	bool failing = full || is_set_to("FAULT_KIND", "fail");
	const char *at = getenv("FAULT_AT");
	int saved = errno;
	long past;

	if (!is_set_to("FAULT_PROGRAM", program_invocation_short_name) ||
	    (failing && !needs_space))
		return false;
	has_written = true;
	past = log_point(call, path) - (at ? strtol(at, NULL, 10) : 0);
	errno = saved;
	if (!at || past < 0 || (past && !full))
		return false;
	if (!failing)
		kill(is_set_to("FAULT_KIND", "crash") ? 0 : getpid(), SIGKILL);
	errno = ENOSPC;
	return true;
}

/* Pipes and terminals do not fill up, and messages and traces change nothing.
 */
static bool point_on_file(const char *call, int fd)
{
	char link[32], path[4096] = "";
	struct stat st;

	if (fd == STDERR_FILENO || fstat(fd, &st) < 0 || !S_ISREG(st.st_mode))
		return false;
	if (snprintf(link, sizeof(link), "/proc/self/fd/%d", fd) < 0 ||
	    readlink(link, path, sizeof(path) - 1) < 0)
		abort();
	return !strstr(path, "/git-trace") && point(call, path, true);
}

/* Without a write since the last start, dying here would be nothing new. */
pid_t fork(void)
{
	REAL(fork);

	if (has_written)
		(void)point("start", "", false);
	has_started = true;
	return real();
}

/* The first wait after a start is where a child is sure to outlive us. */
int poll(struct pollfd *fds, nfds_t nr, int timeout)
{
	REAL(poll);

	if (has_started) {
		(void)point("started", "", false);
		has_started = has_written = false;
	}
	return real(fds, nr, timeout);
}

ssize_t write(int fd, const void *data, size_t len)
{
	REAL(write);

	if (!point_on_file("write", fd))
		return real(fd, data, len);
	if (real(fd, data, len / 2) >= 0)
		errno = ENOSPC;
	return -1;
}

int open64(const char *path, int flags, ...)
{
	REAL(open64);
	mode_t mode = 0;
	va_list ap;

	if (flags & O_CREAT) {
		va_start(ap, flags);
		mode = va_arg(ap, mode_t);
		va_end(ap);
		if (point("create", path, true))
			return -1;
	}
	return real(path, flags, mode);
}

int open(const char *path, int flags, ...) __attribute__((alias("open64")));

/* A directory that is there already is neither a change nor needs space. */
int mkdir(const char *path, mode_t mode)
{
	REAL(mkdir);

	return access(path, F_OK) && point("mkdir", path, true) ?
		       -1 :
		       real(path, mode);
}

char *mkdtemp(char *template)
{
	REAL(mkdtemp);

	return point("mkdtemp", template, true) ? NULL : real(template);
}

#define WRAP(name, parameters, arguments, goes_wrong)      \
	int name parameters                                \
	{                                                  \
		REAL(name);                                \
		return (goes_wrong) ? -1 : real arguments; \
	}

/* Removing what is not there changes nothing. */
static bool point_of_removal(const char *path)
{
	struct stat st;

	return !lstat(path, &st) && point("remove", path, false);
}

WRAP(fsync, (int fd), (fd), point_on_file("fsync", fd))
WRAP(ftruncate64, (int fd, off64_t len), (fd, len),
     point("truncate", "", false))
WRAP(rename, (const char *from, const char *to), (from, to),
     point("rename", to, true))
WRAP(symlink, (const char *from, const char *to), (from, to),
     point("symlink", to, true))
WRAP(link, (const char *from, const char *to), (from, to),
     point("link", to, true))
WRAP(linkat, (int a, const char *from, int b, const char *to, int flags),
     (a, from, b, to, flags), point("link", to, true))
WRAP(mkfifo, (const char *path, mode_t mode), (path, mode),
     point("mkfifo", path, true))
WRAP(chmod, (const char *path, mode_t mode), (path, mode),
     point("chmod", path, false))
/* Signs of life come by the clock, and would shift the numbers. */
WRAP(utimensat,
     (int dir, const char *path, const struct timespec times[2], int flags),
     (dir, path, times, flags),
     !strstr(path, "/running/") && point("touch", path, false))
WRAP(unlink, (const char *path), (path), point_of_removal(path))
WRAP(remove, (const char *path), (path), point_of_removal(path))
WRAP(rmdir, (const char *path), (path), point_of_removal(path))
