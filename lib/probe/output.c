#include "base/compat.h"
#include "base/file.h"
#include "base/message.h"
#include "base/serial.h"
#include "probe/output.h"

#define CHUNK_SIZE 65536

/* The most that a pipe can hold, so one turn empties it. */
#define PIPE_TURN ((off_t)1 << 20)

void source_init(struct source *source, enum source_kind kind, int fd)
{
	memset(source, 0, sizeof(*source));
	source->kind = kind;
	source->fd = fd;
	scan_stream_init(&source->text);
	strbuf_init(&source->unlogged);
}

int source_poll_fd(const struct source *source)
{
	return source->kind == SOURCE_FILE ? -1 : source->fd;
}

bool source_needs_visits(const struct source *source)
{
	return source->kind == SOURCE_FILE ||
	       (source->kind == SOURCE_PORT && source->fd < 0);
}

static void write_out(struct sink *sink, const char *data, size_t len)
{
	if (!len)
		return;
	log_write(sink->log, data, len);
	if (sink->copy)
		log_write(sink->copy, data, len);
	if (sink->verbose)
		message_write(data, len);
}

static void write_masked(struct source *source, struct sink *sink, bool last)
{
	struct strbuf masked = STRBUF_INIT;

	secrets_filter(sink->secrets, &source->unlogged, last, &masked);
	write_out(sink, masked.buf, masked.len);
	strbuf_release(&masked);
}

static void deliver(struct source *source, struct sink *sink, const char *data,
		    size_t len)
{
	source->quiet = false;
	if (sink->secrets->values.nr) {
		strbuf_add(&source->unlogged, data, len);
		write_masked(source, sink, false);
	} else {
		write_out(sink, data, len);
	}
	if (source->muted)
		return;
	scan_feed(&sink->scan, &source->text, data, len);
	for (size_t i = 0;
	     source->kept && i < len && source->kept->len < source->kept_limit;
	     i++) {
		if (data[i])
			strbuf_addch(source->kept, data[i]);
	}
}

/* Returns false at the end of the stream, or when it breaks. */
static bool read_turn(struct source *source, struct sink *sink, off_t most)
{
	char chunk[CHUNK_SIZE];

	while (most > 0) {
		ssize_t got = read(source->fd, chunk, sizeof(chunk));

		if (got <= 0)
			return got < 0 && (errno == EAGAIN || errno == EINTR);
		deliver(source, sink, chunk, (size_t)got);
		most -= got;
	}
	return true;
}

/* Returns false if the name has gone to another file. */
static bool follow_file(struct source *source, struct sink *sink)
{
	off_t at = lseek(source->fd, 0, SEEK_CUR);
	struct stat ours, named;

	if (fstat(source->fd, &ours) < 0)
		return false;
	if (ours.st_size < at)
		at = lseek(source->fd, 0, SEEK_SET);
	read_turn(source, sink, ours.st_size - at);
	return !source->path || stat(source->path, &named) < 0 ||
	       named.st_ino == ours.st_ino;
}

static void read_file(struct source *source, struct sink *sink)
{
	if (source->fd >= 0 && follow_file(source, sink))
		return;
	fd_close(&source->fd);
	if (source->path)
		source->fd = open(source->path,
				  O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (source->fd >= 0)
		follow_file(source, sink);
}

void source_read(struct source *source, struct sink *sink)
{
	if (source->kind == SOURCE_FILE) {
		read_file(source, sink);
		return;
	}
	if (source->kind == SOURCE_PORT && source->fd < 0)
		source->fd = serial_open(source->path, source->baud);
	if (source->fd < 0 || read_turn(source, sink, PIPE_TURN))
		return;
	fd_close(&source->fd);
	scan_finish(&sink->scan, &source->text);
	if (source->kind == SOURCE_PIPE)
		write_masked(source, sink, true);
}

void source_tick(struct source *source, struct sink *sink)
{
	if (source->quiet && !source->muted)
		scan_peek(&sink->scan, &source->text);
	source->quiet = true;
}

void source_close(struct source *source, struct sink *sink)
{
	write_masked(source, sink, true);
	fd_close(&source->fd);
	scan_stream_release(&source->text);
	strbuf_release(&source->unlogged);
	free(source->path);
}
