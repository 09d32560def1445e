#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/message.h"
#include "base/units.h"
#include "session/worker-client.h"

/*
 * A worker that is called off stops its steps, runs the "always" ones and
 * undoes its edits. A launcher that gets TERM may kill it before it has.
 */
#define LAUNCHER_GRACE (2 * GROUP_GRACE_SECONDS)
#define CLEAN_UP_SECONDS 60
#define HURRIED_SECONDS 3

static const char *program_name = "git-bisectx";
static char *program;

void remote_set_program(const char *argv0)
{
	program_name = argv0;
	/* The current directory may be gone by the time that it is needed. */
	if (strchr(argv0, '/'))
		program = path_absolute(argv0);
}

static int find_program(void)
{
	char *found = program ? NULL : process_find_program(program_name);

	if (found)
		program = path_absolute(found);
	free(found);
	return program ? 0 :
			 error("cannot find '%s' to start a worker",
			       program_name);
}

static void forget_record(struct remote *remote)
{
	ledger_release(&remote->record);
	xstrset(&remote->record_path, NULL);
}

/*
 * The record is made here, empty: NFS remembers for up to a minute that a file
 * was missing, but looks again at one that exists whenever it is opened.
 */
static int open_record(struct remote *remote, uint64_t serial)
{
	forget_record(remote);
	remote->record_path = errand_record_path(remote->dir, serial);
	if (path_remove(remote->record_path) < 0 ||
	    dir_create(remote->dir) < 0 ||
	    file_write(remote->record_path, "", 0, 0666) < 0)
		return error_errno("cannot write '%s'", remote->record_path);
	return ledger_open(&remote->record, remote->record_path);
}

static int spawn(struct remote *remote, struct tree *tree, const char *top,
		 const char *launcher)
{
	struct process *process = &remote->process;

	process_init(process);
	if (launcher) {
		strvec_pushl(&process->args, "sh", "-c", NULL);
		strvec_pushf(&process->args, "%s \"$@\"", launcher);
		strvec_push(&process->args, "launcher");
	}
	strvec_pushl(&process->args, program, "worker", remote->errand_path,
		     NULL);
	process->dir = top;
	process->in = process->out = process->err = STREAM_PIPE;
	process->own_group = true;
	if (tree_watch_group(tree, process) < 0)
		return -1;
	if (process_start(process) < 0)
		return error_errno("cannot start a worker");
	remote->alive = true;
	if (fd_set_nonblocking(process->out_pipe) < 0 ||
	    fd_set_nonblocking(process->err_pipe) < 0)
		return error_errno("cannot listen to a worker");
	return 0;
}

int remote_start(struct remote *remote, struct tree *tree,
		 const struct errand *errand, const char *launcher)
{
	int ret;

	remote_release(remote);
	remote->launched = launcher;
	remote->term_at = remote->kill_at = NO_DEADLINE;
	remote->dir = errand_dir(tree->state_dir);
	remote->errand_path = errand_path(remote->dir, errand->serial);
	if (find_program() < 0 || open_record(remote, errand->serial) < 0 ||
	    errand_write(remote->errand_path, errand) < 0)
		return -1;
	ret = spawn(remote, tree, errand->top, launcher);
	if (!remote->alive)
		process_release(&remote->process);
	return ret;
}

int remote_repeat(struct remote *remote, uint64_t serial)
{
	char *order = xstrfmt("%" PRIu64 "\n", serial);
	int ret = open_record(remote, serial);

	if (!ret &&
	    fd_write_all(remote->process.in_pipe, order, strlen(order)) < 0)
		remote_dismiss(remote, false);
	free(order);
	return ret;
}

void remote_watch(const struct remote *remote, struct pollfd *fds)
{
	fds[0].fd = remote->alive ? remote->process.out_pipe : -1;
	fds[1].fd = remote->alive ? remote->process.err_pipe : -1;
	fds[0].events = fds[1].events = POLLIN;
}

