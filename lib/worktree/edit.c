#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "base/text.h"
#include "git/commit.h"
#include "worktree/edit.h"
#include "worktree/files.h"
#include "worktree/fingerprint.h"
#include "worktree/undo-journal.h"

#define NOT_OURS "may have been changed since our edit"

/* An edit on its way out. */
struct retreat {
	struct tree *tree;
	const struct undo *edit;
	bool head_moved; /* so what is not our version is git's or the user's */
	struct timespec now;
};

static bool is_our_version(const struct undo *edit, size_t nr,
			   const char *print)
{
	return edit->after.nr && !strcmp(print, edit->after.v[nr]);
}

/* Clear a path where there was no file. */
static int remove_made(const struct retreat *retreat, size_t nr)
{
	const char *path = retreat->edit->paths.v[nr];
	char *print = fingerprint_of(retreat->tree, path);
	int ret = print ? 0 : -1;

	if (print && fingerprint_is_file(print) &&
	    !is_our_version(retreat->edit, nr, print))
		ret = retreat->head_moved ?
			      0 :
			      files_rescue(retreat->tree, path, path, NOT_OURS);
	else if (print &&
		 (fingerprint_is_file(print) ||
		  !strcmp(retreat->edit->before.v[nr], FINGERPRINT_NONE)))
		ret = files_remove(retreat->tree, path);
	free(print);
	return ret;
}

static int remake_dir(const struct retreat *retreat, const char *path,
		      const char *mode)
{
	char *full = path_join(retreat->tree->top, path);
	int ret = 0;

	if (!retreat->head_moved && !path_exists(full) &&
	    (dir_create(full) || chmod(full, (mode_t)strtoul(mode, NULL, 8))))
		ret = error_errno("cannot make '%s'", full);
	free(full);
	return ret;
}

/* Rescue what stands where a saved file belongs, unless we put it there. */
static int make_way(const struct retreat *retreat, size_t nr, const char *print)
{
	const struct tree *tree = retreat->tree;
	const char *path = retreat->edit->paths.v[nr];
	size_t blocked = files_blocked_at(tree, path);
	char *culprit = xstrndup(path, blocked ? blocked : strlen(path));
	int ret = 0;

	files_remove_empty(tree, culprit);
	if (files_stat(tree, culprit).st_mode &&
	    (!fingerprint_is_file(print) ||
	     (!is_our_version(retreat->edit, nr, print) &&
	      strcmp(print, retreat->edit->before.v[nr]))))
		ret = files_rescue(tree, culprit, culprit, NOT_OURS);
	free(culprit);
	return ret;
}

static int restore_file(const struct retreat *retreat, size_t nr,
			const char *saved)
{
	const struct tree *tree = retreat->tree;
	const char *path = retreat->edit->paths.v[nr];
	struct stat old = files_stat(tree, saved), now = files_stat(tree, path);
	char *print;
	int ret;

	/* It was never saved, or is back already, or was never replaced. */
	if (!old.st_mode ||
	    (old.st_dev == now.st_dev && old.st_ino == now.st_ino))
		return files_remove(tree, saved);
	print = fingerprint_of(tree, path);
	if (!print)
		return -1;
	if (retreat->head_moved && !is_our_version(retreat->edit, nr, print))
		ret = retreat->edit->precious ?
			      files_rescue(
				      tree, saved, path,
				      "cannot be put back, as HEAD has moved") :
			      files_remove(tree, saved);
	else if (make_way(retreat, nr, print) < 0 ||
		 files_touch(tree, saved, &retreat->now) < 0)
		ret = -1;
	else
		ret = files_move(tree, saved, path);
	free(print);
	return ret;
}

static int undo_edit(struct retreat *retreat, struct undo *edit)
{
	struct tree *tree = retreat->tree;
	struct oid head;
	int ret = 0;

	retreat->edit = edit;
	retreat->head_moved = tree->repo && oid_is_set(&edit->commit) &&
			      commit_lookup(tree->repo, "HEAD", &head) > 0 &&
			      !oid_equal(&head, &edit->commit);
	for (size_t i = edit->paths.nr; !ret && i--;) {
		if (!fingerprint_is_file(edit->before.v[i]))
			ret = remove_made(retreat, i);
	}
	for (size_t i = 0; !ret && i < edit->paths.nr; i++) {
		const char *mode = after_prefix(edit->before.v[i],
						FINGERPRINT_DIR);
		char *saved = undo_saved_path(tree, edit, i);

		ret = mode ? remake_dir(retreat, edit->paths.v[i], mode) :
			     restore_file(retreat, i, saved);
		free(saved);
	}
	return ret < 0 ? -1 : undo_drop(tree, edit);
}

size_t edit_count(const struct tree *tree)
{
	size_t count = 0;

	for (size_t i = 0; i < tree->state->nr; i++)
		count += tree->state->undo[i]->kind == UNDO_EDIT;
	return count;
}

int edit_undo(struct tree *tree, size_t keep)
{
	struct retreat retreat = { .tree = tree };

	if (edit_count(tree) > keep && files_next_time(tree, &retreat.now) < 0)
		return -1;
	while (edit_count(tree) > keep) {
		if (undo_edit(&retreat, undo_find(tree, UNDO_EDIT, NULL)) < 0)
			return -1;
	}
	return 0;
}

void edit_digest(const struct tree *tree, struct sha256 *sha)
{
	for (size_t i = 0; i < tree->state->nr; i++) {
		const struct undo *edit = tree->state->undo[i];

		for (size_t j = 0; j < edit->after.nr; j++) {
			if (after_prefix(edit->after.v[j], FINGERPRINT_DIR))
				continue;
			sha256_addstr(sha, edit->paths.v[j]);
			sha256_addstr(sha, edit->after.v[j]);
		}
	}
}
