#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/undo-journal.h"

/* FAT, the coarsest of file systems, counts in steps of two seconds. */
#define LONGEST_TICK_SECONDS 2.5

struct arena *arena_add(const struct tree *tree)
{
	struct arena *arena = xcalloc(1, sizeof(*arena));

	strbuf_init(&arena->text);
	arena->older = tree->state->arena;
	return tree->state->arena = arena;
}

const char *arena_take(const struct tree *tree, char *text)
{
	if (text)
		strvec_take(&tree->state->strings, text);
	return text;
}

void arena_clear(const struct tree *tree)
{
	struct arena *arena;

	while ((arena = tree->state->arena)) {
		tree->state->arena = arena->older;
		strvec_release(&arena->list);
		strset_release(&arena->set);
		strbuf_release(&arena->text);
		work_status_release(&arena->status);
		free(arena);
	}
	strvec_release(&tree->state->strings);
}

static struct stat stat_following_leading_links(const struct tree *tree,
						const char *path)
{
	char *full = path_join(tree->top, path);
	struct stat st;

	if (lstat(full, &st) < 0)
		memset(&st, 0, sizeof(st));
	free(full);
	return st;
}

size_t files_blocked_at(const struct tree *tree, const char *path)
{
	const char *slash = *path == '/' ? NULL : strchr(path, '/');

	for (; slash; slash = strchr(slash + 1, '/')) {
		char *dir = xstrndup(path, (size_t)(slash - path));
		mode_t mode = stat_following_leading_links(tree, dir).st_mode;

		free(dir);
		if (!S_ISDIR(mode))
			return mode ? (size_t)(slash - path) : 0;
	}
	return 0;
}

struct stat files_stat(const struct tree *tree, const char *path)
{
	struct stat st = stat_following_leading_links(tree, path);

	if (st.st_mode && files_blocked_at(tree, path))
		memset(&st, 0, sizeof(st));
	return st;
}

const char *files_obstacle(const struct tree *tree, const char *path)
{
	size_t blocked = files_blocked_at(tree, path);

	return tempfmt("%.*s", (int)(blocked ? blocked : strlen(path)), path);
}

bool files_is_free(const struct tree *tree, const char *path)
{
	return !files_stat(tree, path).st_mode && !files_blocked_at(tree, path);
}

int files_remove(const struct tree *tree, const char *path)
{
	mode_t mode = files_stat(tree, path).st_mode;
	const char *full = arena_join(tree, tree->top, path);

	if (mode && remove(full) < 0 && !S_ISDIR(mode))
		return error_errno("cannot remove '%s'", full);
	return 0;
}

int files_remove_all(const char *path)
{
	return path_remove(path) ? error_errno("cannot remove '%s'", path) : 0;
}

void files_remove_or_warn(const char *path)
{
	if (path_remove(path) < 0)
		warning_errno("cannot remove all of '%s'", path);
}

bool files_is_plain_dir(const struct tree *tree, const char *path)
{
	return S_ISDIR(files_stat(tree, path).st_mode) &&
	       !files_stat(tree, arena_join(tree, path, ".git")).st_mode;
}

void files_list_children(const struct tree *tree, const char *path,
			 struct strvec *children)
{
	struct strvec names = STRVEC_INIT;

	if (files_is_plain_dir(tree, path))
		(void)dir_list(arena_join(tree, tree->top, path), &names);
	for (size_t i = 0; i < names.nr; i++)
		strvec_take(children, path_join(path, names.v[i]));
	strvec_release(&names);
}

const struct strvec *files_walk(const struct tree *tree, const char *path)
{
	struct strvec *all = arena_list(tree);

	strvec_push(all, path);
	for (size_t i = 0; i < all->nr; i++)
		files_list_children(tree, all->v[i], all);
	return all;
}

void files_remove_empty(const struct tree *tree, const char *path)
{
	const struct strvec *all = files_walk(tree, path);

	for (size_t i = all->nr; i--;) {
		if (files_is_plain_dir(tree, all->v[i]))
			(void)files_remove(tree, all->v[i]);
	}
}

int files_move(const struct tree *tree, const char *from, const char *to)
{
	from = path_temp(tree->top, from);
	to = path_temp(tree->top, to);
	if (path_move(from, to) < 0)
		return error_errno("cannot move '%s' to '%s'", from, to);
	return 0;
}

const char *files_rescue_dir(const struct tree *tree)
{
	/* A linked worktree's own git directory goes when it does. */
	return path_temp(tree->repo ? tree->repo->common_dir : tree->top,
			 "bisectx-rescued");
}

const char *files_rescue_name(const struct tree *tree, const char *path)
{
	const struct tree within = { .top = xstrdup(files_rescue_dir(tree)) };
	struct strbuf *name = strbuf_temp();

	if (*path == '/')
		path = path_basename(path);
	strbuf_addstr(name, path);
	for (unsigned nr = 2; !files_is_free(&within, name->buf); nr++) {
		strbuf_reset(name);
		strbuf_addf(name, "~%u/%s", nr, path);
	}
	free(within.top);
	return path_temp(files_rescue_dir(tree), name->buf);
}

int files_rescue(const struct tree *tree, const char *from, const char *path,
		 const char *what)
{
	const char *to = files_rescue_name(tree, path);

	if (files_move(tree, from, to) < 0)
		return -1;
	warning("'%s' %s; it is saved as '%s'", path, what, to);
	return 0;
}

bool files_first_mention(const struct tree *tree, const char *path)
{
	bool first = !strvec_contains(&tree->state->reported, path);
	int saved = errno;

	if (first)
		strvec_push(&tree->state->reported, path);
	errno = saved;
	return first;
}

