#ifndef SEARCH_RELEASES_H
#define SEARCH_RELEASES_H

#include "git/tag-list.h"
#include "plan/plan.h"

struct search;

/*
 * --tags: probe only tagged commits, until two neighbouring ones are left. The
 * plan sees them as the only commits that touch the user's paths. A zeroed
 * struct is a search that is not narrowing.
 */
struct releases {
	struct tag_list tags;
	unsigned char *flags; /* the graph's own, while it narrows */
};

/* Start narrowing, if the search asks for it. Returns 0, or -1. */
int releases_begin(struct search *search);

/*
 * If `move` shows that no release is left to probe, say which two remain, make
 * a plan for all the commits, and return true.
 */
bool releases_end_at(struct search *search, const struct plan_move *move);

void releases_release(struct releases *releases);

#endif /* SEARCH_RELEASES_H */
