/* Give the user's tracked files their modes and times back. */

#include "base/compat.h"
#include "worktree/worktree-internal.h"

#define PERMISSIONS 07777

/* The permissions that a checkout gives. */
static mode_t usual_mode(bool executable)
{
	mode_t mask = umask(0);

	umask(mask);
	return (executable ? 0777 : 0666) & ~mask;
}

/* Save an entry for each unusual mode that one of `paths` has. */
static int remember_modes(struct tree *tree, const struct strvec *paths,
			  bool executable)
{
	struct strvec *same = arena_list(tree), *others = arena_list(tree);
	mode_t usual = usual_mode(executable), mode = 0;
	struct stat st;

	for (size_t i = 0; i < paths->nr; i++) {
		if (lstat(path_temp(tree->top, paths->v[i]), &st) < 0 ||
		    S_ISLNK(st.st_mode) || (st.st_mode & PERMISSIONS) == usual)
			continue;
		if (!mode)
			mode = st.st_mode;
		strvec_push(st.st_mode == mode ? same : others, paths->v[i]);
	}
	if (mode && UNDO_NOTE(tree, .kind = UNDO_MODE, .number = mode,
			      .executable = executable, .paths = *same) < 0)
		return -1;
	return others->nr ? remember_modes(tree, others, executable) : 0;
}

int modes_remember(struct tree *tree, const struct file_list *files)
{
	struct strset *plain = arena_set(tree), *executable = arena_set(tree);

	for (size_t i = 0; i < files->tracked->nr; i++) {
		const struct change *entry = &files->tracked->v[i];

		paths_add_leading(executable, entry->path);
		strset_add(entry->to.mode == MODE_FILE ? plain : executable,
			   entry->path);
	}
	if (remember_modes(tree, &plain->items, false) < 0)
		return -1;
	return remember_modes(tree, &executable->items, true);
}

static int restore_modes(struct tree *tree, struct undo *undo,
			 void *unused UNUSED)
{
	mode_t wanted = (mode_t)undo->number;
	mode_t usual = usual_mode(undo->executable);

	for (size_t i = 0; i < undo->paths.nr; i++) {
		mode_t mode = files_stat(tree, undo->paths.v[i]).st_mode;
		const char *full = path_temp(tree->top, undo->paths.v[i]);

		/* Any other mode is not git's doing, but the user's. */
		if (mode != wanted && (mode & S_IFMT) == (wanted & S_IFMT) &&
		    (mode & 0777) == usual &&
		    chmod(full, wanted & PERMISSIONS) < 0)
			warning_errno("cannot restore the mode of '%s'", full);
	}
	return undo_drop(tree, undo);
}

int modes_restore(struct tree *tree)
{
	return undo_each(tree, UNDO_MODE, restore_modes, NULL);
}

/*
 * A rebuild gives the tracked files a new time. Whatever writes one of them
 * changes that time, so a file that still has it can get its old one back.
 */

static bool is_our_time(const struct tree *tree, const struct stat *st)
{
	return undo_covers_time(tree, UNDO_TIMES,
				files_nanoseconds(&st->st_mtim));
}

static int refresh(struct subrepo *subrepo, void *unused UNUSED)
{
	return index_refresh(&subrepo->dir);
}

/*
 * Wait for the clock first. A later write then gives another time, and git need
 * not read the files again at each "git status".
 */
static int refresh_indexes(struct tree *tree)
{
	struct timespec now;

	if (files_next_time(tree, &now) < 0)
		return -1;
	return subrepo_each(tree, refresh, NULL);
}

static int remember_times(struct tree *tree, const struct changes *tracked)
{
	struct strvec *paths = arena_list(tree), *times = arena_list(tree);
	uint64_t ours = files_nanoseconds(&tree->state->renewed);

	for (size_t i = 0; i < tracked->nr; i++) {
		struct stat st = files_stat(tree, tracked->v[i].path);

		if (tracked->v[i].unwatched || !st.st_mode ||
		    is_our_time(tree, &st))
			continue;
		strvec_push(paths, tracked->v[i].path);
		strvec_pushf(times, "%lld.%09ld", (long long)st.st_mtim.tv_sec,
			     st.st_mtim.tv_nsec);
	}
	return UNDO_NOTE(tree, .kind = UNDO_TIMES, .number = ours,
			 .until = ours + 1, .paths = *paths, .before = *times);
}

int times_renew(struct tree *tree, const struct changes *tracked)
{
	struct timespec *when = &tree->state->renewed;

	if (files_next_time(tree, when) < 0 ||
	    (!tree_is_ours(tree) && remember_times(tree, tracked) < 0))
		return -1;
	/* Git would take a touched file that it does not watch for modified. */
	for (size_t i = 0; i < tracked->nr; i++) {
		if (!tracked->v[i].unwatched &&
		    files_touch(tree, tracked->v[i].path, when) < 0)
			return -1;
	}
	return refresh_indexes(tree);
}

int tree_distrust_builds(struct tree *tree, bool distrust)
{
	struct undo *stale = undo_find(tree, UNDO_STALE_BUILDS, "");

	if (!distrust || undo_find(tree, UNDO_LATER_PRODUCTS, NULL))
		return undo_drop(tree, stale);
	if (stale || !undo_find(tree, UNDO_TIMES, NULL))
		return 0;
	return UNDO_NOTE(tree, .kind = UNDO_STALE_BUILDS);
}

int tree_outdate_build(struct tree *tree, const char *lacked)
{
	struct file_list files;

	lacked = arena_copy(tree, lacked);
	if (file_list_read(tree, &files) < 0 ||
	    times_renew(tree, files.tracked) < 0)
		return -1;
	return UNDO_NOTE(tree, .kind = UNDO_STALE_BUILDS, .path = lacked);
}

static int restore_times(struct tree *tree, struct undo *undo, void *now)
{
	for (size_t i = 0; i < undo->paths.nr; i++) {
		struct stat st = files_stat(tree, undo->paths.v[i]);
		char *end;
		struct timespec old = { .tv_sec = (time_t)strtoll(
						undo->before.v[i], &end, 10) };

		old.tv_nsec = *end ? strtol(end + 1, NULL, 10) : 0;
		if (is_our_time(tree, &st) &&
		    files_touch(tree, undo->paths.v[i], now ? now : &old) < 0)
			return -1;
	}
	return 0;
}

int times_restore(struct tree *tree)
{
	bool stale = undo_find(tree, UNDO_STALE_BUILDS, NULL);
	struct timespec now;

	if (!undo_find(tree, UNDO_TIMES, NULL))
		return 0;
	if ((stale && files_next_time(tree, &now) < 0) ||
	    undo_each(tree, UNDO_TIMES, restore_times, stale ? &now : NULL) < 0)
		return -1;
	return refresh_indexes(tree);
}