int files_sync(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	int ret = fd < 0 || (fsync(fd) < 0 && errno != EINVAL) ? -1 : 0;

	fd_close(&fd);
	return ret;
}

int files_now(const struct tree *tree, struct timespec *now)
{
	struct stat st;

	if (dir_create(tree->state_dir) < 0 ||
	    utimensat(AT_FDCWD, tree->state_dir, NULL, 0) < 0 ||
	    stat(tree->state_dir, &st) < 0)
		return error_errno("cannot touch '%s'", tree->state_dir);
	*now = st.st_mtim;
	return 0;
}

/* make(1) ignores a source whose time equals that of its product. */
int files_next_time(const struct tree *tree, struct timespec *when)
{
	double deadline = clock_now() + LONGEST_TICK_SECONDS;
	struct timespec start;

	if (files_now(tree, &start) < 0)
		return -1;
	while (!files_now(tree, when)) {
		if (time_is_before(&start, when) || clock_now() > deadline)
			return 0;
		if (event_wait(NULL, 0, clock_now() + 0.0005) < 0)
			break;
	}
	return -1;
}

int files_touch(const struct tree *tree, const char *path,
		const struct timespec *when)
{
	const struct timespec times[2] = { *when, *when };
	const char *full = path_temp(tree->top, path);
	int ret = utimensat(AT_FDCWD, full, times, AT_SYMLINK_NOFOLLOW);

	/* Only its owner can choose a file's time. */
	if (ret < 0 && errno == EPERM)
		ret = utimensat(AT_FDCWD, full, NULL, AT_SYMLINK_NOFOLLOW);
	if (!ret || errno == ENOENT || errno == ENOTDIR || errno == EACCES)
		return 0;
	return error_errno("cannot touch '%s'", full);
}

int files_renew(const struct tree *tree, const char *path)
{
	struct timespec now;

	return files_next_time(tree, &now) ? -1 : files_touch(tree, path, &now);
}

uint64_t files_nanoseconds(const struct timespec *time)
{
	return (uint64_t)time->tv_sec * NANOSECONDS + (uint64_t)time->tv_nsec;
}

/* Bytes 8 to 11 of a ".pyc" are its source's time in seconds, lowest first. */
static bool is_compiled_at(const char *path, time_t second)
{
	struct strbuf code = STRBUF_INIT;
	bool same = !file_read(path, &code) && code.len >= 12;

	for (size_t i = 0; same && i < 4; i++)
		same = (uint8_t)code.buf[8 + i] == (uint8_t)(second >> 8 * i);
	strbuf_release(&code);
	return same;
}

void files_forget_bytecode(const struct tree *tree, const char *path)
{
	const char *name = path_basename(path), *cache;
	struct strvec cached = STRVEC_INIT;
	time_t second;

	if (!has_suffix(path, ".py"))
		return;
	cache = path_temp(tree->top,
			  tempfmt("%.*s__pycache__", (int)(name - path), path));
	second = stat_following_leading_links(tree, path).st_mtime;
	if (second && files_stat(tree, cache).st_mtime >= second)
		(void)dir_list_paths(cache, &cached);
	for (size_t i = 0; i < cached.nr; i++) {
		if (!strncmp(path_basename(cached.v[i]), name,
			     strlen(name) - strlen("py")) &&
		    is_compiled_at(cached.v[i], second))
			(void)unlink(cached.v[i]);
	}
	strvec_release(&cached);
}

const char *files_clear_scratch(const struct tree *tree)
{
	const char *scratch = arena_join(tree, tree->state_dir, "scratch");

	if (!path_remove(scratch) && !dir_create(scratch))
		return scratch;
	error_errno("cannot make '%s'", scratch);
	return NULL;
}

void paths_add_leading(struct strset *set, const char *path)
{
	char *copy = xstrdup(path);
	char *slash = *copy == '/' ? NULL : strchr(copy, '/');

	for (; slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		strset_add(set, copy);
		*slash = '/';
	}
	free(copy);
}

void paths_add_with_leading(struct strset *set, const char *path)
{
	paths_add_leading(set, path);
	strset_add(set, path);
}

bool paths_cover(const struct strset *set, const char *path)
{
	char *copy = xstrdup(path), *slash;
	bool found;

	while (!(found = strset_contains(set, copy)) &&
	       (slash = strrchr(copy, '/')))
		*slash = '\0';
	free(copy);
	return found;
}

void paths_add_all(struct strset *set, const struct strvec *paths)
{
	for (size_t i = 0; i < paths->nr; i++)
		strset_add(set, paths->v[i]);
}

struct strset *paths_set(const struct tree *tree, const struct strvec *paths)
{
	struct strset *set = arena_set(tree);

	paths_add_all(set, paths);
	return set;
}

struct strset *paths_of(const struct tree *tree, const struct changes *changes)
{
	struct strset *set = arena_set(tree);

	for (size_t i = 0; i < changes->nr; i++)
		strset_add(set, changes->v[i].path);
	return set;
}

void files_remove_state_dirs(const struct tree *tree)
{
	(void)path_remove(path_temp(tree->state_dir, "scratch"));
	repo_stop_writer(tree->repo);
	(void)remove(path_temp(tree->state_dir, "running/next"));
	(void)remove(path_temp(tree->state_dir, "running"));
	(void)remove(path_temp(tree->state_dir, "saved"));
}

int tree_create_ignored_dir(const char *path)
{
	static const char rule[] = "*\n";
	const char *ignore = path_temp(path, ".gitignore");
	struct stat st;
	int ret = dir_create(path);

	/* A crash or a full disk can have left it empty. */
	if (!ret && (lstat(ignore, &st) < 0 || !st.st_size))
		ret = file_write(ignore, rule, strlen(rule), 0666);
	return ret;
}
