#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/terminal.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/hunted.h"
#include "session/pool-ask.h"
#include "session/abort-hints.h"
#include "session/pool-workers.h"
#include "store/answers.h"
#include "session/recipe-setup.h"
#include "session/script-marks.h"

/* More in a row means that the recipe itself moves HEAD, or marks. */
#define MAX_DISCARDS 3

/* More in a row means that the launcher, or the cluster, is broken. */
#define MAX_LOSSES 3

enum second_try {
	TRY_NO_MORE,
	TRY_FRESH,
	TRY_IN_PLACE, /* fresh, in the user's tree */
	TRY_SAME
};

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

/*
 * Where many builds break, all errors at lines of one file count as
 * one failure, or each would cost a build from nothing.
 */
static char *failure_key(const struct pool *pool,
			 const struct probe_result *result)
{
	const char *message = result->message ? result->message : "";
	size_t len = strcspn(message, ":( ");

	if (pool->options.many_broken_builds && len && message[len] &&
	    message[len] != ' ' && isdigit((unsigned char)message[len + 1]))
		return xstrndup(message, len + 1);
	return xstrfmt("%" PRIx64, result->signature);
}

/* Whether no fresh build has failed like this. `learn` remembers it. */
static bool is_new_failure(struct pool *pool, const struct probe_result *result,
			   bool learn)
{
	char *key = failure_key(pool, result);
	bool unknown = !strset_contains(&pool->known_failures, key);

	if (learn)
		strset_add(&pool->known_failures, key);
	free(key);
	return unknown;
}

bool pool_fresh_build_helped(const struct probe_entry *entry)
{
	return entry->start.retry && probe_entry_counts(entry) &&
	       !entry->result.build_failed;
}

static void learn_from(struct pool *pool, const struct probe_entry *entry)
{
	const struct search_journal *journal = &pool->session->journal;
	const struct probe_entry *first = entry;

	if (!entry->ended || search_journal_is_outdated(journal, entry))
		return;
	pool->all_fresh |= pool_fresh_build_helped(entry);
	if (pool_fresh_build_helped(entry) && !entry->start.clean)
		pool_leave_clean(pool);
	if (!entry->result.build_failed || !entry->result.fresh ||
	    entry->result.interrupted)
		return;
	is_new_failure(pool, &entry->result, true);
	/* The incremental build may have worded the same failure otherwise. */
	while (entry->start.retry && first > journal->probe) {
		if ((--first)->start.worker == entry->start.worker) {
			is_new_failure(pool, &first->result, true);
			if (!first->start.retry)
				break;
		}
	}
}

static void init_slot(struct pool *pool, struct slot *slot)
{
	const struct probe_observer observer = { pool_take_step, on_tick,
						 slot };

	slot->pool = pool;
	slot->has_worker = pool->options.place == POOL_WORKTREES ||
			   pool->options.launcher || pool->nr > 1 ||
			   slot == pool->clean;
	setup_probes(&slot->local.setup, pool->session);
	slot->local.setup.observer = observer;
	slot->local.setup.question = &pool->question;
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
	pool->nr = pool->builds_ahead ? POOL_AHEAD_SLOTS : pool->options.jobs;
	if (options->pairs && pool->nr < 2)
		pool->nr = 2;
	pool->all_nr = pool->nr + (options->place == POOL_IN_PLACE &&
				   options->rebuild <= REBUILD_CLEAN);
	pool->slot = xcalloc(pool->all_nr, sizeof(*pool->slot));
	if (pool->all_nr > pool->nr)
		pool->clean = &pool->slot[pool->nr];
	for (size_t i = 0; i < pool->all_nr; i++)
		init_slot(pool, &pool->slot[i]);
	pool->failed = pool_workers_recover(session) < 0;
	for (size_t i = 0; i < session->journal.probe_nr; i++)
		learn_from(pool, &session->journal.probe[i]);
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
	if (!slot->has_worker)
		return local_probe_clear(&slot->local);
	worker_client_dismiss(&slot->client, false);
	return worker_client_await_end(&slot->client,
				       &slot->pool->session->tree);
}

void pool_leave_clean(struct pool *pool)
{
	if (pool->clean)
		pool->failed |= close_probe(pool->clean) < 0;
	pool->clean = NULL;
}

