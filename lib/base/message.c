#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"

static bool be_quiet, transient_shown;
static char *last_error;

/* A failure to write to stderr cannot be reported, and is ignored. */
static void to_stderr(const char *text, size_t len)
{
	int saved = errno;

	(void)fd_write_all(STDERR_FILENO, text, len);
	errno = saved;
}

void message_transient(const char *line)
{
	char *text;

	if (!*line && !transient_shown)
		return;
	/* With wrapping off, a narrow window cuts the line instead. */
	text = xstrfmt(*line ? "\r\033[K\033[?7l%s\033[?7h" : "\r%s\033[K",
		       line);
	to_stderr(text, strlen(text));
	transient_shown = *line;
	free(text);
}

void message_write(const char *text, size_t len)
{
	message_transient("");
	to_stderr(text, len);
}

int message_output(const struct strbuf *text)
{
	message_transient("");
	if (fd_write_all(STDOUT_FILENO, text->buf, text->len) < 0)
		return error_errno("cannot write to standard output");
	return 0;
}

int message_output_release(struct strbuf *text)
{
	int ret = message_output(text);

	strbuf_release(text);
	return ret;
}

enum level {
	LEVEL_NOTE,
	LEVEL_HINT,
	LEVEL_WARNING,
	LEVEL_ERROR,
	LEVEL_FATAL
};

PRINTF_LIKE(3, 0)
static void print_message(enum level level, int cause, const char *fmt,
			  va_list ap)
{
	static const char *const prefix[] = {
		"", "hint: ", "warning: ", "error: ", "fatal: ",
	};
	struct strbuf text = STRBUF_INIT, out = STRBUF_INIT;
	const char *line;
	int saved = errno;

	strbuf_vaddf(&text, fmt, ap);
	if (cause)
		strbuf_addf(&text, ": %s", strerror(cause));
	if (level == LEVEL_ERROR)
		xstrset(&last_error, text.buf);
	line = text.buf;
	do {
		size_t len = strcspn(line, "\n");

		if (line == text.buf || level == LEVEL_HINT)
			strbuf_addstr(&out, prefix[level]);
		text_add_visible_lines(&out, line, len);
		strbuf_addch(&out, '\n');
		line += len + (line[len] == '\n');
	} while (*line);
	message_write(out.buf, out.len);
	strbuf_release(&text);
	strbuf_release(&out);
	errno = saved;
}

#define SAY(level, cause, fmt)                        \
	do {                                          \
		va_list ap;                           \
		va_start(ap, fmt);                    \
		print_message(level, cause, fmt, ap); \
		va_end(ap);                           \
	} while (0)

void message_error(bool add_errno, const char *fmt, ...)
{
	SAY(LEVEL_ERROR, add_errno ? errno : 0, fmt);
}

void warning(const char *fmt, ...)
{
	SAY(LEVEL_WARNING, 0, fmt);
}

void warning_errno(const char *fmt, ...)
{
	SAY(LEVEL_WARNING, errno, fmt);
}

void hint(const char *fmt, ...)
{
	SAY(LEVEL_HINT, 0, fmt);
}

void note(const char *fmt, ...)
{
	if (!be_quiet)
		SAY(LEVEL_NOTE, 0, fmt);
}

void die(const char *fmt, ...)
{
	SAY(LEVEL_FATAL, 0, fmt);
	exit(EXIT_ABORT);
}

void BUG(const char *fmt, ...)
{
	SAY(LEVEL_FATAL, 0, fmt);
	hint("this is a bug in git-bisectx; 'git bisectx reset' cleans up");
	abort();
}

const char *message_last_error(void)
{
	return last_error;
}

void message_set_quiet(bool quiet)
{
	be_quiet = quiet;
}

bool message_is_quiet(void)
{
	return be_quiet;
}
