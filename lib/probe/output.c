#include "base/compat.h"
#include "base/file.h"
#include "base/serial.h"
#include "probe/output.h"

/* The tail grows to twice this, and then loses its older half. */
#define TAIL_SIZE ((size_t)256 << 10)
#define MARKER_ROOM 128
#define HEAD_SIZE (LOG_LIMIT - 2 * TAIL_SIZE - MARKER_ROOM)

#define CHUNK_SIZE 65536

/* The most that a pipe can hold, so that one output_read() empties it. */
#define PIPE_CAPACITY ((off_t)1 << 20)

static int create_log(const char *path)
{
	const int flags = O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC;
	int fd = open(path, flags, 0666);

	if (fd < 0 && errno == ENOENT && !dir_create_leading(path))
		fd = open(path, flags, 0666);
	return fd;
}

struct log *log_open(const char *path)
{
	int fd = create_log(path);
	struct log *log;

	if (fd < 0)
		return NULL;
	log = xmalloc(sizeof(*log));
	*log = (struct log){
		.path = xstrdup(path), .fd = fd, .users = 1, .tail = STRBUF_INIT
	};
	return log;
}

struct log *log_share(struct log *log)
{
	if (log)
		log->users++;
	return log;
}

void log_drop(struct log *log)
{
	if (!log || --log->users)
		return;
	log_flush(log);
	fd_close(&log->fd);
	strbuf_release(&log->tail);
	free(log->path);
	free(log);
}

static void append(struct log *log, const char *data, size_t len)
{
	if (!log->error && fd_write_all(log->fd, data, len) < 0)
		log->error = errno;
}

/* The head is written at once; the tail only by log_flush(). */
static void log_write(struct log *log, const char *data, size_t len)
{
	uint64_t room = log->total < HEAD_SIZE ? HEAD_SIZE - log->total : 0;
	size_t head = len < room ? len : (size_t)room;

	log->total += len;
	append(log, data, head);
	if (head == len)
		return;
	strbuf_add(&log->tail, data + head, len - head);
	if (log->tail.len > 2 * TAIL_SIZE)
		strbuf_remove(&log->tail, 0, log->tail.len - TAIL_SIZE);
	log->tail_changed = true;
}

void log_flush(struct log *log)
{
	uint64_t dropped = log->total - HEAD_SIZE - log->tail.len;
	const char *marker = "";

	if (!log->tail_changed)
		return;
	if (dropped)
		marker = tempfmt("\n[... %" PRIu64 " bytes left out ...]\n",
				 dropped);
	if (!log->error && ftruncate(log->fd, (off_t)HEAD_SIZE) < 0)
		log->error = errno;
	append(log, marker, strlen(marker));
	append(log, log->tail.buf, log->tail.len);
	log->tail_changed = false;
}

int log_move(struct log *log, const char *path)
{
	struct strbuf text = STRBUF_INIT;
	int fd = create_log(path);
	bool failed = fd < 0 || lseek(log->fd, 0, SEEK_SET) < 0 ||
		      fd_read_all(log->fd, &text, SIZE_MAX) < 0 ||
		      fd_write_all(fd, text.buf, text.len) < 0;

	fd_close(failed ? &fd : &log->fd);
	if (!failed) {
		log->fd = fd;
		xstrset(&log->path, path);
	}
	strbuf_release(&text);
	return failed ? -1 : 0;
}

bool output_needs_timer(const struct output *output)
{
	return output->kind == OUTPUT_FILE ||
	       (output->kind == OUTPUT_PORT && output->fd < 0);
}

static void write_masked(struct output *output, struct sink *sink, bool last)
{
	struct strbuf masked = STRBUF_INIT;

	secrets_filter(sink->secrets, &output->unlogged, last, &masked);
	log_write(sink->log, masked.buf, masked.len);
	if (sink->copy)
		log_write(sink->copy, masked.buf, masked.len);
	if (sink->verbose && masked.len)
		message_write(masked.buf, masked.len);
	strbuf_release(&masked);
}

static void deliver(struct output *output, struct sink *sink, const char *data,
		    size_t len)
{
	output->quiet = false;
	strbuf_add(&output->unlogged, data, len);
	write_masked(output, sink, false);
	if (output->muted)
		return;
	scan_feed(&sink->scan, &output->text, data, len);
	for (size_t i = 0; i < len && sink->kept.len < sink->kept_limit; i++) {
		if (data[i] && output->is_stdout)
			strbuf_addch(&sink->kept, data[i]);
	}
}

/* Returns false at the end of the stream, or when it breaks. */
static bool read_available(struct output *output, struct sink *sink, off_t most)
{
	char chunk[CHUNK_SIZE];

	while (most > 0) {
		ssize_t got = read(output->fd, chunk, sizeof(chunk));

		if (got <= 0)
			return got < 0 && (errno == EAGAIN || errno == EINTR);
		deliver(output, sink, chunk, (size_t)got);
		most -= got;
	}
	return true;
}

/* Returns false if the path now names another file. */
static bool follow_file(struct output *output, struct sink *sink)
{
	off_t at = lseek(output->fd, 0, SEEK_CUR);
	struct stat ours, named;

	if (fstat(output->fd, &ours) < 0)
		return false;
	if (ours.st_size < at)
		at = lseek(output->fd, 0, SEEK_SET);
	read_available(output, sink, ours.st_size - at);
	return !output->path || stat(output->path, &named) < 0 ||
	       named.st_ino == ours.st_ino;
}

void output_read(struct output *output, struct sink *sink)
{
	if (output->kind == OUTPUT_FILE) {
		if (output->fd >= 0 && follow_file(output, sink))
			return;
		fd_close(&output->fd);
		if (output->path)
			output->fd = open(output->path,
					  O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (output->fd >= 0)
			follow_file(output, sink);
		return;
	}
	if (output->kind == OUTPUT_PORT && output->fd < 0)
		output->fd = serial_open(output->path, output->baud);
	if (output->fd < 0 || read_available(output, sink, PIPE_CAPACITY))
		return;
	fd_close(&output->fd);
	scan_finish(&sink->scan, &output->text);
	if (output->kind == OUTPUT_PIPE)
		write_masked(output, sink, true);
}

void output_tick(struct output *output, struct sink *sink)
{
	if (output->quiet && !output->muted)
		scan_peek(&sink->scan, &output->text);
	output->quiet = true;
}

void output_close(struct output *output, struct sink *sink)
{
	write_masked(output, sink, true);
	fd_close(&output->fd);
	strbuf_release(&output->text.line);
	strbuf_release(&output->unlogged);
	free(output->path);
}
