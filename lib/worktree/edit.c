/* Make edits: from a patch, from another commit, or from given contents. */

#include "base/compat.h"
#include "git/apply.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

static bool lacks_repo(const struct tree *tree)
{
	return !tree->repo && error("a fixup needs a git repository");
}

enum edit_outcome edit_apply_patch(struct tree *tree, const char *patch,
				   struct strbuf *why)
{
	const struct work_tree dir = { tree->repo, NULL, tree->state_dir };
	struct strset *paths = arena_set(tree);
	struct undo *edit;
	int applied, applies;
	bool has_hunks;

	patch = arena_copy(tree, patch);
	if (lacks_repo(tree) ||
	    apply_list_paths(&dir, patch, paths, &has_hunks) < 0 ||
	    (applied = apply_check(&dir, patch, true, NULL)) < 0)
		return EDIT_FAILED;
	/* A hunk may apply twice, and a change of mode applies either way. */
	if (applied && has_hunks)
		return EDIT_NEEDLESS;
	applies = apply_check(&dir, patch, false, applied ? NULL : why);
	if (!applies)
		return applied ? EDIT_NEEDLESS : EDIT_CONFLICT;
	if (applies < 0 || !(edit = edit_journal_begin(tree, &paths->items)))
		return EDIT_FAILED;
	return edit_journal_end(
		tree, edit, apply_patch(&dir, patch) ? EDIT_FAILED : EDIT_MADE);
}

static int add_edited(struct tree *tree, struct undo *edit, void *paths)
{
	for (size_t i = 0; i < edit->paths.nr; i++) {
		const char *path = edit->paths.v[i];
		mode_t mode = files_stat(tree, path).st_mode;

		if (*path != '/' && mode && !S_ISDIR(mode) &&
		    !strcmp(edit->before.v[i], FINGERPRINT_NONE))
			strvec_push(paths, path);
	}
	return 0;
}

/*
 * Make a tree object, and the temporary index, of the current files. Those that
 * a sparse checkout omits count as present, unless `only_on_disk`.
 */
static int snapshot(struct subrepo *top, bool only_on_disk, struct oid *present)
{
	struct changes *unwatched = arena_changes(top->tree);
	struct strvec *created = arena_list(top->tree);
	const struct changes *index;

	(void)undo_each(top->tree, UNDO_EDIT, add_edited, created);
	if (subrepo_use_scratch(top, true) < 0 ||
	    !(index = subrepo_index(top, &top->scratch)))
		return -1;
	/* Git does not look at these files until they are staged again. */
	for (size_t i = 0; i < index->nr; i++) {
		const struct change *entry = &index->v[i];

		if (entry->unwatched && entry->to.mode != MODE_GITLINK &&
		    (only_on_disk || subrepo_stat(top, entry->path).st_mode))
			changes_push(unwatched, entry);
	}
	if (index_stage(&top->scratch, unwatched) < 0 ||
	    index_add_tracked(&top->scratch) < 0 ||
	    index_add_paths(&top->scratch, created) < 0)
		return -1;
	return index_write_tree(&top->scratch, present);
}

static enum edit_outcome write_files(const struct subrepo *top,
				     const struct changes *changes,
				     struct strbuf *why)
{
	struct strvec *paths = arena_list(top->tree);

	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].to.mode)
			strvec_push(paths, changes->v[i].path);
		else if (files_remove(top->tree, changes->v[i].path) < 0)
			return EDIT_FAILED;
	}
	/* Files at a path or in its way were saved; a directory was not. */
	for (size_t i = 0; i < paths->nr; i++) {
		files_remove_empty(top->tree, paths->v[i]);
		if (S_ISDIR(files_stat(top->tree, paths->v[i]).st_mode)) {
			strbuf_addf(why, "the directory '%s' is in the way",
				    paths->v[i]);
			return EDIT_CONFLICT;
		}
	}
	return index_write_files(&top->scratch, paths) ? EDIT_FAILED :
							 EDIT_MADE;
}

/*
 * Whether all `changes` only add untracked files that are there already: 1 or
 * 0, or -1. To save and write thousands of them for each probe is slow.
 */
static int has_as_untracked(struct subrepo *top, const struct oid *source,
			    const struct strvec *paths,
			    const struct changes *changes)
{
	struct changes *left = arena_changes(top->tree);
	struct oid with_files;

	for (size_t i = 0; i < changes->nr; i++) {
		mode_t mode = subrepo_stat(top, changes->v[i].path).st_mode;

		if (changes->v[i].from.mode ||
		    !(S_ISREG(mode) || S_ISLNK(mode)))
			return 0;
	}
	if (index_add_paths(&top->scratch,
			    &paths_of(top->tree, changes)->items) < 0 ||
	    index_write_tree(&top->scratch, &with_files) < 0 ||
	    changes_between(&top->scratch, &with_files, source, paths, left) <
		    0)
		return -1;
	return !left->nr;
}

