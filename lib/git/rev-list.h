#ifndef GIT_REV_LIST_H
#define GIT_REV_LIST_H

#include "base/oid.h"
#include "git/repo.h"

/* Listing commits. Functions return 0, or -1 after an error message. */

struct rev_list_query {
	struct oid tip;
	const struct oid_list *hidden; /* and their ancestors; or NULL */
	const struct strvec *paths; /* only commits that touch them; or NULL */
	const struct strvec *texts; /* only those with one in their message */
	bool first_parent;

	/* Children before parents. Git then reads all before it lists any. */
	bool topo_order;

	/* Where a partial clone lacks an object, stop without a message. */
	bool only_local;
};

struct rev_list_entry {
	struct oid oid;
	int64_t time; /* the committer's */
	struct oid_list parents; /* hidden ones too; one under first_parent */
};

/* Call `fn` on each commit, newest first, until it returns false. */
typedef bool rev_list_fn(const struct rev_list_entry *entry, void *data);
int rev_list(const struct repo *repo, const struct rev_list_query *query,
	     rev_list_fn *fn, void *data);

/* Append the commits at which a shallow clone's history is cut. */
int rev_list_shallow_ends(const struct repo *repo, struct oid_list *ends);

/*
 * Rewrite a pathspec that the user typed in the current directory, so that it
 * means the same at the top of the work tree, where we run git. The caller
 * frees it.
 */
char *pathspec_from_top(const struct repo *repo, const char *pathspec);

/* Return 0 if git accepts the pathspecs, or -1 after its message. */
int pathspecs_check(const struct repo *repo, const struct strvec *pathspecs);

#endif /* GIT_REV_LIST_H */
