#include "base/compat.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

/*
 * A rebuild gives the tracked files a new time. Whatever writes one of them
 * changes that time, so a file that still has it can get its old one back.
 */

static char *format_time(const struct timespec *time)
{
	return xstrfmt("%lld.%09ld", (long long)time->tv_sec, time->tv_nsec);
}

static struct timespec parse_time(const char *text)
{
	char *end;
	struct timespec time = { .tv_sec = (time_t)strtoll(text, &end, 10) };

	time.tv_nsec = *end ? strtol(end + 1, NULL, 10) : 0;
	return time;
}

static bool is_our_time(const struct tree *tree, const struct stat *st)
{
	uint64_t time = files_nanoseconds(&st->st_mtim);

	return undo_covers_time(tree, UNDO_TIMES, time);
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

static int remember(struct tree *tree, const struct strvec *paths,
		    const struct timespec *new_time)
{
	struct undo *undo = undo_new(UNDO_TIMES, NULL);

	undo->number = files_nanoseconds(new_time);
	undo->until = undo->number + 1;
	for (size_t i = 0; i < paths->nr; i++) {
		struct stat st = files_stat(tree, paths->v[i]);

		if (!st.st_mode || is_our_time(tree, &st))
			continue;
		strvec_push(&undo->paths, paths->v[i]);
		strvec_take(&undo->before, format_time(&st.st_mtim));
	}
	return undo_save(tree, undo);
}

int times_renew(struct tree *tree, const struct index_list *tracked)
{
	struct timespec *when = &tree->state->renewed;
	struct strvec paths = STRVEC_INIT;
	int ret = files_next_time(tree, when);

	/* Git would take a touched file that it does not watch for modified. */
	for (size_t i = 0; i < tracked->nr; i++) {
		if (!tracked->v[i].unwatched)
			strvec_push(&paths, tracked->v[i].path);
	}
	if (!ret && !tree_is_ours(tree))
		ret = remember(tree, &paths, when);
	for (size_t i = 0; !ret && i < paths.nr; i++)
		ret = files_touch(tree, paths.v[i], when);
	strvec_release(&paths);
	return ret < 0 ? -1 : refresh_indexes(tree);
}

int tree_distrust_builds(struct tree *tree, bool distrust)
{
	struct undo *stale = undo_find(tree, UNDO_STALE_BUILDS, "");

	if (!distrust || undo_find(tree, UNDO_LATER_PRODUCTS, NULL))
		return undo_drop(tree, stale);
	if (stale || !undo_find(tree, UNDO_TIMES, NULL))
		return 0;
	return undo_save(tree, undo_new(UNDO_STALE_BUILDS, NULL));
}

int tree_outdate_build(struct tree *tree, const char *lacked)
{
	struct file_list files = { 0 };
	int ret = file_list_read(tree, &files);

	if (!ret)
		ret = times_renew(tree, &files.tracked);
	file_list_release(&files);
	return ret < 0 ? -1 :
			 undo_save(tree, undo_new(UNDO_STALE_BUILDS, lacked));
}

static int restore(struct tree *tree, struct undo *undo, void *now)
{
	for (size_t i = 0; i < undo->paths.nr; i++) {
		struct stat st = files_stat(tree, undo->paths.v[i]);
		struct timespec old = parse_time(undo->before.v[i]);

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
	    undo_each(tree, UNDO_TIMES, restore, stale ? &now : NULL) < 0)
		return -1;
	return refresh_indexes(tree);
}
