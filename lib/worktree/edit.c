#include "base/compat.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

/* Make edits: from a patch, from another commit, or from given contents. */

static enum edit_outcome apply(struct subrepo *subrepo, const char *patch,
			       struct strset *paths, struct strbuf *why)
{
	struct strbuf reasons = STRBUF_INIT;
	struct undo *edit;
	int applied, applies;
	bool has_hunks;

	if (apply_list_paths(&subrepo->dir, patch, paths, &has_hunks) < 0 ||
	    (applied = apply_check(&subrepo->dir, patch, true, NULL)) < 0)
		return EDIT_FAILED;
	/* A hunk may apply twice, and a change of mode applies either way. */
	if (applied && has_hunks)
		return EDIT_NEEDLESS;
	applies = apply_check(&subrepo->dir, patch, false, &reasons);
	if (!applies && !applied)
		strbuf_addstr(why, reasons.buf);
	strbuf_release(&reasons);
	if (!applies)
		return applied ? EDIT_NEEDLESS : EDIT_CONFLICT;
	if (applies < 0 ||
	    !(edit = edit_journal_begin(subrepo->tree, &paths->items)))
		return EDIT_FAILED;
	return edit_journal_end(
		subrepo->tree, edit,
		apply_patch(&subrepo->dir, patch) ? EDIT_FAILED : EDIT_MADE);
}

static int open_repo(struct subrepo *subrepo, struct tree *tree)
{
	if (!tree->repo)
		return error("a fixup needs a git repository");
	return subrepo_open(subrepo, tree, "");
}

enum edit_outcome edit_apply_patch(struct tree *tree, const char *patch_path,
				   struct strbuf *why)
{
	struct strset paths = STRSET_INIT;
	enum edit_outcome outcome;
	struct subrepo subrepo;

	if (open_repo(&subrepo, tree) < 0)
		return EDIT_FAILED;
	outcome = apply(&subrepo, patch_path, &paths, why);
	subrepo_close(&subrepo);
	strset_release(&paths);
	return outcome;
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
 * Git does not look at assume-unchanged and skip-worktree files until they are
 * staged again. Files that a sparse checkout omits count as present, unless
 * `all` is set.
 */
static int restage_unwatched(const struct subrepo *subrepo, bool all)
{
	struct index_list list = { 0 };
	struct changes trusted = { 0 };
	int ret = index_list_read(&subrepo->scratch, &list, NULL);

	for (size_t i = 0; i < list.nr; i++) {
		const struct change change = { .path = list.v[i].path,
					       .to = list.v[i].version };

		if (list.v[i].unwatched && change.to.mode != MODE_GITLINK &&
		    (all || subrepo_stat(subrepo, change.path).st_mode))
			changes_push(&trusted, &change);
	}
	if (!ret)
		ret = index_stage(&subrepo->scratch, &trusted);
	changes_release(&trusted);
	index_list_release(&list);
	return ret;
}

/* Make a tree object, and the temporary index, of the current files. */
static int snapshot(struct subrepo *subrepo, bool only_on_disk,
		    struct oid *present)
{
	struct strvec created = STRVEC_INIT;
	int ret = 0;

