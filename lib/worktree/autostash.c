#include "base/compat.h"
#include "git/commit.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

static int make_commit(struct subrepo *subrepo, struct oid *stash)
{
	const struct changes *changes = &subrepo->status.changes;
	const struct work_tree *dir = &subrepo->scratch;
	const struct oid *head = &subrepo->status.head;
	struct strvec modified = STRVEC_INIT;
	struct oid staged, files, index_commit;
	int ret = 0;

	/* Not all: git calls some files modified that the user has left alone.
	 */
	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].unstaged || changes->v[i].intent_to_add)
			strvec_push(&modified, changes->v[i].path);
	}
	if (subrepo_use_scratch(subrepo, true) < 0 ||
	    index_write_tree(dir, &staged) < 0 ||
	    index_add_paths(dir, &modified) < 0 ||
	    index_write_tree(dir, &files) < 0 ||
	    stash_commit_tree(dir, &staged, head, NULL, &index_commit) < 0 ||
	    stash_commit_tree(dir, &files, head, &index_commit, stash) < 0)
		ret = -1;
	strvec_release(&modified);
	return ret;
}

static int note_deleted(struct tree *tree, const char *path, uint64_t stash)
{
	struct undo *undo = undo_new(UNDO_DELETED, path);
	struct strset dirs = STRSET_INIT;

	paths_add_leading(&dirs, path);
	for (size_t i = dirs.items.nr; i--;) {
		if (!S_ISDIR(files_stat(tree, dirs.items.v[i]).st_mode))
			strvec_push(&undo->paths, dirs.items.v[i]);
	}
	strset_release(&dirs);
	undo->number = stash;
	return undo_save(tree, undo);
}

static int move_files(struct subrepo *subrepo, const struct changes *changes,
		      uint64_t stash)
{
	struct strset dirs = STRSET_INIT;
	struct strvec present = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < changes->nr; i++) {
		const struct change *change = &changes->v[i];
		const char *path = subrepo_path(subrepo, change->path);
		mode_t mode = files_stat(subrepo->tree, path).st_mode;

		if (change->from.mode == MODE_GITLINK ||
		    paths_cover(&dirs, path))
			; /* A submodule, or moved with its directory. */
		else if (mode)
			strvec_push(&present, path);
		else
			ret = note_deleted(subrepo->tree, path, stash);
		if (S_ISDIR(mode))
			strset_add(&dirs, path);
	}
	if (!ret)
		ret = aside_move(subrepo->tree, UNDO_STASHED, stash, &present);
	strvec_release(&present);
	strset_release(&dirs);
	return ret;
}

int autostash_push(struct subrepo *subrepo)
{
	const struct changes *changes = &subrepo->status.changes;
	struct undo *undo;
	struct oid stash;

	if (make_commit(subrepo, &stash) < 0)
		return -1;
	undo = undo_new(UNDO_STASH, subrepo->prefix);
	undo->commit = stash;
	undo->other = subrepo->status.head;
	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].intent_to_add)
			strvec_push(&undo->paths, changes->v[i].path);
	}
	if (undo_save(subrepo->tree, undo) < 0 ||
	    undo_sync(subrepo->tree) < 0 ||
	    stash_create_ref(&subrepo->dir, &stash) < 0 ||
	    move_files(subrepo, changes, undo->id) < 0 ||
	    restore_tracked_paths(subrepo, changes) < 0)
		return -1;
	undo->complete = true;
	if (undo_save(subrepo->tree, undo) < 0)
		return -1;
	note("your changes%s%s are stashed until the search ends, as " STASH_REF_PREFIX
	     "%s",
	     *subrepo->prefix ? " in " : "", subrepo->prefix, stash.hex);
	return 0;
}

/* A stash that is being restored. Paths are from the top of the work tree. */
struct unstash {
	struct subrepo *subrepo;
	struct undo *stash;
	struct strset modified; /* on disk, against the index */
	struct strset tracked;
	struct timespec now;
};

static int read_current_state(struct unstash *un)
{
	const struct changes *changes = &un->subrepo->status.changes;
	struct index_list list = { 0 };
	int ret = subrepo_read_status(un->subrepo);

	if (!ret)
		ret = index_list_read(&un->subrepo->dir, &list, NULL);
	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].unstaged)
			strset_add(
				&un->modified,
				subrepo_path(un->subrepo, changes->v[i].path));
	}
	for (size_t i = 0; i < list.nr; i++)
		strset_add(&un->tracked,
			   subrepo_path(un->subrepo, list.v[i].path));
	index_list_release(&list);
	return ret < 0 ? -1 : files_next_time(un->subrepo->tree, &un->now);
}

/* Clear a path for the user's version. Remove only what git can restore. */
static int clear_path(const struct unstash *un, const char *path)
{
	const struct tree *tree = un->subrepo->tree;
	mode_t mode = files_stat(tree, path).st_mode;

	if (S_ISDIR(mode))
		files_remove_empty(tree, path);
	if (!mode || S_ISDIR(mode))
		return 0;
	if (strset_contains(&un->tracked, path) &&
	    !strset_contains(&un->modified, path))
		return files_remove(tree, path);
	return files_rescue(tree, path, path,
			    "is in the way of your stashed changes");
}

