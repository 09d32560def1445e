#include "base/compat.h"
#include "base/file.h"

#include <dirent.h>

/* The functions of file.h that create, remove, copy and move paths. */

int dir_create(const char *path)
{
	int cause;

	if (!mkdir(path, 0777))
		return 0;
	if (errno == ENOENT && *path && strcmp(path, ".") &&
	    !dir_create_leading(path) && !mkdir(path, 0777))
		return 0;
	/* For an existing directory, mkdir() may also give EACCES or EROFS. */
	cause = errno;
	if (path_is_dir(path))
		return 0;
	errno = cause == EEXIST ? ENOTDIR : cause;
	return -1;
}

int dir_create_leading(const char *path)
{
	char *dir = path_dirname(path);
	int ret = dir_create(dir);

	free(dir);
	return ret;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

int dir_list(const char *path, struct strvec *names)
{
	DIR *dir = opendir(path);
	size_t first = names->nr;
	int cause;

	if (!dir)
		return -1;
	for (;;) {
		const struct dirent *entry;

		errno = 0;
		entry = readdir(dir);
		if (!entry)
			break;
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			strvec_push(names, entry->d_name);
	}
	cause = errno;
	closedir(dir);
	if (names->nr > first)
		qsort(names->v + first, names->nr - first, sizeof(*names->v),
		      compare_names);
	errno = cause;
	return cause ? -1 : 0;
}

int dir_list_paths(const char *path, struct strvec *paths)
{
	struct strvec names = STRVEC_INIT;
	int ret = dir_list(path, &names) < 0 && errno != ENOENT ? -1 : 0;

	for (size_t i = 0; i < names.nr; i++)
		strvec_take(paths, path_join(path, names.v[i]));
	strvec_release(&names);
	return ret;
}

int path_remove(const char *path)
{
	struct strvec children = STRVEC_INIT;
	struct stat st;
	int cause;

	if (lstat(path, &st) < 0)
		return errno == ENOENT || errno == ENOTDIR ? 0 : -1;
	if (!S_ISDIR(st.st_mode))
		return unlink(path);
	/* Some build tools leave their directories read-only. */
	if ((st.st_mode & S_IRWXU) != S_IRWXU && chmod(path, S_IRWXU) < 0)
		return -1;
	cause = dir_list_paths(path, &children) < 0 ? errno : 0;
	for (size_t i = 0; i < children.nr; i++) {
		if (path_remove(children.v[i]) < 0 && !cause)
			cause = errno;
	}
	strvec_release(&children);
	errno = cause;
	return cause ? -1 : rmdir(path);
}

static int copy_link(const char *from, const char *to)
{
	struct strbuf target = STRBUF_INIT;
	int ret = link_read(from, &target) < 0 ? -1 : symlink(target.buf, to);

	strbuf_release(&target);
	return ret;
}

static int copy_regular(const char *from, const char *to)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);
	int ret = in < 0 ? -1 : file_create_from(to, in, FD_COPY_ALL);

	fd_close(&in);
	return ret;
}

static int copy_dir(const char *from, const char *to)
{
	struct strvec names = STRVEC_INIT;
	int ret = mkdir(to, 0700) < 0 ? -1 : dir_list(from, &names);

	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *source = path_join(from, names.v[i]);
		char *target = path_join(to, names.v[i]);

		ret = path_copy(source, target);
		free(source);
		free(target);
	}
	strvec_release(&names);
	return ret;
}

int path_copy(const char *from, const char *to)
{
	struct stat st;
	int ret = -1;

	if (lstat(from, &st) < 0)
		return -1;
	if (S_ISLNK(st.st_mode))
		return copy_link(from, to);
	if (S_ISDIR(st.st_mode))
		ret = copy_dir(from, to);
	else if (S_ISREG(st.st_mode))
		ret = copy_regular(from, to);
	else if (S_ISFIFO(st.st_mode))
		ret = mkfifo(to, 0600);
	else
		errno = ENOTSUP;
	return ret < 0 ? -1 : chmod(to, st.st_mode & 07777);
}

static void remove_keeping_errno(const char *path)
{
	int saved = errno;

	(void)path_remove(path);
	errno = saved;
}

int file_write_atomic(const char *path, const void *data, size_t len,
		      mode_t mode)
{
	char *draft = xstrfmt("%s" DRAFT_SUFFIX, path);
	int ret = file_write(draft, data, len, mode);

	if (!ret)
		ret = rename(draft, path);
	if (ret < 0)
		remove_keeping_errno(draft);
	free(draft);
	return ret;
}

int path_move(const char *from, const char *to)
{
	char *draft;
	int ret;

	if (dir_create_leading(to) < 0)
		return -1;
	if (!rename(from, to))
		return 0;
	if (errno != EXDEV)
		return -1;
	/* Create `to` only when the copy is complete; then remove `from`. */
	draft = xstrfmt("%s" DRAFT_SUFFIX, to);
	ret = path_remove(draft) || path_copy(from, draft) || rename(draft, to);
	if (ret)
		remove_keeping_errno(draft);
	free(draft);
	return ret ? -1 : path_remove(from);
}
