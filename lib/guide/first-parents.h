#ifndef GUIDE_FIRST_PARENTS_H
#define GUIDE_FIRST_PARENTS_H

#include "base/oid.h"
#include "git/repo.h"
#include "guide/guide-schedule.h"

/* A commit and its first parents, newest first. Zeroes are an empty line. */
struct first_parents {
	struct oid_list commits;
	int64_t *time;
	size_t alloc;
};

enum first_parents_extent {
	FIRST_PARENTS_FOR_SCHEDULE, /* no more than the six dates need */
	FIRST_PARENTS_WHOLE,
};

/*
 * Read from `tip` on, leaving out `hidden` and its ancestors unless that is
 * NULL. Returns 0, or -1 after an error message.
 */
int first_parents_load(struct first_parents *line, const struct repo *repo,
		       const struct oid *tip, const struct oid *hidden,
		       enum first_parents_extent extent);

struct commit_times first_parents_times(const struct first_parents *line);
void first_parents_release(struct first_parents *line);

#endif /* GUIDE_FIRST_PARENTS_H */
