#include "base/compat.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"
#include "worktree/files.h"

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

static bool lacks_repo(const struct tree *tree)
{
	if (!tree->repo)
		error("a fixup needs a git repository");
	return !tree->repo;
}

enum edit_outcome edit_apply_patch(struct tree *tree, const char *patch_path,
				   struct strbuf *why)
{
	struct strset paths = STRSET_INIT;
	enum edit_outcome outcome = EDIT_FAILED;
	struct subrepo subrepo;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	if (!subrepo_open(&subrepo, tree, ""))
		outcome = apply(&subrepo, patch_path, &paths, why);
	subrepo_close(&subrepo);
	strset_release(&paths);
	return outcome;
}

/* The current files, as a tree object and a temporary index. */
struct snapshot {
	struct subrepo subrepo;
	struct work_tree dir;
	char *index;
	struct oid present;
	struct changes changes;
};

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
static int restage_unwatched(const struct snapshot *snapshot, bool all)
{
	struct index_list list = { 0 };
	struct changes trusted = { 0 };
	int ret = index_list_read(&snapshot->dir, &list, NULL);

	for (size_t i = 0; i < list.nr; i++) {
		const struct change change = { .path = list.v[i].path,
					       .to = list.v[i].version };

		if (list.v[i].unwatched && change.to.mode != MODE_GITLINK &&
		    (all ||
		     subrepo_stat(&snapshot->subrepo, change.path).st_mode))
			changes_push(&trusted, &change);
	}
	if (!ret)
		ret = index_stage(&snapshot->dir, &trusted);
	changes_release(&trusted);
	index_list_release(&list);
	return ret;
}

static int snapshot_open(struct snapshot *snapshot, struct tree *tree,
			 bool only_on_disk)
{
	struct strvec created = STRVEC_INIT;
	int ret = 0;

	(void)undo_each(tree, UNDO_EDIT, add_edited, &created);
	if (subrepo_open(&snapshot->subrepo, tree, "") < 0 ||
	    !(snapshot->index = subrepo_scratch_index(&snapshot->subrepo, true,
						      &snapshot->dir)) ||
	    restage_unwatched(snapshot, only_on_disk) < 0 ||
	    index_add_tracked(&snapshot->dir) < 0 ||
	    index_add_paths(&snapshot->dir, &created) < 0 ||
	    index_write_tree(&snapshot->dir, &snapshot->present) < 0)
		ret = -1;
	strvec_release(&created);
	return ret;
}

static void snapshot_close(struct snapshot *snapshot)
{
	files_remove_scratch(snapshot->subrepo.tree);
	changes_release(&snapshot->changes);
	subrepo_close(&snapshot->subrepo);
	free(snapshot->index);
}

/* Files at the path or in its way have been saved, but a directory has not. */
static enum edit_outcome make_room(const struct tree *tree, const char *path,
				   struct strbuf *why)
{
	files_remove_empty(tree, path);
	if (!S_ISDIR(files_stat(tree, path).st_mode))
		return EDIT_MADE;
	strbuf_addf(why, "the directory '%s' is in the way", path);
	return EDIT_CONFLICT;
}

static enum edit_outcome write_files(struct snapshot *snapshot,
				     struct strbuf *why)
{
	const struct changes *changes = &snapshot->changes;
	const struct tree *tree = snapshot->subrepo.tree;
	enum edit_outcome outcome = EDIT_MADE;
	struct strvec paths = STRVEC_INIT;

	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].to.mode)
			strvec_push(&paths, changes->v[i].path);
		else if (files_remove(tree, changes->v[i].path) < 0)
			outcome = EDIT_FAILED;
	}
	for (size_t i = 0; outcome == EDIT_MADE && i < paths.nr; i++)
		outcome = make_room(tree, paths.v[i], why);
	if (outcome == EDIT_MADE &&
	    index_write_files(&snapshot->dir, &paths) < 0)
		outcome = EDIT_FAILED;
	strvec_release(&paths);
	return outcome;
}

