#include "base/compat.h"
#include "base/file.h"

#define READ_SIZE 65536

int fd_write_all(int fd, const void *data, size_t len)
{
	const char *next = data;

	while (len) {
		ssize_t done = write(fd, next, len);

		if (done < 0 && errno == EAGAIN) {
			struct pollfd writable = { fd, POLLOUT, 0 };

			if (poll(&writable, 1, -1) < 0 && errno != EINTR)
				return -1;
		} else if (done < 0 && errno != EINTR) {
			return -1;
		} else if (done > 0) {
			next += done;
			len -= (size_t)done;
		}
	}
	return 0;
}

ssize_t fd_read_some(int fd, struct strbuf *out)
{
	char chunk[READ_SIZE];
	ssize_t got;

	do
		got = read(fd, chunk, sizeof(chunk));
	while (got < 0 && errno == EINTR);
	if (got > 0)
		strbuf_add(out, chunk, (size_t)got);
	return got;
}

int fd_read_all(int fd, struct strbuf *out, size_t limit)
{
	while (out->len <= limit) {
		ssize_t got = fd_read_some(fd, out);

		if (got <= 0)
			return (int)got;
	}
	errno = EFBIG;
	return -1;
}

static int fd_copy(int from, int to, uint64_t len)
{
	char chunk[READ_SIZE];

	for (uint64_t left = len; left;) {
		ssize_t got = read(from, chunk,
				   left < READ_SIZE ? (size_t)left : READ_SIZE);

		if (!got && len == FD_COPY_ALL)
			break;
		if (!got)
			errno = EIO;
		if (got <= 0 || fd_write_all(to, chunk, (size_t)got) < 0)
			return -1;
		left -= (uint64_t)got;
	}
	return 0;
}

int fd_pipe(int fd[2])
{
	if (pipe(fd) < 0)
		return -1;
	if (fcntl(fd[0], F_SETFD, FD_CLOEXEC) >= 0 &&
	    fcntl(fd[1], F_SETFD, FD_CLOEXEC) >= 0)
		return 0;
	fd_close(&fd[0]);
	fd_close(&fd[1]);
	return -1;
}

int fd_set_nonblocking(int fd)
{
	int flags = fcntl(fd, F_GETFL);

	return flags < 0 || fcntl(fd, F_SETFL, flags | O_NONBLOCK) < 0 ? -1 : 0;
}

void fd_close(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

/* Close a file after writing. A full disk may be reported only by close(). */
static int finish_writing(int fd, int ret)
{
	if (ret >= 0)
		return close(fd);
	fd_close(&fd);
	return -1;
}

int file_read_at_most(const char *path, size_t limit, struct strbuf *out)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), ret = -1;
	struct stat st;

	if (fd < 0)
		return -1;
	if (fstat(fd, &st) < 0 || !S_ISREG(st.st_mode))
		st.st_size = 0;
	if ((uintmax_t)st.st_size > limit) {
		errno = EFBIG;
	} else {
		strbuf_grow(out, (size_t)st.st_size);
		ret = fd_read_all(fd, out, limit);
	}
	fd_close(&fd);
	return ret;
}

int file_read(const char *path, struct strbuf *out)
{
	return file_read_at_most(path, SIZE_MAX / 2, out);
}

int link_read(const char *path, struct strbuf *target)
{
	for (size_t room = 256;; room *= 2) {
		ssize_t got;

		strbuf_grow(target, room);
		got = readlink(path, target->buf + target->len, room);
		if (got < 0)
			return -1;
		if ((size_t)got < room) {
			strbuf_setlen(target, target->len + (size_t)got);
			return 0;
		}
	}
}

int file_write(const char *path, const void *data, size_t len, mode_t mode)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);

	return fd < 0 ? -1 : finish_writing(fd, fd_write_all(fd, data, len));
}

int file_create_from(const char *path, int from, uint64_t len)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	return fd < 0 ? -1 : finish_writing(fd, fd_copy(from, fd, len));
}

int file_append(const char *path, const void *data, size_t len)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	off_t end = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
	int ret = end < 0 ? -1 : fd_write_all(fd, data, len);
	int cause = errno;

	if (ret < 0 && end >= 0 && !ftruncate(fd, end))
		errno = cause;
	return finish_writing(fd, ret);
}
