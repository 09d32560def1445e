#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include "base/strbuf.h"

/*
 * Everything that goes to stderr. The formatted text is made safe for a
 * terminal, so users' text can be passed as it is. Messages are in lower case,
 * without a full stop or a closing newline.
 */

/* Print "error: ..." and return -1. The second form adds errno's text. */
#define error(...) (message_error(false, __VA_ARGS__), error_value())
#define error_errno(...) (message_error(true, __VA_ARGS__), error_value())

/* The two parts of error(), separate so that compilers see it return -1. */
PRINTF_LIKE(2, 3)
void message_error(bool add_errno, const char *fmt, ...);
static inline int error_value(void)
{
	return -1;
}

PRINTF_LIKE(1, 2)
void warning(const char *fmt, ...);
PRINTF_LIKE(1, 2)
void warning_errno(const char *fmt, ...);

/* Tell the user what to do next. Each line starts with "hint: ". */
PRINTF_LIKE(1, 2)
void hint(const char *fmt, ...);

/* Progress, without a prefix; --quiet drops it. */
PRINTF_LIKE(1, 2)
void note(const char *fmt, ...);

PRINTF_LIKE(1, 2)
NORETURN void die(const char *fmt, ...);

/* Report a bug in this program and exit. Never use it for bad input. */
PRINTF_LIKE(1, 2)
NORETURN void BUG(const char *fmt, ...);

/* The text of the latest error(), or NULL; valid until the next one. */
const char *message_last_error(void);

void message_set_quiet(bool quiet);
bool message_is_quiet(void);

/* Write bytes to stderr without escaping them, as for coloured text. */
void message_write(const char *text, size_t len);

/*
 * Show one line, without escaping it, until the next message erases it. An
 * empty line only erases the previous one.
 */
void message_transient(const char *line);

/* Write results to stdout. Returns 0, or -1 after an error message. */
int message_output(const struct strbuf *text);
int message_output_release(struct strbuf *text);

#endif /* BASE_MESSAGE_H */
