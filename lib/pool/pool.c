#include "base/compat.h"
#include "judge/hunted.h"
#include "plan/replay.h"
#include "base/file.h"
#include "base/terminal.h"
#include "session/hunted.h"
#include "pool/pool-internal.h"
#include "session/recipe-setup.h"

/* More in a row means that the recipe itself moves HEAD, or marks. */
#define MAX_DISCARDS 3

int pool_check(const struct session *session,
	       const struct pool_options *options)
{
	const struct recipe *recipe = &session->recipe;

	if (options->jobs > POOL_MAX_JOBS)
		return error("%zu jobs are more than the limit of %d",
			     options->jobs, POOL_MAX_JOBS);
	if (options->jobs <= 1 || options->launcher)
		return 0;
	if (recipe->judges_time) {
		error("the recipe judges time, and jobs on one machine slow each other down");
		hint("leave out -j, or give each probe a machine with --launcher");
		return -1;
	}
	if (recipe->has_shared_serial) {
		error("all jobs would listen to the same serial port");
		hint("give each a board of its own, as in --serial=/dev/ttyUSB$BISECTX_WORKER");
		return -1;
	}
	return 0;
}

static void pool_take_step(size_t index, const struct step_result *step,
			   void *data)
{
	const struct slot *slot = data;
	struct pool *pool = slot->pool;
	struct session *session = pool->session;

	if (pool->failed ||
	    search_journal_put_step(&session->journal, slot->serial, index,
				    step) < 0) {
		pool->failed = true;
		return;
	}
	if (step->state == STEP_RUNNING) {
		progress_step(&session->progress);
		session_refresh(session);
	}
}

static void on_tick(void *data)
{
	const struct slot *slot = data;

	session_tick(slot->pool->session);
}

static void init_slot(struct pool *pool, struct slot *slot)
{
	const struct probe_observer observer = { pool_take_step, on_tick,
						 slot };

	slot->pool = pool;
	slot->has_worker = pool->options.place == POOL_WORKTREES ||
			   pool->options.launcher || pool->nr > 1;
	setup_probes(&slot->local.setup, pool->session);
	slot->local.setup.observer = observer;
	slot->local.setup.question = &slot->request.question;
	slot->local.checks_out = pool->options.place == POOL_IN_PLACE;
}

void pool_init(struct pool *pool, struct session *session,
	       const struct pool_options *options)
{
	memset(pool, 0, sizeof(*pool));
	pool->session = session;
	pool->options = *options;
	if (!options->jobs || options->place == POOL_IN_PLACE)
		pool->options.jobs = 1;
	if (session->recipe.asks) {
		pool->builds_ahead = pool->options.jobs > 1 &&
				     options->may_build_ahead &&
				     !options->launcher &&
				     terminal_is_attended();
		pool->options.jobs = 1;
	}
	pool->nr = pool->builds_ahead ? AHEAD_SLOTS : pool->options.jobs;
	if (options->pairs && pool->nr < 2)
		pool->nr = 2;
	pool->slot = xcalloc(pool->nr, sizeof(*pool->slot));
	for (size_t i = 0; i < pool->nr; i++)
		init_slot(pool, &pool->slot[i]);
	pool->requests = worker_request_dir(session->state_dir);
	pool->failed = pool_workers_recover(pool) < 0 ||
		       (!session->read_only &&
			tree_copy_changes(&session->tree,
					  options->place == POOL_AS_IS) < 0);
	pool->builds.by_file = options->many_broken_builds;
	pool->builds.retries = options->place != POOL_AS_IS &&
			       options->rebuild != REBUILD_NONE;
	for (size_t i = 0; i < session->journal.probe_nr; i++)
		build_history_learn(&pool->builds, &session->journal,
				    &session->journal.probe[i]);
}

static bool can_repeat(const struct slot *slot)
{
	if (!slot->has_worker)
		return local_probe_can_repeat(&slot->local);
	return slot->client.alive && !slot->client.cancelled;
}

/* Stop the services of an idle slot's probe, and do its "always" steps. */
static int close_probe(struct slot *slot)
{
	memset(&slot->held, 0, sizeof(slot->held));
	return slot->has_worker ? pool_workers_end(slot) :
				  local_probe_clear(&slot->local);
}

/* The only slot goes to the clean checkout, or back to the user's tree. */
static int change_tree(struct slot *slot, const struct probe_start *start)
{
	if (slot->has_worker == start->clean)
		return 0;
	if (close_probe(slot) < 0)
		return -1;
	if (start->clean && pool_workers_prepare(slot, &start->commit) < 0) {
		hint("without --rebuild=clean, your own tree is rebuilt instead");
		return -1;
	}
	slot->has_worker = start->clean;
	return 0;
}

