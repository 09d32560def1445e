#include "base/compat.h"
#include "base/hash.h"
#include "worktree/worktree-internal.h"

/* The fingerprint, as a temporary string; or NULL after a message. */
static const char *fingerprint_of(const struct tree *tree, const char *path)
{
	struct stat st = files_stat(tree, path);
	struct strbuf bytes = STRBUF_INIT;
	struct digest digest;
	const char *full = path_temp(tree->top, path), *print = NULL;

	if (!st.st_mode)
		return FINGERPRINT_NONE;
	if (S_ISDIR(st.st_mode))
		return tempfmt(FINGERPRINT_DIR "%o",
			       (unsigned)st.st_mode & 07777);
	if ((S_ISLNK(st.st_mode) && link_read(full, &bytes) < 0) ||
	    (S_ISREG(st.st_mode) && file_read(full, &bytes) < 0)) {
		error_errno("cannot read '%s'", full);
	} else {
		sha256_of(bytes.buf, bytes.len, &digest);
		print = tempfmt("%o %s", (unsigned)st.st_mode, digest.hex);
	}
	strbuf_release(&bytes);
	return print;
}

static bool fingerprint_is_file(const char *print)
{
	return isdigit((unsigned char)*print);
}

/* Fill the empty `prints`, which stays empty on failure. */
static int fingerprint_all(const struct tree *tree, const struct strvec *paths,
			   struct strvec *prints)
{
	for (size_t i = 0; i < paths->nr; i++) {
		const char *print = fingerprint_of(tree, paths->v[i]);

		if (!print) {
			strvec_release(prints);
			return -1;
		}
		strvec_push(prints, print);
	}
	return 0;
}

/*
 * Keep the original file and edit a copy, so that the file comes back with its
 * owner and its hard links. If it cannot be linked, keep the copy instead.
 */
static int save_file(struct tree *tree, const struct undo *edit, size_t nr)
{
	const char *path = path_temp(tree->top, edit->paths.v[nr]);
	const char *saved = undo_saved_path(tree, edit, nr);
	const char *copy = path_temp(tree->state_dir, "scratch/copy");
	int ret;

	if (dir_create_leading(saved) < 0 || dir_create_leading(copy) < 0 ||
	    path_remove(copy) < 0 || path_copy(path, copy) < 0)
		ret = -1;
	else if (!linkat(AT_FDCWD, path, AT_FDCWD, saved, 0))
		ret = rename(copy, path);
	else if (S_ISREG(files_stat(tree, copy).st_mode))
		ret = files_sync(copy) < 0 ? -1 : rename(copy, saved);
	else
		ret = rename(copy, saved);
	return ret ? error_errno("cannot save '%s' before editing it", path) :
		     0;
}

struct undo *edit_journal_begin(struct tree *tree, const struct strvec *paths)
{
	struct undo entry = { .kind = UNDO_EDIT }, *edit;
	const struct owners owners = owners_read(tree);
	struct strvec *before = arena_list(tree);
	struct strset *all = arena_set(tree);
	int ret;

	for (size_t i = 0; i < paths->nr; i++)
		paths_add_with_leading(all, paths->v[i]);
	if ((tree->repo &&
	     commit_lookup(tree->repo, "HEAD", &entry.commit) < 0) ||
	    fingerprint_all(tree, &all->items, before) < 0)
		return NULL;
	entry.paths = all->items;
	entry.before = *before;
	/* In a claimed tree, git can restore all but the user's untracked
	 * files. */
	for (size_t i = 0; i < entry.paths.nr; i++)
		entry.irreplaceable |=
			!tree->state->active || *entry.paths.v[i] == '/' ||
			!owners_is_product(&owners, entry.paths.v[i]);
	if (!(edit = undo_add(tree, &entry)))
		return NULL;

	ret = edit->irreplaceable ? undo_sync(tree) : 0;
	for (size_t i = 0; !ret && i < edit->paths.nr; i++) {
		if (fingerprint_is_file(edit->before.v[i]))
			ret = save_file(tree, edit, i);
	}
	if (!ret)
		return edit;
	(void)edit_undo(tree, edit_count(tree) - 1);
	return NULL;
}