/* Make the clean checkout; failing that, make fresh builds in place. */
static int prepare_clean(struct pool *pool, const struct oid *commit)
{
	if (!pool_workers_prepare(pool, pool->clean, commit))
		return 0;
	if (event_stop_signal())
		return -1;
	if (pool->options.rebuild == REBUILD_CLEAN) {
		hint("without --rebuild=clean, your own tree is rebuilt instead");
		return -1;
	}
	warning("no clean checkout can be made, so your tree is rebuilt in place");
	pool_leave_clean(pool);
	return 0;
}

static int start_in(struct slot *slot, struct probe_start *start,
		    const struct probe_request *request)
{
	struct pool *pool = slot->pool;
	const struct probe_request plain = { .modified =
						     pool->options.modified };
	struct session *session = pool->session;
	bool repeat;

	if (slot->busy)
		BUG("a probe was started in a busy slot");
	start->clean = slot == pool->clean;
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
	/* What one probe leaves running would be in the other's way. */
	if (pool->clean && recipe_outlasts_runs(&session->recipe) &&
	    close_probe(start->clean ? pool->slot : pool->clean) < 0)
		return -1;
	repeat = start->repeat;
	/* The first run on a build is no repeat, whenever that was made. */
	start->repeat &= !slot->request.only_build;
	if (pool->failed || setup_log_dir(session) < 0 ||
	    pool_ask_prepare(pool, start) < 0 ||
	    search_journal_put_probe(&session->journal, start) < 0)
		return -1;

	slot->request = request ? *request : plain;
	slot->request.commit = start->commit;
	slot->request.fresh = start->fresh;
	/* A single probe's logs take a number that no search uses. */
	slot->request.serial = start->serial - (session->journal.in_memory &&
						!slot->has_worker);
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
	else if (pool_workers_start(pool, slot, repeat) < 0)
		return -1;
	slot->busy = true;
	pool->busy++;
	return 0;
}

int pool_start(struct pool *pool, size_t index, struct probe_start *start,
	       const struct probe_request *request)
{
	start->worker = index % pool->nr;
	start->fresh = pool->options.rebuild != REBUILD_NONE &&
		       (pool->all_fresh || (start->fresh && !start->moved));
	start->moved &= !start->fresh;
	if (!pool->clean || (index < pool->nr && !start->fresh))
		return start_in(&pool->slot[start->worker], start, request);
	if (prepare_clean(pool, &start->commit) < 0)
		return -1;
	return start_in(pool->clean ? pool->clean : pool->slot, start, request);
}

/* Why a verdict from the user's tree says nothing of its commit, or NULL. */
static const char *find_interference(const struct pool *pool,
				     const struct slot *slot)
{
	struct session *session = pool->session;
	struct oid head;

	if (slot->result.interrupted || slot->has_worker ||
	    !oid_is_set(&slot->held))
		return NULL;
	if (session->bisection.open && !session->journal.in_memory &&
	    bisection_has_moved(session->repo, &session->bisection))
		return "the bisection was marked while the probe ran, so its verdict is dropped";
	/* After a checkout that failed, HEAD is elsewhere by our own doing. */
	if (slot->result.step_nr && !pool->options.foreign_commit &&
	    (commit_lookup(session->repo, "HEAD", &head) < 0 ||
	     !oid_equal(&head, &slot->held)))
		return "HEAD moved while the probe ran, so its verdict is dropped";
	return NULL;
}

/* Handle a probe that was interrupted, although we did not cancel it. */
static enum second_try after_loss(struct slot *slot, const char **discarded)
{
	struct probe_result *result = &slot->result;

	result->interrupted = false;
	/* The caller asks again, since it may have edited the tree for it. */
	if (!slot->has_worker) {
		if (++slot->losses < MAX_LOSSES)
			*discarded =
				"the probe was suspended while its time counted, so its verdict is dropped";
		return TRY_NO_MORE;
	}
	if (slot->client.record.probe_nr)
		xstrset(&result->reason, "the worker was lost");
	if (++slot->losses < MAX_LOSSES) {
		*discarded =
			"its worker was lost, or never started; trying again";
		return TRY_SAME;
	}
	xstrset(&result->hint,
		slot->pool->options.launcher ?
			"check that the launcher runs the command that follows it, on a node that shares these files" :
			"a step must not signal the process that runs it");
	return TRY_NO_MORE;
}

/* Whether the user's tree has failed like `result`, in the build or later. */
static bool is_users_failure(const struct search_journal *journal,
			     const struct probe_result *result)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (entry->ended && !entry->start.clean &&
		    entry->result.verdict == result->verdict &&
		    entry->result.signature == result->signature)
			return true;
	}
	return false;
}

