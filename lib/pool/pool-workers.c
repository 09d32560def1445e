#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "base/units.h"
#include "pool/pool-internal.h"
#include "store/answers.h"
#include "store/paths.h"
#include "worktree/worktree.h"

/* A launcher need not pass on a worker's stdout, so records are also polled. */
#define POLL_SECONDS 0.1

static int recover_verdict(struct session *session, const char *dir,
			   const struct probe_entry *entry)
{
	char *path = worker_request_record_path(dir, entry->start.serial);
	struct search_journal record;
	int ret = search_journal_open(&record, path);

	if (!ret && record.probe_nr && probe_entry_counts(record.probe) &&
	    oid_equal(&record.probe->start.commit, &entry->start.commit))
		ret = search_journal_put_verdict(
			&session->journal, entry->start.serial,
			&record.probe->result, NULL, session_elapsed(session));
	search_journal_release(&record);
	free(path);
	return ret;
}

int pool_workers_recover(struct session *session)
{
	const struct search_journal *journal = &session->journal;
	char *dir = worker_request_dir(session->state_dir);
	int ret = 0;

	if (!journal->in_memory && path_exists(dir)) {
		for (size_t i = 0; !ret && i < journal->probe_nr; i++) {
			if (!journal->probe[i].ended)
				ret = recover_verdict(session, dir,
						      &journal->probe[i]);
		}
		if (!ret && path_remove(dir) < 0)
			ret = error_errno("cannot remove '%s'", dir);
	}
	free(dir);
	return ret;
}

int pool_workers_prepare(struct pool *pool, struct slot *slot,
			 const struct oid *commit)
{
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

static int start_worker(struct pool *pool, struct slot *slot)
{
	struct session *session = pool->session;
	const struct search_journal *journal = &session->journal;
	const struct probe_request *request = &slot->request;
	struct worker_request work = {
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
		.recipe = journal->recipe,
		.script_path = session->recipe.script.path,
		.script_tracked = session->recipe.script.tracked,
		.rev_names = journal->rev_names.items,
		.rev_oids = journal->rev_oids,
		.serial = request->serial,
		.commit = request->commit,
		.fresh = request->fresh,
		.modified = request->modified,
		.judges_picks = request->judges_picks,
		.only_build = request->only_build,
		.user_files = request->user_files,
		.builds = *request->builds,
		.tests = request->tests,
		.input = xstrdup_or_null(request->input),
	};
	int ret;

	if (request->carry)
		work.carry = *request->carry;
	for (size_t i = 0; i < request->pick_nr; i++)
		oid_list_push(&work.picks, &request->pick[i]);
	ret = worker_client_start(&slot->client, &session->tree, &work,
				  pool->options.launcher);
	oid_list_release(&work.picks);
	free(work.input);
	return ret;
}

int pool_workers_start(struct pool *pool, struct slot *slot, bool repeat)
{
	if (repeat)
		return worker_client_repeat(&slot->client, slot->request.serial,
					    &slot->request.tests);
	if (worker_client_end(&slot->client, &pool->session->tree) < 0 ||
	    pool_workers_prepare(pool, slot, &slot->request.commit) < 0)
		return -1;
	return start_worker(pool, slot);
}

/*
 * Lend the terminal to the slot's worker if `run`, its run so far, has reached
 * the question; take it back once that run is `over`.
 */
static int lend_terminal(struct slot *slot, const struct probe_entry *run,
			 bool over)
{
	pid_t worker = slot->client.process.pid;

	if (slot->has_terminal && over) {
		terminal_take_back();
		slot->has_terminal = false;
		/*
		 * Ctrl-C was meant for the search, but reached only the worker.
		 */
		if (run && run->ended && run->result.interrupted &&
		    !slot->cancelled && !event_stop_signal())
			(void)raise(SIGINT);
		return 0;
	}
	if (slot->has_terminal)
		return terminal_follow_stop();
	if (over || !run || !probe_waiting_step(&run->result) ||
	    slot->client.cancelled || !group_wants_terminal(worker))
		return 0;
	slot->has_terminal = !terminal_lend(worker);
	return slot->has_terminal ? 0 : -1;
}

/* Return 1 if the slot's run is over and it has its result, 0 if not, or -1. */
static int poll_slot(struct pool *pool, struct slot *slot)
{
	const struct probe_entry *run;

	if (worker_client_poll(&slot->client, &pool->session->tree, &run) < 0)
		return -1;
	if (!slot->busy)
		return 0;
	for (size_t i = 0; run && i < run->result.step_nr; i++) {
		if (search_journal_lacks_step(&pool->session->journal,
					      slot->serial, i,
					      &run->result.step[i]))
			slot->local.setup.observer.step(i, &run->result.step[i],
							slot);
	}
	if (lend_terminal(slot, run,
			  !slot->client.alive || (run && run->ended)) < 0)
		return -1;
	if (run && run->ended) {
		probe_result_copy(&slot->result, &run->result);
		return 1;
	}
	if (slot->client.alive)
		return 0;
	slot->result.commit = slot->request.commit;
	slot->result.verdict = VERDICT_ABORT;
	slot->result.interrupted = true;
	slot->result.reason = xstrfmt("the worker %s (exit %d)",
				      run ? "was lost" : "never started",
				      slot->client.process.status);
	return 1;
}

int pool_workers_wait(struct pool *pool, struct slot **found)
{
	struct pollfd *fds = xcalloc(2 * pool->nr, sizeof(*fds));
	int ret = 0;

	while (!ret) {
		for (size_t i = 0; !ret && i < pool->nr; i++) {
			*found = &pool->slot[i];
			/* Nothing else is heard of while a question is up. */
			if (terminal_borrower() && !(*found)->has_terminal) {
				fds[2 * i].fd = fds[2 * i + 1].fd = -1;
				continue;
			}
			if (event_stop_signal() && (*found)->busy)
				worker_client_dismiss(&(*found)->client, true);
			ret = poll_slot(pool, *found);
			worker_client_watch(&(*found)->client, &fds[2 * i]);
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
