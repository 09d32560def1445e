/*
 * What the search loop does for a person as the judge: undo an answer, correct
 * a slip, and build both next commits while the person looks.
 */

#include "base/compat.h"
#include "search/search-internal.h"
#include "report/phrases.h"
#include "store/answers.h"

int questions_record_command(struct session *session,
			     const struct bisect_options *options)
{
	const struct placement *placement = &options->placement;
	struct search_command command = {
		.jobs = placement->jobs ? placement->jobs : 1,
		.worktree = placement->worktree,
		.autostash = placement->autostash,
		.no_reset = options->no_reset,
		.no_cache = session->no_cache,
	};
	int ret;

	if (!session->recipe.asks)
		return 0;
	command.launcher = xstrdup_or_null(placement->launcher);
	ret = search_journal_put_command(&session->journal, &command);
	free(command.launcher);
	return ret;
}

int questions_undo(struct session *session)
{
	const struct probe_entry *last = answers_last(&session->journal);
	struct strbuf name = STRBUF_INIT;
	int ret;

	if (!last)
		return error("there is no answer to take back");
	phrase_add_commit(&name, session->repo, &last->start.commit);
	ret = answers_put_undo(&session->journal);
	if (!ret)
		note("took back '%s' for %s",
		     verdict_term(&session->journal, last->result.verdict),
		     name.buf);
	strbuf_release(&name);
	return ret;
}

bool questions_note_slip(const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	const struct probe_entry *first = answers_find_opposite(journal, entry);

	if (first)
		warning("%s was called %s before; taking that as a slip, and going on from '%s'",
			oid_short(&entry->start.commit),
			verdict_term(journal, first->result.verdict),
			verdict_term(journal, entry->result.verdict));
	return first;
}

int questions_take_answer(struct search *search,
			  const struct probe_entry *entry)
{
	if (entry->result.answer == ANSWER_UNDO) {
		if (questions_undo(search->session) < 0)
			return -1;
	} else if (!questions_note_slip(&search->session->journal, entry) &&
		   entry->result.answer != ANSWER_GIVEN) {
		return 0;
	}
	search_replay(search);
	return 0;
}

static size_t held_commit(const struct search *search, size_t slot)
{
	return commit_range_find(&search->range,
				 &search->pool->slot[slot].held);
}

/* What the plan would do if the builds that are under way were done. */
static void next_when_built(const struct search *search, struct plan_move *move)
{
	struct plan_slot slots[POOL_AHEAD_SLOTS];

	for (size_t i = 0; i < ARRAY_SIZE(slots); i++)
		slots[i] = (struct plan_slot){
			.commit = held_commit(search, i),
			.fresh = search->pool->slot[i].fresh,
		};
	plan_next(search->plan, slots, ARRAY_SIZE(slots), move);
}

/* The commit that follows if `commit` gets that verdict, or NO_COMMIT. */
static size_t predict(struct search *search, size_t commit,
		      enum verdict verdict)
{
	const struct observation guess = { .commit = commit,
					   .verdict = verdict };
	struct plan_move move;

	plan_observe(search->plan, &guess);
	next_when_built(search, &move);
	search_replay(search);
	return move.kind == MOVE_PROBE ? move.commit : NO_COMMIT;
}

static bool is_held(const struct search *search, size_t commit)
{
	for (size_t i = 0; i < POOL_AHEAD_SLOTS; i++) {
		if (held_commit(search, i) == commit)
			return true;
	}
	return false;
}

/* An idle slot that holds neither of the next commits; or one past the last. */
static size_t find_spare_slot(const struct search *search)
{
	size_t slot = 0;

	for (; slot < POOL_AHEAD_SLOTS; slot++) {
		size_t held = held_commit(search, slot);

		if (!search->pool->slot[slot].busy &&
		    (held == NO_COMMIT ||
		     (held != search->next[0] && held != search->next[1])))
			break;
	}
	return slot;
}

/* Each of the next commits is tried once, even if its build fails. */
static void build_ahead(struct search *search, struct plan_move *move)
{
	size_t slot = find_spare_slot(search);

	while (search->next_tried < ARRAY_SIZE(search->next)) {
		size_t commit = search->next[search->next_tried++];

		if (commit == NO_COMMIT || is_held(search, commit) ||
		    slot == POOL_AHEAD_SLOTS)
			continue;
		*move = (struct plan_move){ .kind = MOVE_PROBE,
					    .commit = commit,
					    .slot = slot,
					    .only_build = true,
					    .ahead = true };
		return;
	}
}

void questions_next_move(struct search *search, struct plan_move *move)
{
	struct pool *pool = search->pool;

	move->kind = MOVE_WAIT;
	for (size_t i = 0; i < POOL_AHEAD_SLOTS; i++) {
		if (pool->slot[i].busy && !pool->slot[i].request.only_build) {
			build_ahead(search, move);
			return;
		}
	}
	next_when_built(search, move);
	if (move->kind != MOVE_PROBE)
		return;
	/* The person waits for this build, so it gets the whole machine. */
	if (pool->busy) {
		for (size_t i = 0; i < POOL_AHEAD_SLOTS; i++) {
			if (held_commit(search, i) != move->commit)
				pool_cancel(pool, i);
		}
		move->kind = MOVE_WAIT;
	} else if (move->repeat) {
		search->next[0] = predict(search, move->commit, VERDICT_GOOD);
		search->next[1] = predict(search, move->commit, VERDICT_BAD);
		search->next_tried = 0;
	} else {
		move->only_build = true;
	}
}
