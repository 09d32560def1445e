#include "base/compat.h"
#include "base/event.h"
#include "git/bisection.h"
#include "pool/time-limit.h"
#include "search/search.h"
#include "session/hunted.h"
#include "session/marks.h"

static int sync_marks(struct search *search, const struct oid *head)
{
	struct mark_list wanted = { 0 };
	const struct plan_mark *marks;
	size_t nr = plan_marks(search->replay.plan, &marks);
	int ret;

	if (search->side || !search->repo)
		return 0;
	for (size_t i = 0; i < nr; i++) {
		const struct oid oid = commit_range_oid(&search->range,
							marks[i].commit);

		mark_list_push(&wanted, &oid, marks[i].verdict);
	}
	ret = marks_sync(search->session, &search->range, &wanted,
			 search->session->bisection.no_checkout ? head : NULL);
	mark_list_release(&wanted);
	return ret;
}

static void record_plan_status(struct search *search, struct probe_start *start)
{
	const struct commit_range *scale = search->original.inside ?
						   &search->original :
						   &search->range;
	struct plan_status status;

	plan_status(search->replay.plan, &status);
	start->good = commit_range_oid(&search->range, status.good);
	start->bad = commit_range_oid(&search->range, status.bad);
	start->left = status.left;
	commit_range_set_places(scale, start);
	start->seconds_left = replay_seconds_left(
		&search->replay, status.builds_left - !start->repeat,
		status.runs_left - 1);
	for (size_t i = 0; i < status.suspect_nr; i++) {
		commit_range_push(&search->range, status.suspect[i].commit,
				  &start->suspects);
		numbers_push(&start->probabilities,
			     status.suspect[i].probability);
	}
}

/* As an edit, so that guards such as --in-range still see the bad end. */
static void request_revert(const struct search_journal *journal,
			   struct probe_start *start,
			   struct probe_request *request)
{
	const struct search_fact *revert =
		search_journal_fact(journal, FACT_REVERT, &start->commit, NULL);

	start->stands_for = revert->reverted;
	start->commit = revert->moves_submodule ? revert->reverted :
						  journal->original.bad;
	request->picks.nr = 0;
	if (!revert->moves_submodule)
		oid_list_push(&request->picks, &revert->reverted);
	request->judges_picks = true;
}

/* Give the probe its variant. */
static int make_request(struct search *search, const struct plan_move *move,
			struct probe_start *start,
			struct probe_request *request)
{
	const struct search_journal *journal = &search->session->journal;
	const struct side_search *side = search->side;

	for (size_t i = 0; i < MAX_REPAIRS; i++) {
		if (move->repairs & 1U << i)
			oid_list_push(&request->picks,
				      &journal->repair[i].repaired);
	}
	if (move->layer_nr) {
		search_list_files(search, move->layer, move->layer_nr,
				  &request->carry);
		start->tests_of = commit_range_oid(&search->range,
						   move->variant.tests_of);
		start->with_build_files = move->variant.with_build_files;
	}
	if (move->variant.selected)
		hunted_select(journal, &start->selected);
	start->user_files = move->variant.user_files;
	if (start->user_files == USER_FILES_NONE || move->variant.reverted)
		start->tag = xstrdup(start->purpose);
	if (move->variant.reverted)
		request_revert(journal, start, request);
	if (!side || !side->prepare)
		return 0;
	xstrset(&start->tag, side->tag);
	start->stands_for = start->commit;
	return side->prepare(move->slot, start, request, side->data);
}

static int start_probe(struct search *search, const struct plan_move *move)
{
	struct probe_request request = { .only_build = move->only_build,
					 .is_trial = move->is_trial };
	struct probe_start start = {
		.commit = commit_range_oid(&search->range, move->commit),
		.purpose = xstrdup(plan_purpose_names[move->purpose]),
		.repeat = move->repeat,
		.fresh = move->fresh,
		.ahead = move->ahead,
		.moved = move->moved,
	};
	int ret = sync_marks(search,
			     (move->repeat && !search->pool->builds_ahead) ||
					     move->only_build ?
				     NULL :
				     &start.commit);

	record_plan_status(search, &start);
	if (!ret)
		ret = make_request(search, move, &start, &request);
	if (!ret)
		ret = pool_start(search->pool, move->slot, &start, &request);
	probe_start_release(&start);
	probe_request_release(&request);
	return ret;
}

static struct plan_slot describe_slot(const struct search *search,
				      const struct slot *slot)
{
	struct plan_slot shown = {
		.commit = NO_COMMIT,
		.fresh = (slot->fresh || slot->moved) &&
			 (slot->has_worker ||
			  !search->replay.options.clean_checkout),
		.moved = slot->moved,
		.busy = slot->busy,
	};

	if (oid_is_set(&slot->held)) {
		const struct probe_entry *entry =
			&search->session->journal.probe[slot->serial - 1];

		shown.commit = replay_commit_of(&search->replay, entry);
		shown.variant = replay_variant_of(&search->replay, entry);
	}
	return shown;
}

/* Cancel the probes of all commits but `wanted`; or else, that cannot matter.
 */
