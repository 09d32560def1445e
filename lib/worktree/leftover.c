#include "base/compat.h"
#include "base/file.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/worktree-internal.h"

#define MOST_NAMED 8

/* Add the untracked paths that the recipe needs, and all that lead to them. */
static void add_needed(struct tree *tree, const struct file_list *files,
		       struct strset *needed)
{
	struct strset keep = STRSET_INIT, made = STRSET_INIT;

	for (size_t i = 0; i < tree->keep.nr; i++) {
		const char *path = path_inside(tree->keep.v[i], tree->top);

		if (path && *path)
			strset_add(&keep, path);
	}
	undo_collect_paths(tree, UNDO_ONCE, &made);
	undo_collect_paths(tree, UNDO_EDIT, &made);
	for (size_t i = 0; i < files->untracked.nr; i++) {
		const char *path = files->untracked.v[i];

		if (paths_cover(&keep, path) || strset_contains(&made, path))
			paths_add_with_leading(needed, path);
	}
	strset_release(&made);
	strset_release(&keep);
}

/* A commit that lacks it leaves the user's directory empty, and untracked. */
static void add_current_dir(const struct tree *tree, struct strset *paths)
{
	char *here = path_absolute(".");
	const char *inside = here ? path_inside(here, tree->top) : NULL;

	if (inside && *inside)
		paths_add_with_leading(paths, inside);
	free(here);
}

/* With the tree taken by a search, the user may well add one to work in. */
static bool is_linked_worktree(const struct tree *tree, const char *path)
{
	char *link = xstrfmt("%s/%s/.git", tree->top, path);
	struct strbuf text = STRBUF_INIT;
	const char *name = file_read(link, &text) ?
				   NULL :
				   strstr(text.buf, "/worktrees/");
	bool linked = name && !strstr(name, "/modules/");

	strbuf_release(&text);
	free(link);
	return linked;
}

void leftover_list(struct tree *tree, const struct file_list *files,
		   struct strset *leftovers)
{
	struct strset theirs = STRSET_INIT, staying = STRSET_INIT;
	const struct strvec *untracked = &files->untracked;

	if (!undo_find(tree, UNDO_USER_FILES, NULL)) {
		undo_collect_paths(tree, UNDO_LEFTOVERS, leftovers);
		return;
	}
	undo_collect_paths(tree, UNDO_USER_FILES, &theirs);
	add_needed(tree, files, &staying);
	for (size_t i = 0; i < untracked->nr; i++) {
		if (strset_contains(&theirs, untracked->v[i]) ||
		    is_linked_worktree(tree, untracked->v[i]))
			paths_add_with_leading(&staying, untracked->v[i]);
	}
	add_current_dir(tree, &staying);
	for (size_t i = 0; i < untracked->nr; i++) {
		if (!strset_contains(&staying, untracked->v[i]))
			strset_add(leftovers, untracked->v[i]);
	}
	strset_release(&staying);
	strset_release(&theirs);
}

int leftover_watch(struct tree *tree, const struct file_list *files)
{
	struct strset ours = STRSET_INIT;
	struct undo *theirs;

	if (undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	theirs = undo_new(UNDO_USER_FILES, NULL);
	undo_collect_paths(tree, UNDO_LEFTOVERS, &ours);
	for (size_t i = 0; i < files->untracked.nr; i++) {
		if (!strset_contains(&ours, files->untracked.v[i]))
			strvec_push(&theirs->paths, files->untracked.v[i]);
	}
	/* A submodule can stay behind, untracked, at a commit that lacks it. */
	for (size_t i = 0; i < files->tracked.nr; i++) {
		if (files->tracked.v[i].version.mode == MODE_GITLINK)
			strvec_push(&theirs->paths, files->tracked.v[i].path);
	}
	strset_release(&ours);
	if (undo_save(tree, theirs) < 0)
		return -1;
	return undo_drop_all(tree, UNDO_LEFTOVERS);
}

static int save_list(struct tree *tree, enum undo_kind kind,
		     const struct strvec *paths)
{
	struct undo *undo;

	if (!paths->nr)
		return 0;
	undo = undo_new(kind, NULL);
	strvec_append(&undo->paths, paths);
	return undo_save(tree, undo);
}

/* After a crash, a new file may be a dying step's or the user's. */
int leftover_recover(struct tree *tree, const struct timespec *last_seen)
{
	struct strvec ours = STRVEC_INIT, doubtful = STRVEC_INIT;
	struct strset leftovers = STRSET_INIT;
	struct file_list files = { 0 };
	int ret;

	if (!undo_find(tree, UNDO_USER_FILES, NULL))
		return 0;
	ret = file_list_read(tree, &files);
	leftover_list(tree, &files, &leftovers);
	for (size_t i = 0; i < leftovers.items.nr; i++) {
		const char *path = leftovers.items.v[i];
		struct stat st = files_stat(tree, path);
		bool late = last_seen && time_is_before(last_seen, &st.st_ctim);

		strvec_push(late ? &doubtful : &ours, path);
	}
	if (ret < 0 || save_list(tree, UNDO_UNKNOWN_FILES, &doubtful) < 0 ||
	    save_list(tree, UNDO_LEFTOVERS, &ours) < 0 ||
	    undo_drop_all(tree, UNDO_USER_FILES) < 0)
		ret = -1;
	if (!ret && doubtful.nr)
		warning("untracked files such as '%s' appeared as the last command died, or later; they may be yours, so they will stay",
			doubtful.v[0]);
	strvec_release(&doubtful);
	strvec_release(&ours);
	strset_release(&leftovers);
	file_list_release(&files);
	return ret;
}

int leftover_unwatch(struct tree *tree)
{
	return leftover_recover(tree, NULL);
}

int leftover_exempt(struct tree *tree, const struct strvec *paths)
{
	struct undo *theirs = undo_find(tree, UNDO_USER_FILES, NULL);

	if (!theirs || !paths->nr)
		return 0;
	strvec_append(&theirs->paths, paths);
	return undo_save(tree, theirs);
}

int leftover_discard(struct tree *tree, const char *from, const char *path)
{
	char *output = path_join(tree->top, TREE_OUTPUT_DIR);
	char *to = files_unused_name(tree, LEFTOVERS_DIR, path);
	int ret = tree_create_ignored_dir(output);

	if (ret < 0)
		error_errno("cannot make '%s'", output);
	else if (files_stat(tree, from).st_mode)
		ret = files_move(tree, from, to);
	free(to);
	free(output);
	return ret;
}

/* Append `path` to a list in file_list order, unless it is inside the last. */
static void push_outermost(struct strvec *paths, const char *path)
{
	if (!paths->nr || !path_inside(path, paths->v[paths->nr - 1]))
		strvec_push(paths, path);
}

static bool was_discarded(const struct tree *tree, const char *path)
{
	char *kept = path_join(LEFTOVERS_DIR, path);
	bool found = files_stat(tree, kept).st_mode;

	free(kept);
	return found;
}

/* What comes for the first time may be the user's, so it is named. */
static int discard_all(struct tree *tree, const struct strvec *paths)
{
	struct strbuf names = STRBUF_INIT;
	size_t nr = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < paths->nr; i++) {
		if (!was_discarded(tree, paths->v[i]) && nr++ < MOST_NAMED)
			strbuf_addf(&names, "%s'%s'", names.len ? ", " : "",
				    paths->v[i]);
		ret = leftover_discard(tree, paths->v[i], paths->v[i]);
	}
	if (nr > MOST_NAMED)
		strbuf_addf(&names, " and %zu more", nr - MOST_NAMED);
	if (!ret && nr)
		note("moved the new untracked %s to '%s'; the next search deletes what you leave there",
		     names.buf, LEFTOVERS_DIR);
	strbuf_release(&names);
	return ret;
}

