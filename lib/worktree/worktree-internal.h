#ifndef WORKTREE_WORKTREE_INTERNAL_H
#define WORKTREE_WORKTREE_INTERNAL_H

#include "worktree/subrepo.h"
#include "worktree/undo-journal.h"
#include "worktree/edit.h"
#include "worktree/files.h"
#include "worktree/products.h"

/* What the files of lib/worktree/ share. */

/* checkout.c: checkouts that overwrite no user's file, and can be undone. */

/*
 * Check out `branch`, whose tip is `commit`; or detach HEAD there if `branch`
 * is NULL. Submodules are populated afterwards, but their HEADs do not move.
 */
int checkout_subrepo(struct subrepo *subrepo, const char *branch,
		     const struct oid *commit);

/* Roll back each checkout that a crash interrupted. */
int recover_checkouts(struct tree *tree);

/*
 * Roll back a checkout that has just ended, if it is incomplete, and drop its
 * entry. Returns 1 if it was rolled back, 0 if not, or -1 after a message.
 */
int recover_checkout(struct subrepo *subrepo, struct undo *checkout);

/*
 * Note that HEAD is about to leave `from`; or, given NULL, that the
 * hook is to take the tree for a new one.
 */
int hook_expect(struct tree *tree, const struct oid *from);

/* submodule.c: submodules that only some commits have. */

/* Move aside those that `to` lacks; git would leave them as untracked files. */
int submodules_move_aside(struct subrepo *subrepo, const struct oid *from,
			  const struct oid *to);

/*
 * Populate those that HEAD has: move back the ones that were moved aside, and
 * clone any others that the user has initialised.
 */
int submodules_populate(struct subrepo *subrepo);

/* Remove those clones. */
int submodules_discard_copies(struct tree *tree);

/* save-changes.c: changes to tracked files that are not our edits. */

/*
 * Give these paths HEAD's version, in the index and on disk. The caller has
 * saved the files; untracked ones in their way are moved aside.
 */
int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes);

/*
 * Save the changes in the subrepo's `status` as a patch, say where, and discard
 * them. HEAD must be detached: on a branch, changes are the user's.
 */
int save_changes_and_restore(struct subrepo *subrepo);

/* Report that modified files block the search, and return -1. */
int refuse_changes(const struct subrepo *subrepo);

/* If HEAD moved during the last probe, refuse the changes that came with it. */
int refuse_changes_if_head_moved(struct tree *tree);

/* Warn if the top's HEAD is at a commit of the user's that is on no branch. */
int warn_of_new_commits(const struct subrepo *subrepo);

/* Act on any copy that tree_copy_changes() has made. */
int changes_copy_finish(struct tree *tree);

/*
 * --autostash. The modified files are moved aside, so that they come back byte
 * for byte. A stash commit holds the index, and a copy of the changes that the
 * user can find.
 */

int autostash_push(struct subrepo *subrepo);

/*
 * Restore all stashed changes. If HEAD has moved or other changes are in the
 * way, put them on the user's stash list instead, with a warning.
 */
int autostash_pop_all(struct tree *tree);

/* Restore only the stashes whose push or pop a crash interrupted. */
int autostash_recover(struct tree *tree);

/*
 * set-aside.c: moving files out of the work tree for a while, to where neither
 * a checkout nor "git clean" reaches.
 */

/* Move `paths`, none of them inside another. `number` goes in their entries. */
int aside_move(struct tree *tree, enum undo_kind kind, uint64_t number,
	       const struct strvec *paths);

/* Why an untracked file of the user's was moved. */
enum aside_reason {
	ASIDE_HIDDEN, /* from a build; it stays if it cannot be moved */
	ASIDE_IN_THE_WAY, /* of a tracked file; it returns with a new time */
	ASIDE_ON_TRIAL, /* as the first, until tree_settle_blockers() */
};

/* Move the path of one entry, which is already saved and synced. */
int aside_take_away(const struct tree *tree, const struct undo *undo);

/*
 * An undo_fn: move the file back, and drop the entry. If its path is taken, it
 * goes to files_rescue_dir() instead.
 */
int aside_put_back(struct tree *tree, struct undo *undo, void *unused);

/* Move away these paths, none inside another, whoever owns them. */
int set_aside(struct tree *tree, const struct strvec *paths,
	      enum aside_reason reason);

/*
 * Move away these products; in a worktree of ours, delete them. Those that
 * cannot be moved stay, with a warning.
 */
int set_aside_products(struct tree *tree, const struct strvec *paths);

