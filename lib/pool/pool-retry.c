#include "base/compat.h"
#include "store/answers.h"
#include "report/phrases.h"
#include "base/text.h"
#include "base/event.h"
#include "git/commit.h"
#include "pool/pool-internal.h"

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
static bool after_loss(struct slot *slot, const char **discarded)
{
	struct probe_result *result = &slot->result;

	result->interrupted = false;
	/* The caller asks again, since it may have edited the tree for it. */
	if (!slot->has_worker) {
		if (++slot->losses < MAX_LOSSES)
			*discarded =
				"the probe was suspended while its time counted, so its verdict is dropped";
		return false;
	}
	if (slot->client.record.probe_nr)
		xstrset(&result->reason, "the worker was lost");
	if (++slot->losses < MAX_LOSSES) {
		*discarded =
			"its worker was lost, or never started; trying again";
		return true;
	}
	xstrset(&result->hint,
		slot->pool->options.launcher ?
			"check that the launcher runs the command that follows it, on a node that shares these files" :
			"a step must not signal the process that runs it");
	return false;
}

/* A hook that fails even on the bad end says nothing of any commit. */
static bool check_hook(struct pool *pool, const struct slot *slot,
		       const char **discarded)
{
	struct session *session = pool->session;

	if (tree_runs_hooks(&session->tree)) {
		if ((slot->has_worker && pool_has_clean_checkout(pool)) ||
		    !oid_equal(&slot->request.commit,
			       &session->journal.ends.bad))
			return false;
		warning("%s; as that is the bad end, the search goes on without hooks",
			slot->result.reason);
		pool->failed |= tree_disable_hooks(&session->tree) < 0;
	}
	*discarded = "it is tried again without the hook";
	return true;
}

/* Why the slot's result, which is no verdict, is not an abort; or NULL. */
static const char *why_no_abort(const struct slot *slot)
{
	const struct probe_result *result = &slot->result;
	const struct search_journal *journal = &slot->pool->session->journal;

	if (result->answer == ANSWER_UNDO)
		return "the answer before it was taken back";
	if (result->only_built)
		return "it was only built, for a later question";
	/* It may never be needed; if it is, it aborts again. */
	if (journal->probe[slot->serial - 1].start.ahead &&
	    result->verdict == VERDICT_ABORT && !result->interrupted)
		return "it failed while it was built for a later question";
	return NULL;
}

/* The serial of the last probe that built; of `like`'s files unless NULL. */
static uint64_t find_built(const struct search_journal *journal,
			   const struct probe_start *like)
{
	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->result.step_nr && !entry->result.build_failed &&
		    (!like ||
		     (oid_equal(&entry->start.commit, &like->commit) &&
		      !entry->start.tag &&
		      oid_equal(&entry->start.tests_of, &like->tests_of))))
			return entry->start.serial;
	}
	return 0;
}

/*
 * A failed --build is the commit's fault, unless that is the bad end, or has
 * built before. The builds that failed meanwhile then say nothing either.
 */
static bool skips_failed_build(struct pool *pool, struct slot *slot)
{
	struct search_journal *journal = &pool->session->journal;
	const struct probe_start *start =
		&journal->probe[slot->serial - 1].start;
	uint64_t last_built;

	if (!pool->session->recipe.is_command || !slot->result.build_failed ||
	    slot->result.verdict != VERDICT_ABORT || start->manual ||
	    journal->options.no_skip_on_build_error)
		return false;
	last_built = find_built(journal, NULL);
	if (find_built(journal, start)) {
		xstrset(&slot->result.hint,
			"this commit has built before, so something outside the commits has changed");
		pool->failed |= search_journal_put_void(journal, last_built) <
				0;
		return false;
	}
	return !oid_equal(&start->commit, &journal->ends.bad) &&
	       (last_built ||
		(journal->started && search_kind_bisects(journal->start.kind)));
}

bool pool_retry_check(struct pool *pool, struct slot *slot,
		      const char **discarded)
{
	struct probe_result *result = &slot->result;
	int marked;

	*discarded = why_no_abort(slot);
	if (*discarded || result->answer == ANSWER_LATER)
		return false;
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
		return false;
	if (result->interrupted)
		return after_loss(slot, discarded);
	slot->losses = 0;
	/* Nothing can be learnt without the bad end's files. */
	if (result->verdict == VERDICT_SKIP && result->checkout_failed &&
	    oid_equal(&slot->request.commit, &pool->session->journal.ends.bad))
		result->verdict = VERDICT_ABORT;
	if (result->hook_failed && check_hook(pool, slot, discarded))
		return !slot->cancelled;
	if ((slot->request.is_trial && result->verdict == VERDICT_ABORT &&
	     !(slot->moved && result->fresh)) ||
	    (pool->options.skip_broken_builds &&
	     probe_result_does_not_build(result)) ||
	    skips_failed_build(pool, slot)) {
		result->verdict = VERDICT_SKIP;
		xstrset(&result->hint, NULL);
	}
	return false;
}

/*
 * No later commit has a repair for it, and skipping it leaves nothing to find.
 */
static void hint_at_bad_end(const struct session *session,
			    const struct step_result *build)
{
	struct strbuf *test = strbuf_temp();

	if (session->recipe.is_command) {
		strbuf_addstr(test, "-- sh -c ");
		text_add_shell_word(test, session->source.build);
	} else {
		strbuf_addf(test, "test %s", build->command);
	}
	hint("the %s end does not build: check the build command, or give another --bad;\n"
	     "to find the commit that broke the build, make the build the test:\n  %s",
	     verdict_term(&session->journal, VERDICT_BAD), test->buf);
}

int pool_report_abort(struct session *session, const struct probe_entry *entry)
{
	const struct search_journal *journal = &session->journal;
	const struct probe_result *result = &entry->result;
	const struct oid *commit = &entry->start.commit;
	bool breaks_search = session->repo && journal->started &&
			     journal->start.kind == SEARCH_BISECT &&
			     !entry->start.manual &&
			     !find_built(journal, &entry->start) &&
			     probe_result_does_not_build(result) &&
			     probe_result_status(result);

	if (result->interrupted || (result->answer == ANSWER_LATER &&
				    entry == answers_open_question(journal)))
		return -1;
	error("%s%s", entry->discarded ? entry->discarded : result->reason,
	      oid_is_set(commit) ?
		      tempfmt(", at %s", commit_text(session->repo, commit)) :
		      "");
	if (entry->discarded)
		return -1;
	if (breaks_search && oid_equal(commit, &journal->ends.bad))
		hint_at_bad_end(session, probe_result_step(result));
	else if (result->hint)
		hint("%s%s", result->hint,
		     breaks_search && !journal->start.no_checkout ?
			     ";\n--auto-fixup skips them, and cherry-picks the repair where it must" :
			     "");
	if (journal->start.worktree && probe_result_status(result))
		hint(HINT_FOR_WORKTREES);
	return -1;
}