/* Read what is there, up to a bound, so that one worker cannot hog us. */
static void drain(int *fd, bool pass_on)
{
	const int most_reads = 16;
	struct strbuf text = STRBUF_INIT;
	ssize_t got = 1;

	for (int i = 0; *fd >= 0 && got > 0 && i < most_reads; i++)
		got = fd_read_some(*fd, &text);
	if (!got || (got < 0 && errno != EAGAIN))
		fd_close(fd);
	if (pass_on && text.len)
		message_write(text.buf, text.len);
	strbuf_release(&text);
}

/* A worker ends its own steps and lets its git finish, so only it is told. */
static void ask_to_end(const struct remote *remote)
{
	if (remote->launched)
		group_ask_to_end(remote->process.pid);
	else
		kill(remote->process.pid, SIGTERM);
}

static void press(struct remote *remote)
{
	double now = clock_now();

	/* Asked again, it is in a hurry too. */
	if (event_stop_is_urgent() && remote->kill_at > now + HURRIED_SECONDS) {
		remote->term_at = now;
		remote->kill_at = now + HURRIED_SECONDS;
	}
	if (now >= remote->term_at) {
		ask_to_end(remote);
		remote->term_at = NO_DEADLINE;
	}
	if (now >= remote->kill_at)
		group_await_end(remote->process.pid, &remote->process, 0, NULL,
				NULL);
}

static int reap(struct remote *remote, struct tree *tree)
{
	struct process *process = &remote->process;

	/* A launcher's shell can end before the launcher has. */
	group_end(process->pid, process);
	process_release(process);
	remote->alive = false;
	return tree_forget_group(tree, process->pid);
}

static int refuse_terminal(struct remote *remote)
{
	group_ask_to_end(remote->process.pid);
	remote_dismiss(remote, true);
	error("%s wants the terminal, which no worker can have",
	      remote->launched ? "the launcher" : "git");
	hint("if it asks for a password, give that beforehand, as with 'ssh-add'");
	return -1;
}

int remote_poll(struct remote *remote, struct tree *tree,
		const struct probe_entry **run)
{
	struct process *process = &remote->process;
	int ret = 0;

	if (remote->alive) {
		bool ended = process_has_ended(process);

		drain(&process->out_pipe, false);
		drain(&process->err_pipe, !remote->called_off);
		if (ended)
			ret = reap(remote, tree);
		else if (!remote->called_off &&
			 group_wants_terminal(process->pid))
			ret = refuse_terminal(remote);
		else
			press(remote);
	}
	if (!ret && remote->record_path)
		ret = ledger_follow(&remote->record);
	remote->has_begun |= remote->record.probe_nr > 0;
	*run = remote->record.probe_nr ? remote->record.probe : NULL;
	return ret;
}

/*
 * The record may hold more than we have read. A worker looks for its errand
 * after it has begun the record, so with the errand gone this cannot be late.
 */
static bool may_have_begun(const struct remote *remote)
{
	struct strbuf text = STRBUF_INIT;
	bool begun = remote->has_begun ||
		     (!file_read(remote->record_path, &text) && text.len);

	strbuf_release(&text);
	return begun;
}

void remote_dismiss(struct remote *remote, bool now)
{
	bool gently;

	if (!remote->alive || remote->called_off)
		return;
	fd_close(&remote->process.in_pipe);
	if (!now)
		return;
	remote->called_off = true;
	(void)path_remove(remote->errand_path);
	gently = remote->launched && may_have_begun(remote);
	remote->term_at = clock_now() + (gently ? LAUNCHER_GRACE : 0);
	remote->kill_at = remote->term_at + CLEAN_UP_SECONDS;
	press(remote);
}

int remote_await_end(struct remote *remote, struct tree *tree)
{
	const struct probe_entry *run;
	int ret = remote_poll(remote, tree, &run);

	while (remote->alive) {
		struct pollfd fds[2];

		remote_watch(remote, fds);
		if (event_wait(fds, ARRAY_SIZE(fds), clock_now() + 0.2) < 0 ||
		    remote_poll(remote, tree, &run) < 0)
			ret = -1;
	}
	return ret;
}

void remote_release(struct remote *remote)
{
	if (remote->alive)
		BUG("a worker was forgotten while it ran");
	if (remote->errand_path)
		(void)path_remove(remote->errand_path);
	forget_record(remote);
	free(remote->dir);
	free(remote->errand_path);
	memset(remote, 0, sizeof(*remote));
}
