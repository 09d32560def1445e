#ifndef RUNNER_NAME_LIST_H
#define RUNNER_NAME_LIST_H

#include "base/strset.h"

/*
 * Collects the names of tests in constant memory. Past LIMIT_TEST_NAMES it
 * keeps those of the lowest test_name_rank(), in whatever order they come, and
 * the wanted ones. A zeroed struct is empty.
 */
struct name_list {
	struct ranked_name {
		uint64_t rank; /* 0 if it is wanted */
		char *text;
	} * name;
	size_t nr, alloc, compacted;
	const struct strset *wanted; /* or NULL; it outlasts a release */
	uint64_t cutoff; /* the lowest rank that was left out, or 0 */
};

void name_list_add(struct name_list *list, const char *name);

/* Remove `outer`, and the names that have it as their first parts. */
void name_list_remove_within(struct name_list *list, const char *outer);

/* Move all names over, putting `prefix` before each. */
void name_list_move(struct name_list *to, struct name_list *from,
		    const char *prefix);

/* Move the names out, sorted and once each, and return the cutoff. */
uint64_t name_list_finish(struct name_list *list, struct strvec *names);

void name_list_release(struct name_list *list);

#endif /* RUNNER_NAME_LIST_H */
