#ifndef GUIDE_GUIDE_SCHEDULE_H
#define GUIDE_GUIDE_SCHEDULE_H

#include "git/tag-list.h"

/*
 * The choice of older commits to try, in the search for a good one. A "line" is
 * a tip and its first parents, newest first, as tags without names.
 */

/* How many steps a schedule goes back. */
enum schedule_reach {
	SCHEDULE_NEAR = 6, /* 1, 3, 7, 14, 30 and 60 days */
	SCHEDULE_FAR = 10, /* and then four times twice as far */
	SCHEDULE_TO_ROOT = 64,
};

#define SCHEDULE_NEAR_SECONDS (60 * 86400)

/*
 * Read the `whole` line from `tip` on, or else what SCHEDULE_FAR needs. Leave
 * out any `hidden` commits and their ancestors. Returns 0, or -1 after a
 * message.
 */
int schedule_load_line(struct tag_list *line, const struct repo *repo,
		       const struct oid *tip, const struct oid_list *hidden,
		       bool whole);

/*
 * Flag the commits that lie so long before the tip, in an array to be freed. A
 * line that ends sooner gives its root. If the dates give too few commits,
 * choose more by their distance from the tip.
 */
bool *schedule_make(const struct tag_list *line, enum schedule_reach reach);

#endif /* GUIDE_GUIDE_SCHEDULE_H */
