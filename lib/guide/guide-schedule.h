#ifndef GUIDE_GUIDE_SCHEDULE_H
#define GUIDE_GUIDE_SCHEDULE_H

#include "base/oid.h"
#include "git/repo.h"

/* The choice of older commits to try, in the search for a good one. */

/*
 * A line of commits: a tip and its first parents, newest first, with their
 * committer times. A zeroed struct is an empty line.
 */
struct first_parents {
	struct oid_list commits;
	int64_t *time;
	size_t alloc;
};

enum first_parents_extent {
	FIRST_PARENTS_FOR_SCHEDULE, /* no more than SCHEDULE_FAR needs */
	FIRST_PARENTS_WHOLE,
};

/*
 * Read from `tip` on, leaving out `hidden` and its ancestors unless that is
 * NULL. Returns 0, or -1 after an error message.
 */
int first_parents_load(struct first_parents *line, const struct repo *repo,
		       const struct oid *tip, const struct oid *hidden,
		       enum first_parents_extent extent);

void first_parents_release(struct first_parents *line);

/* Indexes into a line, ascending. A zeroed struct is an empty list. */
struct schedule {
	size_t *v;
	size_t nr, alloc;
};

enum schedule_reach {
	SCHEDULE_NEAR, /* 1, 3, 7, 14, 30 and 60 days */
	SCHEDULE_FAR, /* and then four times twice as far */
	SCHEDULE_TO_ROOT,
};

#define SCHEDULE_NEAR_SECONDS (60 * 86400)

/*
 * Choose the commits that lie so long before the tip. A line that ends sooner
 * gives its root. If the dates give too few commits, choose more by their
 * distance from the tip.
 */
void schedule_make(struct schedule *schedule, const struct first_parents *line,
		   enum schedule_reach reach);

/* Choose a few commits that are spread evenly between 0 and `end`. */
void schedule_between(struct schedule *schedule, size_t end);

void schedule_release(struct schedule *schedule);

#endif /* GUIDE_GUIDE_SCHEDULE_H */
