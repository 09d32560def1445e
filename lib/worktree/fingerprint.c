#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/message.h"
#include "worktree/files.h"
#include "worktree/fingerprint.h"

char *fingerprint_of(const struct tree *tree, const char *path)
{
	struct stat st = files_stat(tree, path);
	struct strbuf bytes = STRBUF_INIT;
	struct digest digest;
	char *full, *print = NULL;

	if (!st.st_mode)
		return xstrdup(FINGERPRINT_NONE);
	if (S_ISDIR(st.st_mode))
		return xstrfmt(FINGERPRINT_DIR "%o",
			       (unsigned)st.st_mode & 07777);
	full = path_join(tree->top, path);
	if ((S_ISLNK(st.st_mode) && link_read(full, &bytes) < 0) ||
	    (S_ISREG(st.st_mode) && file_read(full, &bytes) < 0)) {
		error_errno("cannot read '%s'", full);
	} else {
		sha256_of(bytes.buf, bytes.len, &digest);
		print = xstrfmt("%o %s", (unsigned)st.st_mode, digest.hex);
	}
	strbuf_release(&bytes);
	free(full);
	return print;
}

bool fingerprint_is_file(const char *print)
{
	return isdigit((unsigned char)*print);
}

int fingerprint_all(const struct tree *tree, const struct strvec *paths,
		    struct strvec *prints)
{
	for (size_t i = 0; i < paths->nr; i++) {
		char *print = fingerprint_of(tree, paths->v[i]);

		if (!print) {
			strvec_release(prints);
			return -1;
		}
		strvec_take(prints, print);
	}
	return 0;
}
