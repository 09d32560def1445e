#ifndef PROBE_LOG_H
#define PROBE_LOG_H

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

/* The head is written at once; the tail only by log_flush(). */
void log_write(struct log *log, const char *data, size_t len);
void log_flush(struct log *log);

/* Write a log whose file was deleted anew, at `path`. Sets errno. */
int log_move(struct log *log, const char *path);

/* Truncate the log. */
void log_clear(struct log *log);

#endif /* PROBE_LOG_H */
