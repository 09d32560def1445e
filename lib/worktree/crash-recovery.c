#include "base/compat.h"
#include "git/lock-files.h"
#include "worktree/worktree-internal.h"
#include "worktree/leftover.h"

/* Clean up after a command that died: its processes, edits and checkouts. */

int restore_moved_files(struct tree *tree)
{
	static const enum undo_kind obsolete[] = { UNDO_USER_FILES,
						   UNDO_LEFTOVERS,
						   UNDO_UNKNOWN_FILES,
						   UNDO_HEAD, UNDO_CLONE };

	for (size_t i = 0; i < ARRAY_SIZE(obsolete); i++) {
		if (undo_drop_all(tree, obsolete[i]) < 0)
			return -1;
	}
	if (undo_each(tree, UNDO_SUBMODULE, aside_put_back, NULL) < 0 ||
	    line_endings_restore(tree) < 0 || modes_restore(tree) < 0 ||
	    autostash_pop_all(tree) < 0)
		return -1;
	return undo_each(tree, UNDO_ASIDE, aside_put_back, NULL);
}

static int recover_claim(struct tree *tree, const struct timespec *last_seen)
{
	if (!tree_is_claimed(tree))
		return restore_moved_files(tree);
	if (recover_checkouts(tree) < 0 || autostash_recover(tree) < 0)
		return -1;
	return leftover_recover(tree, last_seen);
}

int tree_recover(struct tree *tree)
{
	struct timespec last_seen;

	if (tree->state->recovered)
		return 0;
	if (tree->repo)
		locks_recover(tree->repo);
	last_seen = orphans_last_activity(tree);
	if (orphans_end(tree->state_dir) < 0 || edit_undo(tree, 0) < 0 ||
	    recover_claim(tree, &last_seen) < 0)
		return -1;
	tree->state->recovered = true;
	return 0;
}
