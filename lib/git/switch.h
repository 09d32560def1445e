#ifndef GIT_SWITCH_H
#define GIT_SWITCH_H

#include "git/change.h"

/* Moving HEAD, and the hook that follows a move. */

enum switch_result {
	SWITCH_ERROR = -1, /* after a message */
	SWITCH_DONE,
	SWITCH_WARNED, /* git exited 0 but warned; files may be missing */
	SWITCH_FAILED, /* perhaps half way */
};

/*
 * Check out `branch`, or detach at `commit` if that is NULL. No local change,
 * untracked file or ignored file is overwritten. `words` gets what git said.
 */
enum switch_result switch_to(const struct work_tree *dir, const char *branch,
			     const struct oid *commit, struct strbuf *words);

/*
 * Whether git cannot make a file that `changes` lead to in `commit`, as its
 * object is lost or its filter fails: 1 or 0, or -1 after a message.
 */
int switch_lacks_files(const struct work_tree *dir, const struct oid *commit,
		       const struct changes *changes);

/* Give a new, empty worktree its index and its files. */
int switch_fill(const struct work_tree *dir);

/* Whether HEAD is unreachable from all refs and from `kept`: 1 or 0, or -1. */
int switch_would_lose_commits(const struct work_tree *dir,
			      const struct oid *kept);

/* Detach HEAD at `commit`, and leave the index and the files alone. */
int switch_head_only(const struct work_tree *dir, const struct oid *commit);

/* Append what a checkout writes to `path` for `blob`; -1 has no message. */
int switch_file_contents(const struct work_tree *dir, const char *path,
			 const struct oid *blob, struct strbuf *out);

/*
 * The post-checkout hook. It runs apart from its checkout, so that its failure
 * is not taken for git's, and so that it gets the user's environment.
 */

/* Whether the tree has one as it stands: 1 or 0, or -1 after a message. */
int hook_exists(struct repo *repo);

/*
 * Run it for a move to `to`. `from` is unset in a new tree. Returns its exit
 * status, or -1 after a message, and appends what it printed to `output`.
 */
int hook_run(const struct work_tree *dir, const struct oid *from,
	     const struct oid *to, struct strbuf *output);

#endif /* GIT_SWITCH_H */
