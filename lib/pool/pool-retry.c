#include "base/compat.h"
#include "base/event.h"
#include "git/commit.h"
#include "pool/pool-ask.h"
#include "pool/pool-retry.h"
#include "pool/script-marks.h"

/* More in a row means that the launcher, or the cluster, is broken. */
#define MAX_LOSSES 3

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

void pool_retry_learn(struct pool *pool, const struct probe_entry *entry)
{
	const struct search_journal *journal = &pool->session->journal;
	const struct probe_entry *first = entry;

	if (!entry->ended || search_journal_is_outdated(journal, entry))
		return;
	pool->all_fresh |= pool_fresh_build_helped(entry);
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

/* Decide whether a failed build is tried again from nothing, and where. */
static enum second_try check_build(struct pool *pool, const struct slot *slot,
				   const char **discarded)
{
	const struct probe_result *result = &slot->result;

	if (pool->options.place == POOL_AS_IS ||
	    pool->options.rebuild == REBUILD_NONE)
		return TRY_NO_MORE;
	if (result->build_failed && !result->fresh && !slot->moved &&
	    is_new_failure(pool, result, false)) {
		*discarded =
			"the build failed, and is tried once more from nothing";
		return TRY_FRESH;
	}
	return TRY_NO_MORE;
}

/* A hook that fails even on the bad end says nothing of any commit. */
static enum second_try check_hook(struct pool *pool, const struct slot *slot,
				  const char **discarded)
{
	struct session *session = pool->session;

	if (tree_runs_hooks(&session->tree)) {
		if ((slot->has_worker && pool_has_clean_checkout(pool)) ||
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
	       ((start->clean &&
		 oid_equal(&start->commit, &pool->session->journal.ends.bad)) ||
		(start->moved && !start->repeat));
}

enum second_try pool_retry_check(struct pool *pool, struct slot *slot,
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
