#include "base/compat.h"
#include "base/event.h"
#include "base/process-group.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/orphans.h"

/* Git takes its locks within this time of starting. */
#define LOCKING_SECONDS 5

/* For a git that lives, such as an editor's, to release a lock. */
#define WATCH_SECONDS 1

/* What a git may lock. */
enum lock_kind {
	LOCKS_MARKS = 1,
	LOCKS_REFS = 2, /* HEAD, the stash and the like */
	LOCKS_INDEX = 4,
};

/* Where git puts locks: the files in `dir` whose names start with `prefix`. */
static const struct place {
	const char *dir, *prefix;
	bool common; /* to all work trees */
	unsigned kinds;
} places[] = {
	{ ".", "BISECT_", false, LOCKS_MARKS },
	{ "refs/bisect", "", false, LOCKS_MARKS },
	{ "reftable", "", false, LOCKS_MARKS | LOCKS_REFS },
	{ "reftable", "", true, LOCKS_MARKS | LOCKS_REFS },
	{ ".", "packed-refs.", true, LOCKS_MARKS | LOCKS_REFS },
	{ ".", "index.", false, LOCKS_INDEX },
	{ ".", "HEAD.", false, LOCKS_REFS },
	{ ".", "AUTO_MERGE.", false, LOCKS_REFS },
	{ ".", "MERGE_", false, LOCKS_REFS },
	{ "refs", "stash.", true, LOCKS_REFS },
	{ "refs/autostash", "bisectx-", true, LOCKS_REFS },
};

/* The commands that we run in a work tree. Any other takes none of those. */
static const struct {
	const char *command;
	unsigned kinds;
} lockers[] = {
	{ "add", LOCKS_INDEX },
	{ "bisect", LOCKS_MARKS },
	{ "checkout", LOCKS_INDEX | LOCKS_REFS },
	{ "checkout-index", LOCKS_INDEX },
	{ "read-tree", LOCKS_INDEX },
	{ "stash", LOCKS_REFS },
	{ "symbolic-ref", LOCKS_REFS },
	{ "update-index", LOCKS_INDEX },
	{ "update-ref", LOCKS_MARKS | LOCKS_REFS },
};

static unsigned locks_of(const char *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(lockers); i++) {
		if (!strcmp(lockers[i].command, command))
			return lockers[i].kinds;
	}
	return 0;
}

bool git_takes_locks(const char *command)
{
	return locks_of(command);
}

/*
 * A lock is a killed git's only if it dates from between its `start` and the
 * `end` of its trace, and nobody releases it before the `deadline`.
 */
static bool is_left(const char *path, const struct stat *start,
		    const struct stat *end, double deadline)
{
	struct stat st;

	do {
		if (lstat(path, &st) < 0 ||
		    time_is_before(&st.st_mtim, &start->st_mtim) ||
		    st.st_mtime > end->st_mtime + LOCKING_SECONDS)
			return false;
	} while (clock_now() < deadline && poll(NULL, 0, 10) < 1);
	return true;
}

/* `git` is its git directory, its common directory and its command. */
static void remove_locks(char *const *git, const struct stat *start,
			 const struct stat *end)
{
	double deadline = clock_now() + WATCH_SECONDS;
	unsigned kinds = locks_of(git[2]);
	struct stat index;

	/* A git locks the index once: a lock on a new one is another's. */
	if (!lstat(path_temp(git[0], "index"), &index) &&
	    time_is_before(&start->st_mtim, &index.st_mtim))
		kinds &= ~(unsigned)LOCKS_INDEX;
	for (const struct place *place = places;
	     place < places + ARRAY_SIZE(places); place++) {
		struct strvec paths = STRVEC_INIT;

		if (place->kinds & kinds)
			(void)dir_list_paths(
				path_temp(git[place->common], place->dir),
				&paths);
		for (size_t i = 0; i < paths.nr; i++) {
			const char *path = paths.v[i],
				   *name = path_basename(path);

			if (after_prefix(name, place->prefix) &&
			    (has_suffix(name, ".lock") ||
			     !strcmp(name, "packed-refs.new")) &&
			    is_left(path, start, end, deadline) &&
			    unlink(path) < 0)
				warning_errno("cannot remove '%s'", path);
		}
		strvec_release(&paths);
	}
}

