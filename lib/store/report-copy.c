#include "base/compat.h"
#include "base/file.h"
#include "store/report-copy.h"

static char *part_path(const char *journal, enum report_part part)
{
	return xstrfmt("%s.%s.md", journal,
		       part == REPORT_OF_SEARCH ? "report" : "cause");
}

void report_copy_write(const char *journal, enum report_part part,
		       const struct strbuf *text)
{
	char *path = part_path(journal, part);
	char *cause = part_path(journal, REPORT_OF_CAUSE);

	/* A search that was reopened gets its number again. */
	(void)path_remove(cause);
	if (file_write_atomic(path, text->buf, text->len, 0666) < 0)
		warning_errno("cannot write '%s'", path);
	free(cause);
	free(path);
}

bool report_copy_read(const char *journal, struct strbuf *text)
{
	char *path = part_path(journal, REPORT_OF_SEARCH);
	char *cause = part_path(journal, REPORT_OF_CAUSE);
	bool found = !file_read(path, text);

	if (found)
		(void)file_read(cause, text);
	free(cause);
	free(path);
	return found;
}