/* Give `paths`, or all files if that is NULL, their versions in `source`. */
static enum edit_outcome install(struct subrepo *top, const struct oid *present,
				 const struct oid *source,
				 const struct strvec *paths, struct strbuf *why)
{
	struct tree *tree = top->tree;
	struct changes *changes = arena_changes(tree);
	struct undo *edit;
	int has = 0;

	if (changes_between(&top->scratch, present, source, paths, changes) < 0)
		return EDIT_FAILED;
	for (size_t i = 0; i < changes->nr; i++) {
		const struct change *change = &changes->v[i];

		if (change->from.mode == MODE_GITLINK ||
		    change->to.mode == MODE_GITLINK) {
			strbuf_addf(why,
				    "a fixup cannot move the submodule '%s'",
				    change->path);
			return EDIT_CONFLICT;
		}
	}
	if (!changes->nr ||
	    (paths &&
	     (has = has_as_untracked(top, source, paths, changes)) > 0))
		return EDIT_NEEDLESS;
	if (has < 0 || index_read_tree(&top->scratch, source) < 0 ||
	    !(edit = edit_journal_begin(tree, &paths_of(tree, changes)->items)))
		return EDIT_FAILED;
	return edit_journal_end(tree, edit, write_files(top, changes, why));
}

/* A root commit is a change to the empty tree. */
static int first_parent(struct subrepo *top, const struct oid *commit,
			struct oid *parent)
{
	int found = commit_first_parent(top->dir.repo, commit, parent);
	struct oid empty;

	if (found)
		return found < 0 ? -1 : 0;
	if (subrepo_use_scratch(top, false) < 0 ||
	    index_write_tree(&top->scratch, &empty) < 0)
		return -1;
	return stash_commit_tree(&top->dir, &empty, NULL, NULL, parent);
}

static enum edit_outcome pick(struct tree *tree, const struct oid *commit,
			      bool reverse, struct strbuf *why)
{
	const char *files = arena_join(tree, tree->state_dir, "scratch/files");
	struct three_way sides = { .base = *commit, .theirs = *commit };
	struct subrepo top;
	struct oid present;
	int clean;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	top = subrepo_top(tree);
	if (first_parent(&top, commit, reverse ? &sides.theirs : &sides.base) <
		    0 ||
	    snapshot(&top, false, &present) < 0 ||
	    stash_commit_tree(&top.dir, &present, NULL, NULL, &sides.ours) < 0)
		return EDIT_FAILED;
	if (dir_create(files) < 0)
		return error_errno("cannot make '%s'", files);
	if ((clean = apply_three_way(&top.scratch, files, &sides, why)) <= 0)
		return clean < 0 ? EDIT_FAILED : EDIT_CONFLICT;
	return install(&top, &present, &sides.result, NULL, why);
}

enum edit_outcome edit_cherry_pick(struct tree *tree, const struct oid *commit,
				   struct strbuf *why)
{
	return pick(tree, commit, false, why);
}

enum edit_outcome edit_revert_commit(struct tree *tree,
				     const struct oid *commit,
				     struct strbuf *why)
{
	return pick(tree, commit, true, why);
}

enum edit_outcome edit_take_paths(struct tree *tree, const struct oid *commit,
				  const struct strvec *paths, bool may_lack,
				  struct strbuf *why)
{
	struct subrepo top;
	struct oid present;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	top = subrepo_top(tree);
	for (size_t i = 0; !may_lack && i < paths->nr; i++) {
		int found = changes_tree_has(&top.dir, commit, paths->v[i]);

		if (!found)
			strbuf_addf(why, "commit %s has no '%s'",
				    oid_short(commit), paths->v[i]);
		if (found <= 0)
			return found ? EDIT_FAILED : EDIT_CONFLICT;
	}
	if (snapshot(&top, true, &present) < 0)
		return EDIT_FAILED;
	return install(&top, &present, commit, paths, why);
}

/* Git, too, replaces a file that is read-only. */
static int replace_contents(const char *path, mode_t mode, const void *data,
			    size_t len)
{
	if (!mode && dir_create_leading(path) < 0)
		return -1;
	if (!mode || (mode & S_IWUSR))
		return file_write(path, data, len, 0666);
	if (chmod(path, (mode & 07777) | S_IWUSR) < 0 ||
	    file_write(path, data, len, 0666) < 0)
		return -1;
	return chmod(path, mode & 07777);
}

/* `full` is absolute. A program is a new file, whatever was there. */
static enum edit_outcome write_one(struct tree *tree, const char *full,
				   bool is_program, const void *data,
				   size_t len)
{
	const char *inside = path_inside(full, tree->top);
	mode_t mode = files_stat(tree, full).st_mode;
	struct strvec *paths = arena_list(tree);
	struct undo *edit;

	if (!is_program && mode && !S_ISREG(mode))
		return error("cannot edit '%s', which is not a regular file",
			     full);
	strvec_push(paths, inside ? inside : full);
	if (!(edit = edit_journal_begin(tree, paths)))
		return EDIT_FAILED;
	if (is_program ? dir_create_leading(full) || path_remove(full) ||
				 file_write(full, data, len, 0777) :
			 replace_contents(full, mode, data, len))
		return edit_journal_end(tree, edit,
					error_errno("cannot write '%s'", full));
	return edit_journal_end(tree, edit, EDIT_MADE);
}

enum edit_outcome edit_write_file(struct tree *tree, const char *path,
				  const void *data, size_t len)
{
	const char *full = arena_join(tree, tree->top, path);
	const char *real = arena_take(tree, path_resolve(full));

	return write_one(tree, real ? real : full, false, data, len);
}

enum edit_outcome edit_write_program(struct tree *tree, const char *path,
				     const void *data, size_t len)
{
	const char *full = path_temp(tree->top, path);
	const char *real = arena_take(tree, path_resolve(full));

	if (!real || !path_inside(real, tree->top) || path_is_dir(real))
		return error(
			"cannot write '%s', which is a directory or leads out of the work tree",
			full);
	return write_one(tree, real, true, data, len);
}