enum edit_outcome edit_journal_end(struct tree *tree, struct undo *edit,
				   enum edit_outcome outcome)
{
	for (size_t i = 0; i < edit->paths.nr; i++)
		files_forget_bytecode(tree, edit->paths.v[i]);
	if (fingerprint_all(tree, &edit->paths, &edit->after) < 0 ||
	    undo_save(tree, edit) < 0)
		outcome = EDIT_FAILED;
	if (outcome == EDIT_MADE && strvec_equal(&edit->before, &edit->after))
		outcome = EDIT_NEEDLESS;
	if (outcome != EDIT_MADE && edit_undo(tree, edit_count(tree) - 1) < 0)
		return EDIT_FAILED;
	return outcome;
}

#define CHANGED_SINCE_EDIT "may have been changed since our edit"

/* An edit that is being undone. */
struct restore {
	struct tree *tree;
	const struct undo *edit;
	bool head_moved; /* other versions are then git's or the user's */
	struct timespec now;
};

static bool is_our_version(const struct undo *edit, size_t nr,
			   const char *print)
{
	return edit->after.nr && !strcmp(print, edit->after.v[nr]);
}

/* Remove what the edit created at a path that had no file. */
static int remove_made(const struct restore *restore, size_t nr)
{
	const struct undo *edit = restore->edit;
	const char *path = edit->paths.v[nr];
	const char *print = fingerprint_of(restore->tree, path);

	if (!print)
		return -1;
	if (fingerprint_is_file(print) ?
		    is_our_version(edit, nr, print) :
		    !strcmp(edit->before.v[nr], FINGERPRINT_NONE))
		return files_remove(restore->tree, path);
	if (!fingerprint_is_file(print) || restore->head_moved)
		return 0;
	return files_rescue(restore->tree, path, path, CHANGED_SINCE_EDIT);
}

static int remake_dir(const struct restore *restore, const char *path,
		      const char *mode)
{
	const char *full = path_temp(restore->tree->top, path);

	if (!restore->head_moved && !path_exists(full) &&
	    (dir_create(full) || chmod(full, (mode_t)strtoul(mode, NULL, 8))))
		return error_errno("cannot make '%s'", full);
	return 0;
}

/* Rescue what stands where a saved file belongs, unless we put it there. */
static int make_way(const struct restore *restore, size_t nr, const char *print)
{
	const struct tree *tree = restore->tree;
	const char *obstacle = files_obstacle(tree, restore->edit->paths.v[nr]);

	files_remove_empty(tree, obstacle);
	if (!files_stat(tree, obstacle).st_mode ||
	    (fingerprint_is_file(print) &&
	     (is_our_version(restore->edit, nr, print) ||
	      !strcmp(print, restore->edit->before.v[nr]))))
		return 0;
	return files_rescue(tree, obstacle, obstacle, CHANGED_SINCE_EDIT);
}

static int restore_file(const struct restore *restore, size_t nr)
{
	const struct tree *tree = restore->tree;
	const char *path = restore->edit->paths.v[nr], *print;
	const char *saved = undo_saved_path(tree, restore->edit, nr);
	struct stat old = files_stat(tree, saved), now = files_stat(tree, path);

	/* It was never saved, or is back already, or was never replaced. */
	if (!old.st_mode ||
	    (old.st_dev == now.st_dev && old.st_ino == now.st_ino))
		return files_remove(tree, saved);
	print = fingerprint_of(tree, path);
	if (!print)
		return -1;
	if (restore->head_moved && !is_our_version(restore->edit, nr, print)) {
		if (!restore->edit->irreplaceable)
			return files_remove(tree, saved);
		return files_rescue(tree, saved, path,
				    "cannot be put back, as HEAD has moved");
	}
	if (make_way(restore, nr, print) < 0 ||
	    files_touch(tree, saved, &restore->now) < 0)
		return -1;
	return files_move(tree, saved, path);
}

