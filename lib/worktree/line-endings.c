#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

static bool has_attributes(const struct subrepo *subrepo,
			   const struct file_list *files)
{
	for (size_t i = 0; i < files->tracked.nr; i++) {
		const char *path = files->tracked.v[i].path;

		if (after_prefix(path, subrepo->prefix) &&
		    !strcmp(path_basename(path), ".gitattributes"))
			return true;
	}
	return false;
}

static int copy_files(const struct subrepo *subrepo, struct undo *undo)
{
	if (undo_save(subrepo->tree, undo) < 0)
		return -1;
	for (size_t i = 0; i < undo->paths.nr; i++) {
		const char *path = path_temp(subrepo->dir.repo->top,
					     undo->paths.v[i]);
		const char *saved = undo_saved_path(subrepo->tree, undo, i);

		if (dir_create_leading(saved) < 0 || path_copy(path, saved) < 0)
			return error_errno("cannot copy '%s' to '%s'", path,
					   saved);
	}
	undo->complete = true;
	return undo_save(subrepo->tree, undo);
}

static int remember(struct subrepo *subrepo, void *data)
{
	const struct file_list *files = *(const struct file_list **)data;
	struct strset unusual = STRSET_INIT;
	struct undo *undo = NULL;
	int ret = eol_list_unusual(&subrepo->dir,
				   has_attributes(subrepo, files), &unusual);

	for (size_t i = 0; !ret && unusual.items.nr && i < files->tracked.nr;
	     i++) {
		const struct index_entry *entry = &files->tracked.v[i];
		const char *path = after_prefix(entry->path, subrepo->prefix);

		if (!path || entry->unwatched ||
		    !S_ISREG(entry->version.mode) ||
		    !strset_contains(&unusual, path))
			continue;
		if (!undo)
			undo = undo_new(UNDO_LINE_ENDINGS, subrepo->prefix);
		strvec_push(&undo->paths, path);
		strvec_push(&undo->before, entry->version.oid.hex);
	}
	strset_release(&unusual);
	return undo ? copy_files(subrepo, undo) : ret;
}

int line_endings_remember(struct tree *tree, const struct file_list *files)
{
	return subrepo_each(tree, remember, &files);
}

/* List the files that are, to git, what they were when we copied them. */
static int list_unchanged(struct subrepo *subrepo, const struct undo *undo,
			  struct strset *copied, struct changes *same)
{
	struct strset modified = STRSET_INIT;
	const struct changes *changes = &subrepo->status.changes;
	struct index_list list = { 0 };
	int ret = subrepo_read_status(subrepo);

	if (!ret)
		ret = index_list_read(&subrepo->dir, &list, NULL);
	paths_add_all(copied, &undo->paths);
	for (size_t i = 0; i < changes->nr; i++)
		strset_add(&modified, changes->v[i].path);
	for (size_t i = 0; i < list.nr; i++) {
		const struct change change = { .path = list.v[i].path,
					       .to = list.v[i].version };
		size_t at = strset_find(copied, change.path);

		if (at != STRSET_ABSENT && !list.v[i].unwatched &&
		    !strset_contains(&modified, change.path) &&
		    !strcmp(undo->before.v[at], change.to.oid.hex))
			changes_push(same, &change);
	}
	index_list_release(&list);
	strset_release(&modified);
	return ret;
}

static bool differ_only_in_crs(const struct strbuf *a, const struct strbuf *b)
{
	for (size_t i = 0, j = 0;; i++, j++) {
		i += strspn(a->buf + i, "\r");
		j += strspn(b->buf + j, "\r");
		if (i == a->len || j == b->len || a->buf[i] != b->buf[j])
			return i == a->len && j == b->len;
	}
}

/* A file may have changes of the user's that a filter hides from git. */
static bool can_overwrite(const struct subrepo *subrepo,
			  const struct change *file, const char *saved)
{
	struct strbuf now = STRBUF_INIT, other = STRBUF_INIT;
	const char *path = path_temp(subrepo->dir.repo->top, file->path);
	bool expendable = !file_read(path, &now) && !file_read(saved, &other);

	if (expendable && !differ_only_in_crs(&now, &other)) {
		strbuf_reset(&other);
		expendable = !switch_file_contents(&subrepo->dir, file->path,
						   &file->to.oid, &other) &&
			     differ_only_in_crs(&now, &other);
	}
	strbuf_release(&now);
	strbuf_release(&other);
	return expendable;
}

