#include "base/compat.h"
#include "git/apply.h"
#include "git/scratch-commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

static bool needs_writing(const struct change *change)
{
	return change->from.mode && change->from.mode != MODE_GITLINK;
}

int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes)
{
	struct tree *tree = subrepo->tree;
	struct strset *obstacles = arena_set(tree);
	struct strvec *paths = arena_list(tree);

	for (size_t i = 0; i < changes->nr; i++) {
		const char *path = subrepo_path(subrepo, changes->v[i].path);

		if (!needs_writing(&changes->v[i]))
			continue;
		strvec_push(paths, changes->v[i].path);
		/* A directory where the file belongs, or the reverse. */
		files_remove_empty(tree, path);
		if (files_blocked_at(tree, path) ||
		    S_ISDIR(files_stat(tree, path).st_mode))
			strset_add(obstacles, files_obstacle(tree, path));
	}
	if (aside_move(tree, UNDO_ASIDE, ASIDE_IN_THE_WAY, &obstacles->items) <
		    0 ||
	    index_unstage(&subrepo->dir, changes) < 0)
		return -1;
	return index_write_files(&subrepo->dir, paths);
}

/*
 * Save a patch, with a warning that starts with `what` and ends with `then`.
 * Name it by its hash, so that a change that each build repeats is stored once.
 */
static int save_changes_patch(const struct subrepo *subrepo,
			      const struct strbuf *patch, const char *what,
			      const char *then)
{
	struct digest digest;
	const char *path;

	sha256_of(patch->buf, patch->len, &digest);
	path = tempfmt("%s/%.16s.patch", files_rescue_dir(subrepo->tree),
		       digest.hex);
	if (!path_exists(path) &&
	    (dir_create_leading(path) < 0 ||
	     file_write_atomic(path, patch->buf, patch->len, 0600) < 0 ||
	     files_sync(path) < 0))
		return error_errno("cannot write '%s'", path);
	if (files_first_mention(subrepo->tree, path))
		warning("%s; the changes are saved in '%s'%s", what, path,
			then);
	return 0;
}

/* "<the changed files> <one or several>", as a temporary string. */
static const char *changes_text(const struct subrepo *subrepo, const char *one,
				const char *several)
{
	const struct changes *changes = &subrepo->status->changes;
	const char *path = subrepo_path(subrepo, changes->v[0].path);

	if (changes->nr == 1)
		return tempfmt("the tracked file '%s' %s", path, one);
	return tempfmt("'%s' and %s %s", path,
		       count_text(changes->nr - 1, "more tracked file"),
		       several);
}

static int save_patch(const struct subrepo *subrepo, bool staged)
{
	struct strbuf *patch = arena_text(subrepo->tree);
	int ret = work_patch(&subrepo->dir, staged, patch);
	const char *what = staged ? "the index had other changes" :
				    changes_text(subrepo, "was changed",
						 "were changed");

	if (!ret && patch->len)
		ret = save_changes_patch(subrepo, patch, what, ", and undone");
	return ret;
}

int save_changes_and_restore(struct subrepo *subrepo)
{
	const struct changes *changes = &subrepo->status->changes;
	bool twice = false;

	if (!changes->nr)
		return 0;
	subrepo->tree->state->saved_changes = !tree_is_ours(subrepo->tree);
	if (save_patch(subrepo, false) < 0)
		return -1;
	for (size_t i = 0; i < changes->nr; i++) {
		const struct change *change = &changes->v[i];
		const char *path = subrepo_path(subrepo, change->path);

		twice |= change->staged && change->unstaged;
		/* After "git rm --cached", no patch shows what it holds. */
		if (needs_writing(change) && !change->to.mode &&
		    !change->unstaged &&
		    S_ISREG(files_stat(subrepo->tree, path).st_mode) &&
		    files_rescue(subrepo->tree, path, path,
				 "was taken out of the index") < 0)
			return -1;
	}
	if (twice && save_patch(subrepo, true) < 0)
		return -1;
	return restore_tracked_paths(subrepo, changes);
}

int refuse_changes(const struct subrepo *subrepo)
{
	error("%s", changes_text(subrepo, "is modified", "are modified"));
	hint("commit or stash your changes; or use --autostash to have them put\n"
	     "away during the search, or --worktree to search in another tree");
	return -1;
}

