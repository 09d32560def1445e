#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/strvec.h"

/*
 * Files and directories. These functions print nothing: they return 0, or -1
 * with errno set, and the caller says what it was trying to do. Nothing here
 * follows a symbolic link that it was asked to copy, move or remove.
 */

int fd_write_all(int fd, const void *data, size_t len);

/* Append one read() to `out`, and return its size, which is 0 at the end. */
ssize_t fd_read_some(int fd, struct strbuf *out);

/* Append the rest of the input. Fails with EFBIG if `out` exceeds `limit`. */
int fd_read_all(int fd, struct strbuf *out, size_t limit);

/* Create a pipe with close-on-exec set on both ends. */
int fd_pipe(int fd[2]);
int fd_set_nonblocking(int fd);

/* Close `*fd` unless it is negative, and set it to -1. Keeps errno. */
void fd_close(int *fd);

/* Append the whole file to `out`. The second fails with EFBIG past `limit`. */
int file_read(const char *path, struct strbuf *out);
int file_read_at_most(const char *path, size_t limit, struct strbuf *out);

/* Append the target of a symbolic link. */
int link_read(const char *path, struct strbuf *target);

/* Write a file in place; `mode` is for a new one, and the umask applies. */
int file_write(const char *path, const void *data, size_t len, mode_t mode);

/* Make a new, private file of `len` bytes read from a descriptor. */
#define FD_COPY_ALL UINT64_MAX
int file_create_from(const char *path, int from, uint64_t len);

/* Append to a file. After a failure, the file has its old length. */
int file_append(const char *path, const void *data, size_t len);

/* Write to "<path>" DRAFT_SUFFIX, then rename that to `path`. */
#define DRAFT_SUFFIX ".bisectx-new"
int file_write_atomic(const char *path, const void *data, size_t len,
		      mode_t mode);

/* Whether `path` exists. A dangling link counts. */
bool path_exists(const char *path);

/* The first follows a link; the second does not. */
bool path_is_dir(const char *path);
bool path_is_real_dir(const char *path);

/* `name` if it is absolute, else "dir/name". The caller frees these three. */
char *path_join(const char *dir, const char *name);
char *path_dirname(const char *path);

/* path_join() as a temporary string. */
const char *path_temp(const char *dir, const char *name);

/*
 * The absolute form of `path`, with "." and ".." gone and the links among its
 * leading directories resolved as far as they exist. NULL with errno if the
 * current directory cannot be named.
 */
char *path_absolute(const char *path);

/* The same, but a link at its end is resolved too. */
char *path_resolve(const char *path);

/* The last component, as a pointer into `path`. */
const char *path_basename(const char *path);

/* What follows "dir/" in `path`; "" for `dir` itself; NULL if outside it. */
const char *path_inside(const char *path, const char *dir);

/* Whether it is relative, and has neither ".." nor ".git" in any case. */
bool path_stays_inside(const char *path);

/* Make a directory, or the one that `path` is in, and all above it. */
int dir_create(const char *path);
int dir_create_leading(const char *path);

/* Append the names in a directory, sorted, without "." and "..". */
int dir_list(const char *path, struct strvec *names);

/* The same, but append "path/name", and treat a missing directory as empty. */
int dir_list_paths(const char *path, struct strvec *paths);

/* Remove a file or a whole directory. A missing path is not an error. */
int path_remove(const char *path);

/* Copy a file, link or tree, with its modes, to a path that does not exist. */
int path_copy(const char *from, const char *to);

/* Rename, across file systems too, making the directories that `to` needs. */
int path_move(const char *from, const char *to);

#endif /* BASE_FILE_H */
