#ifndef GUIDE_FIRST_PARENTS_H
#define GUIDE_FIRST_PARENTS_H

#include "base/oid.h"
#include "git/repo.h"
#include "guide/guide-schedule.h"

/* A commit and its first parents, newest first. Zeroes are an empty line. */
struct line {
	struct oid_list commits;
	int64_t *time;
	size_t alloc;
};

enum line_extent {
	LINE_FOR_SCHEDULE, /* no more than the six dates need */
	LINE_WHOLE,
};

/*
 * Read from `tip` on, leaving out `hidden` and its ancestors unless that is
 * NULL. Returns 0, or -1 after an error message.
 */
int line_load(struct line *line, const struct repo *repo, const struct oid *tip,
	      const struct oid *hidden, enum line_extent extent);

struct line_times line_times(const struct line *line);
void line_release(struct line *line);

#endif /* GUIDE_FIRST_PARENTS_H */
