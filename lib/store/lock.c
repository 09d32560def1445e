#include "base/compat.h"
#include "base/file.h"
#include "store/lock.h"

int lock_take(struct lock *lock, const char *dir)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	const char *path = tempfmt("%s/lock", dir);

	if (dir_create(dir) < 0 ||
	    (lock->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
		return error_errno("cannot create '%s'", path);
	lock->held = fcntl(lock->fd, F_SETLK, &whole) >= 0;
	if (lock->held)
		return 0;
	fd_close(&lock->fd);
	if (errno == EACCES || errno == EAGAIN)
		return LOCK_BUSY;
	error_errno("cannot lock '%s'", path);
	hint("its file system may lack locks; use a clone on one that has them");
	return -1;
}

void lock_release(struct lock *lock)
{
	if (lock->held)
		fd_close(&lock->fd);
	lock->held = false;
}

bool lock_is_held(const char *dir, pid_t *holder)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	int fd = open(tempfmt("%s/lock", dir), O_RDONLY | O_CLOEXEC);
	bool held = fd >= 0 && fcntl(fd, F_GETLK, &whole) >= 0 &&
		    whole.l_type != F_UNLCK;

	*holder = held ? whole.l_pid : 0;
	fd_close(&fd);
	return held;
}
