#ifndef GIT_WORK_TREE_H
#define GIT_WORK_TREE_H

#include "base/oid.h"
#include "git/run-git.h"

/*
 * A work tree for git to act on. Functions that take one return 0, or -1 after
 * an error message, unless said otherwise. Their paths are relative to its top.
 */
struct work_tree {
	struct repo *repo;

	/* A temporary index to use instead, or NULL. It is never sparse. */
	const char *index;

	/* Called around each git process that writes, unless NULL. */
	int (*before)(const struct work_tree *dir, struct process *git);
	void (*after)(const struct work_tree *dir, const struct process *git);
	void *data;

	bool needs_filters; /* a checkout fails if a smudge filter does */
	bool runs_hook; /* its processes are the user's, and so their locks */
};

/* The rest is private to lib/git/. */

/* git_call_init() for a work tree. */
ENDS_WITH_NULL void work_tree_call(struct git_call *call,
				   const struct work_tree *dir, ...);

/* For a git that writes: git_call_try(); git_call_run() and a release. */
int work_tree_try(const struct work_tree *dir, struct git_call *call);
int work_tree_finish(const struct work_tree *dir, struct git_call *call);

/* work_tree_call() and work_tree_finish() in one. */
ENDS_WITH_NULL int work_tree_git(const struct work_tree *dir, ...);

/* work_tree_finish(), with `items` on stdin, each ended by a NUL. */
int work_tree_finish_with(const struct work_tree *dir, struct git_call *call,
			  const struct strvec *items);

/* work_tree_finish(), for a git that prints an id. */
int work_tree_finish_oid(const struct work_tree *dir, struct git_call *call,
			 struct oid *oid);

#endif /* GIT_WORK_TREE_H */
