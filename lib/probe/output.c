#include "base/compat.h"
#include "base/file.h"
#include "base/serial.h"
#include "probe/output.h"

#define CHUNK_SIZE 65536

/* The most that a pipe can hold, so that one output_read() empties it. */
#define PIPE_CAPACITY ((off_t)1 << 20)

bool output_needs_timer(const struct output *output)
{
	return output->kind == OUTPUT_FILE ||
	       (output->kind == OUTPUT_PORT && output->fd < 0);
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

static void write_masked(struct output *output, struct sink *sink, bool last)
{
	struct strbuf masked = STRBUF_INIT;

	secrets_filter(sink->secrets, &output->unlogged, last, &masked);
	write_out(sink, masked.buf, masked.len);
	strbuf_release(&masked);
}

static void deliver(struct output *output, struct sink *sink, const char *data,
		    size_t len)
{
	output->quiet = false;
	if (sink->secrets->values.nr) {
		strbuf_add(&output->unlogged, data, len);
		write_masked(output, sink, false);
	} else {
		write_out(sink, data, len);
	}
	if (output->muted)
		return;
	scan_feed(&sink->scan, &output->text, data, len);
	for (size_t i = 0;
	     output->kept && i < len && output->kept->len < output->kept_limit;
	     i++) {
		if (data[i])
			strbuf_addch(output->kept, data[i]);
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
	scan_stream_release(&output->text);
	strbuf_release(&output->unlogged);
	free(output->path);
}