/* Shell scripts use descriptors 0 to 9 for their own redirections. */
#define LOWEST_FIFO_FD 10

/* For the next child process: our end of its FIFO, or -1; and where that is. */
static int next_fifo = -1;
static const char *next_state_dir;

static const char *running_path(const char *state_dir, const char *name)
{
	return tempfmt("%s/running/%s", state_dir, name);
}

static const char *process_path(const char *state_dir, const char *kind,
				pid_t id)
{
	return tempfmt("%s/running/%s-%ld-%ld", state_dir, kind, (long)id,
		       (long)getsid(0));
}

static bool is_held(const char *fifo)
{
	int fd = open(fifo, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
	bool held = fd >= 0;

	fd_close(&fd);
	return held;
}

static bool is_spare(const char *path)
{
	struct stat st;

	return !lstat(path, &st) && S_ISFIFO(st.st_mode) && !is_held(path);
}

static int open_fifo(const char *path)
{
	int fd, moved;

	if (!is_spare(path) && mkfifo(path, 0600) < 0 &&
	    (dir_create_leading(path) < 0 || path_remove(path) < 0 ||
	     mkfifo(path, 0600) < 0))
		return -1;
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return -1;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_FIFO_FD);
	fd_close(&fd);
	return moved;
}

static int name_fifo(const struct process *process, void *unused UNUSED)
{
	const char *path = process_path(next_state_dir,
					process->own_group ? "group" : "git",
					process->pid);
	int ret = rename(running_path(next_state_dir, "next"), path);

	fd_close(&next_fifo);
	return ret < 0 ? error_errno("cannot write '%s'", path) : 0;
}

static bool lacks_fifos(int cause)
{
#if EOPNOTSUPP != ENOTSUP
	if (cause == EOPNOTSUPP)
		return true;
#endif
	return cause == EPERM || cause == ENOTSUP || cause == ENOSYS;
}

int orphans_watch(const char *state_dir, struct process *process)
{
	const char *draft = running_path(state_dir, "next");

	fd_close(&next_fifo);
	process->inherit = next_fifo = open_fifo(draft);
	process->announce = next_fifo < 0 ? NULL : name_fifo;
	next_state_dir = state_dir;
	/* On a file system without FIFOs, we must do without. */
	if (next_fifo < 0 && !lacks_fifos(errno))
		return error_errno("cannot make '%s'", draft);
	return 0;
}

/* Keep its FIFO as the next one: a rename costs less than a new file. */
int orphans_forget_group(const char *state_dir, pid_t group)
{
	const char *path = process_path(state_dir, "group", group);

	if (rename(path, running_path(state_dir, "next")) < 0 &&
	    path_remove(path) < 0)
		return error_errno("cannot remove '%s'", path);
	return 0;
}

/* "git-dir" dates from git's start, and has the words for remove_locks(). */
int orphans_watch_git(const struct work_tree *dir, const char *command,
		      struct process *git)
{
	const char *path = running_path(dir->state_dir, "git-dir");
	const char *trace = running_path(dir->state_dir, "git-trace");
	struct strbuf *words = strbuf_temp();
	bool paused = git->pid > 0 && !git->ended;

	if (!paused && orphans_watch(dir->state_dir, git) < 0)
		return -1;
	if (dir->index || !locks_of(command))
		return 0;
	if (!paused)
		strvec_pushl(&git->env, tempfmt("GIT_TRACE2=%s", trace),
			     "GIT_TRACE2_BRIEF=1", NULL);
	else if (!rename(process_path(dir->state_dir, "trace", git->pid),
			 trace))
		(void)utimensat(AT_FDCWD, trace, NULL, 0);
	strbuf_addf(words, "%s%c%s%c%s", dir->repo->git_dir, 0,
		    dir->repo->common_dir, 0, command);
	if (file_write(path, words->buf, words->len, 0666) < 0)
		return error_errno("cannot write '%s'", path);
	return 0;
}

