/*
 * test-list-files [<name>...]
 *
 * Print the mode, the contents' hash and the path of everything below the
 * current directory, except for ".git" and, at the top, the given names.
 */

#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"

static int read_contents(const char *path, const struct stat *st,
			 struct strbuf *out)
{
	ssize_t len;

	if (S_ISREG(st->st_mode))
		return file_read(path, out);
	if (!S_ISLNK(st->st_mode))
		return 0;
	strbuf_grow(out, (size_t)st->st_size);
	len = readlink(path, out->buf, (size_t)st->st_size);
	if (len < 0)
		return -1;
	strbuf_setlen(out, (size_t)len);
	return 0;
}

/* Returns whether it is a directory. */
static bool describe(const char *path, struct strbuf *out)
{
	struct strbuf contents = STRBUF_INIT;
	struct digest digest;
	struct stat st;

	if (lstat(path, &st) < 0 || read_contents(path, &st, &contents) < 0)
		die("cannot read '%s': %s", path, strerror(errno));
	sha256_of(contents.buf, contents.len, &digest);
	strbuf_addf(out, "%06o %.16s %s\n", (unsigned)st.st_mode, digest.hex,
		    path);
	strbuf_release(&contents);
	return S_ISDIR(st.st_mode);
}

static void list(const char *dir, const struct strvec *ignored,
		 struct strbuf *out)
{
	struct strvec names = STRVEC_INIT;

	if (dir_list(dir, &names) < 0)
		die("cannot list '%s': %s", dir, strerror(errno));
	for (size_t i = 0; i < names.nr; i++) {
		char *path = path_join(dir, names.v[i]);

		if (strcmp(names.v[i], ".git") != 0 &&
		    !strvec_contains(ignored, path) && describe(path, out))
			list(path, ignored, out);
		free(path);
	}
	strvec_release(&names);
}

int main(int argc, char **argv)
{
	struct strvec ignored = STRVEC_INIT;
	struct strbuf out = STRBUF_INIT;
	int ret;

	for (int i = 1; i < argc; i++)
		strvec_take(&ignored, path_join(".", argv[i]));
	list(".", &ignored, &out);
	ret = message_output(&out);
	strvec_release(&ignored);
	strbuf_release(&out);
	return ret < 0 ? EXIT_ABORT : 0;
}