/* Decide whether a failed build is tried again from nothing, and where. */
static enum second_try check_build(struct pool *pool, const struct slot *slot,
				   const char **discarded)
{
	const struct search_journal *journal = &pool->session->journal;
	const struct probe_result *result = &slot->result;

	if (pool->options.place == POOL_AS_IS ||
	    pool->options.rebuild == REBUILD_NONE)
		return TRY_NO_MORE;
	if (result->build_failed && !result->fresh && !slot->moved &&
	    is_new_failure(pool, result, false)) {
		*discarded =
			"the build failed in a new way, and is tried once more from nothing";
		return TRY_FRESH;
	}
	/* A plan that doubts the clean checkout checks a failure there itself.
	 */
	if (pool->doubts_clean && result->verdict == VERDICT_BAD)
		return TRY_NO_MORE;
	if (slot == pool->clean &&
	    journal->probe[slot->serial - 1].start.retry &&
	    pool->options.rebuild != REBUILD_CLEAN &&
	    result->verdict != VERDICT_GOOD &&
	    !is_users_failure(journal, result)) {
		*discarded =
			"the recipe may need your tree, so it is rebuilt in place";
		return TRY_IN_PLACE;
	}
	return TRY_NO_MORE;
}

/* A hook that fails even on the bad end says nothing of any commit. */
static enum second_try check_hook(struct pool *pool, const struct slot *slot,
				  const char **discarded)
{
	struct session *session = pool->session;

	if (tree_runs_hooks(&session->tree)) {
		if (slot == pool->clean ||
		    !oid_equal(&slot->request.commit,
			       &session->journal.ends.bad))
			return TRY_NO_MORE;
		warning("%s; as that is the bad end, the search goes on without hooks",
			slot->result.reason);
		pool->failed |= tree_disable_hooks(&session->tree) < 0;
	}
	*discarded = "it is tried again without the hook";
	return TRY_SAME;
}

/* Whether an abort may be the fault of where the commit was built. */
static bool may_blame_place(const struct pool *pool, const struct slot *slot)
{
	const struct probe_start *start =
		&pool->session->journal.probe[slot->serial - 1].start;

	return slot->result.verdict == VERDICT_ABORT && !start->retry &&
	       ((start->clean && pool->doubts_clean) ||
		(start->moved && !start->repeat));
}

/* Decide whether the slot's result counts, and whether to try again. */
static enum second_try check_result(struct pool *pool, struct slot *slot,
				    const char **discarded)
{
	struct probe_result *result = &slot->result;
	enum second_try how;
	int marked;

	*discarded = pool_ask_why_discarded(slot);
	if (*discarded || result->answer == ANSWER_LATER)
		return TRY_NO_MORE;
	marked = slot->has_worker ? 0 :
				    script_marks_take(pool->session, result);

	/* Git has then checked out another commit. */
	if (marked)
		memset(&slot->held, 0, sizeof(slot->held));
	pool->failed |= marked < 0;
	*discarded = find_interference(pool, slot);
	pool->discards = *discarded ? pool->discards + 1 : 0;
	if (result->interrupted && slot->cancelled)
		*discarded = "it could no longer matter";
	if (*discarded || (result->interrupted && event_stop_signal()))
		return TRY_NO_MORE;
	if (result->interrupted)
		return after_loss(slot, discarded);
	slot->losses = 0;
	how = result->hook_failed ? check_hook(pool, slot, discarded) :
				    check_build(pool, slot, discarded);
	if (how != TRY_NO_MORE)
		return slot->cancelled ? TRY_NO_MORE : how;
	if (may_blame_place(pool, slot) ||
	    (pool->options.skip_broken_builds &&
	     probe_result_does_not_build(result))) {
		result->verdict = VERDICT_SKIP;
		xstrset(&result->hint, NULL);
	}
	return TRY_NO_MORE;
}

