#ifndef GIT_REV_LIST_H
#define GIT_REV_LIST_H

#include "base/oid.h"
#include "git/repo.h"

/* Listing commits. Functions return 0, or -1 after an error message. */

struct history_query {
	struct oid tip;
	const struct oid_list *hidden; /* and their ancestors; or NULL */
	const struct strvec *paths; /* only commits that touch them; or NULL */
	bool first_parent;

	/* Children before parents. Git then reads all before it lists any. */
	bool topo_order;
};

struct history_entry {
	struct oid oid;
	int64_t time; /* the committer's */
	struct oid_list parents; /* hidden ones too; one under first_parent */
};

/* Call `fn` on each commit, newest first, until it returns false. */
typedef bool history_fn(const struct history_entry *entry, void *data);
int history_walk(const struct repo *repo, const struct history_query *query,
		 history_fn *fn, void *data);

/* Append the commits at which a shallow clone's history is cut. */
int history_shallow_ends(const struct repo *repo, struct oid_list *ends);

#endif /* GIT_REV_LIST_H */
