#include "base/compat.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

static int make_commit(struct subrepo *subrepo, struct undo *stash)
{
	const struct changes *changes = &subrepo->status->changes;
	const struct work_tree *dir = &subrepo->scratch;
	const struct oid *head = &subrepo->status->head;
	struct strvec *modified = arena_list(subrepo->tree);
	struct strvec *intended = arena_list(subrepo->tree);
	struct oid staged, files, index;

	/* Not all: git calls some files modified that the user left alone. */
	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].unstaged)
			strvec_push(modified, changes->v[i].path);
		if (changes->v[i].intent_to_add)
			strvec_push(intended, changes->v[i].path);
	}
	stash->other = *head;
	stash->paths = *intended;
	if (subrepo_use_scratch(subrepo, true) < 0 ||
	    index_write_tree(dir, &staged) < 0 ||
	    index_add_paths(dir, modified) < 0 ||
	    index_write_tree(dir, &files) < 0 ||
	    stash_commit_tree(dir, &staged, head, NULL, &index) < 0)
		return -1;
	return stash_commit_tree(dir, &files, head, &index, &stash->commit);
}

static int note_deleted(struct tree *tree, const char *path, uint64_t stash)
{
	struct strset *dirs = arena_set(tree);
	struct strvec *gone = arena_list(tree);

	paths_add_leading(dirs, path);
	for (size_t i = dirs->items.nr; i--;) {
		if (!S_ISDIR(files_stat(tree, dirs->items.v[i]).st_mode))
			strvec_push(gone, dirs->items.v[i]);
	}
	return UNDO_NOTE(tree, .kind = UNDO_DELETED, .path = path,
			 .number = stash, .paths = *gone);
}

static int move_files(struct subrepo *subrepo, uint64_t stash)
{
	const struct changes *changes = &subrepo->status->changes;
	struct strvec *present = arena_list(subrepo->tree);
	struct strset *dirs = arena_set(subrepo->tree);

	for (size_t i = 0; i < changes->nr; i++) {
		const char *path = subrepo_path(subrepo, changes->v[i].path);
		mode_t mode = files_stat(subrepo->tree, path).st_mode;

		/* A submodule stays; a file may move with its directory. */
		if (changes->v[i].from.mode == MODE_GITLINK ||
		    paths_cover(dirs, path))
			continue;
		if (S_ISDIR(mode))
			strset_add(dirs, path);
		if (mode)
			strvec_push(present, path);
		else if (note_deleted(subrepo->tree, path, stash) < 0)
			return -1;
	}
	return aside_move(subrepo->tree, UNDO_STASHED, stash, present);
}

int autostash_push(struct subrepo *subrepo)
{
	struct undo entry = { .kind = UNDO_STASH, .path = subrepo->prefix },
		    *stash;

	if (make_commit(subrepo, &entry) < 0 ||
	    !(stash = undo_add(subrepo->tree, &entry)) ||
	    undo_sync(subrepo->tree) < 0 ||
	    stash_create_ref(&subrepo->dir, &stash->commit) < 0 ||
	    move_files(subrepo, stash->id) < 0 ||
	    restore_tracked_paths(subrepo, &subrepo->status->changes) < 0)
		return -1;
	stash->complete = true;
	if (undo_save(subrepo->tree, stash) < 0)
		return -1;
	note("your changes%s%s are stashed until the search ends, as " STASH_REF_PREFIX
	     "%s",
	     *subrepo->prefix ? " in " : "", subrepo->prefix,
	     stash->commit.hex);
	return 0;
}

/* A stash that is being restored. Paths are from the top of the work tree. */
struct unstash {
	const struct undo *stash;
	struct strset *tracked, *modified; /* on disk, against the index */
	struct timespec now;
};

/* Clear a path for the user's version. Remove only what git can restore. */
static int clear_path(const struct tree *tree, const struct unstash *un,
		      const char *path)
{
	mode_t mode = files_stat(tree, path).st_mode;

	files_remove_empty(tree, path);
	if (!mode || S_ISDIR(mode))
		return 0;
	if (strset_contains(un->tracked, path) &&
	    !strset_contains(un->modified, path))
		return files_remove(tree, path);
	return files_rescue(tree, path, path,
			    "is in the way of your stashed changes");
}

static int delete_again(struct tree *tree, struct undo *undo, void *data)
{
	const struct unstash *un = data;

	if (undo->number != un->stash->id)
		return 0;
	if (strset_contains(un->tracked, undo->path) &&
	    clear_path(tree, un, undo->path) < 0)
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
	     clear_path(tree, un, undo->path) < 0))
		return -1;
	return aside_put_back(tree, undo, NULL);
}

