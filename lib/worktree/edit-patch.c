#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/stash.h"
#include "worktree/edit-journal.h"
#include "worktree/files.h"
#include "worktree/fingerprint.h"
#include "worktree/submodule-walk.h"

/* Edits that come from a patch or from another commit. */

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

/* The files as they are, in a tree and an index of our own. */
struct graft {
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
 * Git takes assume-unchanged and skip-worktree files on trust, until they are
 * staged anew. Those that a sparse checkout leaves out count as there, unless
 * `all` is set.
 */
static int drop_trust(const struct graft *graft, bool all)
{
	struct index_list list = { 0 };
	struct changes trusted = { 0 };
	int ret = index_list_read(&graft->dir, &list, NULL);

	for (size_t i = 0; i < list.nr; i++) {
		const struct change change = { .path = list.v[i].path,
					       .to = list.v[i].version };

		if (list.v[i].unwatched && change.to.mode != MODE_GITLINK &&
		    (all || subrepo_stat(&graft->subrepo, change.path).st_mode))
			changes_push(&trusted, &change);
	}
	if (!ret)
		ret = index_stage(&graft->dir, &trusted);
	changes_release(&trusted);
	index_list_release(&list);
	return ret;
}

static int graft_open(struct graft *graft, struct tree *tree, bool only_on_disk)
{
	struct strvec created = STRVEC_INIT;
	int ret = 0;

	(void)undo_each(tree, UNDO_EDIT, add_edited, &created);
	if (subrepo_open(&graft->subrepo, tree, "") < 0 ||
	    !(graft->index = subrepo_scratch_index(&graft->subrepo, true,
						   &graft->dir)) ||
	    drop_trust(graft, only_on_disk) < 0 ||
	    index_add_tracked(&graft->dir) < 0 ||
	    index_add_paths(&graft->dir, &created) < 0 ||
	    index_write_tree(&graft->dir, &graft->present) < 0)
		ret = -1;
	strvec_release(&created);
	return ret;
}

static void graft_close(struct graft *graft)
{
	files_remove_scratch(graft->subrepo.tree);
	changes_release(&graft->changes);
	subrepo_close(&graft->subrepo);
	free(graft->index);
}

/* Whatever is at the path or in its way has been saved; a directory has not. */
static enum edit_outcome make_room(const struct tree *tree, const char *path,
				   struct strbuf *why)
{
	files_remove_empty(tree, path);
	if (!S_ISDIR(files_stat(tree, path).st_mode))
		return EDIT_MADE;
	strbuf_addf(why, "the directory '%s' is in the way", path);
	return EDIT_CONFLICT;
}

static enum edit_outcome write_files(struct graft *graft, struct strbuf *why)
{
	const struct changes *changes = &graft->changes;
	const struct tree *tree = graft->subrepo.tree;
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
	if (outcome == EDIT_MADE && index_write_files(&graft->dir, &paths) < 0)
		outcome = EDIT_FAILED;
	strvec_release(&paths);
	return outcome;
}

/* Give `paths`, or all files if that is NULL, their versions in `source`. */
static enum edit_outcome install(struct graft *graft, const struct oid *source,
				 const struct strvec *paths, struct strbuf *why)
{
	struct strvec changed = STRVEC_INIT;
	struct undo *edit;

	if (changes_between(&graft->dir, &graft->present, source, paths,
			    &graft->changes) < 0)
		return EDIT_FAILED;
	if (!graft->changes.nr)
		return EDIT_NEEDLESS;
	for (size_t i = 0; i < graft->changes.nr; i++) {
		const struct change *change = &graft->changes.v[i];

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
	edit = index_read_tree(&graft->dir, source) ?
		       NULL :
		       edit_journal_begin(graft->subrepo.tree, &changed);
	strvec_release(&changed);
	if (!edit)
		return EDIT_FAILED;
	return edit_journal_end(graft->subrepo.tree, edit,
				write_files(graft, why));
}

/* A root commit is a change to the empty tree. */
static int first_parent(struct graft *graft, const struct oid *commit,
			struct oid *parent)
{
	int found = commit_first_parent(graft->dir.repo, commit, parent);
	struct work_tree blank = graft->dir;
	struct oid empty;
	char *index;

	if (found)
		return found < 0 ? -1 : 0;
	blank.index = index = xstrfmt("%s-empty", graft->index);
	found = index_write_tree(&blank, &empty);
	free(index);
	return found ? -1 :
		       stash_commit_tree(&graft->dir, &empty, NULL, NULL,
					 parent);
}

static enum edit_outcome merge(struct graft *graft, const struct oid *commit,
			       bool reverse, struct strbuf *why)
{
	char *scratch = xstrfmt("%s-files", graft->index);
	struct three_way sides = { .base = *commit, .theirs = *commit };
	int clean = -1;

	if (dir_create(scratch) < 0)
		error_errno("cannot make '%s'", scratch);
	else if (!first_parent(graft, commit,
			       reverse ? &sides.theirs : &sides.base) &&
		 !stash_commit_tree(&graft->dir, &graft->present, NULL, NULL,
				    &sides.ours))
		clean = apply_three_way(&graft->dir, scratch, &sides, why);
	free(scratch);
	if (clean <= 0)
		return clean ? EDIT_FAILED : EDIT_CONFLICT;
	return install(graft, &sides.result, NULL, why);
}

static enum edit_outcome pick(struct tree *tree, const struct oid *commit,
			      bool reverse, struct strbuf *why)
{
	struct graft graft = { .index = NULL };
	enum edit_outcome outcome = EDIT_FAILED;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	if (!graft_open(&graft, tree, false))
		outcome = merge(&graft, commit, reverse, why);
	graft_close(&graft);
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

static enum edit_outcome take(struct graft *graft, const struct oid *commit,
			      const struct strvec *paths, struct strbuf *why)
{
	for (size_t i = 0; i < paths->nr; i++) {
		int found = changes_tree_has(&graft->dir, commit, paths->v[i]);

		if (found < 0)
			return EDIT_FAILED;
		if (!found) {
			strbuf_addf(why, "commit %.*s has no '%s'", OID_SHORT,
				    commit->hex, paths->v[i]);
			return EDIT_CONFLICT;
		}
	}
	return install(graft, commit, paths, why);
}

enum edit_outcome edit_take_paths(struct tree *tree, const struct oid *commit,
				  const struct strvec *paths,
				  struct strbuf *why)
{
	struct graft graft = { .index = NULL };
	enum edit_outcome outcome = EDIT_FAILED;

	if (lacks_repo(tree))
		return EDIT_FAILED;
	if (!graft_open(&graft, tree, true))
		outcome = take(&graft, commit, paths, why);
	graft_close(&graft);
	return outcome;
}