/* Make the slot's request a copy of `wanted`, with what the search knows. */
static void set_request(struct slot *slot, const struct probe_start *start,
			struct probe_request wanted)
{
	const struct search_journal *journal = &slot->pool->session->journal;
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct test_results *witness = hunted_witness(journal);
	struct probe_request old = slot->request;

	/* A single probe's logs take a number that no search uses. */
	wanted.serial = journal->probe_nr +
			(!journal->in_memory || slot->has_worker);
	wanted.commit = start->commit;
	wanted.fresh = start->fresh;
	wanted.user_files = start->user_files;
	wanted.is_trial |= start->user_files == USER_FILES_NONE;
	wanted.builds = slot->pool->builds;
	wanted.tests = (struct test_request){ hunted->names, start->selected };
	if (witness) {
		wanted.tests.runner = witness->runner;
		wanted.tests.stage = witness->last_stage;
	}
	memset(&wanted.question, 0, sizeof(wanted.question));
	memset(&slot->request, 0, sizeof(slot->request));
	members_copy(probe_request_members, &slot->request, &wanted);
	probe_request_release(&old);
	pool_ask_prepare(slot->pool, start, &slot->request.question);
}

static int start_run(struct slot *slot, struct probe_start *start,
		     const struct probe_request *request)
{
	struct pool *pool = slot->pool;
	struct session *session = pool->session;
	bool clean, repeat;

	if (slot->busy)
		BUG("a probe was started in a busy slot");
	start->worker = (size_t)(slot - pool->slot);
	start->fresh &= pool->options.rebuild != REBUILD_NONE && !start->moved;
	clean = start->fresh || start->moved;
	start->repeat &= oid_equal(&slot->held, &start->commit) &&
			 can_repeat(slot);
	if (start->repeat) {
		start->fresh = slot->fresh;
		start->moved = slot->moved;
	} else if (session->tree.clean_all &&
		   pool->options.place != POOL_AS_IS) {
		start->fresh = true;
		start->moved = false;
	}
	if (pool_has_clean_checkout(pool)) {
		start->clean = start->repeat ? slot->has_worker : clean;
		if (change_tree(slot, start) < 0)
			return -1;
	}
	repeat = start->repeat;
	/* The first run on a build is no repeat, whenever that was made. */
	start->repeat &= !slot->request.only_build;
	if (pool->failed || setup_log_dir(session) < 0)
		return -1;
	set_request(slot, start, *request);
	if (search_journal_put_probe(&session->journal, start) < 0)
		return -1;
	slot->serial = start->serial;
	slot->held = start->commit;
	slot->fresh = start->fresh;
	slot->moved = start->moved;
	slot->cancelled = false;

	progress_step(&session->progress);
	slot->local.setup.log_dir = session->log_dir;
	if (!slot->has_worker)
		local_probe_run(&slot->local, &slot->request, repeat,
				&slot->result);
	else if (pool_workers_start(slot, repeat) < 0)
		return -1;
	slot->busy = true;
	pool->busy++;
	return 0;
}

int pool_start(struct pool *pool, size_t index, struct probe_start *start,
	       const struct probe_request *request)
{
	const struct probe_request plain = { .modified =
						     pool->options.modified };
	const struct strvec own = start->selected;
	int ret;

	pool_select_tests(pool, start);
	ret = start_run(&pool->slot[index], start, request ? request : &plain);
	start->selected = own;
	return ret;
}

/* Show the probe that has ended, and learn from its build. */
static int show(struct pool *pool, const struct probe_entry *entry)
{
	struct session *session = pool->session;
	const struct probe_result *result = &entry->result;

	if (!pool->options.silent ||
	    (!entry->discarded && result->verdict == VERDICT_ABORT))
		progress_probe(&session->progress, entry);
	hunted_announce(session);
	if (result->needed_rebuild && !pool->builds.needed_rebuild)
		warning("the build tripped over what an earlier one left, so every later build starts from nothing");
	else if (result->first_failure.nr && !pool->options.silent)
		note("the build failed, and was tried once more from nothing");
	build_history_learn(&pool->builds, &session->journal, entry);
	if (!result->fresh)
		return 0;
	return tree_distrust_builds(&session->tree,
				    builds_were_stale(&session->journal));
}

