#include "base/compat.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

static int remember(struct subrepo *subrepo, void *data)
{
	const struct changes *tracked = data;
	struct tree *tree = subrepo->tree;
	struct strvec *paths = arena_list(tree), *blobs = arena_list(tree);
	const struct strset *unusual;
	bool has_attributes = false;
	struct undo *undo;

	for (size_t i = 0; i < tracked->nr; i++)
		has_attributes |= after_prefix(tracked->v[i].path,
					       subrepo->prefix) &&
				  !strcmp(path_basename(tracked->v[i].path),
					  ".gitattributes");
	if (eol_list_unusual(&subrepo->dir, has_attributes, paths) < 0)
		return -1;
	unusual = paths_set(tree, paths);
	strvec_release(paths);
	for (size_t i = 0; i < tracked->nr; i++) {
		const struct change *entry = &tracked->v[i];
		const char *path = after_prefix(entry->path, subrepo->prefix);

		if (path && !entry->unwatched && S_ISREG(entry->to.mode) &&
		    strset_contains(unusual, path)) {
			strvec_push(paths, path);
			strvec_push(blobs, entry->to.oid.hex);
		}
	}
	if (!paths->nr)
		return 0;

	if (!(undo = undo_add(tree, &(struct undo){ .kind = UNDO_LINE_ENDINGS,
						    .path = subrepo->prefix,
						    .paths = *paths,
						    .before = *blobs })))
		return -1;
	for (size_t i = 0; i < paths->nr; i++) {
		const char *path = path_temp(subrepo->dir.repo->top,
					     paths->v[i]);
		const char *saved = undo_saved_path(tree, undo, i);

		if (dir_create_leading(saved) < 0 || path_copy(path, saved) < 0)
			return error_errno("cannot copy '%s' to '%s'", path,
					   saved);
	}
	undo->complete = true;
	return undo_save(tree, undo);
}

int line_endings_remember(struct tree *tree, const struct file_list *files)
{
	return subrepo_each(tree, remember, files->tracked);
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

static int put_back(struct subrepo *subrepo, void *data)
{
	const struct undo *undo = data;
	struct tree *tree = subrepo->tree;
	const struct strset *copied = paths_set(tree, &undo->paths), *modified;
	const struct changes *index = subrepo_index(subrepo, &subrepo->dir);
	struct changes *same = arena_changes(tree);
	struct timespec now;

	if (!index || subrepo_read_status(subrepo) < 0)
		return -1;
	/* These files are, to git, what they were when we copied them. */
	modified = paths_of(tree, &subrepo->status->changes);
	for (size_t i = 0; i < index->nr; i++) {
		const struct change *entry = &index->v[i];
		size_t at = strset_find(copied, entry->path);

		if (at != STRSET_ABSENT && !entry->unwatched &&
		    !strset_contains(modified, entry->path) &&
		    !strcmp(undo->before.v[at], entry->to.oid.hex))
			changes_push(same, entry);
	}
	/* Stage them again, so that git forgets their cached sizes. */
	if (index_stage(&subrepo->dir, same) < 0 ||
	    files_next_time(tree, &now) < 0)
		return -1;
	for (size_t i = 0; i < same->nr; i++) {
		const char *path = subrepo_path(subrepo, same->v[i].path);
		const char *saved = undo_saved_path(
			tree, undo, strset_find(copied, same->v[i].path));

		if (!path_exists(saved))
			continue;
		if (can_overwrite(subrepo, &same->v[i], saved) ?
			    files_touch(tree, saved, &now) ||
				    files_move(tree, saved, path) :
			    files_rescue(
				    tree, saved, path,
				    "cannot be put back, as it has changed since"))
			return -1;
	}
	return index_refresh(&subrepo->dir);
}

static int restore(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	int ret = 0;

	if (undo->complete)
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
	struct tree *tree = subrepo->tree;
	const struct changes *index = subrepo_index(subrepo, &subrepo->dir);
	struct strvec *old = arena_list(tree), *new = arena_list(tree);
	struct strvec *paths = arena_list(tree);
	struct changes *stale = arena_changes(tree);

	for (size_t i = 0; index && i < index->nr; i++)
		strvec_push(paths, index->v[i].path);
	if (!index || read_attributes(subrepo, from, paths, old) < 0 ||
	    read_attributes(subrepo, to, paths, new) < 0)
		return -1;
	for (size_t i = 0; i < old->nr; i++) {
		const struct change *entry = &index->v[i / EOL_WORDS_PER_PATH];

		if (strcmp(old->v[i], new->v[i]) && !entry->unwatched &&
		    S_ISREG(entry->to.mode))
			changes_push(stale, entry);
	}
	/* Until it is staged again, git sees no need to write a file. */
	if (index_stage(&subrepo->dir, stale) < 0)
		return -1;
	return index_write_files(&subrepo->dir, &paths_of(tree, stale)->items);
}
