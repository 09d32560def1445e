#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "base/units.h"
#include "pool/pool-internal.h"
#include "store/answers.h"
#include "store/paths.h"

/* A launcher need not pass on a worker's stdout, so records are also polled. */
#define POLL_SECONDS 0.1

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

int pool_workers_recover(struct pool *pool)
{
	struct search_journal *journal = &pool->session->journal, record;
	int ret = 0;

	if (journal->in_memory || !path_exists(pool->requests))
		return 0;
	for (size_t i = 0; !ret && i < journal->probe_nr; i++) {
		if (journal->probe[i].ended)
			continue;
		ret = search_journal_open(
			&record, worker_record_path(pool->requests, i + 1));
		if (!ret && record.probe_nr &&
		    probe_entry_counts(record.probe) &&
		    oid_equal(&record.probe->start.commit,
			      &journal->probe[i].start.commit))
			ret = search_journal_put_verdict(
				journal, i + 1, &record.probe->result, NULL,
				session_elapsed(pool->session));
		search_journal_release(&record);
	}
	if (!ret && path_remove(pool->requests) < 0)
		return error_errno("cannot remove '%s'", pool->requests);
	return ret;
}

int pool_workers_prepare(struct slot *slot, const struct oid *commit)
{
	const struct pool *pool = slot->pool;
	struct session *session = pool->session;
	size_t index = (size_t)(slot - pool->slot);
	unsigned flags = pool_has_clean_checkout(pool) ? WORKTREE_CLEAN :
							 WORKTREE_REQUIRED;
	struct repo repo;

	if (slot->state_dir)
		return 0;
	free(slot->top);
	if (pool->options.place == POOL_AS_IS) {
		slot->top = xstrdup(session->top);
		slot->state_dir = xstrfmt("%s/workers/%zu", session->state_dir,
					  index);
		return 0;
	}
	if (pool->options.launcher)
		flags |= WORKTREE_SHARED;
	slot->top = linked_worktree_get(&session->tree, index, commit, flags);
	if (!slot->top)
		return -1;
	if (!repo_require(&repo, slot->top))
		slot->state_dir = state_dir_path(&repo);
	repo_release(&repo);
	return slot->state_dir ? 0 : -1;
}

/*
 * The record is made here, empty: NFS remembers for up to a minute that a file
 * was missing, but looks again at one that exists whenever it is opened.
 */
static int open_record(struct slot *slot)
{
	const char *path = worker_record_path(slot->pool->requests,
					      slot->serial);

	search_journal_release(&slot->client.record);
	if (path_remove(path) < 0 || dir_create_leading(path) < 0 ||
	    file_write(path, "", 0, 0666) < 0)
		return error_errno("cannot write '%s'", path);
	return search_journal_open(&slot->client.record, path);
}

static int write_request(struct slot *slot)
{
	const struct pool *pool = slot->pool;
	const struct session *session = pool->session;
	const struct worker_request request = {
		.top = slot->top,
		.state_dir = slot->state_dir,
		.checks_out = pool->options.place != POOL_AS_IS,
		.log_dir = session->log_dir,
		.copy_dir = session->copy_dir,
		.worker = (size_t)(slot - pool->slot),
		.verbose = session->verbose,
		.no_cache = session->no_cache,
		.no_hooks = !tree_runs_hooks(&session->tree),
		.launched = pool->options.launcher,
		.recipe = session->journal.recipe,
		.script_path = session->recipe.script.path,
		.script_tracked = session->recipe.script.tracked,
		.rev_names = session->journal.rev_names.items,
		.rev_oids = session->journal.rev_oids,
		.probe = slot->request,
	};

	slot->client.request_path = xstrfmt("%s/%" PRIu64, pool->requests,
					    slot->serial);
	return worker_request_write(slot->client.request_path, &request);
}

