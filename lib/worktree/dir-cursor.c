#include "base/compat.h"
#include "base/file.h"
#include "worktree/dir-cursor.h"

static void enter(struct dir_cursor *cursor, const char *path, size_t len)
{
	char *full;

	dir_cursor_release(cursor);
	cursor->dir = xstrndup(path, len);
	full = path_join(cursor->top, cursor->dir);
	cursor->fd = open(full, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	free(full);
}

bool dir_cursor_stat(struct dir_cursor *cursor, const char *path,
		     struct stat *st)
{
	const char *slash = strrchr(path, '/');
	size_t len = slash ? (size_t)(slash + 1 - path) : 0;
	char *full;
	bool exists;

	if (!cursor->dir || strncmp(cursor->dir, path, len) || cursor->dir[len])
		enter(cursor, path, len);
	if (cursor->fd >= 0)
		return !fstatat(cursor->fd, path + len, st,
				AT_SYMLINK_NOFOLLOW);
	/* A directory that cannot be read may still be searched. */
	full = path_join(cursor->top, path);
	exists = !lstat(full, st);
	free(full);
	return exists;
}

void dir_cursor_release(struct dir_cursor *cursor)
{
	xstrset(&cursor->dir, NULL);
	fd_close(&cursor->fd);
}
