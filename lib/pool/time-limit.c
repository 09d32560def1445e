#include "base/compat.h"
#include "base/units.h"
#include "pool/time-limit.h"
#include "store/paths.h"

#define LONG_SECONDS 300

bool time_limit_forbids(struct pool *pool, bool is_kept)
{
	struct time_limit *limit = &pool->session->time_limit;

	if (limit->seconds > 0 && limit->advanced &&
	    clock_now() - limit->start >= limit->seconds) {
		limit->reached = !pool->busy;
		return true;
	}
	limit->advanced |= is_kept;
	return false;
}

void time_limit_describe(const struct session *session,
			 struct search_result *result)
{
	free(result->reason);
	result->reason = xstrfmt(
		"stopped at the time limit of %s, with the best result so far",
		duration_text(session->time_limit.seconds));
	result->outcome = OUTCOME_NARROWED;
	strvec_push(&result->hints, "the same command goes on from here");
}

void time_limit_suggest(const struct session *session, double seconds)
{
	if (seconds >= LONG_SECONDS && session->time_limit.seconds == 0)
		note("--time-limit=<duration> ends it earlier, with the best result so far");
}

static bool can_go_on(const struct search_journal *past,
		      const struct search_start *start,
		      const struct search_ends *ends)
{
	bool same = past->result.outcome == OUTCOME_NARROWED &&
		    past->start.kind == start->kind &&
		    past->start.first_parent == start->first_parent &&
		    oid_equal(&past->ends.bad, &ends->bad) &&
		    past->ends.good.nr == ends->good.nr;

	for (size_t i = 0; same && i < ends->good.nr; i++)
		same = oid_list_contains(&past->ends.good, &ends->good.v[i]);
	return same;
}

int time_limit_reopen(struct session *session, const struct search_start *start,
		      const struct search_ends *ends)
{
	struct strvec paths = STRVEC_INIT;
	struct search_journal past = { .started = false };
	int ret = 0;

	if (!session->journal.started &&
	    !list_past_journals(session->state_dir, false, &paths) &&
	    paths.nr && !search_journal_open(&past, paths.v[paths.nr - 1]) &&
	    can_go_on(&past, start, ends))
		ret = session_reopen(session, past.file.path);
	search_journal_release(&past);
	strvec_release(&paths);
	return ret;
}
