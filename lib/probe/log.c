#include "base/compat.h"
#include "base/file.h"
#include "probe/log.h"

/* The tail grows to twice this, and then loses its older half. */
#define TAIL_SIZE ((size_t)256 << 10)
#define MARKER_ROOM 128
#define HEAD_SIZE (LOG_LIMIT - 2 * TAIL_SIZE - MARKER_ROOM)

static int create(const char *path)
{
	const int flags = O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC;
	int fd = open(path, flags, 0666);

	if (fd < 0 && errno == ENOENT && !dir_create_leading(path))
		fd = open(path, flags, 0666);
	return fd;
}

struct log *log_open(const char *path)
{
	int fd = create(path);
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

static void cut(struct log *log, uint64_t size)
{
	if (!log->error && ftruncate(log->fd, (off_t)size) < 0)
		log->error = errno;
}

void log_write(struct log *log, const char *data, size_t len)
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
	cut(log, HEAD_SIZE);
	append(log, marker, strlen(marker));
	append(log, log->tail.buf, log->tail.len);
	log->tail_changed = false;
}

int log_move(struct log *log, const char *path)
{
	struct strbuf text = STRBUF_INIT;
	int fd = create(path);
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

void log_clear(struct log *log)
{
	if (log->total)
		cut(log, 0);
	log->total = 0;
	log->tail_changed = false;
	strbuf_reset(&log->tail);
}