static int put_back(struct subrepo *subrepo, void *undo)
{
	struct tree *tree = subrepo->tree;
	struct strset copied = STRSET_INIT;
	struct changes same = { 0 };
	struct timespec now;
	int ret = 0;

	/* Stage them again, so that git forgets their cached sizes. */
	if (list_unchanged(subrepo, undo, &copied, &same) < 0 ||
	    index_stage(&subrepo->dir, &same) < 0 ||
	    files_next_time(tree, &now) < 0)
		ret = -1;
	for (size_t i = 0; !ret && i < same.nr; i++) {
		const char *path = subrepo_path(subrepo, same.v[i].path);
		const char *saved = undo_saved_path(
			tree, undo, strset_find(&copied, same.v[i].path));

		if (!path_exists(saved))
			continue;
		if (!can_overwrite(subrepo, &same.v[i], saved))
			ret = files_rescue(
				tree, saved, path,
				"cannot be put back, as it has changed since");
		else if (files_touch(tree, saved, &now) < 0 ||
			 files_move(tree, saved, path) < 0)
			ret = -1;
	}
	changes_release(&same);
	strset_release(&copied);
	return ret < 0 ? -1 : index_refresh(&subrepo->dir);
}

static int restore(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	int ret = 0;

	if (undo->complete && subrepo_exists(tree, undo->path))
		ret = subrepo_call(tree, undo->path, put_back, undo);
	for (size_t i = 0; !ret && i < undo->paths.nr; i++)
		ret = files_remove(tree, undo_saved_path(tree, undo, i));
	return ret < 0 ? -1 : undo_drop(tree, undo);
}

int line_endings_restore(struct tree *tree)
{
	return undo_each(tree, UNDO_LINE_ENDINGS, restore, NULL);
}

static int read_attributes(struct subrepo *subrepo, const struct oid *commit,
			   const struct strvec *paths, struct strvec *words)
{
	if (subrepo_use_scratch(subrepo, false) < 0 ||
	    index_read_tree(&subrepo->scratch, commit) < 0 ||
	    eol_list_attributes(&subrepo->scratch, paths, words) < 0)
		return -1;
	if (words->nr != paths->nr * EOL_WORDS_PER_PATH)
		return error("cannot make sense of 'git check-attr'");
	return 0;
}

int line_endings_convert_anew(struct subrepo *subrepo, const struct oid *from,
			      const struct oid *to)
{
	struct strvec paths = STRVEC_INIT, old = STRVEC_INIT, new = STRVEC_INIT;
	struct index_list list = { 0 };
	struct changes stale = { 0 };
	int ret = index_list_read(&subrepo->dir, &list, NULL);

	for (size_t i = 0; i < list.nr; i++)
		strvec_push(&paths, list.v[i].path);
	if (ret < 0 || read_attributes(subrepo, from, &paths, &old) < 0 ||
	    read_attributes(subrepo, to, &paths, &new) < 0)
		ret = -1;
	strvec_release(&paths);
	for (size_t i = 0; !ret && i < list.nr; i++) {
		const struct change change = { .path = list.v[i].path,
					       .to = list.v[i].version };
		size_t at = i * EOL_WORDS_PER_PATH,
		       end = at + EOL_WORDS_PER_PATH;

		while (at < end && !strcmp(old.v[at], new.v[at]))
			at++;
		if (at < end && !list.v[i].unwatched &&
		    S_ISREG(change.to.mode)) {
			changes_push(&stale, &change);
			strvec_push(&paths, change.path);
		}
	}
	/* Until it is staged again, git sees no need to write a file. */
	if (!ret && (index_stage(&subrepo->dir, &stale) < 0 ||
		     index_write_files(&subrepo->dir, &paths) < 0))
		ret = -1;
	strvec_release(&paths);
	strvec_release(&old);
	strvec_release(&new);
	changes_release(&stale);
	index_list_release(&list);
	return ret;
}
