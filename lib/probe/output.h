#ifndef PROBE_OUTPUT_H
#define PROBE_OUTPUT_H

#include "base/secret.h"
#include "probe/output-scan.h"

#define LOG_LIMIT (UINT64_C(64) << 20)

/*
 * A log file of at most LOG_LIMIT bytes. Of longer output it keeps the head and
 * the tail. All the commands of a step share one. Nothing here prints.
 */
struct log {
	char *path;
	int error; /* the errno of the first write that failed, or 0 */

	int fd;
	size_t users;
	uint64_t total; /* bytes written, whether kept or not */
	struct strbuf tail; /* the most recent bytes after the head */
	bool tail_changed;
};

/* Create an empty log and its directory. Returns NULL with errno set. */
struct log *log_open(const char *path);

/* Take or drop a reference; the last drop closes the log. NULL is fine. */
struct log *log_share(struct log *log);
void log_drop(struct log *log);

/* Write the tail, which is held in memory until then. */
void log_flush(struct log *log);

/* Write a log whose file was deleted anew, at `path`. Sets errno. */
int log_move(struct log *log, const char *path);

/* Where all the output of one command goes. */
struct sink {
	const struct secrets *secrets;
	struct log *log;
	struct log *copy; /* a second log, or NULL */
	bool verbose; /* to stderr too */
	struct scan scan;

	/* With a limit, gets the start of stdout alone, without NULs. */
	struct strbuf kept;
	size_t kept_limit;
};

enum output_kind {
	OUTPUT_PIPE,
	OUTPUT_FILE, /* followed as it grows, is cut short or is replaced */
	OUTPUT_PORT /* opened again when it has vanished */
};

/* One stream of a command's output. Nothing here blocks or prints. */
struct output {
	enum output_kind kind;
	int fd; /* -1 if a pipe has ended, or a file or port is missing */
	char *path; /* NULL for a pipe, and for a file without a name */
	uint64_t baud;

	bool muted; /* it is logged, but not scanned */
	bool is_stdout;

	struct scan_stream text;
	struct strbuf unlogged; /* held back: it may start a secret */
	bool quiet; /* nothing came since output_tick() */
};

/* Whether a timer must drive the reads, since it cannot be polled. */
bool output_needs_timer(const struct output *output);

/* Read what has come so far, but return even if more keeps coming. */
void output_read(struct output *output, struct sink *sink);

/* Call now and then, so that a prompt without a newline is seen. */
void output_tick(struct output *output, struct sink *sink);

/* Log what was held back, and close the stream. */
void output_close(struct output *output, struct sink *sink);

#endif /* PROBE_OUTPUT_H */