/* Journal and show the slot's result, and make the slot free. */
static int collect(struct pool *pool, struct slot *slot, const char *discarded,
		   const struct probe_entry **entry)
{
	struct session *session = pool->session;
	int ret = pool->failed ?
			  -1 :
			  search_journal_put_verdict(&session->journal,
						     slot->serial,
						     &slot->result, discarded,
						     session_elapsed(session));

	probe_result_release(&slot->result);
	slot->busy = false;
	pool->busy--;
	*entry = &session->journal.probe[slot->serial - 1];
	if (ret < 0 || hunted_learn(session, *entry) < 0)
		return -1;
	session->journal.probe[slot->serial - 1].fails_otherwise =
		pool->only_failure && (*entry)->result.verdict == VERDICT_BAD &&
		!known_failure_matches(pool->only_failure, &(*entry)->result);
	if ((!probe_entry_counts(*entry) && !(*entry)->result.only_built) ||
	    (*entry)->result.build_failed || !can_repeat(slot))
		memset(&slot->held, 0, sizeof(slot->held));
	if (discarded &&
	    ((*entry)->start.ahead || (*entry)->result.only_built ||
	     (*entry)->result.answer == ANSWER_UNDO))
		return 0;
	if (!pool->options.silent ||
	    (!discarded && (*entry)->result.verdict == VERDICT_ABORT))
		progress_probe(&session->progress, *entry);
	hunted_announce(session);
	if (pool_fresh_build_helped(*entry) && !pool->all_fresh)
		warning("the build tripped over what an earlier one left, so every later build starts from nothing");
	learn_from(pool, *entry);
	return 0;
}

static int try_again(struct pool *pool, struct slot *slot,
		     const struct probe_entry *entry, enum second_try how)
{
	const struct probe_request request = slot->request;
	struct probe_start start = entry->start;

	start.retry = how != TRY_SAME;
	start.fresh |= start.retry;
	if (how == TRY_IN_PLACE)
		return start_in(pool->slot, &start, &request);
	return pool_start(pool, (size_t)(slot - pool->slot), &start, &request);
}

int pool_wait(struct pool *pool, const struct probe_entry **entry)
{
	for (;;) {
		struct slot *slot = pool->slot;
		const char *discarded;
		enum second_try how;

		if (!pool->busy)
			BUG("waiting for a probe while none runs");
		if ((slot->has_worker || !slot->busy) &&
		    pool_workers_wait(pool, &slot) < 0)
			return -1;
		how = check_result(pool, slot, &discarded);
		if (collect(pool, slot, discarded, entry) < 0)
			return -1;
		if (pool->discards >= MAX_DISCARDS) {
			error("HEAD or the marks moved during %d probes in a row",
			      MAX_DISCARDS);
			hint("a step must not check out, commit or mark; 'fixup' edits a commit for one probe");
			return -1;
		}
		if (how == TRY_NO_MORE)
			return 0;
		if (try_again(pool, slot, *entry, how) < 0)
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
	worker_client_dismiss(&slot->client, true);
}

int pool_drain(struct pool *pool)
{
	const struct probe_entry *entry;

	for (size_t i = 0; i < pool->all_nr; i++)
		pool_cancel(pool, i);
	while (pool->busy) {
		if (pool_wait(pool, &entry) < 0)
			return -1;
	}
	return 0;
}

int pool_report_abort(struct session *session, const struct probe_entry *entry)
{
	struct strbuf where = STRBUF_INIT;

	if (entry->result.interrupted ||
	    (entry->result.answer == ANSWER_LATER &&
	     entry == answers_open_question(&session->journal)))
		return -1;
	if (oid_is_set(&entry->start.commit)) {
		strbuf_addstr(&where, ", at ");
		phrase_add_commit(&where, session->repo, &entry->start.commit);
	}
	error("%s%s",
	      entry->discarded ? entry->discarded : entry->result.reason,
	      where.buf);
	abort_hints_print(session, entry);
	strbuf_release(&where);
	return -1;
}

int pool_release(struct pool *pool)
{
	int ret = pool_drain(pool);

	if (pool_workers_dismiss(pool) < 0)
		ret = -1;
	for (size_t i = 0; i < pool->all_nr; i++) {
		struct slot *slot = &pool->slot[i];

		probe_result_release(&slot->result);
		if (local_probe_clear(&slot->local) < 0)
			ret = -1;
		worker_client_release(&slot->client);
		free(slot->top);
		free(slot->state_dir);
	}
	if (!ret && pool->nr && pool->slot[pool->all_nr - 1].has_worker) {
		char *requests = worker_request_dir(pool->session->state_dir);

		(void)path_remove(requests);
		free(requests);
	}
	free(pool->slot);
	question_release(&pool->question);
	strset_release(&pool->known_failures);
	memset(pool, 0, sizeof(*pool));
	return ret;
}
