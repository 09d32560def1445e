#ifndef WORKTREE_WORKTREE_H
#define WORKTREE_WORKTREE_H

#include "base/oid.h"
#include "git/repo.h"

/*
 * The work tree that probes run in. Every change to it is written to its undo
 * journal first, so it can be finished or undone after a crash. The caller
 * holds the work tree's lock. Unless said otherwise, functions return 0, or -1
 * after an error message.
 *
 * A search calls open, recover and claim; then for each probe checkout, perhaps
 * make_fresh, run_hook, begin_probe and end_probe; then pause if it is to be
 * resumed, or else finish. A probe outside a search neither claims nor checks
 * out.
 */
struct tree {
	struct repo *repo; /* NULL outside a repository */
	char *top;
	char *state_dir; /* for the undo journal and saved files */

	/* The caller sets these after tree_open(). */
	bool clean_all; /* "set clean clean" */
	bool no_submodules;
	bool lays_changes; /* so those outside submodules are stashed unasked */
	struct strvec keep; /* absolute paths that are never set aside */
	struct strvec steps; /* the recipe's, for the "../" paths in them */
	const char *script; /* the recipe, if an untracked script in the tree */

	bool steps_remove_logs; /* lib/probe/ sets it, and logs in state_dir */

	struct tree_state *state; /* private to lib/worktree/ */
};

/*
 * Read the undo journal in `state_dir`, and change nothing. `top` is used only
 * without a `repo`. Call tree_release() whatever it returns.
 */
int tree_open(struct tree *tree, struct repo *repo, const char *top,
	      const char *state_dir);
void tree_release(struct tree *tree);

/*
 * Clean up after a command that died: end its steps, undo its edits, and roll
 * back an interrupted checkout. This is cheap if none died.
 */
int tree_recover(struct tree *tree);

/*
 * Claim the tree for a search, and record the user's HEAD. Modified tracked
 * files are refused, unless `autostash`. If the tree is already claimed, as
 * when a search resumes, they are saved as a patch instead, with a warning.
 */
int tree_claim(struct tree *tree, bool autostash);
bool tree_is_claimed(const struct tree *tree);

/*
 * Before steps run while the tree is not claimed, copy the user's changes to
 * tracked files. If they are undone by tree_pause() or tree_finish(), the copy
 * is kept, with a warning. If `put_back`, it is applied instead where it can
 * be.
 */
int tree_copy_changes(struct tree *tree, bool put_back);

/* Detach HEAD at `commit`, with submodules, and verify the result. */
int tree_checkout(struct tree *tree, const struct oid *commit);

/*
 * The same, but a commit that has lost a file is TREE_UNFIT, with
 * git's words in the empty `why`. A submodule that lacks its commit stays as it
 * is, since a step may fetch that; the second tells afterwards.
 */
#define TREE_UNFIT 1
int tree_checkout_for_probe(struct tree *tree, const struct oid *commit,
			    struct strbuf *why);
int tree_check_submodules(struct tree *tree, struct strbuf *why);

/*
 * Prepare for a fresh build. In a linked worktree of ours, delete all untracked
 * files, in it and around it. In the user's tree, set aside until the end what
 * the search's builds have created, and under `clean_all` all ignored files.
 * Both keep what "run --once" made, and give the tracked files a new time.
 * Those that nothing writes get their old one back when the command ends.
 */
int tree_make_fresh(struct tree *tree);

/*
 * Say whether fresh builds have shown that the others miss changes. Unless
 * products of later commits explain that, the tracked files then end with a new
 * time, or the user's next build would keep what ours have made.
 */
int tree_distrust_builds(struct tree *tree, bool distrust);

/* A build has `lacked` a file of the user's: have the next do all again. */
int tree_outdate_build(struct tree *tree, const char *lacked);

/* Call these around a build, so that what it creates is known. */
int tree_begin_build(struct tree *tree);
int tree_end_build(struct tree *tree);

/*
 * After a fresh build, set aside the products of sources that only other
 * commits have. Returns 1 if there were any, so that it must run again; 0; or
 * -1.
 */
int tree_set_aside_later_products(struct tree *tree);

/*
 * A blocker is a product that makes the build of a `step` fail by being there.
 * To find them, move away the ignored or built files that these `lines` of an
 * error name, build again, and settle them: if that `helped`, the ones that
 * were made again are blockers, and their number is returned. The others go
 * back. Clear the blockers before each later build.
 */
int tree_move_blockers(struct tree *tree, const struct strvec *lines,
		       bool takes_dirs, struct strvec *moved);
int tree_settle_blockers(struct tree *tree, size_t step, bool helped);
int tree_clear_blockers(struct tree *tree, size_t step);

/*
 * Run the post-checkout hook, if it has not succeeded since the last checkout.
 * If it fails, this returns HOOK_FAILED and appends one line to `why`.
 */
#define HOOK_FAILED 1
int tree_run_hook(struct tree *tree, struct strbuf *why);

