#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"
#include "worktree/files.h"

#define PERMISSIONS 07777

/* One unsaved entry for each unusual mode. */
struct unusual_modes {
	mode_t mask;
	struct undo **v;
	size_t nr, alloc;
};

static mode_t current_umask(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return mask;
}

static mode_t usual_mode(bool executable, mode_t mask)
{
	return (executable ? 0777 : 0666) & ~mask;
}

static void note_if_unusual(struct unusual_modes *unusual,
			    const struct tree *tree, const char *path,
			    bool executable)
{
	char *full = path_join(tree->top, path);
	struct stat st;
	bool found = !lstat(full, &st) && !S_ISLNK(st.st_mode);
	size_t at = 0;

	free(full);
	if (!found ||
	    (st.st_mode & PERMISSIONS) == usual_mode(executable, unusual->mask))
		return;
	while (at < unusual->nr && (unusual->v[at]->number != st.st_mode ||
				    unusual->v[at]->executable != executable))
		at++;
	if (at == unusual->nr) {
		ARRAY_GROW(unusual->v, unusual->nr + 1, unusual->alloc);
		unusual->v[unusual->nr++] = undo_new(UNDO_MODE, NULL);
		unusual->v[at]->number = st.st_mode;
		unusual->v[at]->executable = executable;
	}
	strvec_push(&unusual->v[at]->paths, path);
}

int modes_remember(struct tree *tree, const struct file_list *files)
{
	struct unusual_modes unusual = { .mask = current_umask() };
	struct strset dirs = STRSET_INIT;
	int ret = 0;

	for (size_t i = 0; i < files->tracked.nr; i++) {
		const struct index_entry *entry = &files->tracked.v[i];

		paths_add_leading(&dirs, entry->path);
		note_if_unusual(&unusual, tree, entry->path,
				entry->version.mode != MODE_FILE);
	}
	for (size_t i = 0; i < dirs.items.nr; i++)
		note_if_unusual(&unusual, tree, dirs.items.v[i], true);
	for (size_t i = 0; i < unusual.nr; i++)
		ret |= undo_save(tree, unusual.v[i]);
	strset_release(&dirs);
	free(unusual.v);
	return ret;
}

static int restore(struct tree *tree, struct undo *undo, void *unused UNUSED)
{
	mode_t wanted = (mode_t)undo->number;
	mode_t usual = usual_mode(undo->executable, current_umask());

	for (size_t i = 0; i < undo->paths.nr; i++) {
		mode_t mode = files_stat(tree, undo->paths.v[i]).st_mode;
		char *full = path_join(tree->top, undo->paths.v[i]);

		/* Any other mode is not git's doing, but the user's. */
		if (mode != wanted && (mode & S_IFMT) == (wanted & S_IFMT) &&
		    (mode & 0777) == usual &&
		    chmod(full, wanted & PERMISSIONS) < 0)
			warning_errno("cannot restore the mode of '%s'", full);
		free(full);
	}
	return undo_drop(tree, undo);
}

int modes_restore(struct tree *tree)
{
	return undo_each(tree, UNDO_MODE, restore, NULL);
}
