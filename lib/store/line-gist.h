#ifndef STORE_LINE_GIST_H
#define STORE_LINE_GIST_H

#include "base/strset.h"

/*
 * What a line of output says, without times, addresses, ids, directories, and
 * the words that every failure uses. "t.c:5: add failed: got 6" and "t.c:9:
 * add: wrong, got 7" have the same words, but other values and other places.
 */

enum line_kind {
	LINE_EMPTY, /* it has no words */
	LINE_SUMMARY, /* it only counts tests, as "1 failed, 2 passed" does */
	LINE_GENERIC, /* it could be any failure's, as "FAILED" could */
	LINE_SPECIFIC
};

struct line_gist {
	enum line_kind kind;
	struct strbuf words; /* each followed by a space */
	struct strbuf values; /* its numbers, and the last parts of paths */
	struct strbuf place; /* the first that it names, as "file:line" */
};

void line_gist_init(struct line_gist *gist, const char *line, size_t len);
void line_gist_release(struct line_gist *gist);

/* Whether it has a word such as "failed", even within a name: "ValueError". */
bool line_speaks_of_error(const char *line);
bool text_speaks_of_error(const char *line, const char *end);

/* Whether a trimmed line is one such as "PASS: error_paths". */
bool line_reports_a_pass(const char *line);

/* Whether it is TAP's "not ok 3", which names no test; or "not ok 3 of 9". */
bool line_only_numbers_a_test(const char *line);

/* Whether a path is named like a test's: "t/a.t", "a_test.go", "FooSpec.js". */
bool path_looks_like_test(const char *path);

/* Whether "test" or "spec" is a word of `text`, as in "add_test" or "@Test". */
bool text_mentions_test(const char *text, size_t len);

#endif /* STORE_LINE_GIST_H */