static int spawn(struct slot *slot)
{
	const char *launcher = slot->pool->options.launcher;
	struct worker_client *client = &slot->client;
	struct process *process = &client->process;

	process_init(process);
	if (launcher)
		strvec_pushl(&process->args, "sh", "-c",
			     tempfmt("%s \"$@\"", launcher), "launcher", NULL);
	strvec_pushl(&process->args, program, "worker", client->request_path,
		     NULL);
	process->dir = slot->top;
	process->in = process->out = process->err = STREAM_PIPE;
	process->own_group = true;
	client->term_at = client->kill_at = NO_DEADLINE;
	if (!tree_watch_group(&slot->pool->session->tree, process)) {
		client->alive = process_start(process) >= 0;
		if (client->alive && !fd_set_nonblocking(process->out_pipe) &&
		    !fd_set_nonblocking(process->err_pipe))
			return 0;
		error_errno("cannot start a worker");
	}
	if (!client->alive)
		process_release(process);
	return -1;
}

int pool_workers_start(struct slot *slot, bool repeat)
{
	struct strbuf line = STRBUF_INIT;

	if (!repeat && (pool_workers_end(slot) < 0 || find_program() < 0 ||
			pool_workers_prepare(slot, &slot->request.commit) < 0))
		return -1;
	if (open_record(slot) < 0)
		return -1;
	if (!repeat)
		return write_request(slot) < 0 ? -1 : spawn(slot);

	/* If the worker has gone, it is lost. */
	members_format(&line, "probe", probe_request_members, &slot->request);
	if (fd_write_all(slot->client.process.in_pipe, line.buf, line.len) < 0)
		pool_workers_dismiss(slot, false);
	strbuf_release(&line);
	return 0;
}

static void enforce_deadlines(struct slot *slot)
{
	struct worker_client *client = &slot->client;
	pid_t pid = client->process.pid;
	double now = clock_now();

	/* Asked again, it is in a hurry too. */
	if (event_stop_is_urgent() && client->kill_at > now + HURRIED_SECONDS) {
		client->term_at = now;
		client->kill_at = now + HURRIED_SECONDS;
	}
	if (now >= client->term_at) {
		/* A worker ends its own steps and lets its git finish. */
		if (slot->pool->options.launcher)
			group_ask_to_end(pid);
		else
			kill(pid, SIGTERM);
		client->term_at = NO_DEADLINE;
	}
	if (now >= client->kill_at)
		group_await_end(pid, &client->process, 0, NULL, NULL);
}

/*
 * The record may hold more than we have read. A worker looks for its request
 * after it has begun the record, so with the request gone this cannot be late.
 */
static bool may_have_begun(const struct worker_client *client)
{
	struct strbuf *text = strbuf_temp();

	return client->has_begun ||
	       (!file_read(client->record.file.path, text) && text->len);
}