/* Where such a product waits, as a temporary string. */
const char *set_aside_product_path(const struct tree *tree, const char *path);

/* Make the file of an entry of aside_move() such a product, and drop that. */
int set_aside_as_product(struct tree *tree, struct undo *undo);

/* Set aside the products that are where the user's files are to return. */
int set_aside_make_room(struct tree *tree);

/*
 * Bring the products back. Where one's place is taken, it is deleted if it is
 * the same, or is ignored and either built or no text. Any other goes to
 * files_rescue_dir().
 */
int set_aside_return_all(struct tree *tree);

/*
 * file-stat.c: give the tracked files one time, later than any other file's;
 * and give the old time back to each that nothing has written since.
 */
int times_renew(struct tree *tree, const struct index_list *tracked);
int times_restore(struct tree *tree);

/* later-products.c: note which of these paths a checkout has just removed. */
int later_products_note_checkout(struct subrepo *subrepo,
				 const struct strvec *changed);

/*
 * parent-files.c: what the recipe reaches through "../", and what an untracked
 * script has beside it. Paths are relative to the top.
 */

struct parent_files {
	size_t levels; /* how far up it goes; at least 1 */
	struct strvec copied, linked;

	/* The script, or ""; then what it names and the user has yet to get. */
	struct strvec outputs;
};

/* Fill a zeroed struct, given the user's tree. See WORKTREE_CLEAN. */
int parent_files_find(struct tree *tree, bool clean,
		      struct parent_files *found);

/* Whether a file of this name is one that only a build makes. */
bool parent_files_is_built(const char *path);

/* Where `path` is kept as it was when it was last copied; temporary. */
const char *parent_files_base(const struct tree *tree, const char *path);

/* If `tree` is ours, bring those files there; list all that is around it. */
int parent_files_fill(const struct tree *tree);
void parent_files_list(const struct tree *tree, struct strvec *paths);

/*
 * hand-over.c: if `tree` is ours, give the user what commands wrote in those
 * places, before it is cleared or removed.
 */
int hand_over_outputs(struct tree *tree, void *unused);

/*
 * Save and restore the files that git sees as unchanged, but would check out
 * with other line endings or through a filter.
 */
int line_endings_remember(struct tree *tree, const struct file_list *files);
int line_endings_restore(struct tree *tree);

/*
 * After a checkout, rewrite the files whose conversion attributes differ
 * between `from` and `to`. Git rewrites them only if their contents differ too.
 */
int line_endings_convert_anew(struct subrepo *subrepo, const struct oid *from,
			      const struct oid *to);

/*
 * Save and restore the permissions of tracked files and their directories,
 * which a checkout resets.
 */
int modes_remember(struct tree *tree, const struct file_list *files);
int modes_restore(struct tree *tree);

/*
 * Save files before an edit, so that it can be undone when the probe ends or
 * after a crash.
 */

/*
 * A fingerprint describes a path in the undo journal: "none", "dir <mode>", or
 * "<mode> <hash>" for a file or a link.
 */
#define FINGERPRINT_NONE "none"
#define FINGERPRINT_DIR "dir "

/*
 * Save the files at `paths`, which may then be changed, made or removed.
 * Returns the edit's entry, or NULL after an error message.
 */
struct undo *edit_journal_begin(struct tree *tree, const struct strvec *paths);

/*
 * Record the files' new fingerprints. The edit is undone unless `outcome` is
 * EDIT_MADE and a file has changed. Returns the edit's final outcome.
 */
enum edit_outcome edit_journal_end(struct tree *tree, struct undo *edit,
				   enum edit_outcome outcome);

/*
 * Track child processes, so that the next command can end them if we crash.
 * Each child inherits the reading end of its own FIFO in
 * "<state_dir>/running/", named after its process id. The id alone could belong
 * to another process, after a reboot or on another host; we trust it only while
 * the FIFO has a reader.
 */

/* Set up `dir` so that each git that writes in it is tracked. */
void orphans_watch_git(struct tree *tree, struct repo *repo,
		       struct work_tree *dir);

/*
 * End the steps that a dead command left running, let its git finish, and
 * remove the locks that this git held if it was killed.
 */
int orphans_end(const char *state_dir);

/*
 * Restore all that was moved aside or stashed, once the tree is not claimed.
 * A search's end and tree_recover() share this.
 */
int restore_moved_files(struct tree *tree);

#endif /* WORKTREE_WORKTREE_INTERNAL_H */