	(void)undo_each(subrepo->tree, UNDO_EDIT, add_edited, &created);
	if (subrepo_use_scratch(subrepo, true) < 0 ||
	    restage_unwatched(subrepo, only_on_disk) < 0 ||
	    index_add_tracked(&subrepo->scratch) < 0 ||
	    index_add_paths(&subrepo->scratch, &created) < 0 ||
	    index_write_tree(&subrepo->scratch, present) < 0)
		ret = -1;
	strvec_release(&created);
	return ret;
}

static enum edit_outcome write_files(const struct subrepo *subrepo,
				     const struct changes *changes,
				     struct strbuf *why)
{
	enum edit_outcome outcome = EDIT_MADE;
	struct strvec paths = STRVEC_INIT;

	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].to.mode)
			strvec_push(&paths, changes->v[i].path);
		else if (files_remove(subrepo->tree, changes->v[i].path) < 0)
			outcome = EDIT_FAILED;
	}
	/* Files at a path or in its way have been saved; a directory has not.
	 */
	for (size_t i = 0; outcome == EDIT_MADE && i < paths.nr; i++) {
		files_remove_empty(subrepo->tree, paths.v[i]);
		if (S_ISDIR(files_stat(subrepo->tree, paths.v[i]).st_mode)) {
			strbuf_addf(why, "the directory '%s' is in the way",
				    paths.v[i]);
			outcome = EDIT_CONFLICT;
		}
	}
	if (outcome == EDIT_MADE &&
	    index_write_files(&subrepo->scratch, &paths) < 0)
		outcome = EDIT_FAILED;
	strvec_release(&paths);
	return outcome;
}

/*
 * Whether all that `paths` lack are untracked files that are there already: 1
 * or 0, or -1. To save and write thousands of them for each probe is slow.
 */
static int has_as_untracked(struct subrepo *subrepo, const struct oid *source,
			    const struct strvec *paths,
			    const struct changes *changes)
{
	struct strvec files = STRVEC_INIT;
	struct changes left = { 0 };
	struct oid with_files;
	int ret = 1;

	for (size_t i = 0; ret && i < changes->nr; i++) {
		const struct change *change = &changes->v[i];
		mode_t mode = files_stat(subrepo->tree, change->path).st_mode;

		ret = !change->from.mode && (S_ISREG(mode) || S_ISLNK(mode));
		strvec_push(&files, change->path);
	}
	if (ret && (index_add_paths(&subrepo->scratch, &files) < 0 ||
		    index_write_tree(&subrepo->scratch, &with_files) < 0 ||
		    changes_between(&subrepo->scratch, &with_files, source,
				    paths, &left) < 0))
		ret = -1;
	if (ret > 0)
		ret = !left.nr;
	changes_release(&left);
	strvec_release(&files);
	return ret;
}

/* Give `paths`, or all files if that is NULL, their versions in `source`. */
static enum edit_outcome install(struct subrepo *subrepo,
				 const struct oid *present,
				 const struct oid *source,
				 const struct strvec *paths, struct strbuf *why)
{
	enum edit_outcome outcome = EDIT_FAILED;
	struct strvec changed = STRVEC_INIT;
	struct changes changes = { 0 };
	struct undo *edit;
	int has = 0;

	if (changes_between(&subrepo->scratch, present, source, paths,
			    &changes) < 0)
		goto out;
	for (size_t i = 0; i < changes.nr; i++) {
		const struct change *change = &changes.v[i];

		if (change->from.mode == MODE_GITLINK ||
		    change->to.mode == MODE_GITLINK) {
			strbuf_addf(why,
				    "a fixup cannot move the submodule '%s'",
				    change->path);
			outcome = EDIT_CONFLICT;
			goto out;
		}
		strvec_push(&changed, change->path);
	}
	if (changes.nr && paths)
		has = has_as_untracked(subrepo, source, paths, &changes);
	if (!changes.nr || has > 0)
		outcome = EDIT_NEEDLESS;
	else if (!has && !index_read_tree(&subrepo->scratch, source) &&
		 (edit = edit_journal_begin(subrepo->tree, &changed)))
		outcome = edit_journal_end(subrepo->tree, edit,
					   write_files(subrepo, &changes, why));
out:
	strvec_release(&changed);
	changes_release(&changes);
	return outcome;
}

/* A root commit is a change to the empty tree. */
static int first_parent(const struct work_tree *dir, const struct oid *commit,
			struct oid *parent)
{
	int found = commit_first_parent(dir->repo, commit, parent);
	struct work_tree blank = *dir;
	struct oid empty;