void pool_workers_dismiss(struct slot *slot, bool now)
{
	struct worker_client *client = &slot->client;
	bool gently;

	if (!client->alive || client->cancelled)
		return;
	fd_close(&client->process.in_pipe);
	if (!now)
		return;
	client->cancelled = true;
	(void)path_remove(client->request_path);
	gently = slot->pool->options.launcher && may_have_begun(client);
	client->term_at = clock_now() + (gently ? LAUNCHER_GRACE : 0);
	client->kill_at = client->term_at + CLEAN_UP_SECONDS;
	enforce_deadlines(slot);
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

/*
 * Pass on what the worker has printed, read its record, and reap it if it has
 * ended. Returns 1 if its run has reached a question and waits for the
 * terminal, else 0; or -1.
 */
static int poll_worker(struct slot *slot)
{
	struct worker_client *client = &slot->client;
	struct process *process = &client->process;
	bool stopped = false;

	if (client->alive) {
		client->alive = !process_has_ended(process);
		drain(&process->out_pipe, false);
		drain(&process->err_pipe, !client->cancelled);
		if (client->alive) {
			stopped = !client->cancelled &&
				  group_wants_terminal(process->pid);
			enforce_deadlines(slot);
		} else {
			/* A launcher's shell can end before the launcher. */
			group_end(process->pid, process);
			process_release(process);
			if (tree_forget_group(&slot->pool->session->tree,
					      process->pid) < 0)
				return -1;
		}
	}
	if (client->record.file.path &&
	    search_journal_follow(&client->record) < 0)
		return -1;
	client->has_begun |= client->record.probe_nr > 0;
	if (!stopped || (client->record.probe_nr &&
			 probe_waiting_step(&client->record.probe->result)))
		return stopped;

	group_ask_to_end(process->pid);
	pool_workers_dismiss(slot, true);
	error("%s wants the terminal, which no worker can have",
	      slot->pool->options.launcher ? "the launcher" : "git");
	hint("if it asks for a password, give that beforehand, as with 'ssh-add'");
	return -1;
}

/* Put the descriptors to wait for into two entries of `fds`. */
static void watch(const struct worker_client *client, struct pollfd *fds)
{
	fds[0].fd = client->alive ? client->process.out_pipe : -1;
	fds[1].fd = client->alive ? client->process.err_pipe : -1;
	fds[0].events = fds[1].events = POLLIN;
}

int pool_workers_end(struct slot *slot)
{
	struct worker_client *client = &slot->client;
	struct pollfd fds[2];
	bool failed = false;

	pool_workers_dismiss(slot, false);
	while (client->alive) {
		failed |= poll_worker(slot) < 0;
		watch(client, fds);
		failed |= client->alive &&
			  event_wait(fds, 2, clock_now() + POLL_SECONDS) < 0;
	}
	if (client->request_path)
		(void)path_remove(client->request_path);
	free(client->request_path);
	search_journal_release(&client->record);
	memset(client, 0, sizeof(*client));
	return failed ? -1 : 0;
}

/* Return 1 if the slot's run is over and it has its result, 0 if not, or -1. */
static int poll_slot(struct slot *slot)
{
	struct worker_client *client = &slot->client;
	int asks = poll_worker(slot);
	const struct probe_entry *run = client->record.probe;
	bool ended = run && run->ended;

	if (asks < 0 || !slot->busy)
		return asks < 0 ? -1 : 0;
	for (size_t i = 0; run && i < run->result.step_nr; i++) {
		const struct step_result *step = &run->result.step[i];

		if (search_journal_lacks_step(&slot->pool->session->journal,
					      slot->serial, i, step))
			slot->local.setup.observer.step(i, step, slot);
	}
	if (client->alive && !ended) {
		if (client->has_terminal)
			return terminal_follow_stop();
		client->has_terminal = asks &&
				       !terminal_lend(client->process.pid);
		return asks && !client->has_terminal ? -1 : 0;
	}
	if (client->has_terminal) {
		terminal_take_back();
		client->has_terminal = false;
		/* Ctrl-C was meant for us, but reached only the worker. */
		if (ended && run->result.interrupted && !slot->cancelled &&
		    !event_stop_signal())
			(void)raise(SIGINT);
	}
	if (ended) {
		probe_result_copy(&slot->result, &run->result);
		return 1;
	}
	slot->result.commit = slot->request.commit;
	slot->result.verdict = VERDICT_ABORT;
	slot->result.interrupted = true;
	slot->result.reason =
		run ? xstrdup("the worker was lost") :
		      xstrfmt("the worker never started (exit %d)",
			      client->process.status);
	return 1;
}

int pool_workers_wait(struct pool *pool, struct slot **found)
{
	struct pollfd *fds = xcalloc(2 * pool->nr, sizeof(*fds));
	int ret = 0;

	while (!ret) {
		for (size_t i = 0; !ret && i < pool->nr; i++) {
			struct slot *slot = *found = &pool->slot[i];

			/* Nothing else is heard of while a question is up. */
			if (terminal_borrower() && !slot->client.has_terminal) {
				fds[2 * i].fd = fds[2 * i + 1].fd = -1;
				continue;
			}
			if (event_stop_signal() && slot->busy)
				pool_workers_dismiss(slot, true);
			ret = poll_slot(slot);
			watch(&slot->client, &fds[2 * i]);
		}
		if (!terminal_borrower())
			session_tick(pool->session);
		if (!ret)
			ret = event_wait(fds, 2 * pool->nr,
					 clock_now() + POLL_SECONDS);
	}
	free(fds);
	return ret < 0 ? -1 : 0;
}
