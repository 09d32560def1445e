#ifndef RUNNER_WORDS_H
#define RUNNER_WORDS_H

#include "base/strset.h"

/* What a line is to the test that it belongs to. */
enum word_kind {
	WORD_MESSAGE,
	WORD_PLACE,
	WORD_ERROR, /* a program's output that speaks of an error */
	WORD_OUTPUT, /* its other output, which counts only without those */
	WORD_KINDS
};

/* What one test said: the first and the last few lines of each kind. */
struct words {
	char *test;
	uint64_t hash; /* of `test` */
	size_t own; /* where in it the name of the test itself starts */
	bool is_wanted;
	bool is_renamed; /* `test` has become its whole name */
	struct strvec lines[WORD_KINDS];
};

/* The words of the wanted tests, and of some others. Zeroes are empty. */
struct words_list {
	struct words **of;
	size_t nr, alloc, others;
};

void words_keep(struct words *words, enum word_kind kind, const char *line);

/* Returns NULL if there is no room for one more test that is not wanted. */
struct words *words_list_add(struct words_list *list, const char *test,
			     size_t own, bool is_wanted);

/* The latest words under this name, or NULL. */
struct words *words_list_find(const struct words_list *list, const char *test);

/* Append the lines that count, of the first words under this name. */
void words_list_get(const struct words_list *list, const char *test,
		    struct strvec *lines);

void words_list_remove(struct words_list *list, const char *test);

/* Give `name` to the first words that are under only its last parts. */
void words_list_rename(struct words_list *list, const char *name);

/*
 * Where a name in `text` ends that has the last parts of the first words to be
 * renamed, if `after` or the end of the text follows it; or NULL.
 */
const char *words_list_end_of_name(const struct words_list *list,
				   const char *text, const char *after);

void words_list_release(struct words_list *list);

#endif /* RUNNER_WORDS_H */