static int undo_edit(struct restore *restore, struct undo *edit)
{
	struct tree *tree = restore->tree;
	struct oid head;
	int ret = 0;

	restore->edit = edit;
	restore->head_moved = tree->repo && oid_is_set(&edit->commit) &&
			      commit_lookup(tree->repo, "HEAD", &head) > 0 &&
			      !oid_equal(&head, &edit->commit);
	for (size_t i = edit->paths.nr; !ret && i--;) {
		if (!fingerprint_is_file(edit->before.v[i]))
			ret = remove_made(restore, i);
	}
	for (size_t i = 0; !ret && i < edit->paths.nr; i++) {
		const char *mode = after_prefix(edit->before.v[i],
						FINGERPRINT_DIR);

		ret = mode ? remake_dir(restore, edit->paths.v[i], mode) :
			     restore_file(restore, i);
		files_forget_bytecode(tree, edit->paths.v[i]);
	}
	return ret < 0 ? -1 : undo_drop(tree, edit);
}

size_t edit_count(const struct tree *tree)
{
	size_t count = 0;

	for (size_t i = 0; i < tree->state->nr; i++)
		count += tree->state->undo[i]->kind == UNDO_EDIT;
	return count;
}

int edit_undo(struct tree *tree, size_t keep)
{
	struct restore restore = { .tree = tree };

	if (edit_count(tree) > keep && files_next_time(tree, &restore.now) < 0)
		return -1;
	while (edit_count(tree) > keep) {
		if (undo_edit(&restore, undo_find(tree, UNDO_EDIT, NULL)) < 0)
			return -1;
	}
	return 0;
}

bool edit_was_undone(const struct tree *tree, size_t count)
{
	for (size_t i = 0; count && i < tree->state->nr; i++) {
		const struct undo *edit = tree->state->undo[i];
		const char *print;

		if (edit->kind != UNDO_EDIT)
			continue;
		for (size_t j = 0; j < edit->after.nr; j++) {
			if (!strcmp(edit->before.v[j], edit->after.v[j]))
				continue;
			print = fingerprint_of(tree, edit->paths.v[j]);
			if (!print || !strcmp(print, edit->before.v[j]))
				return true;
		}
		count--;
	}
	return false;
}

struct overwritten {
	struct strset *paths, *seen;
	struct strvec *found;
};

static int find_overwritten(struct tree *tree, struct undo *edit, void *data)
{
	struct overwritten *search = data;

	for (size_t i = 0; i < edit->after.nr; i++) {
		const char *path = edit->paths.v[i], *ours = edit->after.v[i],
			   *print;
		size_t seen = search->seen->items.nr;

		if (strset_add(search->seen, path) < seen ||
		    !paths_cover(search->paths, path) ||
		    !fingerprint_is_file(ours))
			continue;
		if (!(print = fingerprint_of(tree, path)))
			return -1;
		if (!fingerprint_is_file(print) ||
		    strcmp(strchr(print, ' '), strchr(ours, ' ')))
			strvec_push(search->found, path);
	}
	return 0;
}

int edit_list_overwritten(struct tree *tree, const struct strvec *paths,
			  struct strvec *changed)
{
	struct overwritten search = { arena_set(tree), arena_set(tree),
				      arena_list(tree) };
	const struct strset *ignored = NULL;

	for (size_t i = 0; i < paths->nr; i++) {
		const char *path = paths->v[i];
		int len = (int)strlen(path) - has_suffix(path, "/");

		strset_add(search.paths, tempfmt("%.*s", len, path));
	}
	if (undo_each(tree, UNDO_EDIT, find_overwritten, &search) < 0 ||
	    (search.found->nr && !(ignored = file_list_ignored(tree))))
		return -1;
	for (size_t i = 0; ignored && i < search.found->nr; i++) {
		const char *path = search.found->v[i];

		if (strset_contains(search.paths, path) ||
		    !paths_cover(ignored, path))
			strvec_push(changed, path);
	}
	return 0;
}

void edit_digest(const struct tree *tree, struct sha256 *sha)
{
	for (size_t i = 0; i < tree->state->nr; i++) {
		const struct undo *edit = tree->state->undo[i];

		for (size_t j = 0; j < edit->after.nr; j++) {
			if (after_prefix(edit->after.v[j], FINGERPRINT_DIR))
				continue;
			sha256_addstr(sha, edit->paths.v[j]);
			sha256_addstr(sha, edit->after.v[j]);
		}
	}
}