static int delete_again(struct tree *tree, struct undo *undo, void *data)
{
	const struct unstash *un = data;

	if (undo->number != un->stash->id)
		return 0;
	if (strset_contains(&un->tracked, undo->path) &&
	    clear_path(un, undo->path) < 0)
		return -1;
	for (size_t i = 0; i < undo->paths.nr; i++)
		files_remove_empty(tree, undo->paths.v[i]);
	return undo_drop(tree, undo);
}

static int return_file(struct tree *tree, struct undo *undo, void *data)
{
	const struct unstash *un = data;

	if (undo->number != un->stash->id)
		return 0;
	/* Build products of other commits must not look newer than it. */
	if (aside_is_away(tree, undo) &&
	    (files_touch(tree, undo_saved_path(tree, undo, 0), &un->now) < 0 ||
	     clear_path(un, undo->path) < 0))
		return -1;
	return aside_put_back(tree, undo, NULL);
}

static int restore_index(struct unstash *un)
{
	const struct work_tree *dir = &un->subrepo->dir;
	struct changes staged = { 0 };
	struct strvec intended = STRVEC_INIT;
	struct oid index;
	int found, ret = 0;

	for (size_t i = 0; i < un->stash->paths.nr; i++) {
		if (subrepo_stat(un->subrepo, un->stash->paths.v[i]).st_mode)
			strvec_push(&intended, un->stash->paths.v[i]);
	}
	found = commit_lookup(dir->repo, tempfmt("%s^2", un->stash->commit.hex),
			      &index);
	if (!found)
		warning("the stash commit is gone, so your changes come back unstaged");
	if (found < 0 ||
	    (found &&
	     changes_between(dir, &un->stash->other, &index, NULL, &staged)) ||
	    index_stage(dir, &staged) < 0 ||
	    index_add_intent(dir, &intended) < 0 || index_refresh(dir) < 0)
		ret = -1;
	strvec_release(&intended);
	changes_release(&staged);
	return ret;
}

static int bring_back(struct unstash *un)
{
	struct tree *tree = un->subrepo->tree;

	/* After a crash from here on, modified files may be the stash's own. */
	un->stash->complete = false;
	if (undo_save(tree, un->stash) < 0 || undo_sync(tree) < 0 ||
	    undo_each(tree, UNDO_DELETED, delete_again, un) < 0 ||
	    undo_each(tree, UNDO_STASHED, return_file, un) < 0)
		return -1;
	return restore_index(un);
}

/*
 * Rescue the file too: the stash commit lacks untracked files, and has
 * converted line endings.
 */
static int rescue_stashed_file(struct tree *tree, struct undo *undo, void *data)
{
	const struct undo *stash = data;

	if (undo->number != stash->id)
		return 0;
	if (aside_is_away(tree, undo) &&
	    files_rescue(tree, undo_saved_path(tree, undo, 0), undo->path,
			 "had changes of yours") < 0)
		return -1;
	return undo_drop(tree, undo);
}

static int rescue_stashed_files(struct tree *tree, struct undo *stash)
{
	if (undo_each(tree, UNDO_STASHED, rescue_stashed_file, stash) < 0)
		return -1;
	return undo_each(tree, UNDO_DELETED, rescue_stashed_file, stash);
}

static int move_to_stash_list(struct unstash *un)
{
	if (stash_store(&un->subrepo->dir, &un->stash->commit) < 0)
		return -1;
	warning("your stashed changes cannot go back, since %s in '%s'",
		un->subrepo->status.changes.nr ? "there are new ones" :
						 "HEAD has moved",
		un->subrepo->dir.repo->top);
	hint("they are safe in the stash list: once you are back on %.*s,\n"
	     "run 'git stash pop --index'",
	     OID_SHORT, un->stash->other.hex);
	return rescue_stashed_files(un->subrepo->tree, un->stash);
}

static int unstash(struct subrepo *subrepo, void *stash)
{
	struct unstash un = { subrepo, stash };
	int ret = read_current_state(&un);

	if (!ret && oid_equal(&subrepo->status.head, &un.stash->other) &&
	    (!un.stash->complete || !subrepo->status.changes.nr))
		ret = bring_back(&un);
	else if (!ret)
		ret = move_to_stash_list(&un);
	strset_release(&un.tracked);
	strset_release(&un.modified);
	return ret ? -1 : stash_delete_ref(&subrepo->dir, &un.stash->commit);
}

struct oid tree_stash_commit(const struct tree *tree)
{
	const struct undo *stash = undo_find(tree, UNDO_STASH, "");

	return stash ? stash->commit : (struct oid){ .version = NULL };
}

static int pop(struct tree *tree, struct undo *stash, void *only_interrupted)
{
	if (*(bool *)only_interrupted && stash->complete)
		return 0;
	if (subrepo_exists(tree, stash->path) ?
		    subrepo_call(tree, stash->path, unstash, stash) :
		    rescue_stashed_files(tree, stash))
		return -1;
	return undo_drop(tree, stash);
}

int autostash_pop(struct tree *tree, bool only_interrupted)
{
	return undo_each(tree, UNDO_STASH, pop, &only_interrupted);
}