int warn_of_new_commits(const struct subrepo *subrepo)
{
	const struct undo *original = undo_find(subrepo->tree, UNDO_HEAD, "");
	const struct work_status *status = subrepo->status;
	struct commit_info head = COMMIT_INFO_INIT;
	int stray;

	if (!original || *subrepo->prefix || status->branch ||
	    oid_equal(&status->head, &subrepo->tree->state->detached))
		return 0;
	stray = switch_would_lose_commits(&subrepo->dir, &original->commit);
	if (stray > 0 && !commit_read(subrepo->dir.repo, &status->head, &head))
		stray = strcmp(head.email, SCRATCH_EMAIL) != 0;
	commit_info_release(&head);
	if (stray > 0) {
		warning("leaving commit %.*s behind, which is on no branch",
			OID_SHORT, status->head.hex);
		hint("to keep it, run 'git branch <name> %.*s'", OID_SHORT,
		     status->head.hex);
	}
	return stray < 0 ? -1 : 0;
}

/*
 * Keep the user's uncommitted changes safe from a script's "git reset --hard",
 * where they are not stashed: under "probe", and beside a search in worktrees.
 */
int tree_copy_changes(struct tree *tree, bool put_back)
{
	struct strbuf *patch = arena_text(tree);
	struct strvec *paths = arena_list(tree);
	const struct undo *copy;
	struct subrepo top;
	const char *saved;

	if (!tree->repo || tree->repo->bare || tree_is_claimed(tree))
		return 0;
	top = subrepo_top(tree);
	if (changes_copy_finish(tree) < 0 || subrepo_read_status(&top) < 0)
		return -1;
	tree->state->puts_changes_back = put_back;
	for (size_t i = 0; i < top.status->changes.nr; i++) {
		if (top.status->changes.v[i].from.mode != MODE_GITLINK)
			strvec_push(paths, top.status->changes.v[i].path);
	}
	if (!paths->nr || !oid_is_set(&top.status->head))
		return 0;
	copy = undo_add(tree, &(struct undo){ .kind = UNDO_CHANGES,
					      .commit = top.status->head,
					      .paths = *paths });
	if (!copy || work_patch(&top.dir, false, patch) < 0)
		return -1;
	saved = undo_saved_path(tree, copy, 0);
	if (patch->len &&
	    (dir_create_leading(saved) < 0 ||
	     file_write_atomic(saved, patch->buf, patch->len, 0600) < 0))
		return error_errno("cannot write '%s'", saved);
	return 0;
}

/* Act if a path of the copy is no longer modified, nor committed. */
static int check_copy(struct subrepo *top, void *data)
{
	const struct undo *copy = data;
	const char *saved = undo_saved_path(top->tree, copy, 0);
	struct strbuf *patch = arena_text(top->tree);
	const struct strset *modified;
	char **undone = copy->paths.v;

	if (subrepo_read_status(top) < 0)
		return -1;
	modified = paths_of(top->tree, &top->status->changes);
	while (*undone && strset_contains(modified, *undone))
		undone++;
	if (!*undone || !oid_equal(&top->status->head, &copy->commit))
		return 0;
	if (top->tree->state->puts_changes_back &&
	    apply_check(&top->dir, saved, false, NULL) > 0 &&
	    !apply_patch(&top->dir, saved)) {
		warning("a step undid your changes, such as those to '%s'; they are put back",
			*undone);
		return 0;
	}
	if (file_read(saved, patch) < 0)
		return error_errno("cannot read '%s'", saved);
	return save_changes_patch(
		top, patch,
		tempfmt("your changes to '%s' were undone meanwhile", *undone),
		"");
}

/* An earlier release kept the copy outside the journal. */
static int rescue_older_copy(const struct tree *tree)
{
	const char *patch = arena_join(tree, tree->state_dir, "changes.patch");

	if (!path_exists(patch))
		return 0;
	(void)unlink(path_temp(tree->state_dir, "changes.list"));
	return files_rescue(
		tree, patch, patch,
		"has your changes from before a command that was killed");
}

int changes_copy_finish(struct tree *tree)
{
	struct undo *copy = undo_find(tree, UNDO_CHANGES, NULL);
	const char *saved = copy ? undo_saved_path(tree, copy, 0) : NULL;

	if (saved &&
	    ((path_exists(saved) &&
	      subrepo_call(tree, "", check_copy, copy) < 0) ||
	     files_remove(tree, saved) < 0 ||
	     files_remove(tree, tempfmt("%s" DRAFT_SUFFIX, saved)) < 0))
		return -1;
	return undo_drop(tree, copy) < 0 ? -1 : rescue_older_copy(tree);
}
