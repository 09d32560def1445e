#ifndef BASE_COMPAT_H
#define BASE_COMPAT_H

/*
 * The first include of every source file: it asks the C library for
 * POSIX.1-2008 and nothing more, and pulls in the headers that most files use.
 */

/*
 * With _XOPEN_SOURCE, macOS and the BSDs would hide the number of cores and
 * every baud rate above 38400. macOS also has its own names for a file's times.
 */
#if defined(__APPLE__)
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#elif !defined(__FreeBSD__) && !defined(__NetBSD__) && \
	!defined(__OpenBSD__) && !defined(__DragonFly__)
#define _XOPEN_SOURCE 700
#endif
#define _FILE_OFFSET_BITS 64

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#ifdef __GNUC__
#define NORETURN __attribute__((noreturn))
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(fmt, first) __attribute__((format(printf, fmt, first)))
#define ENDS_WITH_NULL __attribute__((sentinel))
#else
#define NORETURN
#define UNUSED
#define PRINTF_LIKE(fmt, first)
#define ENDS_WITH_NULL
#endif

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* The exit codes are a public interface; the manual lists them. */
enum exit_code {
	EXIT_OK = 0,
	EXIT_BAD = 1,
	EXIT_NARROWED = 2,
	EXIT_NO_CULPRIT = 3,
	EXIT_WAITING = 4,
	EXIT_SKIP = 125,
	EXIT_ABORT = 128,
	EXIT_USAGE = 129,
};

#define EXIT_SIGNAL(sig) (128 + (sig))

/* tcc cannot read the array parameter that glibc's <regex.h> would declare. */
#if defined(__TINYC__) && !defined(__STDC_NO_VLA__)
#define __STDC_NO_VLA__ 1
#endif

#include "base/alloc.h"
#include "base/message.h"

#endif /* BASE_COMPAT_H */
