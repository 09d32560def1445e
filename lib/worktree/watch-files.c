#include "base/compat.h"
#include "base/file.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

/*
 * Tell by lstat() alone that a probe has left the tracked files, the index and
 * HEAD as they were, which spares most probes a "git status". Any difference
 * only means that git must be asked.
 */

/* Past this much, files that were just written always count as changed. */
#define MAX_KEPT_BYTES ((size_t)32 << 20)

struct watched_file {
	uint64_t print; /* of its stat data; 0 if it is missing */
	bool unsure;

	/*
	 * Its contents, if it was written in the clock's current tick, since a
	 * second write in that tick may leave the stat data the same.
	 */
	struct strbuf *contents;
};

struct watched_files {
	int top; /* a descriptor, for shorter paths */
	struct strset paths; /* all that are tracked, and some that once were */
	struct watched_file *file; /* by the same numbers */
	size_t alloc, kept_bytes;
	struct oid commit; /* whose paths those are */
	bool clean; /* git has seen no change in them as they are */
};

/* What a commit, a checkout or "git add" changes in the git directory. */
static const char *const git_files[] = { "index", "HEAD",
					 "reftable/tables.list" };

static uint64_t print_of(const struct stat *st)
{
	const uint64_t parts[] = {
		(uint64_t)st->st_ino,	       (uint64_t)st->st_mode,
		(uint64_t)st->st_size,	       (uint64_t)st->st_mtim.tv_sec,
		(uint64_t)st->st_mtim.tv_nsec, (uint64_t)st->st_ctim.tv_sec,
		(uint64_t)st->st_ctim.tv_nsec,
	};
	uint64_t print = 1;

	/* A submodule's own files are not ours to watch. */
	for (size_t i = 0; !S_ISDIR(st->st_mode) && i < ARRAY_SIZE(parts);
	     i++) {
		print = (print ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
		print ^= print >> 32;
	}
	return print;
}

static void forget_contents(struct watched_files *watched,
			    struct watched_file *file)
{
	if (!file->contents)
		return;
	watched->kept_bytes -= file->contents->len;
	strbuf_release(file->contents);
	free(file->contents);
	file->contents = NULL;
}

static int read_file(const struct tree *tree, const char *name, size_t limit,
		     struct strbuf *out)
{
	char *path = path_join(tree->top, name);
	int ret = file_read_at_most(path, limit, out);

	free(path);
	return ret;
}

static bool has_contents(const struct tree *tree, const char *path,
			 const struct strbuf *contents)
{
	struct strbuf now = STRBUF_INIT;
	bool same = !read_file(tree, path, contents->len, &now) &&
		    strbuf_equal(&now, contents);

	strbuf_release(&now);
	return same;
}

static void keep_contents(const struct tree *tree, size_t nr,
			  const struct stat *st)
{
	struct watched_files *watched = tree->state->watched;
	struct watched_file *file = &watched->file[nr];

	file->contents = xcalloc(1, sizeof(*file->contents));
	strbuf_init(file->contents);
	file->unsure = !S_ISREG(st->st_mode) ||
		       watched->kept_bytes + (size_t)st->st_size >
			       MAX_KEPT_BYTES ||
		       read_file(tree, watched->paths.items.v[nr],
				 (size_t)st->st_size, file->contents) < 0;
	watched->kept_bytes += file->contents->len;
}

/* Note how a file is at the time `now`, and return whether it was so before. */
static bool look_at(const struct tree *tree, size_t nr,
		    const struct timespec *now)
{
	struct watched_files *watched = tree->state->watched;
	struct watched_file *file = &watched->file[nr];
	const char *path = watched->paths.items.v[nr];
	struct stat st;
	bool exists = !fstatat(watched->top, path, &st, AT_SYMLINK_NOFOLLOW);
	uint64_t print = exists ? print_of(&st) : 0;
	bool same = print == file->print && !file->unsure &&
		    (!file->contents ||
		     has_contents(tree, path, file->contents));

	forget_contents(watched, file);
	file->print = print;
	file->unsure = false;
	if (exists && !S_ISDIR(st.st_mode) && !time_is_before(&st.st_ctim, now))
		keep_contents(tree, nr, &st);
	return same;
}

static void add_path(const struct tree *tree, const char *path,
		     const struct timespec *now)
{
	struct watched_files *watched = tree->state->watched;
	size_t known = watched->paths.items.nr;
	size_t nr = strset_add(&watched->paths, path);

	if (nr == known) {
		ARRAY_GROW(watched->file, nr + 1, watched->alloc);
		memset(&watched->file[nr], 0, sizeof(*watched->file));
	}
	(void)look_at(tree, nr, now);
}

static void add_git_files(const struct tree *tree, const struct timespec *now)
{
	for (size_t i = 0; i < ARRAY_SIZE(git_files); i++) {
		char *path = repo_git_path(tree->repo, git_files[i]);

		add_path(tree, path, now);
		free(path);
	}
}

void watch_stop(struct tree *tree)
{
	struct watched_files *watched = tree->state->watched;

	if (!watched)
		return;
	for (size_t i = 0; i < watched->paths.items.nr; i++)
		forget_contents(watched, &watched->file[i]);
	fd_close(&watched->top);
	strset_release(&watched->paths);
	free(watched->file);
	free(watched);
	tree->state->watched = NULL;
}

/* The time of the state directory counts only if the files share its clock. */
static bool shares_clock(const struct tree *tree)
{
	return files_stat(tree, tree->state_dir).st_dev ==
	       files_stat(tree, tree->top).st_dev;
}

int watch_start(struct tree *tree, const struct index_list *tracked)
{
	struct watched_files *watched;
	struct timespec now;

	watch_stop(tree);
	if (files_now(tree, &now) < 0)
		return -1;
	watched = tree->state->watched = xcalloc(1, sizeof(*watched));
	watched->top = open(tree->top, O_RDONLY | O_CLOEXEC);
	if (watched->top < 0 || !shares_clock(tree)) {
		watch_stop(tree);
		return 0;
	}
	add_git_files(tree, &now);
	for (size_t i = 0; i < tracked->nr; i++)
		add_path(tree, tracked->v[i].path, &now);
	return 0;
}

void watch_take_status(struct tree *tree, const struct work_status *status)
{
	struct watched_files *watched = tree->state->watched;

	if (!watched)
		return;
	watched->clean = !status->changes.nr;
	if (!oid_is_set(&watched->commit) && watched->clean)
		watched->commit = status->head;
	if (!oid_equal(&watched->commit, &status->head))
		watch_stop(tree);
}

int watch_take_checkout(struct tree *tree, const struct oid *from,
			const struct oid *to, const struct strvec *paths)
{
	struct watched_files *watched = tree->state->watched;
	struct timespec now;

	if (!watched || !oid_equal(&watched->commit, from)) {
		watch_stop(tree);
		return 0;
	}
	if (files_now(tree, &now) < 0) {
		watch_stop(tree);
		return -1;
	}
	watched->commit = *to;
	add_git_files(tree, &now);
	for (size_t i = 0; i < paths->nr; i++)
		add_path(tree, paths->v[i], &now);
	return 0;
}

static bool sees_no_change(struct tree *tree)
{
	struct watched_files *watched = tree->state->watched;
	struct timespec now;

	if (watched && files_now(tree, &now) < 0)
		watch_stop(tree);
	if (!tree->state->watched)
		return false;
	for (size_t i = 0; i < watched->paths.items.nr; i++) {
		if (!look_at(tree, i, &now))
			watched->clean = false;
	}
	return watched->clean;
}

int subrepo_read_status(struct subrepo *subrepo, struct work_status *status)
{
	struct tree *tree = subrepo->tree;
	const struct oid *detached = &tree->state->detached;
	int ret;

	if (*subrepo->prefix)
		return work_status_read(&subrepo->dir, status);
	if (sees_no_change(tree) &&
	    oid_equal(detached, &tree->state->watched->commit)) {
		status->head = *detached;
		return 0;
	}
	ret = work_status_read(&subrepo->dir, status);
	if (ret < 0 || status->branch)
		watch_stop(tree);
	else
		watch_take_status(tree, status);
	return ret;
}
