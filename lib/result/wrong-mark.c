/*
 * Mistaken marks in the user's own bisection. The first good and the first bad
 * mark are its ends; any later one may be a slip.
 */

#include "base/compat.h"
#include "result/result-internal.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "session/recipe-setup.h"

static void add_mark_command(struct strbuf *out, const struct session *session,
			     enum verdict verdict, const struct oid *commit)
{
	strbuf_addstr(out, "git bisect ");
	text_add_shell_word(out, session_term(session, verdict));
	strbuf_addf(out, " %.*s && ", OID_SHORT, commit->hex);
}

/* `undo` has the commands that take the mark back, each followed by "&&". */
static int describe(const struct search *search, const struct mark *wrong,
		    struct strbuf *undo, struct search_result *result)
{
	const struct session *session = search->session;

	result->outcome = OUTCOME_UNCONFIRMED;
	result->reason = xstrfmt(
		"no culprit: %s was marked %s, but the recipe finds it %s",
		commit_text(search->repo, &wrong->commit),
		session_term(session, wrong->verdict),
		session_term(session, wrong->verdict == VERDICT_BAD ?
					      VERDICT_GOOD :
					      VERDICT_BAD));
	setup_add_program(undo, session);
strbuf_addf(undo, " run %s", search->option_words);
	setup_add_recipe_words(undo, session);
	strvec_pushf(
		&result->hints,
		"if the mark was a slip, this takes it back and goes on:\n  %s",
		undo->buf);
	strvec_push(
		&result->hints,
		"if it was right, check the recipe on that commit with 'git bisectx probe'");
	strbuf_release(undo);
	return 1;
}

/* Git keeps one bad mark, so the one before takes the wrong one's place. */
static int find_wrong_bad(const struct search *search,
			  struct search_result *result)
{
	const struct mark wrong = { search_get_ends(search)->bad, VERDICT_BAD };
	struct oid_list bad = OID_LIST_INIT;
	struct strbuf undo = STRBUF_INIT;
	int found = 0;

	marks_list_users(search->session, VERDICT_BAD, &bad);
	while (!found && bad.nr--) {
		if (!oid_equal(&bad.v[bad.nr], &wrong.commit))
			found = commit_is_ancestor(search->repo, &wrong.commit,
						   &bad.v[bad.nr]);
	}
	if (found > 0) {
		add_mark_command(&undo, search->session, VERDICT_BAD,
				 &bad.v[bad.nr]);
		add_mark_command(&undo, search->session, VERDICT_GOOD,
				 &wrong.commit);
		describe(search, &wrong, &undo, result);
	}
	oid_list_release(&bad);
	return found;
}

static int describe_wrong_good(const struct search *search,
			       const struct oid *commit,
			       struct search_result *result)
{
	const struct session *session = search->session;
	const struct mark wrong = { *commit, VERDICT_GOOD };
	int is_older = commit_is_ancestor(search->repo, commit,
					  &session->bisection.bad);
	struct strbuf undo = STRBUF_INIT;
	char *ref;

	if (is_older < 0)
		return -1;
	ref = xstrfmt("refs/bisect/%s-%s", session->bisection.term_good,
		      commit->hex);
	strbuf_addstr(&undo, "git update-ref -d ");
	text_add_shell_word(&undo, ref);
	strbuf_addstr(&undo, " && ");
	free(ref);
	if (is_older)
		add_mark_command(&undo, session, VERDICT_BAD, commit);
	return describe(search, &wrong, &undo, result);
}

bool describe_wrong_mark(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	const struct oid mark = commit_range_oid(&search->range,
						 answer->stopped_at);

	if (search->side || !search->session->bisection.open ||
	    search->session->journal.start.owned)
		return false;
	if (answer->outcome == PLAN_FAILS_NOWHERE)
		return find_wrong_bad(search, desc->result) > 0;
	return search->range.graph.flags[answer->stopped_at] &
		       COMMIT_LATER_MARK &&
	       describe_wrong_good(search, &mark, desc->result) > 0;
}
