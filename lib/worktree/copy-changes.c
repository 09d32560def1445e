/*
 * Keep the user's uncommitted changes safe from a script's "git reset --hard",
 * where they are not stashed: under "probe", and beside a search in worktrees.
 */

#include "base/compat.h"
#include "base/file.h"
#include "git/apply.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

#define COPY_PATCH "changes.patch"

/* HEAD, then the modified paths; each ends with a NUL. It is written last. */
#define COPY_LIST "changes.list"

static int write_copy(const struct tree *tree, const char *name,
		      const struct strbuf *text)
{
	char *path = path_join(tree->state_dir, name);
	int ret = 0;

	if (dir_create_leading(path) < 0 ||
	    file_write_atomic(path, text->buf, text->len, 0600) < 0)
		ret = error_errno("cannot write '%s'", path);
	free(path);
	return ret;
}

static int copy_changes(struct subrepo *subrepo)
{
	struct strbuf list = STRBUF_INIT, patch = STRBUF_INIT;
	struct work_status status = { 0 };
	int ret = work_status_read(&subrepo->dir, &status);

	strbuf_add(&list, status.head.hex, strlen(status.head.hex) + 1);
	for (size_t i = 0; i < status.changes.nr; i++) {
		const struct change *change = &status.changes.v[i];

		if (change->from.mode != MODE_GITLINK)
			strbuf_add(&list, change->path,
				   strlen(change->path) + 1);
	}
	if (!ret && status.changes.nr && oid_is_set(&status.head))
		ret = work_patch(&subrepo->dir, false, &patch);
	if (!ret && patch.len &&
	    (write_copy(subrepo->tree, COPY_PATCH, &patch) < 0 ||
	     write_copy(subrepo->tree, COPY_LIST, &list) < 0))
		ret = -1;
	work_status_release(&status);
	strbuf_release(&patch);
	strbuf_release(&list);
	return ret;
}

int tree_copy_changes(struct tree *tree, bool put_back)
{
	struct subrepo subrepo;
	int ret;

	if (!tree->repo || tree->repo->bare || tree_is_claimed(tree))
		return 0;
	if (changes_copy_finish(tree) < 0)
		return -1;
	tree->state->puts_changes_back = put_back;
	ret = subrepo_open(&subrepo, tree, "");
	if (!ret)
		ret = copy_changes(&subrepo);
	subrepo_close(&subrepo);
	return ret;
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
	char *what;
	int ret;

	if (subrepo->tree->state->puts_changes_back &&
	    apply_check(&subrepo->dir, copy, false, NULL) > 0 &&
	    !apply_patch(&subrepo->dir, copy)) {
		warning("a step undid your changes, such as those to '%s'; they are put back",
			undone);
		return 0;
	}
	what = xstrfmt("your changes to '%s' were undone meanwhile", undone);
	ret = file_read(copy, &patch) < 0 ?
		      error_errno("cannot read '%s'", copy) :
		      save_changes_patch(subrepo, &patch, what, "");
	strbuf_release(&patch);
	free(what);
	return ret;
}

static int check_copy(struct tree *tree, const char *list_path,
		      const char *patch_path)
{
	struct work_status status = { 0 };
	struct strbuf list = STRBUF_INIT;
	struct subrepo subrepo;
	const char *undone;
	int ret = subrepo_open(&subrepo, tree, "");

	if (!ret && file_read(list_path, &list) < 0)
		ret = error_errno("cannot read '%s'", list_path);
	if (!ret)
		ret = work_status_read(&subrepo.dir, &status);
	if (!ret && (undone = find_undone(&list, &status)))
		ret = put_back_or_save(&subrepo, patch_path, undone);
	work_status_release(&status);
	strbuf_release(&list);
	subrepo_close(&subrepo);
	return ret;
}

int changes_copy_finish(struct tree *tree)
{
	char *list = path_join(tree->state_dir, COPY_LIST);
	char *patch = path_join(tree->state_dir, COPY_PATCH);
	int ret = 0;

	if (tree->repo && path_exists(list))
		ret = check_copy(tree, list, patch);
	if (!ret && path_exists(patch) &&
	    (path_remove(list) < 0 || path_remove(patch) < 0))
		ret = error_errno("cannot remove '%s'", patch);
	free(list);
	free(patch);
	return ret;
}
