#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/message.h"

#include "bisect/result.h"
#include "bisect/search.h"
#include "session/marks.h"
#include "bisect/progress-notes.h"
#include "bisect/result-checks.h"

static int sync_marks(struct hunt *hunt, const struct oid *head)
{
	struct mark_list wanted = { 0 };
	const struct plan_mark *marks;
	size_t nr = plan_marks(hunt->plan, &marks);
	int ret;

	if (hunt->side)
		return 0;
	for (size_t i = 0; i < nr; i++) {
		const struct oid oid = revs_oid(&hunt->range, marks[i].commit);

		mark_list_push(&wanted, &oid, marks[i].verdict);
	}
	ret = marks_sync(hunt->session, &hunt->range, &wanted,
			 hunt->session->bisection.no_checkout ? head : NULL);
	mark_list_release(&wanted);
	return ret;
}

static void describe_view(struct hunt *hunt, struct probe_start *start)
{
	const struct revs *scale = hunt->original.inside ? &hunt->original :
							   &hunt->range;
	struct plan_view view;

	plan_view(hunt->plan, &view);
	start->good = revs_oid(&hunt->range, view.good);
	start->bad = revs_oid(&hunt->range, view.bad);
	start->left = view.left;
	revs_set_places(scale, start);
	if (hunt->builds)
		start->seconds_left =
			(fmax(0, view.builds_left - !start->repeat) *
				 hunt->build_seconds / (double)hunt->builds +
			 fmax(0, view.runs_left - 1) * hunt->run_seconds /
				 (double)hunt->runs) /
			(double)hunt->options.jobs;
	for (size_t i = 0; i < view.suspect_nr; i++) {
		revs_push(&hunt->range, view.suspect[i].commit,
			  &start->suspects);
		numbers_push(&start->probabilities,
			     view.suspect[i].probability);
	}
}

/* Return 0, or -1 after a message. */
static int make_request(struct hunt *hunt, const struct plan_move *move,
			struct probe_start *start,
			struct probe_request *request)
{
	const struct side_search *side = hunt->side;
	struct oid *pick;

	if (!hunt->picks)
		hunt->picks = xcalloc(hunt->pool->nr * MAX_REPAIRS,
				      sizeof(*hunt->picks));
	pick = hunt->picks + move->slot * MAX_REPAIRS;
	request->pick = pick;
	request->pick_nr = repairs_for(&hunt->repairs, move->commit, pick);
	if (!side || !side->prepare)
		return 0;
	start->tag = xstrdup(side->tag);
	start->stands_for = start->commit;
	return side->prepare(move->slot, start, request, side->data);
}

static int start_probe(struct hunt *hunt, const struct plan_move *move)
{
	struct probe_request request = { .modified = false };
	struct probe_start start = {
		.commit = revs_oid(&hunt->range, move->commit),
		.purpose = xstrdup(plan_purpose_names[move->purpose]),
		.repeat = move->repeat,
		.fresh = move->fresh,
	};
	int ret = sync_marks(hunt, move->repeat ? NULL : &start.commit);

	describe_view(hunt, &start);
	if (!ret)
		ret = make_request(hunt, move, &start, &request);
	if (!ret)
		ret = pool_start(hunt->pool, move->slot, &start, &request);
	probe_start_release(&start);
	return ret;
}

static size_t slot_subject(const struct hunt *hunt, const struct slot *slot)
{
	if (!oid_is_set(&slot->held))
		return NO_COMMIT;
	return hunt_subject(hunt,
			    &hunt->session->ledger.probe[slot->serial - 1]);
}

static void cancel_needless(struct hunt *hunt)
{
	for (size_t i = 0; i < hunt->pool->nr; i++) {
		const struct slot *slot = &hunt->pool->slot[i];
		size_t commit = slot_subject(hunt, slot);

		if (slot->busy &&
		    (commit == NO_COMMIT || !plan_wants(hunt->plan, commit)))
			pool_cancel(hunt->pool, i);
	}
}

/* Honour what the user has marked from another terminal. */
static int follow_user(struct hunt *hunt)
{
	struct session *session = hunt->session;

	if (hunt->side ||
	    !bisection_has_moved(session->repo, &session->bisection))
		return 0;
	if (bisection_read(session->repo, &session->bisection) < 0)
		return -1;
	if (!bisection_is(&session->bisection, session->ledger.start.identity))
		return error("the bisection was reset while the search ran");
	return hunt_load(hunt);
}

static int await_probe(struct hunt *hunt)
{
	const struct probe_entry *entry;
	struct plan_notice notice;

	if (pool_wait_verdict(hunt->pool, &entry) < 0)
		return -1;
	hunt_observe(hunt, entry);
	while (plan_take_notice(hunt->plan, &notice))
		notice_tell(hunt, &notice);
	if (follow_user(hunt) < 0)
		return -1;
	cancel_needless(hunt);
	return 0;
}

static void next_move(struct hunt *hunt, struct plan_move *move)
{
	const struct pool *pool = hunt->pool;
	struct plan_slot *slots;

	move->kind = MOVE_WAIT;
	if (pool->busy >= hunt->options.jobs)
		return;
	slots = xcalloc(pool->nr, sizeof(*slots));
	for (size_t i = 0; i < pool->nr; i++) {
		slots[i].commit = slot_subject(hunt, &pool->slot[i]);
		slots[i].fresh = pool->slot[i].fresh;
		slots[i].busy = pool->slot[i].busy;
	}
	plan_next(hunt->plan, slots, pool->nr, move);
	free(slots);
}

static int probe_until_done(struct hunt *hunt)
{
	for (;;) {
		struct plan_move move;
		int ret;

		next_move(hunt, &move);
		if (move.kind == MOVE_DONE)
			return 0;
		if (move.kind == MOVE_WAIT)
			ret = await_probe(hunt);
		else
			ret = event_stop_signal() ? -1 :
						    start_probe(hunt, &move);
		if (ret < 0)
			return -1;
	}
}

static int search(struct hunt *hunt)
{
	int ret = 1;

	while (ret > 0) {
		if (probe_until_done(hunt) < 0 || pool_drain(hunt->pool) < 0)
			return -1;
		progress_flush(&hunt->session->progress);
		ret = review_result(hunt);
	}
	return ret;
}

int hunt_run(struct hunt *hunt, struct search_stop *stop)
{
	struct session *session = hunt->session;
	int ret = search(hunt);

	/* At every stop git's bisection is as far along as we are. */
	if (hunt->plan && session->bisection.open &&
	    !bisection_has_moved(session->repo, &session->bisection) &&
	    sync_marks(hunt, NULL) < 0)
		ret = -1;
	if (!ret)
		ending_describe(hunt, stop);
	return ret;
}

int hunt_side(struct pool *pool, const struct side_search *side,
	      struct search_stop *stop)
{
	struct hunt hunt = { .session = pool->session,
			     .pool = pool,
			     .side = side };
	int ret = hunt_load(&hunt) < 0 ? -1 : hunt_run(&hunt, stop);

	/* The requests of probes that still run point into the hunt. */
	if (pool_drain(pool) < 0)
		ret = -1;
	hunt_release(&hunt);
	return ret;
}