static void cancel_needless(struct search *search, size_t wanted)
{
	for (size_t i = 0; i < search->pool->nr; i++) {
		size_t commit =
			describe_slot(search, &search->pool->slot[i]).commit;

		if (wanted != NO_COMMIT ?
			    commit != wanted :
			    commit == NO_COMMIT ||
				    !plan_wants(search->replay.plan, commit))
			pool_cancel(search->pool, i);
	}
}

static int await_probe(struct search *search)
{
	struct session *session = search->session;
	const struct probe_entry *entry;

	if (pool_wait_verdict(search->pool, &entry) < 0 ||
	    (entry->result.answer == ANSWER_UNDO &&
	     questions_undo(session) < 0))
		return -1;
	questions_note_slip(&session->journal, entry);
	search_replay(search, entry);
	search_print_notices(search);
	/* Honour what the user has marked from another terminal. */
	if (!search->side && search->repo &&
	    bisection_has_moved(session->repo, &session->bisection) &&
	    (marks_read_again(session) < 0 || search_load(search) < 0))
		return -1;
	if (!search->pool->builds_ahead)
		cancel_needless(search, NO_COMMIT);
	return 0;
}

static void next_move(struct search *search, struct plan_move *move)
{
	struct pool *pool = search->pool;
	struct plan_slot *slots = xcalloc(pool->nr, sizeof(*slots));
	bool asking = false;

	for (size_t i = 0; i < pool->nr; i++) {
		slots[i] = describe_slot(search, &pool->slot[i]);
		asking |= slots[i].busy && !pool->slot[i].request.only_build;
	}
	if (pool->builds_ahead)
		ahead_next(&search->ahead, &search->replay, slots, asking,
			   move);
	else
		plan_next(search->replay.plan, slots, pool->nr, move);
	free(slots);
}

static int record_vanished(struct search *search, const struct plan_move *move)
{
	struct session *session = search->session;
	const struct probe_entry *probe = session->journal.probe;
	struct hunted_tests hunted = hunted_copy(session);
	const char *test = parent_take_vanished(
		&hunted, move->vanished, &search->replay.failure,
		&probe[move->pass - 1].result,
		&probe[move->failure - 1].result);

	if (!test)
		BUG("the plan asks again about a failure that is dealt with");
	progress_flush(&session->progress);
	note("%s stops failing with %s, and %s", test,
	     search_name_commit(search, move->commit),
	     move->vanished == VANISHED_HIDING ?
		     "may have hidden the hunted tests; skipping the commits where it fails" :
		     "is taken for an older name of a hunted test");
	return hunted_record(session, &hunted);
}

static int record_repair(struct search *search, const struct plan_move *move)
{
	struct search_journal *journal = &search->session->journal;
	const struct search_repair repair = {
		.broke = commit_range_oid(&search->range, move->commit),
		.repaired = commit_range_oid(&search->range, move->other),
		.after = journal->probe_nr,
	};

	progress_flush(&search->session->progress);
	note("cherry-picking %.*s, which repaired the build, onto the commits from %.*s on",
	     OID_SHORT, repair.repaired.hex, OID_SHORT, repair.broke.hex);
	return search_journal_put(journal, RECORD_REPAIR, &repair);
}

static int make_move(struct search *search, const struct plan_move *move)
{
	int ret;

	if (move->kind == MOVE_WAIT) {
		if (move->commit != NO_COMMIT)
			cancel_needless(search, move->commit);
		return await_probe(search);
	}
	if (move->kind == MOVE_PROBE && time_limit_forbids(search->pool, true))
		return search->pool->busy ? await_probe(search) : -1;
	if (event_stop_signal())
		return -1;
	if (move->kind == MOVE_PROBE)
		return start_probe(search, move);
	ret = move->kind == MOVE_LOOK_UP ? search_look_up(search, move) :
	      move->kind == MOVE_HUNT	 ? record_vanished(search, move) :
					   record_repair(search, move);
	if (ret < 0)
		return -1;
	search_replay(search, NULL);
	search_print_notices(search);
	return 0;
}

int search_run(struct search *search)
{
	struct session *session = search->session;
	struct plan_move move = { .kind = MOVE_WAIT };
	int ret = 0;

	search->pool->offers_undo = !search->side;
	search->pool->replay = &search->replay;
	hunted_announce(session);
	while (!ret && !(ret = weigh_update(search))) {
		next_move(search, &move);
		if (move.kind == MOVE_DONE)
			break;
		ret = make_move(search, &move);
	}
	if (!ret)
		ret = pool_drain(search->pool);
	progress_flush(&session->progress);
	search->pool->offers_undo = false;
	search->pool->replay = NULL;
	if (!search->replay.plan)
		return -1;
	/* At every stop git's bisection is as far along as we are. */
	if (session->bisection.open &&
	    !bisection_has_moved(session->repo, &session->bisection) &&
	    sync_marks(search, NULL) < 0)
		ret = -1;
	if (ret < 0 && event_stop_signal())
		search_note_unconfirmed(search);
	return ret;
}
