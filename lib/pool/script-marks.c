#include "base/compat.h"
#include "git/bisection.h"
#include "pool/pool-internal.h"

static bool take_verdict(const struct repo *repo,
			 const struct bisection *bisection,
			 struct probe_result *result)
{
	struct mark_list marks = { 0 };
	bool marked;

	bisection_new_marks(repo, bisection, &marks);
	marked = !result->interrupted && marks.nr == 1 &&
		 oid_equal(&marks.v[0].commit, &result->commit);
	if (marked) {
		result->verdict = marks.v[0].verdict;
		result->signature = result->verdict != VERDICT_GOOD;
		result->deciding_step = 0;
		result->judged_by = JUDGED_BY_RECIPE;
		strvec_release(&result->failure_lines);
		test_results_release(&result->tests);
		xstrset(&result->reason, "the script said so to 'git bisect'");
		xstrset(&result->hint, NULL);
		xstrset(&result->tail, NULL);
		xstrset(&result->message, NULL);
	}
	mark_list_release(&marks);
	return marked;
}

int script_marks_take(struct session *session, struct probe_result *result)
{
	struct search_journal *journal = &session->journal;
	struct bisection *bisection = &session->bisection;
	struct mark mark;
	bool is_end;

	if (!session->recipe.is_command || !bisection->open ||
	    journal->in_memory ||
	    !take_verdict(session->repo, bisection, result))
		return 0;
	mark = (struct mark){ result->commit, result->verdict };
	is_end = mark.verdict == VERDICT_BAD ?
			 oid_equal(&mark.commit, &journal->ends.bad) :
			 bisection_has(bisection, &mark);
	/* Until there is a good end, "guide" makes each verdict an end. */
	is_end |= !bisection->good.nr && mark.verdict != VERDICT_SKIP;
	if (!is_end &&
	    !mark_list_contains(&journal->marks, &mark.commit, mark.verdict) &&
	    search_journal_put(journal, RECORD_MARK, &mark) < 0)
		return -1;
	return bisection_read(session->repo, bisection) < 0 ? -1 : 1;
}

int script_marks_take_own(struct repo *repo, const struct bisection *bisection,
			  struct probe_result *result)
{
	struct bisection now = { .open = false };
	int ret;

	if (!bisection_has_moved(repo, bisection))
		return 0;
	/* The first mark has settled the terms. */
	ret = bisection_read_files(repo, &now);
	xstrset(&now.log, bisection->log);
	if (!ret)
		(void)take_verdict(repo, &now, result);
	bisection_release(&now);
	return ret;
}
