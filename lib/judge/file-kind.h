#ifndef JUDGE_FILE_KIND_H
#define JUDGE_FILE_KIND_H

#include "git/commit-files.h"

/* What a file seems to be, by its path alone. */
enum file_kind {
	FILE_SOURCE,
	FILE_HEADER,
	FILE_BUILD, /* what builds the program, and perhaps its tests */
	FILE_TEST, /* or a setting of the tests */
	FILE_OTHER /* documents, translations, data and generated files */
};

enum file_kind file_kind_of(const char *path);

/* Whether a source file may have its tests in it, as those of Rust do. */
bool file_may_hold_tests(const char *path);

/* Where they are in its `text`; without any, nothing at its end. */
struct tests_span {
	size_t start, len;
};

struct tests_span file_find_tests(const struct strbuf *text);

/* Whether it is only for people to read, as "NEWS" and "README.md" are. */
bool file_is_prose(const char *path);

/* The size of a change, in proportion to its chance of being a culprit. */
double commit_size(const struct changed_file *files, size_t nr);

#endif /* JUDGE_FILE_KIND_H */