	if (found)
		return found < 0 ? -1 : 0;
	blank.index = tempfmt("%s-empty", dir->index);
	if (index_write_tree(&blank, &empty) < 0)
		return -1;
	return stash_commit_tree(dir, &empty, NULL, NULL, parent);
}

static enum edit_outcome pick(struct tree *tree, const struct oid *commit,
			      bool reverse, struct strbuf *why)
{
	struct three_way sides = { .base = *commit, .theirs = *commit };
	enum edit_outcome outcome = EDIT_FAILED;
	struct subrepo subrepo;
	const struct work_tree *dir = &subrepo.scratch;
	struct oid present;
	char *files;
	int clean;

	if (open_repo(&subrepo, tree) < 0)
		return EDIT_FAILED;
	files = path_join(tree->state->scratch, "files");
	if (snapshot(&subrepo, false, &present) < 0 ||
	    first_parent(dir, commit, reverse ? &sides.theirs : &sides.base) ||
	    stash_commit_tree(dir, &present, NULL, NULL, &sides.ours) < 0)
		outcome = EDIT_FAILED;
	else if (dir_create(files) < 0)
		error_errno("cannot make '%s'", files);
	else if ((clean = apply_three_way(dir, files, &sides, why)) > 0)
		outcome = install(&subrepo, &present, &sides.result, NULL, why);
	else if (!clean)
		outcome = EDIT_CONFLICT;
	subrepo_close(&subrepo);
	free(files);
	return outcome;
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
	enum edit_outcome outcome = EDIT_FAILED;
	struct subrepo subrepo;
	struct oid present;
	int found = 1;

	if (open_repo(&subrepo, tree) < 0)
		return EDIT_FAILED;
	for (size_t i = 0; !may_lack && found > 0 && i < paths->nr; i++) {
		found = changes_tree_has(&subrepo.dir, commit, paths->v[i]);
		if (!found)
			strbuf_addf(why, "commit %.*s has no '%s'", OID_SHORT,
				    commit->hex, paths->v[i]);
	}
	if (!found)
		outcome = EDIT_CONFLICT;
	else if (found > 0 && !snapshot(&subrepo, true, &present))
		outcome = install(&subrepo, &present, commit, paths, why);
	subrepo_close(&subrepo);
	return outcome;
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
	struct strvec paths = STRVEC_INIT;
	struct undo *edit;
	bool failed;

	strvec_push(&paths, inside ? inside : full);
	edit = edit_journal_begin(tree, &paths);
	strvec_release(&paths);
	if (!edit)
		return EDIT_FAILED;
	if (is_program)
		failed = dir_create_leading(full) || path_remove(full) ||
			 file_write(full, data, len, 0777);
	else
		failed = replace_contents(full, mode, data, len);
	if (failed)
		error_errno("cannot write '%s'", full);
	return edit_journal_end(tree, edit, failed ? EDIT_FAILED : EDIT_MADE);
}

enum edit_outcome edit_write_file(struct tree *tree, const char *path,
				  const void *data, size_t len)
{
	char *full = path_join(tree->top, path), *real = path_resolve(full);
	const char *file = real ? real : full;
	mode_t mode = files_stat(tree, file).st_mode;
	enum edit_outcome outcome = EDIT_FAILED;

	if (mode && !S_ISREG(mode))
		error("cannot edit '%s', which is not a regular file", file);
	else
		outcome = write_one(tree, file, false, data, len);
	free(real);
	free(full);
	return outcome;
}

enum edit_outcome edit_write_program(struct tree *tree, const char *path,
				     const void *data, size_t len)
{
	char *real = path_resolve(path_temp(tree->top, path));
	enum edit_outcome outcome = EDIT_FAILED;

	if (!real || !path_inside(real, tree->top) || path_is_dir(real))
		error("cannot write '%s', which is a directory or leads out of the work tree",
		      path_temp(tree->top, path));
	else
		outcome = write_one(tree, real, true, data, len);
	free(real);
	return outcome;
}
