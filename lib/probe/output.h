#ifndef PROBE_OUTPUT_H
#define PROBE_OUTPUT_H

#include "base/secret.h"
#include "probe/log.h"
#include "probe/output-scan.h"

/* Where all the output of one command goes. */
struct sink {
	const struct secrets *secrets;
	struct log *log;
	struct log *copy; /* a second log, or NULL */
	bool verbose; /* to stderr too */
	struct scan scan;
};

enum source_kind {
	SOURCE_PIPE,
	SOURCE_FILE, /* followed as it grows, is cut short or is replaced */
	SOURCE_PORT /* opened again when it has vanished */
};

/* One stream of a command's output. Nothing here blocks or prints. */
struct source {
	enum source_kind kind;
	int fd; /* or -1: a pipe has ended, a file or port is away */
	char *path; /* NULL for a pipe, and for a file without a name */
	uint64_t baud;

	bool muted; /* it is logged, but not scanned */
	struct strbuf *kept; /* unless NULL, gets the start, without NULs */
	size_t kept_limit;

	struct scan_stream text;
	struct strbuf unlogged; /* perhaps the start of a secret */
	bool quiet; /* nothing came since source_tick() */
};

/* The source takes over `fd`. */
void source_init(struct source *source, enum source_kind kind, int fd);

/* The descriptor to poll, or -1; and whether to read it by the clock. */
int source_poll_fd(const struct source *source);
bool source_needs_visits(const struct source *source);

/* Read what has come so far, but return even if more keeps coming. */
void source_read(struct source *source, struct sink *sink);

/* Call now and then, so that a prompt without a newline is seen. */
void source_tick(struct source *source, struct sink *sink);

/* Log what was held back, and free the source. */
void source_close(struct source *source, struct sink *sink);

#endif /* PROBE_OUTPUT_H */
