#include "base/compat.h"
#include "base/event.h"
#include "session/marks.h"
#include "pool/time-limit.h"
#include "session/hunted.h"
#include "search/failure.h"
#include "search/new-test.h"
#include "search/search-internal.h"
#include "search/wrong-mark.h"
#include "search/weigh.h"

static int sync_marks(struct search *search, const struct oid *head)
{
	struct mark_list wanted = { 0 };
	const struct plan_mark *marks;
	size_t nr = plan_marks(search->plan, &marks);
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

	plan_status(search->plan, &status);
	start->good = commit_range_oid(&search->range, status.good);
	start->bad = commit_range_oid(&search->range, status.bad);
	start->left = status.left;
	commit_range_set_places(scale, start);
	start->seconds_left =
		search_seconds_left(search, status.builds_left - !start->repeat,
				    status.runs_left - 1);
	for (size_t i = 0; i < status.suspect_nr; i++) {
		commit_range_push(&search->range, status.suspect[i].commit,
				  &start->suspects);
		numbers_push(&start->probabilities,
			     status.suspect[i].probability);
	}
}

/* Return 0, or -1 after a message. */
static int make_request(struct search *search, const struct plan_move *move,
			struct probe_start *start,
			struct probe_request *request)
{
	const struct side_search *side = search->side;
	struct oid *pick;

	if (!search->picks)
		search->picks = xcalloc((search->pool->nr + 1) * MAX_REPAIRS,
					sizeof(*search->picks));
	pick = search->picks + move->slot * MAX_REPAIRS;
	request->pick = pick;
	request->pick_nr = repairs_for(&search->repairs, move->commit, pick);
	if (!side || !side->prepare)
		return new_test_carry(search, &start->commit, request);
	start->tag = xstrdup(side->tag);
	start->stands_for = start->commit;
	return side->prepare(move->slot, start, request, side->data);
}

static int start_probe(struct search *search, const struct plan_move *move)
{
	struct probe_request request = { .only_build = move->only_build };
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
	return ret;
}

static size_t slot_subject(const struct search *search, const struct slot *slot)
{
	if (!oid_is_set(&slot->held) ||
	    (search->carries &&
	     search->session->journal.probe[slot->serial - 1].discarded))
		return NO_COMMIT;
	return search_commit_of(
		search, &search->session->journal.probe[slot->serial - 1]);
}

static void cancel_needless(struct search *search)
{
	for (size_t i = 0; i < search->pool->nr; i++) {
		const struct slot *slot = &search->pool->slot[i];
		size_t commit = slot_subject(search, slot);

		if (slot->busy && (commit == NO_COMMIT ||
				   !(plan_wants(search->plan, commit) ||
				     commit == failure_end_to_consult(search))))
			pool_cancel(search->pool, i);
	}
}

/* Honour what the user has marked from another terminal. */
static int follow_user(struct search *search)
{
	struct session *session = search->session;

	if (search->side || !search->repo ||
	    !bisection_has_moved(session->repo, &session->bisection))
		return 0;
	return marks_read_again(session) < 0 ? -1 : search_load(search);
}

static int check_new_test(struct search *search)
{
	int ret;

	while ((ret = new_test_check(search)) > 0)
		search_replay(search);
	return ret;
}

static int await_probe(struct search *search)
{
	const struct probe_entry *entry;
	struct plan_notice notice;

	if (pool_wait_verdict(search->pool, &entry) < 0)
		return -1;
	search_take_probe(search, entry);
	if (questions_take_answer(search, entry) < 0 ||
	    check_new_test(search) < 0)
		return -1;
	while (!oid_is_set(&search->first_failing) &&
	       plan_take_notice(search->plan, &notice))
		progress_note_print(search, &notice);
	if (follow_user(search) < 0)
		return -1;
	if (!search->pool->builds_ahead)
		cancel_needless(search);
	return 0;
}

int search_probe_once(struct search *search, size_t commit,
		      enum plan_purpose purpose)
{
	const struct plan_move move = { .kind = MOVE_PROBE,
					.commit = commit,
					.purpose = purpose };

	return start_probe(search, &move) < 0 ? -1 : await_probe(search);
}

static void next_move(struct search *search, struct plan_move *move)
{
	struct pool *pool = search->pool;
	struct plan_slot *slots;
	size_t nr;

	if (pool->builds_ahead) {
		questions_next_move(search, move);
		return;
	}
	move->kind = MOVE_WAIT;
	if (pool->busy >= search->options.jobs)
		return;
	pool->only_failure = plan_skips_other_failures(search->plan) ?
				     &search->failure :
				     NULL;
	nr = pool->nr;
	slots = xcalloc(nr, sizeof(*slots));
	for (size_t i = 0; i < nr; i++) {
		const struct slot *slot = &pool->slot[i];

		slots[i].commit = slot_subject(search, slot);
		slots[i].fresh = (slot->fresh || slot->moved) &&
				 (slot->has_worker ||
				  !search->options.clean_checkout);
		slots[i].moved = slot->moved;
		slots[i].busy = slot->busy;
	}
	plan_next(search->plan, slots, nr, move);
	failure_adjust_move(search, slots, pool->nr, move);
	free(slots);
}

static int probe_until_done(struct search *search)
{
	if (check_new_test(search) < 0)
		return -1;
	while (!oid_is_set(&search->first_failing)) {
		struct plan_move move;
		int ret;

		if (weigh_update(search) < 0)
			return -1;
		next_move(search, &move);
		if (releases_end_at(search, &move))
			continue;
		if (move.kind == MOVE_DONE)
			return 0;
		if (move.kind == MOVE_WAIT)
			ret = await_probe(search);
		else if (time_limit_forbids(search->pool, true))
			ret = search->pool->busy ? await_probe(search) : -1;
		else
			ret = event_stop_signal() ? -1 :
						    start_probe(search, &move);
		if (ret < 0)
			return -1;
	}
	return 0;
}

static int search_loop(struct search *search)
{
	int ret = !search->later_round && releases_begin(search) < 0 ? -1 : 1;

	while (ret > 0) {
		if (probe_until_done(search) < 0 ||
		    pool_drain(search->pool) < 0)
			return -1;
		progress_flush(&search->session->progress);
		ret = oid_is_set(&search->first_failing) ? 0 :
							   result_check(search);
	}
	return ret;
}

int search_run(struct search *search, struct search_result *result)
{
	struct session *session = search->session;
	int ret;

	search->pool->offers_undo = !search->side;
	hunted_announce(session);
	ret = search_loop(search);
	search->pool->offers_undo = false;

	/* At every stop git's bisection is as far along as we are. */
	if (search->plan && session->bisection.open &&
	    !bisection_has_moved(session->repo, &session->bisection) &&
	    sync_marks(search, NULL) < 0)
		ret = -1;
	if (!ret && !oid_is_set(&search->first_failing))
		ret = wrong_mark_find(search, result);
	if (ret > 0)
		ret = 0;
	else if (!ret && oid_is_set(&search->first_failing))
		new_test_describe(search, result);
	else if (!ret)
		result_describe(search, result);
	else if (search->plan && event_stop_signal())
		progress_note_unconfirmed(search);
	search->pool->only_failure = NULL;
	return ret;
}

int side_search_run(struct pool *pool, const struct side_search *side,
		    struct search_result *result)
{
	struct search search = { .session = pool->session,
				 .pool = pool,
				 .side = side };
	int ret = search_load(&search) < 0 ? -1 : search_run(&search, result);

	/* The requests of probes that still run point into the search. */
	if (pool_drain(pool) < 0)
		ret = -1;
	search_release(&search);
	return ret;
}