/* Give `paths`, or all files if that is NULL, their versions in `source`. */
static enum edit_outcome install(struct snapshot *snapshot,
				 const struct oid *source,
				 const struct strvec *paths, struct strbuf *why)
{
	struct strvec changed = STRVEC_INIT;
	struct undo *edit;

	if (changes_between(&snapshot->dir, &snapshot->present, source, paths,
			    &snapshot->changes) < 0)
		return EDIT_FAILED;
	if (!snapshot->changes.nr)
		return EDIT_NEEDLESS;
	for (size_t i = 0; i < snapshot->changes.nr; i++) {
		const struct change *change = &snapshot->changes.v[i];

		if (change->from.mode == MODE_GITLINK ||
		    change->to.mode == MODE_GITLINK) {
			strbuf_addf(why,
				    "a fixup cannot move the submodule '%s'",
				    change->path);
			strvec_release(&changed);
			return EDIT_CONFLICT;
		}
		strvec_push(&changed, change->path);
	}
	edit = index_read_tree(&snapshot->dir, source) ?
		       NULL :
		       edit_journal_begin(snapshot->subrepo.tree, &changed);
	strvec_release(&changed);
	if (!edit)
		return EDIT_FAILED;
	return edit_journal_end(snapshot->subrepo.tree, edit,
				write_files(snapshot, why));
}

/* A root commit is a change to the empty tree. */
static int first_parent(struct snapshot *snapshot, const struct oid *commit,
			struct oid *parent)
{
	int found = commit_first_parent(snapshot->dir.repo, commit, parent);
	struct work_tree blank = snapshot->dir;
	struct oid empty;
	char *index;

	if (found)
		return found < 0 ? -1 : 0;
	blank.index = index = xstrfmt("%s-empty", snapshot->index);
	found = index_write_tree(&blank, &empty);
	free(index);
	return found ? -1 :
		       stash_commit_tree(&snapshot->dir, &empty, NULL, NULL,
					 parent);
}

static enum edit_outcome merge(struct snapshot *snapshot,
			       const struct oid *commit, bool reverse,
			       struct strbuf *why)
{
	char *scratch = xstrfmt("%s-files", snapshot->index);
	struct three_way sides = { .base = *commit, .theirs = *commit };
	int clean = -1;

	if (dir_create(scratch) < 0)
		error_errno("cannot make '%s'", scratch);
	else if (!first_parent(snapshot, commit,
			       reverse ? &sides.theirs : &sides.base) &&
		 !stash_commit_tree(&snapshot->dir, &snapshot->present, NULL,
				    NULL, &sides.ours))
		clean = apply_three_way(&snapshot->dir, scratch, &sides, why);
	free(scratch);
	if (clean <= 0)
		return clean ? EDIT_FAILED : EDIT_CONFLICT;
	return install(snapshot, &sides.result, NULL, why);
}

static enum edit_outcome pick(struct tree *tree, const struct oid *commit,
			      bool reverse, struct strbuf *why)
{
	struct snapshot snapshot = { .index = NULL };
	enum edit_outcome outcome = EDIT_FAILED;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	if (!snapshot_open(&snapshot, tree, false))
		outcome = merge(&snapshot, commit, reverse, why);
	snapshot_close(&snapshot);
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

static enum edit_outcome take(struct snapshot *snapshot,
			      const struct oid *commit,
			      const struct strvec *paths, bool may_lack,
			      struct strbuf *why)
{
	for (size_t i = 0; !may_lack && i < paths->nr; i++) {
		int found = changes_tree_has(&snapshot->dir, commit,
					     paths->v[i]);

		if (found < 0)
			return EDIT_FAILED;
		if (!found) {
			strbuf_addf(why, "commit %.*s has no '%s'", OID_SHORT,
				    commit->hex, paths->v[i]);
			return EDIT_CONFLICT;
		}
	}
	return install(snapshot, commit, paths, why);
}

enum edit_outcome edit_take_paths(struct tree *tree, const struct oid *commit,
				  const struct strvec *paths, bool may_lack,
				  struct strbuf *why)
{
	struct snapshot snapshot = { .index = NULL };
	enum edit_outcome outcome = EDIT_FAILED;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	if (!snapshot_open(&snapshot, tree, true))
		outcome = take(&snapshot, commit, paths, may_lack, why);
	snapshot_close(&snapshot);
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
