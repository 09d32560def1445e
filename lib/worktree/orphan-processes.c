#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/text.h"
#include "base/units.h"
#include "git/lock-files.h"
#include "worktree/worktree-internal.h"

/* Shell scripts use descriptors 0 to 9 for their own redirections. */
#define LOWEST_FIFO_FD 10

static const char *running_path(const char *state_dir, const char *name)
{
	return tempfmt("%s/running/%s", state_dir, name);
}

static const char *fifo_path(const struct tree *tree, const char *kind,
			     pid_t id)
{
	return tempfmt("%s/running/%s-%ld-%ld", tree->state_dir, kind, (long)id,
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

static int name_fifo(const struct process *process, void *data)
{
	struct tree *tree = data;
	const char *path = fifo_path(tree, process->own_group ? "group" : "git",
				     process->pid);
	int ret = rename(running_path(tree->state_dir, "next"), path);

	fd_close(&tree->state->fifo);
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

static int attach_fifo(struct tree *tree, struct process *process)
{
	const char *draft = running_path(tree->state_dir, "next");

	fd_close(&tree->state->fifo);
	process->inherit = tree->state->fifo = open_fifo(draft);
	process->announce = process->inherit < 0 ? NULL : name_fifo;
	process->announce_data = tree;
	/* On a file system without FIFOs, we must do without. */
	if (process->inherit < 0 && !lacks_fifos(errno))
		return error_errno("cannot make '%s'", draft);
	return 0;
}

/* Keep it as the next one: a rename costs less than a new file. */
static int remove_fifo(const struct tree *tree, const char *kind, pid_t id)
{
	const char *path = fifo_path(tree, kind, id);
	const char *next = running_path(tree->state_dir, "next");

	return rename(path, next) ? files_remove_all(path) : 0;
}

int tree_watch_group(struct tree *tree, struct process *process)
{
	process->own_group = true;
	return attach_fifo(tree, process);
}

int tree_forget_group(struct tree *tree, pid_t group)
{
	return remove_fifo(tree, "group", group);
}

/*
 * Git removes its locks at exit and on most signals, and traces both. If it did
 * neither, return its subcommand or "", to be freed; else NULL.
 */
static char *killed_command(const struct strvec *trace)
{
	const char *name = NULL;
	size_t started = 0, ended = 0;

	for (size_t i = 0; i < trace->nr; i++) {
		started += !!after_prefix(trace->v[i], "start ");
		ended += after_prefix(trace->v[i], "atexit ") ||
			 after_prefix(trace->v[i], "signal ");
		if (!name)
			name = after_prefix(trace->v[i], "cmd_name ");
	}
	if (started <= ended)
		return NULL;
	return name ? xstrndup(name, strcspn(name, " ")) : xstrdup("");
}

/*
 * Remove the locks of a git that was killed. "git-trace" is its trace.
 * "git-dir" dates from its start, and holds the git directory, a NUL and the
 * common directory.
 */
static void clear_after_git(const char *state_dir, bool may_be_killed)
{
	const char *where = running_path(state_dir, "git-dir");
	const char *trace = running_path(state_dir, "git-trace");
	struct strbuf git_dir = STRBUF_INIT, text = STRBUF_INIT;
	struct strvec lines = STRVEC_INIT;
	struct stat start, end;
	char *command;

	if (may_be_killed && !file_read(trace, &text))
		strvec_split(&lines, text.buf, text.len, '\n');
	command = killed_command(&lines);
	if (command && !file_read(where, &git_dir) && !stat(where, &start) &&
	    !stat(trace, &end)) {
		size_t len = strlen(git_dir.buf);

		locks_remove(git_dir.buf,
			     git_dir.buf + (len < git_dir.len ? len + 1 : 0),
			     command, &start.st_mtim, end.st_mtime);
	}
	(void)unlink(running_path(state_dir, "git-trace"));
	(void)unlink(running_path(state_dir, "git-dir"));
	free(command);
	strvec_release(&lines);
	strbuf_release(&text);
	strbuf_release(&git_dir);
}

static int before_git(const struct work_tree *dir, struct process *git)
{
	struct tree *tree = dir->data;
	const struct repo *repo = dir->repo;
	struct strbuf dirs = STRBUF_INIT;
	const char *where = running_path(tree->state_dir, "git-dir");
	int ret = attach_fifo(tree, git);

	if (!ret && !dir->index && !dir->runs_hook) {
		strbuf_add(&dirs, repo->git_dir, strlen(repo->git_dir) + 1);
		strbuf_addstr(&dirs, repo->common_dir);
		if (file_write(where, dirs.buf, dirs.len, 0666) < 0)
			ret = error_errno("cannot write '%s'", where);
		strvec_pushf(&git->env, "GIT_TRACE2=%s/running/git-trace",
			     tree->state_dir);
		strvec_push(&git->env, "GIT_TRACE2_BRIEF=1");
	}
	strbuf_release(&dirs);
	return ret;
}

static void after_git(const struct work_tree *dir, const struct process *git)
{
	struct tree *tree = dir->data;

	clear_after_git(tree->state_dir, git->signal != 0);
	(void)remove_fifo(tree, "git", git->pid);
}

void orphans_watch_git(struct tree *tree, struct repo *repo,
		       struct work_tree *dir)
{
	*dir = (struct work_tree){ repo, NULL, before_git, after_git, tree };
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
		clear_after_git(state_dir, true);
	if (!ret)
		ret = files_remove_all(dir);
	strvec_release(&fifos);
	free(dir);
	return ret;
}