/* Journal and show the slot's result, and make the slot free. */
static int collect(struct slot *slot, const char *discarded, bool keeps_build)
{
	struct pool *pool = slot->pool;
	struct session *session = pool->session;
	struct probe_entry *entry = &session->journal.probe[slot->serial - 1];
	const struct probe_result *result = &entry->result;
	bool failed = pool->failed ||
		      search_journal_put_verdict(
			      &session->journal, slot->serial, &slot->result,
			      discarded, session_elapsed(session)) < 0;

	slot->fresh |= slot->result.fresh;
	slot->moved &= !slot->fresh;
	probe_result_release(&slot->result);
	slot->busy = false;
	pool->busy--;
	/* Once a script has waited at the terminal, a person is the judge. */
	session->recipe.asks |= result->answer == ANSWER_GIVEN;
	if (failed || hunted_take_probe(session, entry) < 0)
		return -1;
	if (pool->replay)
		entry->taken_as = replay_taken_as(pool->replay, entry);
	if ((!probe_entry_counts(entry) && !result->only_built &&
	     !keeps_build) ||
	    result->build_failed || !can_repeat(slot))
		memset(&slot->held, 0, sizeof(slot->held));
	if (discarded && (entry->start.ahead || result->only_built ||
			  result->answer == ANSWER_UNDO))
		return 0;
	return show(pool, entry);
}

int pool_wait(struct pool *pool, const struct probe_entry **entry)
{
	for (;;) {
		struct slot *slot = pool->slot;
		const char *discarded, *in_vain;
		struct probe_start start;
		bool again;

		if (!pool->busy)
			BUG("waiting for a probe while none runs");
		if ((slot->has_worker || !slot->busy) &&
		    pool_workers_wait(pool, &slot) < 0)
			return -1;
		again = pool_retry_check(pool, slot, &discarded);
		in_vain = discarded ? NULL : pool_select_check(pool, slot);
		*entry = &pool->session->journal.probe[slot->serial - 1];
		if (collect(slot, in_vain ? in_vain : discarded, in_vain) < 0)
			return -1;
		if (pool->discards >= MAX_DISCARDS) {
			error("HEAD or the marks moved during %d probes in a row",
			      MAX_DISCARDS);
			hint("a step must not check out, commit or mark; 'fixup' edits a commit for one probe");
			return -1;
		}
		start = (*entry)->start;
		if (!again &&
		    !pool_select_next(pool, slot, in_vain, entry, &start))
			return 0;
		if (start_run(slot, &start, &slot->request) < 0)
			return -1;
	}
}

int pool_wait_verdict(struct pool *pool, const struct probe_entry **entry)
{
	if (pool_wait(pool, entry) < 0)
		return -1;
	if ((*entry)->discarded || probe_entry_counts(*entry))
		return 0;
	return pool_report_abort(pool->session, *entry);
}

int pool_probe(struct pool *pool, struct probe_start *start,
	       const struct probe_request *request,
	       const struct probe_entry **entry)
{
	return pool_start(pool, 0, start, request) < 0 ? -1 :
							 pool_wait(pool, entry);
}

void pool_cancel(struct pool *pool, size_t index)
{
	struct slot *slot = &pool->slot[index];

	if (!slot->busy)
		return;
	slot->cancelled = true;
	memset(&slot->held, 0, sizeof(slot->held));
	pool_workers_dismiss(slot, true);
}

int pool_drain(struct pool *pool)
{
	const struct probe_entry *entry;

	for (size_t i = 0; i < pool->nr; i++)
		pool_cancel(pool, i);
	while (pool->busy) {
		if (pool_wait(pool, &entry) < 0)
			return -1;
	}
	return 0;
}

int pool_release(struct pool *pool)
{
	bool failed = pool_drain(pool) < 0;

	terminal_take_back();
	for (size_t i = 0; i < pool->nr; i++)
		pool_workers_dismiss(&pool->slot[i], pool->slot[i].busy);
	for (size_t i = 0; i < pool->nr; i++) {
		struct slot *slot = &pool->slot[i];

		failed |= close_probe(slot) < 0;
		probe_request_release(&slot->request);
		probe_result_release(&slot->result);
		free(slot->top);
		free(slot->state_dir);
	}
	if (!failed && pool->nr &&
	    (pool->slot->has_worker || pool_has_clean_checkout(pool)))
		(void)path_remove(pool->requests);
	free(pool->requests);
	free(pool->slot);
	strvec_release(&pool->builds.failures);
	memset(pool, 0, sizeof(*pool));
	return failed ? -1 : 0;
}
