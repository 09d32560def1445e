#ifndef SEARCH_COMMIT_SIZE_H
#define SEARCH_COMMIT_SIZE_H

#include "git/commit-files.h"

/* What a file seems to be, by its path alone. */
enum file_kind {
	FILE_SOURCE,
	FILE_HEADER,
	FILE_TEST,
	FILE_OTHER /* documents, translations, data and generated files */
};

enum file_kind file_kind_of(const char *path);

/* The size of a change, in proportion to its chance of being a culprit. */
double commit_size(const struct changed_file *files, size_t nr);

#endif /* SEARCH_COMMIT_SIZE_H */
