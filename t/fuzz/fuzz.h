#ifndef FUZZ_H
#define FUZZ_H

/* The first include of each target. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define CHECK(condition) \
	((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* The product's messages are thrown away, so this goes to stdout. */
static inline NORETURN void fuzz_fail(const char *file, int line,
				      const char *condition)
{
	printf("%s:%d: does not hold: %s\n", file, line, condition);
	fflush(stdout);
	abort();
}

/* A path in the directory that run-fuzzers makes for us. To be freed. */
static inline char *fuzz_path(const char *name)
{
	const char *dir = getenv("FUZZ_SCRATCH");

	CHECK(dir && *dir == '/');
	return path_join(dir, name);
}

/* Append `text` as Notepad saves it: with a byte order mark, and CRLF. */
static inline void fuzz_add_windows(struct strbuf *out, const char *text)
{
	strbuf_addstr(out, "\xef\xbb\xbf");
	for (; *text; text++) {
		if (*text == '\n')
			strbuf_addch(out, '\r');
		strbuf_addch(out, *text);
	}
}

/* Whether it has no NUL, and nothing that fuzz_add_windows() adds. */
static inline bool fuzz_is_unix(const char *text, size_t len)
{
	return strlen(text) == len && !strchr(text, '\r') &&
	       !after_prefix(text, "\xef\xbb\xbf");
}

#endif /* FUZZ_H */