static int restore_index(struct subrepo *subrepo, const struct undo *stash)
{
	const struct work_tree *dir = &subrepo->dir;
	struct changes *staged = arena_changes(subrepo->tree);
	struct strvec *intended = arena_list(subrepo->tree);
	struct oid index;
	int found = commit_lookup(dir->repo, tempfmt("%s^2", stash->commit.hex),
				  &index);

	for (size_t i = 0; i < stash->paths.nr; i++) {
		if (subrepo_stat(subrepo, stash->paths.v[i]).st_mode)
			strvec_push(intended, stash->paths.v[i]);
	}
	if (!found)
		warning("the stash commit is gone, so your changes come back unstaged");
	if (found < 0 ||
	    (found &&
	     changes_between(dir, &stash->other, &index, NULL, staged)) ||
	    index_stage(dir, staged) < 0 || index_add_intent(dir, intended) < 0)
		return -1;
	return index_refresh(dir);
}

static int bring_back(struct subrepo *subrepo, struct undo *stash)
{
	struct tree *tree = subrepo->tree;
	struct unstash un = { stash, arena_set(tree), arena_set(tree) };
	const struct changes *changes = &subrepo->status->changes;
	const struct changes *index = subrepo_index(subrepo, &subrepo->dir);

	if (!index || files_next_time(tree, &un.now) < 0)
		return -1;
	for (size_t i = 0; i < index->nr; i++)
		strset_add(un.tracked, subrepo_path(subrepo, index->v[i].path));
	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].unstaged)
			strset_add(un.modified,
				   subrepo_path(subrepo, changes->v[i].path));
	}
	/* After a crash from here on, modified files may be the stash's own. */
	stash->complete = false;
	if (undo_save(tree, stash) < 0 || undo_sync(tree) < 0 ||
	    undo_each(tree, UNDO_DELETED, delete_again, &un) < 0 ||
	    undo_each(tree, UNDO_STASHED, return_file, &un) < 0)
		return -1;
	return restore_index(subrepo, stash);
}

/*
 * Rescue the file too: the stash commit lacks untracked files, and has
 * converted line endings.
 */
static int rescue_file(struct tree *tree, struct undo *undo, void *stash)
{
	if (undo->number != ((struct undo *)stash)->id)
		return 0;
	if (aside_is_away(tree, undo) &&
	    files_rescue(tree, undo_saved_path(tree, undo, 0), undo->path,
			 "had changes of yours") < 0)
		return -1;
	return undo_drop(tree, undo);
}

static int unstash(struct subrepo *subrepo, void *data)
{
	struct undo *stash = data;
	int ret;

	if (subrepo_read_status(subrepo) < 0)
		return -1;
	if (oid_equal(&subrepo->status->head, &stash->other) &&
	    (!stash->complete || !subrepo->status->changes.nr)) {
		ret = bring_back(subrepo, stash);
	} else if (!(ret = stash_store(&subrepo->dir, &stash->commit))) {
		warning("your stashed changes cannot go back, since %s in '%s'",
			subrepo->status->changes.nr ? "there are new ones" :
						      "HEAD has moved",
			subrepo->dir.repo->top);
		hint("they are safe in the stash list: once you are back on %s,\n"
		     "run 'git stash pop --index'",
		     oid_short(&stash->other));
	}
	return ret < 0 ? -1 : stash_delete_ref(&subrepo->dir, &stash->commit);
}

static int pop(struct tree *tree, struct undo *stash, void *only_interrupted)
{
	if (*(bool *)only_interrupted && stash->complete)
		return 0;
	/* What has not gone back by then is rescued. */
	if (subrepo_call(tree, stash->path, unstash, stash) < 0 ||
	    undo_each(tree, UNDO_STASHED, rescue_file, stash) < 0 ||
	    undo_each(tree, UNDO_DELETED, rescue_file, stash) < 0)
		return -1;
	return undo_drop(tree, stash);
}

int autostash_pop(struct tree *tree, bool only_interrupted)
{
	return undo_each(tree, UNDO_STASH, pop, &only_interrupted);
}

struct oid tree_stash_commit(const struct tree *tree)
{
	const struct undo *stash = undo_find(tree, UNDO_STASH, "");

	return stash ? stash->commit : (struct oid){ .version = NULL };
}
