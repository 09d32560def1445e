#include "base/compat.h"
#include "base/event.h"
#include "git/commit.h"
#include "pool/pool-ask.h"
#include "pool/pool-retry.h"
#include "pool/script-marks.h"

/* More in a row means that the launcher, or the cluster, is broken. */
#define MAX_LOSSES 3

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
				    TRY_NO_MORE;
	if (how != TRY_NO_MORE)
		return slot->cancelled ? TRY_NO_MORE : how;
	if ((slot->request.is_trial && result->verdict == VERDICT_ABORT &&
	     !(slot->moved && result->fresh)) ||
	    (pool->options.skip_broken_builds &&
	     probe_result_does_not_build(result))) {
		result->verdict = VERDICT_SKIP;
		xstrset(&result->hint, NULL);
	}
	return TRY_NO_MORE;
}
