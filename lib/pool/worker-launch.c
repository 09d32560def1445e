#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/units.h"
#include "pool/worker-launch.h"
#include "store/answers.h"

/*
 * A worker that is cancelled stops its steps, runs the "always" ones and
 * undoes its edits. A launcher that gets TERM may kill it before it has.
 */
#define LAUNCHER_GRACE (2 * GROUP_GRACE_SECONDS)
#define CLEAN_UP_SECONDS 60
#define HURRIED_SECONDS 3

static const char *program_name = "git-bisectx";
static char *program;

void worker_client_set_program(const char *argv0)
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

/*
 * The record is made here, empty: NFS remembers for up to a minute that a file
 * was missing, but looks again at one that exists whenever it is opened.
 */
static int open_record(struct worker_client *client, uint64_t serial)
{
	search_journal_release(&client->record);
	free(client->record_path);
	client->record_path = worker_request_record_path(client->dir, serial);
	if (path_remove(client->record_path) < 0 ||
	    dir_create(client->dir) < 0 ||
	    file_write(client->record_path, "", 0, 0666) < 0)
		return error_errno("cannot write '%s'", client->record_path);
	return search_journal_open(&client->record, client->record_path);
}

static int spawn(struct worker_client *client, struct tree *tree,
		 const char *top, const char *launcher)
{
	struct process *process = &client->process;

	process_init(process);
	if (launcher) {
		strvec_pushl(&process->args, "sh", "-c", NULL);
		strvec_pushf(&process->args, "%s \"$@\"", launcher);
		strvec_push(&process->args, "launcher");
	}
	strvec_pushl(&process->args, program, "worker", client->request_path,
		     NULL);
	process->dir = top;
	process->in = process->out = process->err = STREAM_PIPE;
	process->own_group = true;
	if (tree_watch_group(tree, process) < 0)
		return -1;
	if (process_start(process) < 0)
		return error_errno("cannot start a worker");
	client->alive = true;
	if (fd_set_nonblocking(process->out_pipe) < 0 ||
	    fd_set_nonblocking(process->err_pipe) < 0)
		return error_errno("cannot listen to a worker");
	return 0;
}

int worker_client_start(struct worker_client *client, struct tree *tree,
			const struct worker_request *request,
			const char *launcher)
{
	int ret;

	worker_client_release(client);
	client->launched = launcher;
	client->term_at = client->kill_at = NO_DEADLINE;
	client->dir = worker_request_dir(tree->state_dir);
	client->request_path = request_path(client->dir, request->serial);
	if (find_program() < 0 || open_record(client, request->serial) < 0 ||
	    worker_request_write(client->request_path, request) < 0)
		return -1;
	ret = spawn(client, tree, request->top, launcher);
	if (!client->alive)
		process_release(&client->process);
	return ret;
}

int worker_client_repeat(struct worker_client *client, uint64_t serial,
			 const struct test_request *tests)
{
	struct strbuf order = STRBUF_INIT;
	int ret = open_record(client, serial);

	worker_request_format_repeat(&order, serial, tests);
	if (!ret &&
	    fd_write_all(client->process.in_pipe, order.buf, order.len) < 0)
		worker_client_dismiss(client, false);
	strbuf_release(&order);
	return ret;
}

void worker_client_watch(const struct worker_client *client, struct pollfd *fds)
{
	fds[0].fd = client->alive ? client->process.out_pipe : -1;
	fds[1].fd = client->alive ? client->process.err_pipe : -1;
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

static void enforce_deadlines(struct worker_client *client)
{
	double now = clock_now();

	/* Asked again, it is in a hurry too. */
	if (event_stop_is_urgent() && client->kill_at > now + HURRIED_SECONDS) {
		client->term_at = now;
		client->kill_at = now + HURRIED_SECONDS;
	}
	if (now >= client->term_at) {
		/* A worker ends its own steps and lets its git finish. */
		if (client->launched)
			group_ask_to_end(client->process.pid);
		else
			kill(client->process.pid, SIGTERM);
		client->term_at = NO_DEADLINE;
	}
	if (now >= client->kill_at)
		group_await_end(client->process.pid, &client->process, 0, NULL,
				NULL);
}

static int refuse_terminal(struct worker_client *client)
{
	group_ask_to_end(client->process.pid);
	worker_client_dismiss(client, true);
	error("%s wants the terminal, which no worker can have",
	      client->launched ? "the launcher" : "git");
	hint("if it asks for a password, give that beforehand, as with 'ssh-add'");
	return -1;
}

int worker_client_poll(struct worker_client *client, struct tree *tree,
		       const struct probe_entry **run)
{
	struct process *process = &client->process;
	bool stopped = false;
	int ret = 0;

	if (client->alive) {
		bool ended = process_has_ended(process);

		drain(&process->out_pipe, false);
		drain(&process->err_pipe, !client->cancelled);
		if (ended) {
			/* A launcher's shell can end before the launcher. */
			group_end(process->pid, process);
			process_release(process);
			client->alive = false;
			ret = tree_forget_group(tree, process->pid);
		} else if (!client->cancelled &&
			   group_wants_terminal(process->pid)) {
			stopped = true;
		} else {
			enforce_deadlines(client);
		}
	}
	if (!ret && client->record_path)
		ret = search_journal_follow(&client->record);
	client->has_begun |= client->record.probe_nr > 0;
	*run = client->record.probe_nr ? client->record.probe : NULL;
	/* For an "ask" step, the pool lends it. */
	if (!ret && stopped && !(*run && probe_waiting_step(&(*run)->result)))
		ret = refuse_terminal(client);
	return ret;
}

/*
 * The record may hold more than we have read. A worker looks for its request
 * after it has begun the record, so with the request gone this cannot be late.
 */
static bool may_have_begun(const struct worker_client *client)
{
	struct strbuf *text = strbuf_temp();

	return client->has_begun ||
	       (!file_read(client->record_path, text) && text->len);
}

void worker_client_dismiss(struct worker_client *client, bool now)
{
	bool gently;

	if (!client->alive || client->cancelled)
		return;
	fd_close(&client->process.in_pipe);
	if (!now)
		return;
	client->cancelled = true;
	(void)path_remove(client->request_path);
	gently = client->launched && may_have_begun(client);
	client->term_at = clock_now() + (gently ? LAUNCHER_GRACE : 0);
	client->kill_at = client->term_at + CLEAN_UP_SECONDS;
	enforce_deadlines(client);
}

int worker_client_end(struct worker_client *client, struct tree *tree)
{
	const struct probe_entry *run;
	int ret;

	worker_client_dismiss(client, false);
	ret = worker_client_poll(client, tree, &run);
	while (client->alive) {
		struct pollfd fds[2];

		worker_client_watch(client, fds);
		if (event_wait(fds, ARRAY_SIZE(fds), clock_now() + 0.2) < 0 ||
		    worker_client_poll(client, tree, &run) < 0)
			ret = -1;
	}
	return ret;
}

void worker_client_release(struct worker_client *client)
{
	if (client->alive)
		BUG("a worker was forgotten while it ran");
	if (client->request_path)
		(void)path_remove(client->request_path);
	search_journal_release(&client->record);
	free(client->record_path);
	free(client->dir);
	free(client->request_path);
	memset(client, 0, sizeof(*client));
}
