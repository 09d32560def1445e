#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "git/apply.h"
#include "git/switch.h"
#include "git/commit.h"
#include "git/scratch-commit.h"
#include "worktree/worktree-internal.h"

static bool needs_writing(const struct change *change)
{
	return change->from.mode && change->from.mode != MODE_GITLINK;
}

/* A directory where the file belongs, or a file where its directory does. */
static void add_obstacle(const struct tree *tree, const char *path,
			 struct strset *obstacles)
{
	files_remove_empty(tree, path);
	if (files_blocked_at(tree, path) ||
	    S_ISDIR(files_stat(tree, path).st_mode))
		strset_add(obstacles, files_obstacle(tree, path));
}

int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes)
{
	struct strset obstacles = STRSET_INIT;
	struct strvec paths = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; i < changes->nr; i++) {
		if (needs_writing(&changes->v[i])) {
			add_obstacle(subrepo->tree,
				     subrepo_path(subrepo, changes->v[i].path),
				     &obstacles);
			strvec_push(&paths, changes->v[i].path);
		}
	}
	if (aside_move(subrepo->tree, UNDO_ASIDE, ASIDE_IN_THE_WAY,
		       &obstacles.items) < 0 ||
	    index_unstage(&subrepo->dir, changes) < 0 ||
	    index_write_files(&subrepo->dir, &paths) < 0)
		ret = -1;
	strvec_release(&paths);
	strset_release(&obstacles);
	return ret;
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

/* After "git rm --cached", no patch shows what the file holds. */
static int rescue_if_unlisted(const struct subrepo *subrepo,
			      const struct change *change)
{
	const char *path = subrepo_path(subrepo, change->path);

	if (!needs_writing(change) || change->to.mode || change->unstaged ||
	    !S_ISREG(files_stat(subrepo->tree, path).st_mode))
		return 0;
	return files_rescue(subrepo->tree, path, path,
			    "was taken out of the index");
}

/* "<the changed files> <one or several>", as a temporary string. */
static const char *changes_text(const struct subrepo *subrepo, const char *one,
				const char *several)
{
	const struct changes *changes = &subrepo->status.changes;
	const char *path = subrepo_path(subrepo, changes->v[0].path);

	if (changes->nr == 1)
		return tempfmt("the tracked file '%s' %s", path, one);
	return tempfmt("'%s' and %s %s", path,
		       count_text(changes->nr - 1, "more tracked file"),
		       several);
}

static int save_patch(const struct subrepo *subrepo, bool staged)
{
	struct strbuf patch = STRBUF_INIT;
	int ret = work_patch(&subrepo->dir, staged, &patch);
	const char *what = staged ? "the index had other changes" :
				    changes_text(subrepo, "was changed",
						 "were changed");

	if (!ret && patch.len)
		ret = save_changes_patch(subrepo, &patch, what, ", and undone");
	strbuf_release(&patch);
	return ret;
}

int save_changes_and_restore(struct subrepo *subrepo)
{
	const struct changes *changes = &subrepo->status.changes;
	bool twice = false;
	int ret;

	if (!changes->nr)
		return 0;
	ret = save_patch(subrepo, false);
	subrepo->tree->state->saved_changes = !tree_is_ours(subrepo->tree);
	for (size_t i = 0; !ret && i < changes->nr; i++) {
		twice |= changes->v[i].staged && changes->v[i].unstaged;
		ret = rescue_if_unlisted(subrepo, &changes->v[i]);
	}
	if (!ret && twice)
		ret = save_patch(subrepo, true);
	return ret < 0 ? -1 : restore_tracked_paths(subrepo, changes);
}

int refuse_changes(const struct subrepo *subrepo)
{
	error("%s", changes_text(subrepo, "is modified", "are modified"));
	hint("commit or stash your changes; or use --autostash to have them put\n"
	     "away during the search, or --worktree to search in another tree");
	return -1;
}

static int refuse_if_changed(struct subrepo *subrepo, void *unused UNUSED)
{
	if (subrepo_read_status(subrepo) < 0)
		return -1;
	return subrepo->status.changes.nr ? refuse_changes(subrepo) : 0;
}

int refuse_changes_if_head_moved(struct tree *tree)
{
	if (tree->state->head_moved &&
	    subrepo_each(tree, refuse_if_changed, NULL) < 0)
		return -1;
	tree->state->head_moved = false;
	return 0;
}

