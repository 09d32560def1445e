#ifndef SESSION_COMMIT_RANGE_H
#define SESSION_COMMIT_RANGE_H

#include "base/strset.h"
#include "plan/graph.h"
#include "session/version-list.h"
#include "store/search-journal.h"

/* The commits between a search's ends, as a graph with their names. */
struct commit_range {
	struct graph graph;
	size_t inside; /* commits numbered below this are in the range */

	/* Private. */
	struct strset names; /* numbered like the commits */
	const struct version_list *versions; /* instead of that, or NULL */
};

struct commit_range_query {
	const struct search_ends *ends;
	bool first_parent;
	const struct strvec *paths; /* or NULL */

	/*
	 * Subtract the good ends' whole history. That is slow, but right even
	 * where skewed dates make git list some of their ancestors.
	 */
	bool exact;
};

/*
 * Returns 0; or -1 after a message, also for ends that are swapped, the same,
 * unrelated or cut off by a shallow clone. Call commit_range_release() either
 * way.
 */
int commit_range_load(struct commit_range *range, struct repo *repo,
		      const struct commit_range_query *query);

/* Flag a good mark as COMMIT_LATER_MARK, adding it if it borders no commit. */
void commit_range_add_mark(struct commit_range *range, const struct oid *oid);

/* Make a line of the versions, whose first is the good end. It borrows them. */
void commit_range_of_versions(struct commit_range *range,
			      const struct version_list *versions);

void commit_range_release(struct commit_range *range);

/* The commit's number, or NO_COMMIT. */
size_t commit_range_find(const struct commit_range *range,
			 const struct oid *oid);

/* The commit's name; unset for NO_COMMIT. */
struct oid commit_range_oid(const struct commit_range *range, size_t commit);

/* Append the commit's name to `list`. */
void commit_range_push(const struct commit_range *range, size_t commit,
		       struct oid_list *list);

/* As in struct probe_start: 0 outside the range, `inside` for the bad end. */
uint64_t commit_range_place(const struct commit_range *range,
			    const struct oid *oid);

/* Set the places of the probe's commit and of its bounds. */
void commit_range_set_places(const struct commit_range *range,
			     struct probe_start *start);

#endif /* SESSION_COMMIT_RANGE_H */
