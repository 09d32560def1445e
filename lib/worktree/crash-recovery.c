#include "base/compat.h"
#include "git/lock-files.h"
#include "worktree/worktree-internal.h"

/* Clean up after a command that died: its processes, edits and checkouts. */

int restore_moved_files(struct tree *tree)
{
	static const enum undo_kind obsolete[] = {
		UNDO_USER_FILES,   UNDO_PRODUCTS,	UNDO_UNKNOWN_FILES,
		UNDO_HEAD,	   UNDO_CLONE,		UNDO_BUILD,
		UNDO_BLOCKER,	   UNDO_REMOVED,	UNDO_TIMES,
		UNDO_STALE_BUILDS, UNDO_LATER_PRODUCTS,
	};

	if (undo_each(tree, UNDO_SUBMODULE, aside_put_back, NULL) < 0 ||
	    times_restore(tree) < 0 || line_endings_restore(tree) < 0 ||
	    modes_restore(tree) < 0 || autostash_pop_all(tree) < 0 ||
	    undo_each(tree, UNDO_ASIDE, aside_put_back, NULL) < 0 ||
	    set_aside_return_all(tree) < 0)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(obsolete); i++) {
		if (undo_drop_all(tree, obsolete[i]) < 0)
			return -1;
	}
	return 0;
}

static int recover_claim(struct tree *tree)
{
	if (!tree_is_claimed(tree))
		return restore_moved_files(tree);
	if (tree_settle_blockers(tree, 0, false) < 0 ||
	    recover_checkouts(tree) < 0)
		return -1;
	return autostash_recover(tree);
}

int tree_recover(struct tree *tree)
{
	if (tree->state->recovered)
		return 0;
	if (tree->repo)
		locks_recover(tree->repo);
	if (orphans_end(tree->state_dir) < 0 || edit_undo(tree, 0) < 0 ||
	    recover_claim(tree) < 0 || changes_copy_finish(tree) < 0)
		return -1;
	tree->state->recovered = true;
	return 0;
}
