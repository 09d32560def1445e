#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "git/commit.h"
#include "worktree/edit-journal.h"
#include "worktree/files.h"
#include "worktree/fingerprint.h"

/*
 * The file itself is put away and a copy takes its place, so that it comes back
 * with its owner and its other links. Where it cannot be, the copy is put away.
 */
static int save_file(struct tree *tree, const struct undo *edit, size_t nr,
		     const char *scratch)
{
	char *path = path_join(tree->top, edit->paths.v[nr]);
	char *saved = undo_saved_path(tree, edit, nr);
	char *copy = path_join(scratch, "copy");
	int ret = dir_create_leading(saved) || path_copy(path, copy) ? -1 : 0;

	if (!ret && !linkat(AT_FDCWD, path, AT_FDCWD, saved, 0))
		ret = rename(copy, path);
	else if (!ret && S_ISREG(files_stat(tree, copy).st_mode))
		ret = files_sync(copy) < 0 ? -1 : rename(copy, saved);
	else if (!ret)
		ret = rename(copy, saved);
	if (ret < 0)
		error_errno("cannot save '%s' before editing it", path);
	free(copy);
	free(saved);
	free(path);
	return ret;
}

/* On a tree that we have claimed, git has all but the untracked files. */
static bool is_irreplaceable(const struct tree *tree, const struct undo *edit)
{
	const struct undo *theirs = undo_find(tree, UNDO_THEIRS, NULL);

	if (!tree->state->active || !theirs)
		return true;
	for (size_t i = 0; i < edit->paths.nr; i++) {
		if (*edit->paths.v[i] == '/' ||
		    strvec_contains(&theirs->paths, edit->paths.v[i]))
			return true;
	}
	return false;
}

static int save_files(struct tree *tree, const struct undo *edit)
{
	char *scratch = xstrfmt("%s/scratch/edit", tree->state_dir);
	int ret = edit->precious ? undo_sync(tree) : 0;

	if (!ret && (path_remove(scratch) < 0 || dir_create(scratch) < 0))
		ret = error_errno("cannot make '%s'", scratch);
	for (size_t i = 0; !ret && i < edit->paths.nr; i++) {
		if (fingerprint_is_file(edit->before.v[i]))
			ret = save_file(tree, edit, i, scratch);
	}
	free(scratch);
	return ret;
}

struct undo *edit_journal_begin(struct tree *tree, const struct strvec *paths)
{
	struct strset all = STRSET_INIT;
	struct strvec before = STRVEC_INIT;
	struct oid head = { "" };
	struct undo *edit = NULL;

	for (size_t i = 0; i < paths->nr; i++)
		paths_add_with_leading(&all, paths->v[i]);
	if ((!tree->repo || commit_lookup(tree->repo, "HEAD", &head) >= 0) &&
	    !fingerprint_all(tree, &all.items, &before)) {
		edit = undo_new(UNDO_EDIT, NULL);
		edit->commit = head;
		edit->before = before;
		strvec_append(&edit->paths, &all.items);
		edit->precious = is_irreplaceable(tree, edit);
	}
	strset_release(&all);
	if (!edit || undo_save(tree, edit) < 0)
		return NULL;
	if (!save_files(tree, edit))
		return edit;
	(void)edit_undo(tree, edit_count(tree) - 1);
	return NULL;
}

enum edit_outcome edit_journal_end(struct tree *tree, struct undo *edit,
				   enum edit_outcome outcome)
{
	files_remove_scratch(tree);
	if (fingerprint_all(tree, &edit->paths, &edit->after) < 0 ||
	    undo_save(tree, edit) < 0)
		outcome = EDIT_FAILED;
	if (outcome == EDIT_MADE && strvec_equal(&edit->before, &edit->after))
		outcome = EDIT_NEEDLESS;
	if (outcome != EDIT_MADE && edit_undo(tree, edit_count(tree) - 1) < 0)
		return EDIT_FAILED;
	return outcome;
}

/* The file that `path` leads to: relative if it is in the tree. To be freed. */
static char *resolve(const struct tree *tree, const char *path)
{
	char *full = path_join(tree->top, path);
	char *real = path_resolve(full), *result = NULL;
	const char *inside;

	if (real) {
		inside = path_inside(real, tree->top);
		result = xstrdup(inside && *inside ? inside : real);
	}
	free(real);
	free(full);
	return result;
}

/* Git, too, replaces a file that is read-only. */
static int replace_contents(const char *path, mode_t mode, const void *data,
			    size_t len)
{
	if (!mode)
		return dir_create_leading(path) ?
			       -1 :
			       file_write(path, data, len, 0666);
	if (mode & S_IWUSR)
		return file_write(path, data, len, 0666);
	if (chmod(path, (mode & 07777) | S_IWUSR) < 0 ||
	    file_write(path, data, len, 0666) < 0)
		return -1;
	return chmod(path, mode & 07777);
}

enum edit_outcome edit_write_file(struct tree *tree, const char *path,
				  const void *data, size_t len)
{
	struct strvec paths = STRVEC_INIT;
	enum edit_outcome outcome = EDIT_FAILED;
	char *name = resolve(tree, path);
	char *full = path_join(tree->top, name ? name : path);
	mode_t mode = files_stat(tree, full).st_mode;
	struct undo *edit;

	strvec_push(&paths, name ? name : full);
	if (mode && !S_ISREG(mode)) {
		error("cannot edit '%s', which is not a regular file", full);
	} else if ((edit = edit_journal_begin(tree, &paths))) {
		if (replace_contents(full, mode, data, len) < 0)
			error_errno("cannot write '%s'", full);
		else
			outcome = EDIT_MADE;
		outcome = edit_journal_end(tree, edit, outcome);
	}
	strvec_release(&paths);
	free(full);
	free(name);
	return outcome;
}