/* Run it no more, until tree_finish() has restored HEAD. */
int tree_disable_hooks(struct tree *tree);
bool tree_runs_hooks(const struct tree *tree);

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
 * Restore all that was moved aside or stashed, and delete the undo journal. A
 * file whose path is taken goes to "bisectx-rescued" in the git directory, with
 * a warning. TREE_GO_HOME also restores the original HEAD, unless the user has
 * checked out a branch meanwhile. This is safe to repeat after a failure or a
 * crash, and on a tree that is not claimed.
 */
int tree_finish(struct tree *tree, enum tree_return where);

/* Make a directory that git ignores. Prints nothing; sets errno. */
int tree_create_ignored_dir(const char *path);

/*
 * Have process_start() record the new process group before it runs, so that
 * recovery can end it. Call this right before each start. Call
 * tree_forget_group() once the group has ended, or is meant to outlive the
 * probe.
 */
int tree_watch_group(struct tree *tree, struct process *process);
int tree_forget_group(struct tree *tree, pid_t group);

/*
 * Record that we are still alive, so that the files that have appeared so far
 * in a worktree of ours count as a step's, not the user's.
 */
void tree_note_activity(const struct tree *tree);

/*
 * Remember the "run --once" steps that have succeeded, until tree_finish().
 * `key` is the step's text. If it succeeds, the files that appear between begin
 * and end outlast tree_make_fresh().
 */
bool tree_once_is_done(const struct tree *tree, const char *key);
int tree_once_begin(struct tree *tree);
int tree_once_end(struct tree *tree, const char *key, bool succeeded);

/*
 * Check out the branch or commit `name`, where a bisection started before we
 * claimed the tree. Unlike "git bisect reset", this overwrites no ignored file,
 * and updates submodules. Returns 0, or -1 after a message.
 */
int tree_return_to(struct tree *tree, const char *name);

/* Append a line on each kind of file of the user's that is not in its place. */
void tree_describe_absent(const struct tree *tree, struct strvec *lines);

/* Append the untracked files that the user had, and that changed `since`. */
void tree_list_changed(const struct tree *tree, time_t since,
		       struct strvec *paths);

/* Whether --autostash has stashed changes that are not yet restored. */
bool tree_has_stash(const struct tree *tree);

/* The commit that holds those outside submodules; it may be unset. */
struct oid tree_stash_commit(const struct tree *tree);

/*
 * Linked worktrees, for searching beside the user's tree. They are in the undo
 * journal of `tree`, claimed or not, and tree_finish() removes them.
 * Each has the base name of the user's tree, in a private directory of its own.
 *
 * A worker calls repo_open() on the path, tree_open() with state_dir_path(),
 * and tree_claim(). Its tree_checkout() then fills the submodules that the user
 * has initialised, from the user's own clones.
 */

enum worktree_flag {
	WORKTREE_SHARED = 1, /* other machines must see it, as they see ours */
	WORKTREE_REQUIRED = 2, /* at worst, it goes in the git directory */
	WORKTREE_CLEAN = 4, /* it must lack the user's configuration */
};

/*
 * The path of worktree number `nr`, to be freed. It is added, detached at
 * `commit`, unless we have it already and it is whole. Returns NULL after an
 * error message, and then leaves nothing behind. Where none is WORKTREE_SHARED,
 * it goes in the user's cache directory; bisectx.worktreeDir overrides both.
 */
char *linked_worktree_get(struct tree *tree, uint64_t nr,
			  const struct oid *commit, unsigned flags);

/*
 * A kept file that the user changes while a search is stopped is theirs from
 * then on. It waits in the state directory until the search ends. `kept` is
 * relative to the top.
 */

/* tree_recover(), but a kept file that was changed since we laid it stays. */
int mended_recover(struct tree *tree, const struct strvec *kept);

/* Before a stopped search goes on or ends: take such files out of the tree. */
int mended_take(struct tree *tree, const struct strvec *kept);

/* After tree_finish(): put them in place. What they replace is not lost. */
int mended_put_back(struct tree *tree);

/*
 * Replacing files and directories as a whole, as artifacts are. A directory may
 * also hold files of the commit, of the recipe and of the user. Paths are
 * absolute.
 */

/* Move what is at `paths` out of the way, so that new ones can be made. */
int replace_paths_begin(const struct tree *tree, const struct strvec *paths);

/*
 * Keep the new paths. Old files that they lack are moved back in, unless a
 * probe left them; those of unknown origin are rescued, with a warning. In a
 * search, the user's files that they replace come back at its end.
 */
int replace_paths_finish(struct tree *tree, const struct strvec *paths);

/* Put the old ones back, in place of whatever has been made. */
int replace_paths_cancel(const struct tree *tree, const struct strvec *paths);

/* Rescue what a command had moved out of the way when it died. */
int replace_paths_recover(const struct tree *tree);

#endif /* WORKTREE_WORKTREE_H */