int leftover_sweep(struct tree *tree, const struct file_list *files,
		   const char *dir)
{
	struct strset leftovers = STRSET_INIT;
	struct strvec paths = STRVEC_INIT;
	int ret;

	leftover_list(tree, files, &leftovers);
	for (size_t i = 0; i < leftovers.items.nr; i++) {
		if (!*dir || path_inside(leftovers.items.v[i], dir))
			push_outermost(&paths, leftovers.items.v[i]);
	}
	ret = discard_all(tree, &paths);
	strvec_release(&paths);
	strset_release(&leftovers);
	return ret;
}

/* What appears where the user's file was is not the user's. */
static int disown(struct tree *tree, const struct strset *gone)
{
	struct undo *theirs = undo_find(tree, UNDO_USER_FILES, NULL);
	struct strvec rest = STRVEC_INIT;

	if (!theirs)
		return 0;
	for (size_t i = 0; i < theirs->paths.nr; i++) {
		if (!paths_cover(gone, theirs->paths.v[i]))
			strvec_push(&rest, theirs->paths.v[i]);
	}
	strvec_release(&theirs->paths);
	theirs->paths = rest;
	return undo_save(tree, theirs);
}

int leftover_clear_paths(struct tree *tree, const struct file_list *files,
			 const struct strset *paths)
{
	struct strset leftovers = STRSET_INIT, gone = STRSET_INIT;
	struct strvec ours = STRVEC_INIT, theirs = STRVEC_INIT;
	int ret;

	leftover_list(tree, files, &leftovers);
	for (size_t i = 0; i < files->untracked.nr; i++) {
		const char *path = files->untracked.v[i];

		if (paths_cover(paths, path))
			push_outermost(strset_contains(&leftovers, path) ?
					       &ours :
					       &theirs,
				       path);
	}
	paths_add_all(&gone, &theirs);
	ret = discard_all(tree, &ours);
	if (!ret)
		ret = aside_move(tree, UNDO_ASIDE, 0, &theirs);
	if (!ret && theirs.nr)
		ret = disown(tree, &gone);
	strvec_release(&theirs);
	strvec_release(&ours);
	strset_release(&gone);
	strset_release(&leftovers);
	return ret;
}

static int add_ignored(struct subrepo *subrepo, void *set)
{
	struct strvec ignored = STRVEC_INIT;
	int ret = index_list_ignored(&subrepo->dir, &ignored);

	for (size_t i = 0; i < ignored.nr; i++)
		subrepo_add_path(subrepo, set, ignored.v[i]);
	strvec_release(&ignored);
	return ret;
}

int leftover_hide_suspects(struct tree *tree)
{
	struct strset suspects = STRSET_INIT, needed = STRSET_INIT;
	struct strset hidden = STRSET_INIT;
	struct file_list files = { 0 };
	int ret = tree->clean_all ? subrepo_each(tree, add_ignored, &suspects) :
				    0;

	undo_collect_paths(tree, UNDO_UNKNOWN_FILES, &suspects);
	if (!ret && suspects.items.nr)
		ret = file_list_read(tree, &files);
	add_needed(tree, &files, &needed);
	for (size_t i = 0; i < files.untracked.nr; i++) {
		const char *path = files.untracked.v[i];

		if (paths_cover(&suspects, path) &&
		    !strset_contains(&needed, path))
			strset_add(&hidden, path);
	}
	if (!ret && hidden.items.nr)
		ret = leftover_clear_paths(tree, &files, &hidden);
	file_list_release(&files);
	strset_release(&hidden);
	strset_release(&needed);
	strset_release(&suspects);
	return ret < 0 ? -1 : undo_drop_all(tree, UNDO_UNKNOWN_FILES);
}
