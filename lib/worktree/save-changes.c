#include "base/compat.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "git/switch.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

static bool needs_writing(const struct change *change)
{
	return change->from.mode && change->from.mode != MODE_GITLINK;
}

/* A directory where the file belongs, or a file where its directory does. */
static void add_obstacle(const struct subrepo *subrepo,
			 const struct change *change, struct strset *obstacles)
{
	char *path = subrepo_path(subrepo, change->path);
	size_t blocked = files_blocked_at(subrepo->tree, path);

	if (blocked)
		path[blocked] = '\0';
	else
		files_remove_empty(subrepo->tree, path);
	if (blocked || S_ISDIR(files_stat(subrepo->tree, path).st_mode))
		strset_add(obstacles, path);
	free(path);
}

int restore_tracked_paths(struct subrepo *subrepo,
			  const struct changes *changes)
{
	struct strset obstacles = STRSET_INIT;
	struct strvec paths = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; i < changes->nr; i++) {
		if (needs_writing(&changes->v[i])) {
			add_obstacle(subrepo, &changes->v[i], &obstacles);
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
 * Name the patch by its hash, so that a change that each build repeats is
 * stored once.
 */
int save_changes_patch(const struct subrepo *subrepo,
		       const struct strbuf *patch, const char *what,
		       const char *then)
{
	char *dir = files_rescue_dir(subrepo->tree), *path;
	struct digest digest;
	int ret = 0;

	sha256_of(patch->buf, patch->len, &digest);
	path = xstrfmt("%s/%.16s.patch", dir, digest.hex);
	if (!path_exists(path) &&
	    (dir_create(dir) < 0 ||
	     file_write_atomic(path, patch->buf, patch->len, 0600) < 0 ||
	     files_sync(path) < 0)) {
		ret = error_errno("cannot write '%s'", path);
	} else if (files_first_mention(subrepo->tree, path)) {
		warning("%s; the changes are saved in '%s'%s", what, path,
			then);
	}
	free(path);
	free(dir);
	return ret;
}

static int save_patch(const struct subrepo *subrepo, bool staged,
		      const char *what)
{
	struct strbuf patch = STRBUF_INIT;
	int ret = work_patch(&subrepo->dir, staged, &patch);

	if (!ret && patch.len)
		ret = save_changes_patch(subrepo, &patch, what, ", and undone");
	strbuf_release(&patch);
	return ret;
}

/* After "git rm --cached", no patch shows what the file holds. */
static int rescue_if_unlisted(const struct subrepo *subrepo,
			      const struct change *change)
{
	char *path = subrepo_path(subrepo, change->path);
	int ret = 0;

	if (needs_writing(change) && !change->to.mode && !change->unstaged &&
	    S_ISREG(files_stat(subrepo->tree, path).st_mode))
		ret = files_rescue(subrepo->tree, path, path,
				   "was taken out of the index");
	free(path);
	return ret;
}

static char *describe(const struct subrepo *subrepo,
		      const struct changes *changes, const char *one,
		      const char *several)
{
	if (changes->nr == 1)
		return xstrfmt("the tracked file '%s%s' %s", subrepo->prefix,
			       changes->v[0].path, one);
	return xstrfmt("'%s%s' and %zu more tracked file%s %s", subrepo->prefix,
		       changes->v[0].path, changes->nr - 1,
		       plural(changes->nr - 1), several);
}

int save_changes_and_restore(struct subrepo *subrepo,
			     const struct work_status *status)
{
	const struct changes *changes = &status->changes;
	bool twice = false;
	char *what;
	int ret;

	if (!changes->nr)
		return 0;
	what = describe(subrepo, changes, "was changed", "were changed");
	ret = save_patch(subrepo, false, what);
	subrepo->tree->state->saved_changes = !tree_is_ours(subrepo->tree);
	for (size_t i = 0; !ret && i < changes->nr; i++) {
		twice |= changes->v[i].staged && changes->v[i].unstaged;
		ret = rescue_if_unlisted(subrepo, &changes->v[i]);
	}
	if (!ret && twice)
		ret = save_patch(subrepo, true, "the index had other changes");
	free(what);
	return ret < 0 ? -1 : restore_tracked_paths(subrepo, changes);
}

int refuse_changes(const struct subrepo *subrepo,
		   const struct work_status *status)
{
	char *what = describe(subrepo, &status->changes, "is modified",
			      "are modified");

	error("%s", what);
	hint("commit or stash your changes; or use --autostash to have them put\n"
	     "away during the search, or --worktree to search in another tree");
	free(what);
	return -1;
}

static int refuse_if_changed(struct subrepo *subrepo, void *unused UNUSED)
{
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	if (!ret && status.changes.nr)
		ret = refuse_changes(subrepo, &status);
	work_status_release(&status);
	return ret;
}

int refuse_changes_if_head_moved(struct tree *tree)
{
	if (tree->state->head_moved &&
	    subrepo_each(tree, refuse_if_changed, NULL) < 0)
		return -1;
	tree->state->head_moved = false;
	return 0;
}

int warn_of_new_commits(const struct subrepo *subrepo,
			const struct work_status *status)
{
	const struct undo *original = undo_find(subrepo->tree, UNDO_HEAD, "");
	int stray;

	if (!original || status->branch ||
	    oid_equal(&status->head, &subrepo->tree->state->detached))
		return 0;
	stray = switch_would_lose_commits(&subrepo->dir, &original->commit);
	if (stray > 0) {
		warning("leaving commit %.*s behind, which is on no branch",
			OID_SHORT, status->head.hex);
		hint("to keep it, run 'git branch <name> %.*s'", OID_SHORT,
		     status->head.hex);
	}
	return stray < 0 ? -1 : 0;
}
