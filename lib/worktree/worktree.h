#ifndef WORKTREE_WORKTREE_H
#define WORKTREE_WORKTREE_H

#include "base/oid.h"
#include "git/repo.h"

/*
 * A work tree in our care. Every change to it is written to its undo journal
 * before it is made, so any of them can be finished or undone after a crash.
 * The caller holds the work tree's lock. Unless said otherwise, functions
 * return 0, or -1 after an error message that gives the way on.
 *
 * A search goes: open, recover, claim; then for each probe checkout, perhaps
 * make_fresh, begin_probe, edits and processes, end_probe; then pause if it is
 * to be resumed, or else finish. A lone probe neither claims nor checks out.
 */
struct tree {
	struct repo *repo; /* NULL outside a repository */
	char *top;
	char *state_dir; /* for the undo journal and saved files */

	/* The caller sets these after tree_open(). */
	bool clean_all; /* "set clean clean" */
	bool no_submodules;
	struct strvec keep; /* absolute paths that are never leftovers */

	struct tree_state *state; /* private to lib/tree/ */
};

/*
 * Read the undo journal in `state_dir`, and change nothing. `top` is used only
 * without a `repo`. Call tree_release() whatever it returns.
 */
int tree_open(struct tree *tree, struct repo *repo, const char *top,
	      const char *state_dir);
void tree_release(struct tree *tree);

/*
 * Clean up after a command that died: end its steps, undo its edits, and mend a
 * half-done checkout. Costs nothing if none did.
 */
int tree_recover(struct tree *tree);

/*
 * Take the tree for a search, and note where the user was. Refuses modified
 * tracked files, unless `autostash`. On a tree that is already claimed, as when
 * a search resumes, it saves such changes as a patch instead, and says where.
 */
int tree_claim(struct tree *tree, bool autostash);
bool tree_is_claimed(const struct tree *tree);

/* Detach HEAD at `commit`, with submodules, and verify the result. */
int tree_checkout(struct tree *tree, const struct oid *commit);

/* Make sure that nothing which earlier probes left can fool the next build. */
int tree_make_fresh(struct tree *tree);

/*
 * Ending a probe undoes its edits. On a claimed tree, whatever else has changed
 * in tracked files is saved as a patch, and restored; but if HEAD has moved
 * meanwhile, the files are the user's and stay.
 */
int tree_begin_probe(struct tree *tree);
int tree_end_probe(struct tree *tree);

/* The command ends, but the search stays open. */
int tree_pause(struct tree *tree);

enum tree_return {
	TREE_GO_HOME,
	TREE_STAY
};

/*
 * Put back all that was moved aside or stashed, and forget the undo journal.
 * What has lost its place goes to "bisectx-rescued" in the git directory, with
 * a warning. Going home also clears the leftovers away and touches all tracked
 * files, but leaves a branch that the user has checked out meanwhile.
 * It can be called again after a failure or a crash, and on any tree.
 */
int tree_finish(struct tree *tree, enum tree_return where);

/* Make a directory that hides itself from git. Prints nothing; sets errno. */
int tree_create_ignored_dir(const char *path);

/*
 * Have process_start() journal the new process group before it runs, so that
 * recovery can end it. Call it right before each start. Once the group has
 * ended, or is meant to outlive the probe, tree_forget_group() strikes it off.
 */
int tree_watch_group(struct tree *tree, struct process *process);
int tree_forget_group(struct tree *tree, pid_t group);

/* While a step runs: no file that has appeared so far came after a crash. */
void tree_note_activity(const struct tree *tree);

/*
 * Memory for "run --once", until tree_finish(). `key` is the step's text. Files
 * that appear between the last two calls are not leftovers if it succeeded.
 */
bool tree_once_is_done(const struct tree *tree, const char *key);
int tree_once_begin(struct tree *tree);
int tree_once_end(struct tree *tree, const char *key, bool succeeded);

#endif /* WORKTREE_WORKTREE_H */
