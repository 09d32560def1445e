#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"

/* The functions of file.h that build and inspect paths, and change no file. */

bool path_exists(const char *path)
{
	struct stat st;

	return !lstat(path, &st);
}

bool path_is_dir(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISDIR(st.st_mode);
}

bool path_is_real_dir(const char *path)
{
	struct stat st;

	return !lstat(path, &st) && S_ISDIR(st.st_mode);
}

char *path_join(const char *dir, const char *name)
{
	if (*name == '/')
		return xstrdup(name);
	return xstrfmt("%s%s%s", dir, has_suffix(dir, "/") ? "" : "/", name);
}

const char *path_temp(const char *dir, const char *name)
{
	char *path = path_join(dir, name);
	const char *temp = tempfmt("%s", path);

	free(path);
	return temp;
}

const char *path_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_dirname(const char *path)
{
	size_t len = (size_t)(path_basename(path) - path);

	while (len > 1 && path[len - 1] == '/')
		len--;
	return len ? xstrndup(path, len) : xstrdup(".");
}

char *path_absolute(const char *path)
{
	struct strvec parts = STRVEC_INIT;
	char *result = realpath(*path == '/' ? "/" : ".", NULL);

	strvec_split(&parts, path, strlen(path), '/');
	for (size_t i = 0; result && i < parts.nr; i++) {
		char *next, *real;

		if (!strcmp(parts.v[i], "."))
			continue;
		next = strcmp(parts.v[i], "..") ?
			       path_join(result, parts.v[i]) :
			       path_dirname(result);
		real = i + 1 < parts.nr ? realpath(next, NULL) : NULL;
		xstrset(&result, real ? real : next);
		free(real);
		free(next);
	}
	strvec_release(&parts);
	return result;
}

char *path_resolve(const char *path)
{
	char *real = realpath(path, NULL);

	return real ? real : path_absolute(path);
}

const char *path_inside(const char *path, const char *dir)
{
	const char *rest = after_prefix(path, dir);

	if (!rest || !*rest || has_suffix(dir, "/"))
		return rest;
	return *rest == '/' ? rest + 1 : NULL;
}

bool path_stays_inside(const char *path)
{
	struct strvec parts = STRVEC_INIT;
	bool inside = *path && *path != '/';

	strvec_split(&parts, path, strlen(path), '/');
	for (size_t i = 0; i < parts.nr; i++) {
		if (!strcmp(parts.v[i], "..") ||
		    !strcasecmp(parts.v[i], ".git"))
			inside = false;
	}
	strvec_release(&parts);
	return inside;
}
