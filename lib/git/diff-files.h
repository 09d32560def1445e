#ifndef GIT_DIFF_FILES_H
#define GIT_DIFF_FILES_H

#include "base/strbuf.h"

/*
 * Append the hunks of a unified diff of two files, without its header. Their
 * bytes are taken as they are, whatever repository they may be in. Returns 0,
 * or -1 after an error message.
 */
int diff_files(const char *from, const char *to, unsigned context,
	       struct strbuf *hunks);

#endif /* GIT_DIFF_FILES_H */