int warn_of_new_commits(const struct subrepo *subrepo)
{
	const struct undo *original = undo_find(subrepo->tree, UNDO_HEAD, "");
	const struct work_status *status = &subrepo->status;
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

#define COPY_PATCH "changes.patch"

/* HEAD, then the modified paths; each ends with a NUL. It is written last. */
#define COPY_LIST "changes.list"

static int write_copy(const struct tree *tree, const char *name,
		      const struct strbuf *text)
{
	const char *path = path_temp(tree->state_dir, name);

	if (dir_create_leading(path) < 0 ||
	    file_write_atomic(path, text->buf, text->len, 0600) < 0)
		return error_errno("cannot write '%s'", path);
	return 0;
}

static int copy_changes(struct subrepo *subrepo, void *unused UNUSED)
{
	struct strbuf list = STRBUF_INIT, patch = STRBUF_INIT;
	const struct work_status *status = &subrepo->status;
	int ret = subrepo_read_status(subrepo);

	strbuf_add(&list, status->head.hex, strlen(status->head.hex) + 1);
	for (size_t i = 0; i < status->changes.nr; i++) {
		const struct change *change = &status->changes.v[i];

		if (change->from.mode != MODE_GITLINK)
			strbuf_add(&list, change->path,
				   strlen(change->path) + 1);
	}
	if (!ret && status->changes.nr && oid_is_set(&status->head))
		ret = work_patch(&subrepo->dir, false, &patch);
	if (!ret && patch.len &&
	    (write_copy(subrepo->tree, COPY_PATCH, &patch) < 0 ||
	     write_copy(subrepo->tree, COPY_LIST, &list) < 0))
		ret = -1;
	strbuf_release(&patch);
	strbuf_release(&list);
	return ret;
}

int tree_copy_changes(struct tree *tree, bool put_back)
{
	if (!tree->repo || tree->repo->bare || tree_is_claimed(tree))
		return 0;
	if (changes_copy_finish(tree) < 0)
		return -1;
	tree->state->puts_changes_back = put_back;
	return subrepo_call(tree, "", copy_changes, NULL);
}

/* A path of the list that is no longer modified, nor committed; or NULL. */
static const char *find_undone(const struct strbuf *list,
			       const struct work_status *status)
{
	const char *path = list->buf, *end = list->buf + list->len;
	struct strset modified = STRSET_INIT;

	if (strcmp(list->buf, status->head.hex))
		return NULL;
	for (size_t i = 0; i < status->changes.nr; i++)
		strset_add(&modified, status->changes.v[i].path);
	do
		path += strlen(path) + 1;
	while (path < end && strset_contains(&modified, path));
	strset_release(&modified);
	return path < end ? path : NULL;
}

static int put_back_or_save(struct subrepo *subrepo, const char *copy,
			    const char *undone)
{
	struct strbuf patch = STRBUF_INIT;
	int ret;

	if (subrepo->tree->state->puts_changes_back &&
	    apply_check(&subrepo->dir, copy, false, NULL) > 0 &&
	    !apply_patch(&subrepo->dir, copy)) {
		warning("a step undid your changes, such as those to '%s'; they are put back",
			undone);
		return 0;
	}
	if (file_read(copy, &patch) < 0)
		ret = error_errno("cannot read '%s'", copy);
	else
		ret = save_changes_patch(
			subrepo, &patch,
			tempfmt("your changes to '%s' were undone meanwhile",
				undone),
			"");
	strbuf_release(&patch);
	return ret;
}

static int check_copy(struct subrepo *subrepo, void *copy)
{
	const char *path = path_temp(subrepo->tree->state_dir, COPY_LIST),
		   *undone;
	struct strbuf list = STRBUF_INIT;
	int ret;

	if (file_read(path, &list) < 0)
		ret = error_errno("cannot read '%s'", path);
	else if (!(ret = subrepo_read_status(subrepo)) &&
		 (undone = find_undone(&list, &subrepo->status)))
		ret = put_back_or_save(subrepo, copy, undone);
	strbuf_release(&list);
	return ret;
}

int changes_copy_finish(struct tree *tree)
{
	char *list = path_join(tree->state_dir, COPY_LIST);
	char *patch = path_join(tree->state_dir, COPY_PATCH);
	int ret = 0;

	if (tree->repo && path_exists(list))
		ret = subrepo_call(tree, "", check_copy, patch);
	if (!ret && path_exists(patch) &&
	    (path_remove(list) < 0 || path_remove(patch) < 0))
		ret = error_errno("cannot remove '%s'", patch);
	free(list);
	free(patch);
	return ret;
}
