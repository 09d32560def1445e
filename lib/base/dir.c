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

int dir_list(const char *path, struct strvec *names)
{
	struct dirent **entry = NULL;
	int nr = scandir(path, &entry, NULL, alphasort);

	for (int i = 0; i < nr; i++) {
		const char *name = entry[i]->d_name;

		if (strcmp(name, ".") && strcmp(name, ".."))
			strvec_push(names, name);
		free(entry[i]);
	}
	free(entry);
	return nr < 0 ? -1 : 0;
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
	struct strbuf target = STRBUF_INIT;
	struct stat st;
	int ret = -1, in = -1;

	if (lstat(from, &st) < 0)
		return -1;
	if (S_ISLNK(st.st_mode))
		ret = link_read(from, &target) < 0 ? -1 :
						     symlink(target.buf, to);
	else if (S_ISDIR(st.st_mode))
		ret = copy_dir(from, to);
	else if (S_ISFIFO(st.st_mode))
		ret = mkfifo(to, 0600);
	else if (!S_ISREG(st.st_mode))
		errno = ENOTSUP;
	else if ((in = open(from, O_RDONLY | O_CLOEXEC)) >= 0)
		ret = file_create_from(to, in, FD_COPY_ALL);
	fd_close(&in);
	strbuf_release(&target);
	return ret || S_ISLNK(st.st_mode) ? ret : chmod(to, st.st_mode & 07777);
}

/* Rename a draft if `ret` says that it is complete, else remove it; free it. */
static int finish_draft(char *draft, const char *path, int ret)
{
	if (ret || rename(draft, path) < 0) {
		int cause = errno;

		(void)path_remove(draft);
		errno = cause;
		ret = -1;
	}
	free(draft);
	return ret;
}

int file_write_atomic(const char *path, const void *data, size_t len,
		      mode_t mode)
{
	char *draft = xstrfmt("%s" DRAFT_SUFFIX, path);

	return finish_draft(draft, path, file_write(draft, data, len, mode));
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
	ret = path_remove(draft) || path_copy(from, draft);
	return finish_draft(draft, to, ret) < 0 ? -1 : path_remove(from);
}
