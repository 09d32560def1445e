#ifndef WORKTREE_WORKTREE_INTERNAL_H
#define WORKTREE_WORKTREE_INTERNAL_H

#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/index.h"
#include "worktree/undo-journal.h"
#include "worktree/edit.h"
#include "worktree/files.h"

/* What the files of lib/worktree/ share. */

/*
 * A subrepo is the work tree's own repository or a submodule at any depth, so
 * that the same code serves both.
 */
struct subrepo {
	struct tree *tree;
	struct work_tree dir;
	const char *prefix; /* "", or the submodule's path with a "/" */
	struct oid wanted; /* the superproject's gitlink, if known */

	/* The functions below fill these. */
	const struct work_status *status;
	struct work_tree scratch; /* `dir`, with a temporary index */
};

/* The work tree's own repository, which it must have. */
struct subrepo subrepo_top(struct tree *tree);

/* Whether a repository is checked out at `path`. */
bool subrepo_exists(const struct tree *tree, const char *path);

/* Whether it has submodules, and we are to update them. */
bool subrepo_has_submodules(const struct subrepo *subrepo);

/* Call `fn` on one, if it exists; or on the top, then on its submodules. */
typedef int subrepo_fn(struct subrepo *subrepo, void *data);
int subrepo_call(struct tree *tree, const char *prefix, subrepo_fn *fn,
		 void *data);
int subrepo_each(struct tree *tree, subrepo_fn *fn, void *data);

/* A subrepo's path, from the top of the outermost work tree. */
const char *subrepo_path(const struct subrepo *subrepo, const char *path);

/* files_stat() of a subrepo's path. */
struct stat subrepo_stat(const struct subrepo *subrepo, const char *path);

/* Set `status` anew. */
int subrepo_read_status(struct subrepo *subrepo);

/* The entries of an index, in the arena; or NULL after a message. */
const struct changes *subrepo_index(const struct subrepo *subrepo,
				    const struct work_tree *dir);

/* Set up `scratch`. Its index is a copy of the real one if `copy`, or empty. */
int subrepo_use_scratch(struct subrepo *subrepo, bool copy);

/* Where people find logs and reports, at the top of the work tree. */
#define TREE_OUTPUT_DIR ".bisect"

/* All that is in a work tree and its submodules; in the arena. */
struct file_list {
	struct changes *tracked;
	/*
	 * Files, ignored or not, and directories without tracked files, which
	 * are not read.
	 */
	struct strvec *untracked;
};

int file_list_read(struct tree *tree, struct file_list *files);

/* The outermost untracked paths that are at or under `paths`. */
struct strvec *file_list_untracked_at(const struct tree *tree,
				      const struct file_list *files,
				      const struct strset *paths);

/* The outermost paths that git ignores; or NULL after a message. */
struct strset *file_list_ignored(struct tree *tree);

/*
 * Telling the user's untracked files from products, which appeared while a
 * command of the search ran. A directory that the user had is theirs as a
 * whole, and is not read. A file that they write meanwhile looks like a
 * product, so products are only ever set aside. In a linked worktree of ours,
 * every untracked file is a product.
 */

/* Call these when a command starts and stops using the tree. */
int products_watch(struct tree *tree, const struct file_list *files);
int products_unwatch(struct tree *tree);

/*
 * Whether a "build" step was the last to write this file, or wrote files in
 * this directory. A log never counts, since earlier runs may have added to it.
 */
bool products_is_built(const struct tree *tree, const char *path);
bool products_is_log(const char *path);

/* What the undo journal says of who owns what. */
struct owners {
	const struct tree *tree;
	const struct strset *users, *products;
	bool rest_are_products;

	/* The caller may add to these three. */
	struct strset *wanted; /* listed although they are the user's */
	struct strset *kept; /* never listed, nor what they hold */
	struct strset *mixed; /* not listed, but what they hold may be */
};

struct owners owners_read(const struct tree *tree);

/* Leave out what the recipe and the user need where it is. */
void owners_keep_needed(struct owners *owners);

bool owners_is_product(const struct owners *owners, const char *path);

/* The outermost products at or under the untracked `paths`. */
struct strvec *owners_list(const struct owners *owners,
			   const struct strvec *paths);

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
 * Note that HEAD is about to leave `from`; or, given NULL, that the
 * hook is to take the tree for a new one.
 */
int hook_expect(struct tree *tree, const struct oid *from);

/* submodule.c: submodules that only some commits have. */

/* Move aside those that `plan` removes; git would leave them untracked. */
int submodules_move_aside(struct subrepo *subrepo, const struct changes *plan);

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

/* Report that the changes in `status` block the search, and return -1. */
int refuse_changes(const struct subrepo *subrepo);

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
 * way, put them on the user's stash list instead, with a warning. The flag
 * limits this to those whose push or pop a crash interrupted.
 */
int autostash_pop(struct tree *tree, bool only_interrupted);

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

/* Add one entry, and move its path. */
int aside_move_one(struct tree *tree, const struct undo *entry);

/*
 * An undo_fn: move the file back, and drop the entry. If its path is taken, it
 * goes to files_rescue_dir() instead.
 */
int aside_put_back(struct tree *tree, struct undo *undo, void *unused);

/*
 * Move away these paths, none inside another, whoever owns them. In a worktree
 * of ours, delete them.
 */
int set_aside(struct tree *tree, const struct strvec *paths,
	      enum aside_reason reason);

/*
 * The same for the product `path`, which is now at `from`. If it cannot be
 * moved it stays, with a warning.
 */
int set_aside_product(struct tree *tree, const char *from, const char *path);

/* Where such a product waits. */
const char *set_aside_product_path(const struct tree *tree, const char *path);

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
int times_renew(struct tree *tree, const struct changes *tracked);
int times_restore(struct tree *tree);

/* stale-products.c: note the paths that a checkout has just removed. */
int later_products_note_checkout(struct subrepo *subrepo,
				 const struct changes *plan);

/*
 * End the processes in each linked worktree, save what the user has done there
 * since an earlier command stopped, then remove and unregister it.
 */
int linked_worktree_remove_all(struct tree *tree);

/*
 * parent-files.c: what the recipe reaches through "../", and what an untracked
 * script has beside it. Given the user's tree, fill the lists of an
 * UNDO_OWN_WORKTREE from the arena; see WORKTREE_CLEAN. Returns how far up
 * they go, which is at least 1; or -1.
 */
int parent_files_find(struct tree *tree, bool clean, struct undo *own);

/* If `tree` is ours, bring those files there; list all that is around it. */
int parent_files_fill(const struct tree *tree);
void parent_files_list(const struct tree *tree, struct strvec *paths);

/*
 * If `tree` is ours, give the user what commands wrote in those
 * places, before it is cleared or removed.
 */
int hand_over_outputs(struct tree *tree);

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

/* Restore all that was moved aside or stashed, once the tree is not claimed. */
int restore_moved_files(struct tree *tree);

#endif /* WORKTREE_WORKTREE_INTERNAL_H */