void orphans_pause_git(const char *state_dir, const struct process *git)
{
	(void)rename(running_path(state_dir, "git-trace"),
		     process_path(state_dir, "trace", git->pid));
	(void)unlink(running_path(state_dir, "git-dir"));
}

/* Split a file; one that cannot be read is empty. */
static void read_items(const char *path, char separator, struct strvec *items)
{
	struct strbuf *text = strbuf_temp();

	if (!file_read(path, text))
		strvec_split(items, text->buf, text->len, separator);
}

/* Git removes its locks at exit and on most signals, and traces both. */
static void clear_after_git(const char *state_dir)
{
	const char *where = running_path(state_dir, "git-dir");
	const char *trace = running_path(state_dir, "git-trace");
	struct strvec lines = STRVEC_INIT, git = STRVEC_INIT;
	struct stat start, end;
	int killed = 0;

	read_items(trace, '\n', &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		killed += !!after_prefix(lines.v[i], "start ");
		killed -= after_prefix(lines.v[i], "atexit ") ||
			  after_prefix(lines.v[i], "signal ");
	}
	read_items(where, '\0', &git);
	if (killed > 0 && git.nr == 3 && !stat(where, &start) &&
	    !stat(trace, &end))
		remove_locks(git.v, &start, &end);
	strvec_release(&lines);
	strvec_release(&git);
}

void orphans_forget_git(const char *state_dir, const struct process *git)
{
	if (git->status)
		clear_after_git(state_dir);
	(void)unlink(running_path(state_dir, "git-trace"));
	(void)unlink(running_path(state_dir, "git-dir"));
	(void)unlink(process_path(state_dir, "git", git->pid));
	(void)unlink(process_path(state_dir, "trace", git->pid));
}

/* The id in "<prefix><id>-<session>" if that process may still run, else 0. */
static pid_t running_id(const char *fifo, const char *prefix)
{
	const char *text = after_prefix(path_basename(fifo), prefix);
	char *end;
	pid_t id, session;

	if (!text || !is_held(fifo))
		return 0;
	id = (pid_t)strtol(text, &end, 10);
	if (id <= 1 || *end != '-' || id == getpgrp())
		return 0;
	/* A daemon can leave its group and yet hold the FIFO. */
	session = getsid(id);
	return session < 0 || session == strtol(end + 1, NULL, 10) ? id : 0;
}

static int await_git(const char *fifo)
{
	double note_time = clock_now() + 1;
	pid_t git;

	while ((git = running_id(fifo, "git-")) && !kill(git, 0)) {
		if (clock_now() > note_time) {
			note("waiting for git (process %ld), which an earlier command started",
			     (long)git);
			note_time = NO_DEADLINE;
		}
		if (event_stop_signal())
			return error("git (process %ld) is still at work",
				     (long)git);
		if (event_wait(NULL, 0, clock_now() + 0.01) < 0)
			return -1;
	}
	return 0;
}

static void end_groups(const struct strvec *fifos)
{
	pid_t *groups = xcalloc(fifos->nr, sizeof(*groups));
	double deadline = clock_now() + GROUP_GRACE_SECONDS;

	for (size_t i = 0; i < fifos->nr; i++) {
		groups[i] = running_id(fifos->v[i], "group-");
		if (groups[i])
			group_ask_to_end(groups[i]);
	}
	for (size_t i = 0; i < fifos->nr; i++) {
		if (groups[i])
			group_await_end(groups[i], NULL, deadline, NULL, NULL);
	}
	free(groups);
}

int orphans_end(const char *state_dir)
{
	struct strvec fifos = STRVEC_INIT;
	char *dir = path_join(state_dir, "running");
	int ret = 0;

	if (dir_list_paths(dir, &fifos) < 0)
		ret = error_errno("cannot read '%s'", dir);
	end_groups(&fifos);
	for (size_t i = 0; !ret && i < fifos.nr; i++)
		ret = await_git(fifos.v[i]);
	if (!ret && fifos.nr)
		clear_after_git(state_dir);
	if (!ret && path_remove(dir) < 0)
		ret = error_errno("cannot remove '%s'", dir);
	strvec_release(&fifos);
	free(dir);
	return ret;
}
