#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "worktree/move-aside.h"
#include "worktree/files.h"
#include "worktree/save-changes.h"

static bool needs_writing(const struct change *change)
{
	return change->from.mode && change->from.mode != MODE_GITLINK;
}

/* A directory where the file belongs, or a file where its directory does. */
static void add_obstacle(const struct site *site, const struct change *change,
			 struct strset *obstacles)
{
	char *path = site_path(site, change->path);
	size_t blocked = files_blocked_at(site->tree, path);

	if (blocked)
		path[blocked] = '\0';
	else
		files_remove_empty(site->tree, path);
	if (blocked || S_ISDIR(files_stat(site->tree, path).st_mode))
		strset_add(obstacles, path);
	free(path);
}

int settle_restore(struct site *site, const struct changes *changes)
{
	struct strset obstacles = STRSET_INIT;
	struct strvec paths = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; i < changes->nr; i++) {
		if (needs_writing(&changes->v[i])) {
			add_obstacle(site, &changes->v[i], &obstacles);
			strvec_push(&paths, changes->v[i].path);
		}
	}
	if (aside_move(site->tree, UNDO_ASIDE, 0, &obstacles.items) < 0 ||
	    index_unstage(&site->dir, changes) < 0 ||
	    index_write_files(&site->dir, &paths) < 0)
		ret = -1;
	strvec_release(&paths);
	strset_release(&obstacles);
	return ret;
}

/* Named by its contents, so that a build's habit fills no disk. */
static int store_patch(const struct site *site, const struct strbuf *patch,
		       const char *what)
{
	struct strvec *told = &site->tree->state->told;
	char *dir = files_rescue_dir(site->tree), *path;
	struct digest digest;
	int ret = 0;

	sha256_of(patch->buf, patch->len, &digest);
	path = xstrfmt("%s/%.16s.patch", dir, digest.hex);
	if (!path_exists(path) &&
	    (dir_create(dir) < 0 ||
	     file_write_atomic(path, patch->buf, patch->len, 0600) < 0 ||
	     files_sync(path) < 0)) {
		ret = error_errno("cannot write '%s'", path);
	} else if (!strvec_contains(told, path)) {
		strvec_push(told, path);
		warning("%s; the changes are saved in '%s', and undone", what,
			path);
	}
	free(path);
	free(dir);
	return ret;
}

static int save_patch(const struct site *site, bool staged, const char *what)
{
	struct strbuf patch = STRBUF_INIT;
	int ret = work_patch(&site->dir, staged, &patch);

	if (!ret && patch.len)
		ret = store_patch(site, &patch, what);
	strbuf_release(&patch);
	return ret;
}

/* After "git rm --cached", no patch shows what the file holds. */
static int rescue_if_unlisted(const struct site *site,
			      const struct change *change)
{
	char *path = site_path(site, change->path);
	int ret = 0;

	if (needs_writing(change) && !change->to.mode && !change->unstaged &&
	    S_ISREG(files_stat(site->tree, path).st_mode))
		ret = files_rescue(site->tree, path, path,
				   "was taken out of the index");
	free(path);
	return ret;
}

static char *describe(const struct site *site, const struct changes *changes,
		      const char *one, const char *several)
{
	if (changes->nr == 1)
		return xstrfmt("the tracked file '%s%s' %s", site->prefix,
			       changes->v[0].path, one);
	return xstrfmt("'%s%s' and %zu more tracked file%s %s", site->prefix,
		       changes->v[0].path, changes->nr - 1,
		       plural(changes->nr - 1), several);
}

int settle_site(struct site *site, const struct work_status *status)
{
	const struct changes *changes = &status->changes;
	bool twice = false;
	char *what;
	int ret;

	if (!changes->nr)
		return 0;
	what = describe(site, changes, "was changed", "were changed");
	ret = save_patch(site, false, what);
	for (size_t i = 0; !ret && i < changes->nr; i++) {
		twice |= changes->v[i].staged && changes->v[i].unstaged;
		ret = rescue_if_unlisted(site, &changes->v[i]);
	}
	if (!ret && twice)
		ret = save_patch(site, true, "the index had other changes");
	free(what);
	return ret < 0 ? -1 : settle_restore(site, changes);
}

int settle_refuse(const struct site *site, const struct work_status *status)
{
	char *what = describe(site, &status->changes, "is modified",
			      "are modified");

	error("%s", what);
	hint("commit or stash your changes; or use --autostash to have them put\n"
	     "away during the search, or --worktree to search in another tree");
	free(what);
	return -1;
}

static int refuse_changes(struct site *site, void *unused UNUSED)
{
	struct work_status status = { 0 };
	int ret = work_status_read(&site->dir, &status);

	if (!ret && status.changes.nr)
		ret = settle_refuse(site, &status);
	work_status_release(&status);
	return ret;
}

int settle_after_intrusion(struct tree *tree)
{
	if (tree->state->intruded && site_each(tree, refuse_changes, NULL) < 0)
		return -1;
	tree->state->intruded = false;
	return 0;
}
